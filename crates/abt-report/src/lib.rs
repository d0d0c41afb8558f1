//! Console, HTML and JUnit reports from an abt journal.
