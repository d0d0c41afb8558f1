//! The cluster language of abt: syntax, expressions, checks and planners.
