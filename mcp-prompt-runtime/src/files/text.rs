//! Reads a prompt file as text, however it was saved.

use std::{
    fs::File,
    io::{self, ErrorKind, Read},
    sync::Arc,
};

const MOST_BYTES: u64 = 4 << 20;

/// The bytes of a file whose size is expected to be `size`.
pub(super) fn read(file: File, size: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(size.min(MOST_BYTES) as usize);
    if size > MOST_BYTES || file.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 > MOST_BYTES {
        let message = format!("it is over the limit of {} MiB", MOST_BYTES >> 20);
        return Err(io::Error::new(ErrorKind::InvalidData, message));
    }
    Ok(bytes)
}

/// UTF-8 as it is, or UTF-16 with its byte order mark.
pub(super) fn decoded(bytes: Vec<u8>) -> io::Result<String> {
    // That would pass for UTF-8, with its front matter unread.
    if matches!(bytes[..], [0, ..] | [_, 0, ..]) {
        let message = "it is binary, or UTF-16 with no byte order mark; save the file as UTF-8";
        return Err(io::Error::new(ErrorKind::InvalidData, message));
    }
    String::from_utf8(bytes).or_else(|error| match encoding_rs::UTF_8.decode(error.as_bytes()) {
        (text, _, false) => Ok(text.into_owned()),
        (_, _, true) => {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = 1 + memchr::memchr_iter(b'\n', valid).count();
            let message = format!("line {line} is not UTF-8; save the file as UTF-8");
            Err(io::Error::new(ErrorKind::InvalidData, message))
        }
    })
}

/// The same text with `\n` for every line end. It is copied only if that changes it.
pub(super) fn with_plain_line_ends(text: &Arc<String>) -> Arc<String> {
    match memchr::memchr(b'\r', text.as_bytes()) {
        Some(_) if text.contains('\n') => Arc::new(text.replace("\r\n", "\n")),
        Some(_) => Arc::new(text.replace('\r', "\n")),
        None => text.clone(),
    }
}
