//! Child processes that do not outlive abt.
