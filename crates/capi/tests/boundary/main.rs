//! The C library as programs call it. This is one binary, so that valgrind can run it all.

#![expect(unsafe_code, reason = "stands in for a C caller")]

mod buffers;
mod contexts;
mod debug;
mod devices;
mod direct;
mod efx;
mod environment;
mod events;
mod fields;
mod fixture;
mod formats;
mod headers;
mod hosts;
mod misuse;
mod settings;
mod sources;
mod storage;
mod tables;
