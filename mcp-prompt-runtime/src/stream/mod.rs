//! Serving stdio and other byte streams, one message a line.

mod backlog;
mod lines;
mod output;
mod peer;
#[cfg(feature = "stdio")]
mod pipe;
mod serve;
#[cfg(feature = "stdio")]
mod standard_streams;
#[cfg(feature = "stdio")]
mod stdio;
