//! A prompt's icon, and the checks on it.

use crate::model::content::meta::starts_with_ignoring_case;

/// A picture that a host may show beside a prompt.
///
/// ```
/// use mcp_prompt::{Prompt, builder::Icon};
///
/// let prompt = Prompt::builder("review")
///     .icon("https://example.com/review.png")
///     .icon(Icon::new("https://example.com/review-dark.svg").with_sizes(["any"]).with_theme("dark"))
///     .render(|_| "Review my change.");
/// assert_eq!(prompt.icons()[1].theme.as_deref(), Some("dark"));
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Icon {
    /// An `https:` or `data:` URI.
    pub src: String,
    /// Its MIME type.
    pub mime_type: Option<String>,
    /// Such as `48x48` or `any`.
    pub sizes: Vec<String>,
    /// `light` or `dark`: the background that it is made for.
    pub theme: Option<String>,
}

impl Icon {
    /// An icon at an `https:` or `data:` URI.
    pub fn new(src: impl Into<String>) -> Self {
        Self {
            src: src.into(),
            mime_type: None,
            sizes: Vec::new(),
            theme: None,
        }
    }

    /// Gives its MIME type.
    #[must_use]
    pub fn with_mime_type(mut self, mime_type: impl Into<String>) -> Self {
        self.mime_type = Some(mime_type.into());
        self
    }

    /// Gives the sizes that it suits, such as `48x48` or `any`.
    #[must_use]
    pub fn with_sizes(mut self, sizes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.sizes = sizes.into_iter().map(Into::into).collect();
        self
    }

    /// Gives the background that it is made for: `light` or `dark`.
    #[must_use]
    pub fn with_theme(mut self, theme: impl Into<String>) -> Self {
        self.theme = Some(theme.into());
        self
    }

    /// What is wrong with it, worded to follow "an icon".
    pub(super) fn problem(&self) -> Option<&'static str> {
        let is_size = |size: &String| {
            let is_count = |text: &str| text.parse::<u32>().is_ok();
            size == "any"
                || size
                    .split_once('x')
                    .is_some_and(|(w, h)| is_count(w) && is_count(h))
        };
        let is_image = |text: &str| {
            text.parse::<mime::Mime>()
                .is_ok_and(|m| m.type_() == mime::IMAGE)
        };
        if let Some(problem) = icon_scheme_problem(&self.src) {
            Some(problem)
        } else if !crate::model::content::is_uri(&self.src) {
            Some("needs spaces and non-ASCII text in its URI percent-encoded")
        } else if !self.mime_type.as_deref().is_none_or(is_image) {
            Some("needs a MIME type like `image/png`")
        } else if !self.sizes.iter().all(is_size) {
            Some("needs sizes like `48x48` or `any`")
        } else if !matches!(self.theme.as_deref(), None | Some("light" | "dark")) {
            Some("needs the theme `light` or `dark`")
        } else {
            None
        }
    }
}

impl<S: Into<String>> From<S> for Icon {
    fn from(src: S) -> Self {
        Self::new(src)
    }
}

/// Hosts must refuse other schemes, such as `javascript:` and `file:`.
pub const fn icon_scheme_problem(src: &str) -> Option<&'static str> {
    let src = src.as_bytes();
    if starts_with_ignoring_case(src, b"https://") || starts_with_ignoring_case(src, b"data:image/")
    {
        None
    } else {
        Some("must start with `https://` or `data:image/`; hosts refuse other schemes as unsafe")
    }
}
