//! The content of one message.

use std::{borrow::Cow, sync::Once};

use serde_json::{Map, Value};

use super::{Annotations, Blob, ResourceLink, Role, encoded_uri, timestamp};
use crate::log;

/// The content of a message: text, an image, audio, a link to a resource or an embedded one.
///
/// What a URI cannot hold, such as a space, is percent-encoded. MIME types, URIs and priorities are
/// checked before a result is sent.
///
/// ```
/// use mcp_prompt::Content;
///
/// let notes = Content::embedded_text("file:///my notes.md", "# Monday", "text/markdown")
///     .with_priority(0.8);
/// assert_eq!(notes.uri(), Some("file:///my%20notes.md"));
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Content {
    pub(crate) body: Body,
    annotations: Option<Box<Annotations>>,
    relayed: Option<Box<Relayed>>,
}

/// Fields of the protocol that have no setter here. Content that was read with them keeps them.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Relayed {
    pub(crate) meta: Option<Map<String, Value>>,
    /// The `_meta` inside an embedded resource.
    pub(crate) resource_meta: Option<Map<String, Value>>,
    /// A link's icons.
    pub(crate) icons: Option<Vec<Map<String, Value>>>,
}

/// The kinds of [`Content`], for reading a result.
///
/// ```
/// use mcp_prompt::{Body, Content};
///
/// let chart = Content::image(b"\x89PNG", "image/png");
/// let Body::Image { data, mime_type, .. } = chart.body() else { panic!("not an image") };
/// assert_eq!((data.len(), mime_type.as_str()), (4, "image/png"));
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Body {
    /// Plain text.
    Text(String),
    /// An image.
    #[non_exhaustive]
    Image {
        /// The file's bytes, not yet in base64.
        data: Blob,
        /// Such as `image/png`.
        mime_type: String,
    },
    /// A sound.
    #[non_exhaustive]
    Audio {
        /// The file's bytes, not yet in base64.
        data: Blob,
        /// Such as `audio/wav`.
        mime_type: String,
    },
    /// A resource that the host may fetch.
    Link(Box<ResourceLink>),
    /// A resource with its text.
    #[non_exhaustive]
    EmbeddedText {
        /// What identifies the resource.
        uri: String,
        /// Such as `text/markdown`.
        mime_type: String,
        /// The resource's text.
        text: String,
    },
    /// A resource with its bytes.
    #[non_exhaustive]
    EmbeddedBlob {
        /// What identifies the resource.
        uri: String,
        /// Such as `application/pdf`.
        mime_type: String,
        /// The resource's bytes, not yet in base64.
        data: Blob,
    },
}

impl Content {
    /// Plain text.
    pub fn text(text: impl Into<String>) -> Self {
        Self::of(Body::Text(text.into()))
    }

    /// An image, from its bytes: a `Vec`, `Bytes`, an `Arc<[u8]>` or `include_bytes!`, none of
    /// which is copied.
    ///
    /// ```
    /// use mcp_prompt::{Content, Message};
    ///
    /// # let png: Vec<u8> = b"\x89PNG".to_vec();
    /// let messages = [Message::user(Content::image(png, "image/png")), Message::user("Describe it.")];
    /// assert_eq!(messages[0].content.mime_type(), Some("image/png"));
    /// ```
    pub fn image(
        data: impl AsRef<[u8]> + Send + Sync + 'static,
        mime_type: impl Into<String>,
    ) -> Self {
        let (data, mime_type) = (Blob::new(data), mime_type.into());
        Self::of(Body::Image { data, mime_type })
    }

    /// A sound, from its bytes.
    pub fn audio(
        data: impl AsRef<[u8]> + Send + Sync + 'static,
        mime_type: impl Into<String>,
    ) -> Self {
        let (data, mime_type) = (Blob::new(data), mime_type.into());
        Self::of(Body::Audio { data, mime_type })
    }

    /// A link to a resource. [`ResourceLink`] says more about it.
    pub fn link(uri: impl Into<String>, name: impl Into<String>) -> Self {
        ResourceLink::new(uri, name).into()
    }

    /// A resource with its text.
    pub fn embedded_text(
        uri: impl Into<String>,
        text: impl Into<String>,
        mime_type: impl Into<String>,
    ) -> Self {
        Self::of(Body::EmbeddedText {
            uri: encoded_uri(uri.into()),
            mime_type: mime_type.into(),
            text: text.into(),
        })
    }

