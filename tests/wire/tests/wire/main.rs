//! What clients see on byte streams and over HTTP.

mod access;
mod batches;
mod completion;
mod deployment;
mod dialects;
mod errors;
mod hosts;
mod http;
mod input;
mod lists;
mod progress;
mod properties;
mod questions;
mod reuse;
mod revisions;
mod sessions;
mod stdio;
mod streams;
mod subscriptions;
mod tools;
mod values;
