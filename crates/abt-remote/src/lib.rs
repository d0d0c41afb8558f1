//! Libraries of action words that speak Robot Framework's remote protocol.
