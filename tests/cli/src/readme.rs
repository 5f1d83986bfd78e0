//! The README's first example, as `build.rs` found it.

include!(concat!(env!("OUT_DIR"), "/readme.rs"));
