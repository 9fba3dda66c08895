//! The C library as programs call it. This is one binary, so that valgrind can run it all.

#![expect(unsafe_code, reason = "stands in for a C caller")]

mod buffers;
mod contexts;
mod devices;
mod efx;
mod environment;
mod events;
mod formats;
mod headers;
mod misuse;
mod rig;
mod sources;
mod tables;
