//! Cutting a template's output into messages.
//!
//! A message starts by a call, never by a marker in the text, so no value can start one. minijinja
//! gives its callbacks no way to the writer, so the two meet in a thread-local; rendering never
//! yields, and runs none of the author's code.

use std::{cell::RefCell, io, mem, ops::Range};

use minijinja::{Error, ErrorKind, Output};

use super::attachment::Attachment;
use crate::model::content::{MESSAGE_FRAME, Message, Rendered, Role};

/// The messages of the render that is running on this thread.
struct Messages {
    finished: Vec<Message>,
    /// The role and text of the message that is being written.
    role: Role,
    text: Vec<u8>,
    /// From the start of this message's first value to the end of its last.
    values: Option<Range<usize>>,
    /// Whether this message starts in the middle of a line, after an attachment.
    follows_attachment: bool,
    /// The bytes that may still be written.
    room: usize,
    /// How many writes have arrived, empty ones included.
    writes: usize,
}

thread_local! {
    static MESSAGES: RefCell<Messages> = const { RefCell::new(Messages::new(0)) };
}

impl Messages {
    const fn new(room: usize) -> Self {
        Self {
            finished: Vec::new(),
            role: Role::User,
            text: Vec::new(),
            values: None,
            follows_attachment: false,
            room,
            writes: 0,
        }
    }

    /// Drops the template's own blank space around the message, and a message that is all that.
    fn end_message(&mut self) {
        let mut text = mem::take(&mut self.text);
        let values = self.values.take();
        let end = text.trim_ascii_end().len();
        text.truncate(values.as_ref().map_or(end, |values| values.end.max(end)));
        let blank = text.len() - text.trim_ascii_start().len();
        let blank = values.map_or(blank, |values| values.start.min(blank));
        // The first line keeps its indentation.
        let line_end = text[..blank].iter().rposition(|&byte| byte == b'\n');
        let in_line = if mem::take(&mut self.follows_attachment) {
            blank
        } else {
            0
        };
        text.drain(..line_end.map_or(in_line, |line_end| line_end + 1));
        // Only `str`s were written, and they were cut at ASCII.
        let text = String::from_utf8(text).unwrap_or_default();
        if !text.is_empty() {
            // A loop over a long list may make many tiny messages.
            self.room = self.room.saturating_sub(MESSAGE_FRAME);
            self.finished.push(Message::new(self.role, text));
        }
    }
}

/// Where the engine writes what it does not capture.
pub(super) struct MessageWriter;

impl io::Write for MessageWriter {
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        MESSAGES.with_borrow_mut(|messages| {
            let room = messages.room.checked_sub(bytes.len());
            messages.room = room.ok_or(io::ErrorKind::FileTooLarge)?;
            messages.text.extend_from_slice(bytes);
            messages.writes += 1;
            Ok(())
        })
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The messages that `render` writes, which may come to `most_bytes`.
pub(super) fn collect(
    most_bytes: usize,
    render: impl FnOnce(MessageWriter) -> Result<(), Error>,
) -> Result<Rendered, Error> {
    MESSAGES.set(Messages::new(most_bytes));
    let rendered = render(MessageWriter);
    let mut messages = MESSAGES.replace(Messages::new(0));
    rendered?;
    messages.end_message();
    Ok(Rendered::new(messages.finished))
}

pub(super) fn start_message(role: Role) {
    MESSAGES.with_borrow_mut(|messages| {
        messages.end_message();
        messages.role = role;
    });
}

/// Ends the text so far, and adds the attachment as the next message.
pub(super) fn attach(attachment: &Attachment) -> Result<(), Error> {
    MESSAGES.with_borrow_mut(|messages| {
        messages.end_message();
        let room = messages
            .room
            .checked_sub(attachment.bytes() + MESSAGE_FRAME);
        messages.room = room.ok_or(ErrorKind::WriteFailure)?;
        let role = attachment.role.unwrap_or(messages.role);
        messages
            .finished
            .push(Message::new(role, attachment.content.clone()));
        messages.follows_attachment = true;
        Ok(())
    })
}

/// Writes a value's text, which is never trimmed. Returns whether it went to the messages, rather
/// than to a macro's or a block's capture.
pub(super) fn write_value(output: &mut Output<'_>, text: &str) -> Result<bool, Error> {
    let writes_before = MESSAGES.with_borrow(|messages| messages.writes);
    output.write_str(text)?;
    MESSAGES.with_borrow_mut(|messages| {
        let has_arrived = messages.writes > writes_before;
        if has_arrived && !text.is_empty() {
            let end = messages.text.len();
            messages.values.get_or_insert(end - text.len()..end).end = end;
        }
        Ok(has_arrived)
    })
}

/// Ends the message's last line, unless that is done.
pub(super) fn end_line(output: &mut Output<'_>) -> Result<(), Error> {
    let is_open = |messages: &Messages| messages.text.last().is_some_and(|&last| last != b'\n');
    if write_value(output, "")? && MESSAGES.with_borrow(is_open) {
        output.write_str("\n")?;
    }
    Ok(())
}
