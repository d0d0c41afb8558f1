//! The action attribute of abt.
