//! Serving stdio and other byte streams, one message a line.

mod backlog;
mod batch;
mod lines;
mod serve;
#[cfg(feature = "stdio")]
mod standard_streams;
#[cfg(feature = "stdio")]
mod stdio;
