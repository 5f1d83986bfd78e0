//! Recognising a `_meta` that was read before.
//!
//! A client repeats its version, name and capabilities in every request, where they are most of a
//! small one. Comparing them takes a fraction of the time that reading them does.

use std::{borrow::Cow, ops::Range};

use super::parse::Meta;

/// Bounds what a stream holds between requests.
const LONGEST: usize = 4 << 10;

/// The text of a stream's last `_meta`, and where in it the two fields that we use lie.
#[derive(Default)]
pub(super) struct LastMeta {
    json: String,
    version: Range<usize>,
    capabilities: Range<usize>,
}

impl LastMeta {
    /// If `text` starts with the same object: what it says, and its length.
    pub(super) fn at_start_of<'a>(&self, text: &'a str) -> Option<(Meta<'a>, usize)> {
        (!self.json.is_empty() && text.starts_with(&self.json)).then(|| {
            let meta = Meta {
                version: Some(Cow::Borrowed(&text[self.version.clone()])),
                capabilities: Some(&text[self.capabilities.clone()]),
                ..Meta::default()
            };
            (meta, self.json.len())
        })
    }

    /// `meta` is what was read from `json`. One that names its own request will not come again.
    pub(super) fn remember(&mut self, json: &str, meta: &Meta<'_>) {
        if let Meta {
            version: Some(Cow::Borrowed(version)),
            capabilities: Some(capabilities),
            progress_token: None,
            traceparent: None,
        } = meta
            && json.len() <= LONGEST
        {
            let place = |part: &str| {
                let start = part.as_ptr().addr() - json.as_ptr().addr();
                start..start + part.len()
            };
            (self.version, self.capabilities) = (place(version), place(capabilities));
            json.clone_into(&mut self.json);
        }
    }
}
