//! Bytes and I/O. Nothing here knows of prompts.

mod backlog;
mod batch;
#[cfg(feature = "http")]
mod http;
mod lines;
#[cfg(feature = "stdio")]
mod standard_streams;
#[cfg(feature = "stdio")]
mod stdio;
mod stream;

#[cfg(feature = "http")]
pub use self::http::{HttpService, ResponseBody};
