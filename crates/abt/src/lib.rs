//! Action-based testing of web applications from spreadsheets.
