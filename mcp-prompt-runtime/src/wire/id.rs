//! Request ids, which are kept as their JSON text.

use std::fmt;

use serde::{
    Deserializer,
    de::{IgnoredAny, MapAccess, Visitor},
};
use serde_json::value::RawValue;

/// Ids and progress tokens are kept while a request runs, so they are bounded.
pub(crate) const LONGEST_ID: usize = 1024;

/// Whether this JSON can be sent back as an id.
pub(crate) fn is_echoable(id: &str) -> bool {
    // Half a surrogate pair, or `1e999`, would make the whole reply unreadable to a strict client.
    id.starts_with(|c| matches!(c, '"' | '-' | '0'..='9'))
        && serde_json::from_str::<serde_json::Value>(id).is_ok()
}

pub(crate) fn is_valid(id: &str) -> bool {
    let is_whole = || {
        let is_plain = id.len() <= 20 && id.bytes().all(|byte| byte.is_ascii_digit());
        is_plain || id.parse::<f64>().is_ok_and(|number| number.fract() == 0.0)
    };
    id.len() <= LONGEST_ID && (id.starts_with('"') || is_whole())
}

/// The id of a message that cannot be served, so that its sender does not wait for ever.
///
/// It is found if it comes before the point where `bytes` stop being JSON. This reader skips bad
/// UTF-8, lone surrogates and any depth of nesting.
pub(crate) fn find(bytes: &[u8]) -> Option<String> {
    struct Finder<'a>(&'a mut Option<String>);

    impl<'de> Visitor<'de> for Finder<'_> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a message")
        }

        fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<(), M::Error> {
            while let Some(key) = map.next_key::<&RawValue>()? {
                if key.get() == r#""id""# {
                    let id = map.next_value::<&RawValue>()?.get();
                    *self.0 = is_echoable(id).then(|| id.to_owned());
                    break;
                }
                map.next_value::<IgnoredAny>()?;
            }
            Ok(())
        }
    }

    let mut id = None;
    let _ = serde_json::Deserializer::from_slice(bytes).deserialize_map(Finder(&mut id));
    // A number at the very end may have been cut short.
    id.filter(|id| id.starts_with('"') || !bytes.ends_with(id.as_bytes()))
}

/// The id from the last bytes of a message that ends with it, as the TypeScript SDK's do.
pub(crate) fn find_at_end(tail: &[u8]) -> Option<String> {
    let start = memchr::memmem::rfind_iter(tail, br#""id""#)
        .find(|&at| tail[..at].trim_ascii_end().ends_with(b","))?;
    let object = [b"{", &tail[start..]].concat();
    // An `id` of some inner object would be followed by more than one closing brace.
    serde_json::from_slice::<IgnoredAny>(&object).ok()?;
    find(&object)
}

/// One spelling for a string id, however it was escaped.
pub(crate) fn canonical(id: &str) -> String {
    let unescaped = id
        .contains('\\')
        .then(|| serde_json::from_str::<String>(id).ok());
    unescaped
        .flatten()
        .map_or_else(|| id.to_owned(), |text| format!("\"{text}\""))
}
