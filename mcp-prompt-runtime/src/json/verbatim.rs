//! Writing a long argument back as the caller wrote it.
//!
//! A prompt usually holds its longest argument whole, and the request has that text as JSON
//! already. Finding and copying it takes less than half the time that escaping it again does.

use std::sync::LazyLock;

use memchr::memmem::{self, Finder};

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
    /// Short text, and text with few escapes, is as quickly escaped as found.
    pub(crate) fn saves_time(json: &str, unescaped: usize) -> bool {
        unescaped >= 1 << 10 && json.len() > unescaped + unescaped / 64
    }

    /// The text before this string in `whole`, its JSON, and the text after it.
    pub(super) fn split<'t>(&'t self, whole: &'t str) -> Option<[&'t str; 3]> {
        let (part, bytes) = (self.text.as_slice(), whole.as_bytes());
        let starts = bytes.get(..bytes.len().checked_sub(part.len())? + OPENING)?;
        let mut tries = memmem::find_iter(starts, part.get(..OPENING)?).take(MOST_TRIES);
        let start = tries.find(|&start| bytes[start..].starts_with(part))?;
        let (before, after) = (whole.get(..start)?, whole.get(start + part.len()..)?);
        has_only_our_escapes(self.json).then_some([before, self.json, after])
    }
}

/// Other escapes would mean the same, but the reply could be longer than was checked for.
fn has_only_our_escapes(json: &str) -> bool {
    static ESCAPES: LazyLock<[Finder<'_>; 2]> = LazyLock::new(|| [br"\/", br"\u"].map(Finder::new));
    let json = json.as_bytes();
    let is_control_without_a_letter = |at: usize| {
        matches!(
            json[at + 2..],
            [b'0', b'0', b'0', b'0'..=b'7' | b'b' | b'e' | b'f', ..]
                | [b'0', b'0', b'1', b'0'..=b'9' | b'a'..=b'f', ..]
        )
    };
    let [slash, unicode] = &*ESCAPES;
    slash.find(json).is_none() && unicode.find_iter(json).all(is_control_without_a_letter)
}
