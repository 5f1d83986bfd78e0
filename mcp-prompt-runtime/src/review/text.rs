//! Text that people read and save: decoding their files, and showing text so that it cannot mislead.

use std::fmt::Write;

pub(crate) const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

pub(crate) fn without_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes)
}

/// A file's text without its byte order mark, or the line where it is not UTF-8 and what to do.
pub(crate) fn decode(bytes: &[u8]) -> Result<&str, (usize, &'static str)> {
    if bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff") {
        return Err((1, "starts a UTF-16 file; save it as UTF-8"));
    }
    let bytes = without_mark(bytes);
    let line_at = |at: usize| memchr::memchr_iter(b'\n', &bytes[..at]).count() + 1;
    // UTF-16 without a mark would pass for UTF-8.
    if let Some(at) = memchr::memchr(0, bytes) {
        let problem = "has a zero byte, as UTF-16 and binary files do; save it as UTF-8 text";
        return Err((line_at(at), problem));
    }
    let problem = "is not UTF-8; save the file as UTF-8 text";
    str::from_utf8(bytes).map_err(|error| (line_at(error.valid_up_to()), problem))
}

/// Whether a character can make a terminal or an editor show something other than the text.
pub(crate) fn is_deceptive(c: char) -> bool {
    let is_bidi_control = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    is_bidi_control || (c.is_control() && !matches!(c, '\n' | '\t'))
}

/// Appends the text with its deceptive characters escaped. The escapes are JSON's, so that JSON
/// stays valid and means the same.
pub(crate) fn push_harmless(out: &mut String, text: &str) {
    for (at, c) in text.char_indices() {
        if is_deceptive(c) && !text[at..].starts_with("\r\n") {
            let _ = write!(out, "\\u{:04x}", u32::from(c));
        } else {
            out.push(c);
        }
    }
}

/// The text on one line and harmless, for a label or a table's cell.
pub(crate) fn one_line(text: &str) -> String {
    let mut line = String::new();
    push_harmless(&mut line, &text.replace(['\r', '\n', '\t'], " "));
    line
}

/// `1 prompt`, `2 prompts`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
