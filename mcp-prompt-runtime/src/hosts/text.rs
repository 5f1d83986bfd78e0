//! Content and conversations as plain text, for hosts that take nothing else.

use std::borrow::Cow;

use crate::{
    model::content::{Body, Content, Message, Role},
    wire::link_as_text,
};

/// The content's text, or a line that says what it was.
pub(super) fn of_content(content: &Content) -> Cow<'_, str> {
    let left_out = |what: &str, mime_type: &str, bytes: &[u8]| {
        format!(
            "[{what} ({mime_type}, {} bytes) that this app cannot pass on]",
            bytes.len()
        )
    };
    Cow::Owned(match content.body() {
        Body::Text(text) => return Cow::Borrowed(text),
        Body::EmbeddedText {
            uri,
            mime_type,
            text,
        } => {
            format!("[Resource <{uri}> ({mime_type})]\n{text}\n[End of resource]")
        }
        Body::Link(link) => link_as_text(link),
        Body::Image { data, mime_type } => left_out("An image", mime_type, data),
        Body::Audio { data, mime_type } => left_out("Audio", mime_type, data),
        Body::EmbeddedBlob {
            uri,
            mime_type,
            data,
        } => left_out(&format!("Resource <{uri}>"), mime_type, data),
    })
}

/// The messages as one text. Unless only the user speaks, each change of speaker has a label.
pub(super) fn of_conversation(messages: &[Message]) -> String {
    let has_labels = messages.iter().any(|message| message.role != Role::User);
    let (mut out, mut speaker) = (String::new(), None);
    for message in messages {
        if speaker.is_some() {
            out.push_str("\n\n");
        }
        let is_new_speaker = speaker.replace(message.role) != Some(message.role);
        let text = of_content(&message.content);
        if !has_labels {
            out.push_str(&text);
            continue;
        }
        if is_new_speaker {
            out.extend([label(message.role), "\n"]);
        }
        for line in text.split_inclusive(['\n', '\r', '\u{2028}', '\u{2029}']) {
            // Quoted text must not be able to speak as someone else.
            if starts_like_a_label(line) {
                out.push('\\');
            }
            out.push_str(line);
        }
    }
    out
}

fn label(role: Role) -> &'static str {
    match role {
        Role::User => "[user]",
        Role::Assistant => "[assistant]",
    }
}

fn starts_like_a_label(line: &str) -> bool {
    [Role::User, Role::Assistant]
        .map(label)
        .iter()
        .any(|label| {
            let start = line.trim_start().get(..label.len());
            start.is_some_and(|start| start.eq_ignore_ascii_case(label))
        })
}
