//! The built-in action words of abt.
