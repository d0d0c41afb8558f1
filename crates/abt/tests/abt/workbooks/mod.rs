//! The workbooks that abt writes, and workbooks as text, without the command line.

mod marks;
mod project;
mod results;
mod text;
mod words;
