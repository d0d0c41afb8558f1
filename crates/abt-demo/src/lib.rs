//! The demo application of abt and its example workbooks.