    /// A resource with its bytes.
    pub fn embedded_blob(
        uri: impl Into<String>,
        data: impl AsRef<[u8]> + Send + Sync + 'static,
        mime_type: impl Into<String>,
    ) -> Self {
        Self::of(Body::EmbeddedBlob {
            uri: encoded_uri(uri.into()),
            mime_type: mime_type.into(),
            data: Blob::new(data),
        })
    }

    fn of(body: Body) -> Self {
        Self {
            body,
            annotations: None,
            relayed: None,
        }
    }

    pub(crate) fn relaying(mut self, relayed: Relayed) -> Self {
        self.relayed = (relayed != Relayed::default()).then(|| relayed.into());
        self
    }

    pub(crate) fn relayed(&self) -> Option<&Relayed> {
        self.relayed.as_deref()
    }

    /// Whether it has nothing but its body.
    pub(crate) fn is_bare(&self) -> bool {
        self.annotations.is_none() && self.relayed.is_none()
    }

    pub(crate) fn annotated_like(mut self, other: &Self) -> Self {
        self.annotations.clone_from(&other.annotations);
        self
    }

    /// Says whom the content is meant for.
    #[must_use]
    pub fn with_audience(mut self, audience: impl IntoIterator<Item = Role>) -> Self {
        self.annotations.get_or_insert_default().audience = audience.into_iter().collect();
        self
    }

    /// Says how much it matters, from 0 (optional) to 1 (required).
    #[must_use]
    pub fn with_priority(mut self, priority: f64) -> Self {
        self.annotations.get_or_insert_default().priority = Some(priority);
        self
    }

    /// Says when it last changed, in ISO 8601, such as `2026-01-12T15:00:58Z`.
    ///
    /// It is sent in that form, since some clients read no other. A date alone means midnight, and
    /// a time with no offset means UTC. Text that is not a time is left out, with a warning in the log.
    ///
    /// ```
    /// let notes = mcp_prompt::Content::text("Monday").with_last_modified("2026-01-12 15:00");
    /// let sent = notes.annotations().and_then(|hints| hints.last_modified.as_deref());
    /// assert_eq!(sent, Some("2026-01-12T15:00:00Z"));
    /// ```
    #[must_use]
    pub fn with_last_modified(mut self, time: impl Into<String>) -> Self {
        static WARNED: Once = Once::new();
        match timestamp::normalized(&time.into()) {
            Some(time) => self.annotations.get_or_insert_default().last_modified = Some(time),
            None => WARNED.call_once(|| {
                let detail =
                    "a `lastModified` is left out, as it is not like `2026-01-12T15:00:58Z`";
                log::warning("bad_time", None, detail);
            }),
        }
        self
    }

    /// The kind of content, with its parts.
    pub fn body(&self) -> &Body {
        &self.body
    }

    /// The parts, without a copy.
    pub fn into_body(self) -> Body {
        self.body
    }

    /// The hints for the host, if any were given.
    pub fn annotations(&self) -> Option<&Annotations> {
        self.annotations.as_deref()
    }

    /// The text, if this is plain text.
    pub fn as_text(&self) -> Option<&str> {
        match &self.body {
            Body::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The URI, if this is a linked or embedded resource.
    pub fn uri(&self) -> Option<&str> {
        match &self.body {
            Body::Link(link) => Some(&link.uri),
            Body::EmbeddedText { uri, .. } | Body::EmbeddedBlob { uri, .. } => Some(uri),
            Body::Text(_) | Body::Image { .. } | Body::Audio { .. } => None,
        }
    }

    /// The MIME type, if this kind of content has one.
    pub fn mime_type(&self) -> Option<&str> {
        match &self.body {
            Body::Text(_) => None,
            Body::Link(link) => link.mime_type.as_deref(),
            Body::Image { mime_type, .. }
            | Body::Audio { mime_type, .. }
            | Body::EmbeddedText { mime_type, .. }
            | Body::EmbeddedBlob { mime_type, .. } => Some(mime_type),
        }
    }
}

macro_rules! content_from_text {
    ($($text:ty),*) => {$(
        impl From<$text> for Content {
            fn from(text: $text) -> Self {
                Self::text(text)
            }
        }
    )*};
}
content_from_text!(String, &String, &str, Box<str>, Cow<'_, str>);

impl From<ResourceLink> for Content {
    fn from(mut link: ResourceLink) -> Self {
        link.uri = encoded_uri(link.uri);
        Self::of(Body::Link(Box::new(link)))
    }
}
