//! `resources/read`. A read goes down the one get path, so limits, hooks and audit cover it.

use std::{future::ready, sync::Arc, time::Duration};

use super::absent;
use crate::{
    buffer,
    model::{
        arguments::BoxFuture,
        content::{Blob, Body, Content, Rendered},
        error::PromptError,
        prompt::{
            Prompt, PromptBuilder,
            skill::{Skill, SkillFile},
        },
    },
    server::{CallError, GetRequest, Server},
    wire,
    wire::descriptor::Listing,
};

/// How long a read waits for the manifest to catch up with a file that is being edited.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

#[cfg(feature = "skills")]
impl Server {
    /// Reads a file of a skill, with the same checks, limits and audit as a remote request. The
    /// result is an embedded resource.
    ///
    /// # Errors
    ///
    /// Whatever a remote caller would be told.
    pub async fn read_resource(&self, uri: &str) -> Result<Content, CallError> {
        self.start_read(uri, None).await
    }

    pub(crate) fn start_read(
        &self,
        uri: &str,
        traceparent: Option<&str>,
    ) -> impl Future<Output = Result<Content, CallError>> + Send + use<> {
        let (prompt, function) = match self.file_at(uri) {
            Some((skill, Some(file))) => (Ok(self.reader(&skill, uri, file)), None),
            Some((function, None)) => (Ok(function.clone()), Some((function, uri.to_owned()))),
            None => (Err(absent("resource")), None),
        };
        let mut request = GetRequest::new(self, prompt, Listing::Resources, Arc::default());
        if let Some(traceparent) = traceparent {
            request = request.traceparent(traceparent);
        }
        async move {
            let mut rendered = request.render().await?;
            Ok(match function {
                Some((function, uri)) => Content::embedded_text(
                    uri,
                    skill_text(&function, &rendered),
                    wire::skills::MARKDOWN,
                ),
                None => rendered.messages.swap_remove(0).content,
            })
        }
    }

    /// A stand-in for the skill's prompt, which renders this one file.
    fn reader(&self, skill: &Prompt, uri: &str, file: Arc<SkillFile>) -> Arc<Prompt> {
        let mut about = skill.about.clone();
        about.arguments.clear();
        let (server, uri) = (self.clone(), uri.to_owned());
        Arc::new(
            PromptBuilder(about).render_async(move |_| -> BoxFuture<'_, _> {
                match file.store.held() {
                    Some(bytes) => Box::pin(ready(Ok(content(&uri, bytes)))),
                    None => Box::pin(server.clone().read_from_disk(uri.clone())),
                }
            }),
        )
    }

    /// Gives only bytes that the manifest describes. If the file has been edited, the next reload
    /// brings a manifest that does.
    async fn read_from_disk(self, uri: String) -> Result<Content, PromptError> {
        let mut reloads = self.shared.catalog.subscribe();
        let reading = async {
            while let Some((_, Some(file))) = self.file_at(&uri) {
                let loaded = tokio::task::spawn_blocking(move || file.store.load(&file));
                if let Some(bytes) = loaded.await?? {
                    return Ok(content(&uri, bytes));
                }
                // An edit that is undone brings no new manifest, so the file is also tried again.
                let _ = tokio::time::timeout(LONGEST_WAIT / 20, reloads.changed()).await;
            }
            Err(PromptError::invalid(absent("resource").message()))
        };
        let outcome = tokio::time::timeout(LONGEST_WAIT, reading).await;
        outcome.map_err(|_| format!("{uri} no longer matches its manifest"))?
    }
}

/// Text if the bytes are text, so that a model can read them, and otherwise a blob.
fn content(uri: &str, bytes: Blob) -> Content {
    let mime_type = wire::skills::mime_type(uri);
    let text = simdutf8::basic::from_utf8(&bytes).ok();
    match text.filter(|_| memchr::memchr(0, &bytes).is_none()) {
        Some(text) => {
            let mut copy = String::from_utf8(buffer::take(text.len())).unwrap_or_default();
            copy.push_str(text);
            Content::embedded_text(uri, copy, mime_type.unwrap_or("text/plain"))
        }
        None => Content::embedded_blob(
            uri,
            SharedBlob(bytes),
            mime_type.unwrap_or("application/octet-stream"),
        ),
    }
}

struct SharedBlob(Blob);

impl AsRef<[u8]> for SharedBlob {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

/// The `SKILL.md` of a function.
fn skill_text(function: &Prompt, rendered: &Rendered) -> String {
    let name = function.as_skill().map_or("", Skill::name);
    let (name, description) = (
        quoted(name),
        quoted(function.description().unwrap_or_default()),
    );
    let mut text = format!("---\nname: {name}\ndescription: {description}\n---\n");
    for message in &rendered.messages {
        let part = match message.content.body() {
            Body::Text(text) | Body::EmbeddedText { text, .. } => text,
            _ => message
                .content
                .uri()
                .unwrap_or("(An image or a sound is left out here.)"),
        };
        text.extend(["\n", part, "\n"]);
    }
    text
}

/// A YAML string that every parser reads as this text.
fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        c if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}') => {
            format!("\\u{:04x}", u32::from(c))
        }
        c => c.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
