//! The revisions of the protocol, and what each one lacks.

use crate::{
    model::content::{Body, Content, Rendered},
    server::catalog::Detail,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Revision {
    V2024_11_05,
    V2025_03_26,
    V2025_06_18,
    V2025_11_25,
    V2026_07_28,
}

use Revision::*;

impl Revision {
    pub(super) const NEWEST_FIRST: [Self; 5] = [
        V2026_07_28,
        V2025_11_25,
        V2025_06_18,
        V2025_03_26,
        V2024_11_05,
    ];
    pub(super) const STATELESS: Self = V2026_07_28;

    pub(super) fn as_str(self) -> &'static str {
        match self {
            V2024_11_05 => "2024-11-05",
            V2025_03_26 => "2025-03-26",
            V2025_06_18 => "2025-06-18",
            V2025_11_25 => "2025-11-25",
            V2026_07_28 => "2026-07-28",
        }
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        Self::NEWEST_FIRST
            .into_iter()
            .find(|revision| revision.as_str() == name)
    }

    /// The answer to the version offered in `initialize`.
    pub(super) fn negotiated(offered: &str) -> Self {
        Self::named(offered)
            .filter(|revision| !revision.is_stateless())
            .unwrap_or(V2025_11_25)
    }

    pub(super) fn is_stateless(self) -> bool {
        self >= Self::STATELESS
    }

    pub(super) fn detail(self) -> Detail {
        match self {
            V2024_11_05 | V2025_03_26 => Detail::Basic,
            V2025_06_18 => Detail::TitlesAndMeta,
            V2025_11_25 | V2026_07_28 => Detail::Icons,
        }
    }

    /// Replaces content that this revision lacks with text that says what it was.
    pub(super) fn fit(self, rendered: &mut Rendered) {
        if self >= V2025_06_18 {
            return;
        }
        for message in &mut rendered.messages {
            let text = match message.content.body() {
                Body::Audio { data, mime_type } if self < V2025_03_26 => format!(
                    "[Audio ({mime_type}, {} bytes) that this protocol version cannot carry]",
                    data.len()
                ),
                Body::Link(link) => {
                    let about = link.description.as_ref().map(|text| format!(": {text}"));
                    format!(
                        "[Resource link: {} <{}>{}]",
                        link.name,
                        link.uri,
                        about.unwrap_or_default()
                    )
                }
                _ => continue,
            };
            message.content = Content::text(text).annotated_like(&message.content);
        }
    }
}

impl Rendered {
    /// Replaces content that a protocol version, such as `2025-03-26`, lacks with text that says
    /// what it was. This crate's transports do that themselves; it is for adapters.
    pub fn fit_to(&mut self, version: &str) {
        if let Some(revision) = Revision::named(version) {
            revision.fit(self);
        }
    }
}
