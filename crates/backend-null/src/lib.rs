//! Null and capture backends for [aloud](https://docs.rs/aloud).
