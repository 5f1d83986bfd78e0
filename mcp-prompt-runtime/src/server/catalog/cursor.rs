//! Cursors name the last prompt of a page, so they survive changes and work on any replica.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};

/// What surrounds the name in a cursor. Other text, or a cursor cut short, lacks it and is refused.
const FRAME: (&str, &str) = ("after(", ")");

pub(crate) fn cursor_after(name: &str) -> String {
    URL_SAFE_NO_PAD.encode([FRAME.0, name, FRAME.1].concat())
}

pub(crate) fn name_in_cursor(cursor: &str) -> Option<String> {
    let text = String::from_utf8(URL_SAFE_NO_PAD.decode(cursor).ok()?).ok()?;
    Some(
        text.strip_prefix(FRAME.0)?
            .strip_suffix(FRAME.1)?
            .to_owned(),
    )
}
