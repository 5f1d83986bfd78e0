//! Writing JSON straight into a buffer, and parsing callers' JSON within a depth limit.

use std::sync::LazyLock;

use base64::Engine;
use memchr::memmem;
use serde::{Deserialize, Serialize};

use crate::buffer;

/// Long text goes through the escaper in pieces, since it reserves six times its input. Short
/// pieces also measure faster for prose and code.
const PIECE: usize = 256;
/// What longer text, and base64, reserve beyond their length, for the escaper and the reply's end.
const SPARE_ROOM: usize = 8 << 10;

/// Appending JSON to a buffer. The caller writes keys and punctuation with [`raw`](Self::raw).
pub(crate) trait WriteJson {
    /// Appends text that is already JSON.
    fn raw(&mut self, json: &str) -> &mut Self;
    fn string(&mut self, text: &str) -> &mut Self;
    fn base64(&mut self, bytes: &[u8]) -> &mut Self;
    fn value(&mut self, value: &(impl Serialize + ?Sized)) -> &mut Self;
    /// Appends an object. `fields` writes a comma before every field; the first comma becomes `{`.
    fn object(&mut self, fields: impl FnOnce(&mut Self)) -> &mut Self;

    /// Appends `lead` (such as `,"title":`) and the text, if there is any.
    fn optional(&mut self, lead: &str, text: Option<&str>) -> &mut Self {
        match text {
            Some(text) if !text.is_empty() => self.raw(lead).string(text),
            _ => self,
        }
    }

    /// Appends an array.
    fn array<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) -> &mut Self {
        self.raw("[");
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.raw(",");
            }
            write(self, item);
        }
        self.raw("]")
    }
}

impl WriteJson for Vec<u8> {
    #[inline]
    fn raw(&mut self, json: &str) -> &mut Self {
        self.extend_from_slice(json.as_bytes());
        self
    }

    fn string(&mut self, text: &str) -> &mut Self {
        if text.len() > SPARE_ROOM {
            buffer::reserve(self, text.len() + text.len() / 8 + SPARE_ROOM);
        }
        let (first, rest) = split_piece(text);
        escape_simd::json::escape_into(first, self);
        continue_string(self, rest);
        self
    }

    fn base64(&mut self, bytes: &[u8]) -> &mut Self {
        self.push(b'"');
        let start = self.len();
        buffer::reserve(self, base64_len(bytes.len()) + SPARE_ROOM);
        self.resize(start + base64_len(bytes.len()), 0);
        let written = BASE64.encode_slice(bytes, &mut self[start..]);
        written.expect("the space was measured");
        self.raw("\"")
    }

    fn value(&mut self, value: &(impl Serialize + ?Sized)) -> &mut Self {
        serde_json::to_writer(&mut *self, value).expect("only plain JSON values are written");
        self
    }

