//! Cutting a template's output into messages.
//!
//! A message starts by a call, never by a marker in the text, so no value can start one. minijinja
//! gives its callbacks no way to the writer, so the two meet in a thread-local; rendering never
//! yields, and runs none of the author's code.

use std::{cell::RefCell, io, mem, ops::Range};

use minijinja::Error;

use crate::model::content::{MESSAGE_FRAME, Message, Rendered, Role};

struct Sheet {
    done: Vec<Message>,
    role: Role,
    text: Vec<u8>,
    /// From the start of this message's first value to the end of its last.
    values: Option<Range<usize>>,
    /// The bytes that may still be written.
    room: usize,
}

thread_local! {
    static SHEET: RefCell<Sheet> = const { RefCell::new(Sheet::new(0)) };
}

impl Sheet {
    const fn new(room: usize) -> Self {
        Self {
            done: Vec::new(),
            role: Role::User,
            text: Vec::new(),
            values: None,
            room,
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
        let start = text[..blank].iter().rposition(|&byte| byte == b'\n');
        text.drain(..start.map_or(0, |line_end| line_end + 1));
        // Only `str`s were written, and they were cut at ASCII.
        let text = String::from_utf8(text).unwrap_or_default();
        if !text.is_empty() {
            // A loop over a long list may make many tiny messages.
            self.room = self.room.saturating_sub(MESSAGE_FRAME);
            self.done.push(Message::new(self.role, text));
        }
    }
}

pub(super) struct Writer;

impl io::Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        SHEET.with_borrow_mut(|sheet| {
            sheet.room = sheet
                .room
                .checked_sub(bytes.len())
                .ok_or(io::ErrorKind::FileTooLarge)?;
            sheet.text.extend_from_slice(bytes);
            Ok(bytes.len())
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The messages that `render` writes, which may come to `most_bytes`.
pub(super) fn write(
    most_bytes: usize,
    render: impl FnOnce(Writer) -> Result<(), Error>,
) -> Result<Rendered, Error> {
    SHEET.set(Sheet::new(most_bytes));
    let rendered = render(Writer);
    let mut sheet = SHEET.replace(Sheet::new(0));
    rendered?;
    sheet.end_message();
    Ok(Rendered::new(sheet.done))
}

pub(super) fn start_message(role: Role) {
    SHEET.with_borrow_mut(|sheet| {
        sheet.end_message();
        sheet.role = role;
    });
}

/// Spares what `print` writes from trimming, since it is a value.
pub(super) fn keep_whole<R>(print: impl FnOnce() -> R) -> R {
    let start = SHEET.with_borrow(|sheet| sheet.text.len());
    let printed = print();
    SHEET.with_borrow_mut(|sheet| {
        let end = sheet.text.len();
        if end > start {
            sheet.values.get_or_insert(start..end).end = end;
        }
    });
    printed
}
