//! What must hold of a result before it is sent.

use mime::Mime;
use serde_json::json;

use super::{Body, Content, Rendered, is_uri, meta::meta_key_problem};
use crate::json;

/// Roughly what JSON adds around one message's text and data.
pub(crate) const MESSAGE_FRAME: usize = 64;

impl Rendered {
    /// Says what is malformed, without quoting it: it may come from an argument.
    pub(crate) fn check(&self) -> Result<(), String> {
        for (index, message) in self.messages.iter().enumerate() {
            let checked = message.content.check();
            checked.map_err(|problem| format!("message {}: {problem}", index + 1))?;
        }
        match self.meta.keys().find_map(|key| meta_key_problem(key)) {
            Some(problem) => Err(format!("a `_meta` key {problem}")),
            None => Ok(()),
        }
    }

    pub(crate) fn is_larger_than(&self, limit: usize) -> bool {
        json::is_larger_than(limit, |measure| self.size(measure))
    }

    /// About the length of its JSON, with this measure for text.
    pub(crate) fn size(&self, measure: impl Fn(&str) -> usize) -> usize {
        let optional = |text: Option<&str>| text.map_or(0, &measure);
        let of_content = |content: &Content| {
            let body = match content.body() {
                Body::Text(text) if content.is_bare() => {
                    return measure(text).saturating_add(MESSAGE_FRAME);
                }
                Body::Text(text) | Body::EmbeddedText { text, .. } => measure(text),
                Body::Image { data, .. }
                | Body::Audio { data, .. }
                | Body::EmbeddedBlob { data, .. } => json::base64_len(data.len()),
                Body::Link(link) => {
                    measure(&link.name)
                        + optional(link.title.as_deref())
                        + optional(link.description.as_deref())
                }
            };
            let modified = content
                .annotations()
                .and_then(|a| a.last_modified.as_deref());
            let labels = [content.uri(), content.mime_type(), modified].map(optional);
            let relayed = content.relayed().map_or(0, |relayed| {
                let fields = json!([relayed.meta, relayed.resource_meta, relayed.icons]);
                fields.to_string().len()
            });
            body.saturating_add(labels.iter().sum::<usize>() + relayed + MESSAGE_FRAME)
        };
        let meta = self
            .meta
            .iter()
            .map(|(key, value)| key.len() + value.to_string().len());
        let messages = self
            .messages
            .iter()
            .map(|message| of_content(&message.content));
        let description = optional(self.description.as_deref());
        messages
            .chain(meta)
            .fold(description, usize::saturating_add)
    }
}

impl Content {
    fn check(&self) -> Result<(), &'static str> {
        if let Some(mime_type) = self.mime_type() {
            let parsed = mime_type.parse::<Mime>().ok();
            let parsed = parsed
                .filter(|mime| !matches!(mime.subtype().as_str(), "" | "*"))
                .ok_or("its MIME type is not of the form `type/subtype`")?;
            match self.body() {
                Body::Image { .. } if parsed.type_() != mime::IMAGE => {
                    return Err("an image's MIME type must start with `image/`");
                }
                Body::Audio { .. } if parsed.type_() != mime::AUDIO => {
                    return Err("a sound's MIME type must start with `audio/`");
                }
                _ => {}
            }
        }
        if self.uri().is_some_and(|uri| !is_uri(uri)) {
            return Err("its URI is not of the form `https://host/path` or `file:///path`");
        }
        match self
            .annotations()
            .and_then(|annotations| annotations.priority)
        {
            Some(priority) if !(0.0..=1.0).contains(&priority) => {
                Err("its priority is not between 0 and 1")
            }
            _ => Ok(()),
        }
    }
}
