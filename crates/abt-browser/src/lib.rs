//! Browsers for abt: drivers, recognition, waiting and input.
