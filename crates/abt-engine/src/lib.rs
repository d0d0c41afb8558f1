//! The action registry, interpreter and scheduler of abt.
