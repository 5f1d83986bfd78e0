//! Any bytes as a lock file: a refusal names a line that exists, what is read can be written and
//! read back, and two locks show changes exactly when they differ.
#![no_main]

use mcp_prompt::__private::parse_lock;

const BASELINE: &[u8] = include_bytes!("../seeds/lock_file/small");

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    match parse_lock(data, BASELINE) {
        Ok(written) => assert_eq!(parse_lock(written.as_bytes(), data).unwrap(), written),
        Err((line, _)) => assert!((1..=data.split(|&byte| byte == b'\n').count()).contains(&line)),
    }
});
