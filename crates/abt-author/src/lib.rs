//! Makes new workbooks and projects.

pub mod project;
pub mod template;
