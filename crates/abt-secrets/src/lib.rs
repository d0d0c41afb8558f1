//! Decides what is a secret, and masks it.
