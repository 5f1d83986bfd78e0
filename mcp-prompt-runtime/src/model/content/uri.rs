//! URIs as authors write them, made into URIs as the protocol requires them.

use std::fmt::Write;

use iri_string::types::UriStr;

pub(crate) fn is_uri(text: &str) -> bool {
    UriStr::new(text).is_ok()
}

/// Percent-encodes what a URI cannot hold, such as the spaces and accents of a file's name. What is
/// already encoded stays as it is. Text with no scheme does not become a URI.
pub(crate) fn encoded_uri(text: String) -> String {
    // A single letter before the colon is a Windows drive, and encoding would pass it off as a scheme.
    let scheme_len = text.trim().find(':').filter(|&len| len > 1);
    let Some(scheme_len) = scheme_len.filter(|_| !is_uri(&text)) else {
        return text;
    };
    let text = text.trim();
    // Brackets are allowed only around an IPv6 address, before the path.
    let path_start = match text[scheme_len..].strip_prefix("://") {
        Some(rest) => text.len() - rest.len() + rest.find(['/', '?', '#']).unwrap_or(rest.len()),
        None => scheme_len,
    };
    let fragment_start = text.find('#');

    let mut uri = String::with_capacity(text.len());
    for (at, byte) in text.bytes().enumerate() {
        let is_allowed = match byte {
            b'%' => (text.as_bytes().get(at + 1..at + 3))
                .is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit)),
            b'[' | b']' => at < path_start,
            b'#' => Some(at) == fragment_start,
            _ => byte.is_ascii_alphanumeric() || b"-._~:/?@!$&'()*+,;=".contains(&byte),
        };
        if is_allowed {
            uri.push(char::from(byte));
        } else {
            let _ = write!(uri, "%{byte:02X}");
        }
    }
    uri
}
