//! Fitting one request to its host: the arguments on the way in, and the result on the way out.

use super::{Case, Host, placeholders::Placeholders, text};
use crate::model::{
    arguments::Values,
    content::{Body, Content, Message, Rendered, Role},
    prompt::Prompt,
};

/// What must be remembered from a request's arguments to fit its result.
pub(crate) struct Fit {
    host: &'static Host,
    /// What the user typed after a prompt that has no arguments.
    extra_words: String,
    placeholders: Placeholders,
}

/// Why a request failed.
pub(crate) struct Refusal<'a> {
    /// What a remote caller is told.
    pub(crate) message: &'a str,
    /// Whether the arguments were refused.
    pub(crate) is_about_values: bool,
    /// Whether the prompt is also a tool, which a model can call with the real values.
    pub(crate) is_tool: bool,
}

impl Fit {
    /// Starts on a request. Also gives the values to run the prompt with, if not those that were sent.
    pub(crate) fn new(
        host: &'static Host,
        prompt: &Prompt,
        sent: &Values,
    ) -> (Self, Option<Values>) {
        let mut fit = Self {
            host,
            extra_words: String::new(),
            placeholders: Placeholders::default(),
        };
        let mut values = None;
        if host.has(Case::Placeholders) {
            values = Some(fit.placeholders.take(prompt, sent));
        } else if host.has(Case::UndeclaredArguments) && prompt.arguments().is_empty() {
            let as_typed = |(name, value): (&str, &str)| match name {
                "input" => value.to_owned(),
                _ => format!("--{name}={value}"),
            };
            fit.extra_words = sent.iter().map(as_typed).collect::<Vec<_>>().join(" ");
            values = Some(Values::default());
        }
        (fit, values)
    }

    /// Changes the result so that all of it reaches the host's model, and none of it is acted on.
    pub(crate) fn result(&self, rendered: &mut Rendered) {
        let (host, messages) = (self.host, &mut rendered.messages);
        if !self.extra_words.is_empty() {
            messages.push(Message::user(&self.extra_words));
        }
        for Message { content, .. } in messages.iter_mut() {
            if host.quirks.iter().any(|quirk| quirk.case.loses(content)) {
                *content = Content::text(text::of_content(content)).annotated_like(content);
            }
        }
        if host.has(Case::RolesOutOfTurn) {
            *messages = alternating(messages);
        }
        let is_one_text = matches!(&messages[..], [only] if only.role == Role::User);
        if host.has(Case::ActiveText) {
            // Escaping comes last, since joining could put the halves of a command together.
            let text = self
                .placeholders
                .escape_around(&text::of_conversation(messages));
            *messages = vec![Message::user(text)];
        } else if !is_one_text
            && (host.has(Case::SeveralMessages) || host.has(Case::AssistantMessage))
        {
            *messages = vec![Message::user(text::of_conversation(messages))];
        }
    }

    /// A refusal as a result, for a host that would hide the error and send its model only the
    /// user's words.
    pub(crate) fn refusal(self, prompt: &Prompt, refusal: Refusal<'_>) -> Option<Rendered> {
        if !self.host.has(Case::Placeholders) {
            return None;
        }
        let (name, host) = (prompt.name(), self.host.name);
        let about = prompt.description().map(|text| format!(" ({text})"));
        let (about, message) = (about.unwrap_or_default(), refusal.message);
        let mut text = format!("The prompt `{name}`{about} could not be made: {message}");
        let is_from_placeholders = refusal.is_about_values && !self.placeholders.is_empty();
        if is_from_placeholders {
            text += &format!(
                " {host} gets each prompt before the user types anything, with placeholders for \
                 the values, so a required argument works there only if it takes any text."
            );
        }
        text += match is_from_placeholders && refusal.is_tool {
            true => {
                " Call the tool of the same name with the user's values, and follow its result."
            }
            false => " Tell the user this.",
        };
        let mut rendered = Rendered::new([Message::user(text)]);
        self.result(&mut rendered);
        Some(rendered)
    }
}

/// Makes user and assistant take turns, user first. One speaker's texts are joined. A message holds
/// only one piece of content, so other content gets a short turn of the other speaker's before it.
fn alternating(messages: &[Message]) -> Vec<Message> {
    let mut turns = Vec::new();
    let is_joined = |a: &Message, b: &Message| a.role == b.role && is_text(a) && is_text(b);
    for group in messages.chunk_by(is_joined) {
        let role = group[0].role;
        let due = [Role::User, Role::Assistant][turns.len() % 2];
        if role != due {
            turns.push(Message::new(due, "[Go on.]"));
        }
        turns.push(match group {
            [only] => only.clone(),
            _ => {
                let texts: Vec<_> = group
                    .iter()
                    .map(|one| text::of_content(&one.content))
                    .collect();
                Message::new(role, texts.join("\n\n"))
            }
        });
    }
    turns
}

fn is_text(message: &Message) -> bool {
    matches!(
        message.content.body(),
        Body::Text(_) | Body::EmbeddedText { .. }
    )
}
