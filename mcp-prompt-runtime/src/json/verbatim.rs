//! Writing a long argument back as the caller wrote it.
//!
//! A prompt usually holds its longest argument whole, and the request has that text as JSON
//! already. Finding and copying it takes a fraction of the time that escaping it again does.

use memchr::memmem;

use crate::buffer::Buffer;

/// How much of an argument is searched for, before the rest is compared.
const OPENING: usize = 16;
/// Bounds the comparisons, so that text which repeats itself takes linear time.
const MOST_TRIES: usize = 4;

/// One string of a request, before and after unescaping.
pub(crate) struct Verbatim<'a> {
    /// Without its quotes.
    pub(crate) json: &'a str,
    pub(crate) text: Buffer,
}

impl Verbatim<'_> {
    /// Short text, and text with few escapes, is as quickly escaped as found. JSON that is twice
    /// as long as its text has needless escapes, such as a `\u` for each letter, that slow a reply.
    pub(crate) fn saves_time(json: &str, unescaped: usize) -> bool {
        unescaped >= 1 << 10 && (unescaped + unescaped / 64..2 * unescaped).contains(&json.len())
    }

    /// The text before this string in `whole`, its JSON, and the text after it.
    pub(super) fn split<'t>(&'t self, whole: &'t str) -> Option<[&'t str; 3]> {
        let (part, bytes) = (self.text.as_slice(), whole.as_bytes());
        let starts = bytes.get(..bytes.len().checked_sub(part.len())? + OPENING)?;
        let mut tries = memmem::find_iter(starts, part.get(..OPENING)?).take(MOST_TRIES);
        let start = tries.find(|&start| bytes[start..].starts_with(part))?;
        let (before, after) = (whole.get(..start)?, whole.get(start + part.len()..)?);
        Some([before, self.json, after])
    }
}
