//! Content and conversations as plain text, for hosts that take nothing else.

use std::borrow::Cow;

use crate::{
    model::content::{Body, Content, Message, Role},
    wire::link_as_text,
};

/// For a label and the line ends around it.
const LABEL_ROOM: usize = 16;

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
    let size = messages
        .iter()
        .filter_map(Message::text)
        .map(|text| text.len() + LABEL_ROOM)
        .sum();
    let (mut out, mut speaker) = (String::with_capacity(size), None);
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
        // Quoted text must not be able to speak as someone else.
        let mut done = 0;
        for start in lines_like_labels(&text) {
            out.extend([&text[done..start], "\\"]);
            done = start;
        }
        out.push_str(&text[done..]);
    }
    out
}

fn label(role: Role) -> &'static str {
    match role {
        Role::User => "[user]",
        Role::Assistant => "[assistant]",
    }
}

/// Where each line starts that opens with a label, in any letter case and after any spaces.
fn lines_like_labels(text: &str) -> impl Iterator<Item = usize> {
    let is_label = |&at: &usize| {
        let is_here = |label: &str| {
            let found = text.get(at..at + label.len());
            found.is_some_and(|found| found.eq_ignore_ascii_case(label))
        };
        is_here(label(Role::User)) || is_here(label(Role::Assistant))
    };
    let line_start = |at: usize| {
        let is_line_end = |c| matches!(c, '\n' | '\r' | '\u{2028}' | '\u{2029}');
        let before = text[..at].trim_end_matches(|c: char| c.is_whitespace() && !is_line_end(c));
        (before.is_empty() || before.ends_with(is_line_end)).then_some(before.len())
    };
    memchr::memchr_iter(b'[', text.as_bytes())
        .filter(is_label)
        .filter_map(line_start)
}