    #[inline]
    fn object(&mut self, fields: impl FnOnce(&mut Self)) -> &mut Self {
        let start = self.len();
        fields(self);
        match self.get_mut(start) {
            Some(comma) => *comma = b'{',
            None => self.push(b'{'),
        }
        self.raw("}")
    }
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
static BASE64: LazyLock<base64::engine::Simd> =
    LazyLock::new(|| base64::engine::Simd::standard(base64::engine::general_purpose::PAD));
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
static BASE64: LazyLock<base64::engine::GeneralPurpose> =
    LazyLock::new(|| base64::engine::general_purpose::STANDARD);

/// The JSON that `write` appends, as text.
pub(crate) fn to_string(write: impl FnOnce(&mut Vec<u8>)) -> String {
    let mut out = Vec::new();
    write(&mut out);
    String::from_utf8(out).expect("JSON is UTF-8")
}

pub(crate) fn base64_len(bytes: usize) -> usize {
    bytes.div_ceil(3) * 4
}

/// Escapes `rest` onto the end of the JSON string that `out` ends with, inside its quotes.
fn continue_string(out: &mut Vec<u8>, mut rest: &str) {
    while !rest.is_empty() {
        let piece;
        (piece, rest) = split_piece(rest);
        // The escaper puts quotes around each piece. To join two pieces, remove the closing quote
        // and the byte before it; the new opening quote takes that byte's place, and is
        // overwritten.
        let seam = out.len() - 2;
        let covered = out[seam];
        out.truncate(seam);
        escape_simd::json::escape_into(piece, out);
        out[seam] = covered;
    }
}

fn split_piece(text: &str) -> (&str, &str) {
    let split = (PIECE..text.len()).find_map(|at| text.split_at_checked(at));
    split.unwrap_or((text, ""))
}

pub(crate) fn needs_no_escapes(text: &str) -> bool {
    // With no early exit, the compiler checks many bytes at a time.
    let is_plain = |byte| (byte >= b' ') & (byte != b'"') & (byte != b'\\');
    text.bytes().fold(true, |all, byte| all & is_plain(byte))
}

/// Whether some JSON takes more than `limit` bytes. `size` gives its length, with a measure for
/// its strings.
#[inline]
pub(crate) fn is_larger_than(limit: usize, size: impl Fn(fn(&str) -> usize) -> usize) -> bool {
    // Escaping makes no byte more than six, so most text need not be scanned.
    size(|text| text.len().saturating_mul(6)) > limit
        && (size(str::len) > limit || size(escaped_len) > limit)
}

/// The length of `text` once escaped, without its quotes.
fn escaped_len(text: &str) -> usize {
    let width = |byte| match byte {
        b'"' | b'\\' | b'\n' | b'\r' | b'\t' | 0x08 | 0x0c => 2,
        0..0x20 => 6,
        _ => 1,
    };
    text.bytes().map(width).sum()
}

/// Escapes the characters that JSON allows raw but that some clients' line readers split on.
pub(crate) fn escape_line_breaks(json: &mut Vec<u8>) {
    const BREAKS: [(&str, &str); 3] = [
        ("\u{85}", r"\u0085"),
        ("\u{2028}", r"\u2028"),
        ("\u{2029}", r"\u2029"),
    ];
    // The last byte of each. One pass rules out most text.
    if memchr::memchr3(0x85, 0xa8, 0xa9, json).is_none() {
        return;
    }
    for (raw, escaped) in BREAKS {
        if memmem::find(json, raw.as_bytes()).is_some() {
            *json = String::from_utf8_lossy(json)
                .replace(raw, escaped)
                .into_bytes();
        }
    }
}

/// Replaces each lone surrogate escape, such as `\ud83d`, with U+FFFD. `None` if there is none.
/// JavaScript writes those when it has cut a string in the middle of an emoji.
pub(crate) fn mend_surrogates(json: &str) -> Option<String> {
    const LENGTH: usize = r"\ud83d".len();
    let unit =
        |at: usize| u16::from_str_radix(json.get(at..at + LENGTH)?.strip_prefix(r"\u")?, 16).ok();
    let (mut mended, mut at) = (None, 0);
    while let Some(found) = json
        .as_bytes()
        .get(at..)
        .and_then(|rest| memchr::memchr(b'\\', rest))
    {
        at += found;
        at += match (unit(at), unit(at + LENGTH)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => 2 * LENGTH,
            (Some(0xd800..0xe000), _) => {
                let text = mended.get_or_insert_with(|| json.to_owned());
                text.replace_range(at..at + LENGTH, r"\ufffd");
                LENGTH
            }
            _ => 2,
        };
    }
    mended
}

/// Why a caller's JSON was not accepted. It holds none of their text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unparsed {
    TooDeep,
    NotJson,
    WrongShape,
}

/// Parses JSON that a caller sent, nested at most `max_depth` deep.
pub(crate) fn parse<'a, T: Deserialize<'a>>(
    text: &'a str,
    max_depth: usize,
) -> Result<T, Unparsed> {
    if is_deeper_than(text, max_depth) {
        return Err(Unparsed::TooDeep);
    }
    let mut reader = serde_json::Deserializer::from_str(text);
    reader.disable_recursion_limit();
    let parsed = T::deserialize(&mut reader).and_then(|value| reader.end().map(|()| value));
    parsed.map_err(|error| match error.is_data() {
        true => Unparsed::WrongShape,
        false => Unparsed::NotJson,
    })
}

/// Whether the JSON nests deeper than `max_depth`. serde_json's own limit cannot be changed.
fn is_deeper_than(text: &str, max_depth: usize) -> bool {
    let (mut depth, mut in_string, mut bytes) = (0usize, false, text.bytes());
    while let Some(byte) = bytes.next() {
        match (byte, in_string) {
            (b'"', _) => in_string = !in_string,
            (b'\\', true) => drop(bytes.next()),
            (b'[' | b'{', false) if depth == max_depth => return true,
            (b'[' | b'{', false) => depth += 1,
            (b']' | b'}', false) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    false
}
