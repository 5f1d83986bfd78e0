//! The revisions of the protocol, and what each one has.

use crate::model::content::{Body, Content, Rendered, ResourceLink};

/// A revision of the protocol. Other code asks what it has, never which one it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Revision {
    V2024_11_05,
    V2025_03_26,
    V2025_06_18,
    V2025_11_25,
    V2026_07_28,
}

use Revision::*;

impl Revision {
    pub(crate) const NEWEST_FIRST: [Self; 5] = [
        V2026_07_28,
        V2025_11_25,
        V2025_06_18,
        V2025_03_26,
        V2024_11_05,
    ];
    pub(crate) const NEWEST: Self = Self::NEWEST_FIRST[0];
    /// The newest that opens with `initialize`.
    pub(crate) const NEWEST_HANDSHAKE: Self = V2025_11_25;
    /// What the specification says to assume of an HTTP request that names no version.
    pub(crate) const WITHOUT_HEADER: Self = V2025_03_26;

    pub(crate) fn as_str(self) -> &'static str {
        match self {
            V2024_11_05 => "2024-11-05",
            V2025_03_26 => "2025-03-26",
            V2025_06_18 => "2025-06-18",
            V2025_11_25 => "2025-11-25",
            V2026_07_28 => "2026-07-28",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        let mut all = Self::NEWEST_FIRST.into_iter();
        all.find(|revision| revision.as_str() == name)
    }

    /// The answer to the version that `initialize` offers.
    pub(crate) fn negotiated(offered: &str) -> Self {
        let known = Self::named(offered).filter(|revision| !revision.is_stateless());
        known.unwrap_or(Self::NEWEST_HANDSHAKE)
    }

    /// Whether each request carries its own version and capabilities, with no `initialize`.
    pub(crate) fn is_stateless(self) -> bool {
        self >= V2026_07_28
    }

    /// Whether the skills extension is defined for it.
    pub(crate) fn has_skills(self) -> bool {
        self >= V2026_07_28
    }

    pub(crate) fn has_batches(self) -> bool {
        self == V2025_03_26
    }

    /// Whether descriptors have `title` and `_meta`.
    pub(super) fn has_titles(self) -> bool {
        self >= V2025_06_18
    }

    pub(super) fn has_icons(self) -> bool {
        self >= V2025_11_25
    }

    pub(super) fn has_tool_annotations(self) -> bool {
        self >= V2025_03_26
    }

    fn has_audio(self) -> bool {
        self >= V2025_03_26
    }

    fn has_links(self) -> bool {
        self >= V2025_06_18
    }

    /// Replaces content that this revision lacks with text that says what it was.
    pub(crate) fn fit(self, rendered: &mut Rendered) {
        for message in &mut rendered.messages {
            let text = match message.content.body() {
                Body::Audio { data, mime_type } if !self.has_audio() => format!(
                    "[Audio ({mime_type}, {} bytes) that this protocol version cannot carry]",
                    data.len()
                ),
                Body::Link(link) if !self.has_links() => link_as_text(link),
                _ => continue,
            };
            message.content = Content::text(text).annotated_like(&message.content);
        }
    }
}

/// The line that stands for a link, for a client that cannot take one.
pub(crate) fn link_as_text(link: &ResourceLink) -> String {
    let about = link.description.as_ref().map(|text| format!(": {text}"));
    let about = about.unwrap_or_default();
    format!("[Resource link: {} <{}>{about}]", link.name, link.uri)
}

#[cfg(feature = "input")]
impl Revision {
    pub(super) fn has_forms(self) -> bool {
        self >= V2025_06_18
    }

    /// Whether a question can be a URL to visit, and a form can have multiple choice.
    pub(super) fn has_url_questions_and_form_lists(self) -> bool {
        self >= V2025_11_25
    }
}
