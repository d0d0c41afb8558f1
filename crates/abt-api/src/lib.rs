//! What the action words of abt are written with.
