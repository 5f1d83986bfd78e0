//! Cutting a byte stream into lines. A line over the size limit is discarded as it arrives.

use std::{future::poll_fn, io, pin::Pin};

use tokio::io::{AsyncRead, ReadBuf};

use crate::{buffer, wire::id};

const READ_SIZE: usize = 64 << 10;
/// How much of an oversized line's end is kept, to find the request's id there for the refusal.
const TAIL: usize = 256;

pub(super) struct Lines {
    bytes: Vec<u8>,
    /// `start..filled` is unread, and `start..scanned` has no newline.
    start: usize,
    scanned: usize,
    filled: usize,
    limit: usize,
    skipping: Option<Skipping>,
    is_ended: bool,
}

/// The rest of an oversized line is being thrown away.
#[derive(Clone, Copy, PartialEq)]
enum Skipping {
    /// The refusal has been given already.
    Refused,
    /// The refusal waits for the line's end, where its id may be.
    SeekingId,
}

pub(super) enum Line<'a> {
    Whole(&'a [u8]),
    TooLong { id: Option<String> },
}

impl Lines {
    pub(super) fn new(limit: usize) -> Self {
        Self {
            bytes: vec![0; READ_SIZE],
            start: 0,
            scanned: 0,
            filled: 0,
            limit,
            skipping: None,
            is_ended: false,
        }
    }

    pub(super) fn is_ended(&self) -> bool {
        self.is_ended
    }

    pub(super) async fn fill(&mut self, mut reader: Pin<&mut impl AsyncRead>) -> io::Result<()> {
        self.make_room();
        let mut unfilled = ReadBuf::new(&mut self.bytes[self.filled..]);
        poll_fn(|cx| reader.as_mut().poll_read(cx, &mut unfilled)).await?;
        self.is_ended = unfilled.filled().is_empty();
        self.filled += unfilled.filled().len();
        Ok(())
    }

    fn make_room(&mut self) {
        let was_small = self.filled < self.bytes.len() / 4;
        if self.start > 0 {
            self.bytes.copy_within(self.start..self.filled, 0);
            (self.filled, self.scanned) = (self.filled - self.start, self.scanned - self.start);
            self.start = 0;
        }
        if self.bytes.len() - self.filled < READ_SIZE / 2 {
            let length = (self.bytes.len() * 2).min(self.limit.saturating_add(2 * READ_SIZE));
            self.bytes.reserve_exact(length - self.bytes.len());
            self.bytes.resize(length, 0);
        } else if self.filled == 0 && was_small && self.bytes.len() > buffer::LARGE {
            self.bytes = vec![0; READ_SIZE];
        }
    }

    /// The next line that is not blank, or `None` when more must be read.
    pub(super) fn next(&mut self) -> Option<Line<'_>> {
        loop {
            let newline = memchr::memchr(b'\n', &self.bytes[self.scanned..self.filled]);
            let has_last_line = self.is_ended && self.start < self.filled;
            let Some(end) = newline
                .map(|at| self.scanned + at)
                .or(has_last_line.then_some(self.filled))
            else {
                self.scanned = self.filled;
                return self.check_unfinished();
            };
            let range = self.start..end;
            self.start = self.filled.min(end + 1);
            self.scanned = self.start;
            let line = &self.bytes[range.clone()];
            let id = match self.skipping.take() {
                Some(Skipping::Refused) => continue,
                Some(Skipping::SeekingId) => id_at_end(line),
                None if line.strip_suffix(b"\r").unwrap_or(line).len() > self.limit => {
                    id::find(line)
                }
                None if line.trim_ascii_start().is_empty() => continue,
                None => return Some(Line::Whole(&self.bytes[range])),
            };
            return Some(Line::TooLong { id });
        }
    }

    /// Starts to discard a line that is too long before it has ended, and refuses it if it can yet.
    fn check_unfinished(&mut self) -> Option<Line<'static>> {
        let so_far = &self.bytes[self.start..self.filled];
        let mut refusal = None;
        // Allow one more byte: it may be the CR of a CRLF, which is not part of the message.
        if self.skipping.is_none() && so_far.len() > self.limit.saturating_add(1) {
            let id = id::find(so_far);
            self.skipping = Some(Skipping::SeekingId);
            if id.is_some() || !so_far.trim_ascii_start().starts_with(b"{") {
                self.skipping = Some(Skipping::Refused);
                refusal = Some(Line::TooLong { id });
            }
        }
        if self.skipping.is_some() {
            self.start = self.start.max(self.filled.saturating_sub(TAIL));
        }
        refusal
    }
}

fn id_at_end(line: &[u8]) -> Option<String> {
    id::find_at_end(&line[line.len().saturating_sub(TAIL)..])
}
