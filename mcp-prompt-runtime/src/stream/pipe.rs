//! Reading and writing a standard stream, whichever mode the parent left it in.

use std::{
    fs::File,
    io::{self, Read, Write},
    mem,
};

use super::standard_streams::{self, Direction};

/// What a pipe holds unless it is widened.
const USUAL_SIZE: usize = 64 << 10;
/// A pipe that is ready for writing takes this much without blocking: POSIX's `PIPE_BUF`.
const ATOMIC_WRITE: usize = if cfg!(target_os = "linux") { 4096 } else { 512 };
/// The longest text that is written in atomic pieces. Past it, one blocking write is cheaper.
const MOST_IN_PIECES: usize = 8 * ATOMIC_WRITE;

/// Stdin or stdout. It is usually a pipe, but may be a socket, a terminal or a file.
pub(super) struct Pipe {
    file: File,
    is_widened: bool,
}

impl Pipe {
    pub(super) fn new(file: File) -> Self {
        Self {
            file,
            is_widened: false,
        }
    }

    /// Blocks until there is input, or its end.
    pub(super) fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.retry(Direction::In, |mut file| file.read(buffer))?;
        self.note_transfer(read);
        Ok(read)
    }

    /// Blocks until all is written.
    pub(super) fn write_all(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        self.note_transfer(bytes.len());
        while !bytes.is_empty() {
            match self.retry(Direction::Out, |mut file| file.write(bytes))? {
                0 => return Err(io::ErrorKind::WriteZero.into()),
                written => bytes = &bytes[written..],
            }
        }
        Ok(())
    }

    /// Writes as much of a short text as there is room for, and says how much that was.
    pub(super) fn write_without_blocking(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut written = 0;
        for piece in bytes.chunks(ATOMIC_WRITE) {
            if bytes.len() > MOST_IN_PIECES || !standard_streams::has_room(&self.file) {
                break;
            }
            self.write_all(piece)?;
            written += piece.len();
        }
        Ok(written)
    }

    /// Enlarges the pipe after a transfer that filled it, since a full pipe makes both processes
    /// sleep and wake. It is not done sooner, because the system has a quota on pipes' sizes.
    fn note_transfer(&mut self, bytes: usize) {
        if bytes >= USUAL_SIZE && !mem::replace(&mut self.is_widened, true) {
            standard_streams::widen(&self.file);
        }
    }

    fn retry(
        &self,
        direction: Direction,
        mut call: impl FnMut(&File) -> io::Result<usize>,
    ) -> io::Result<usize> {
        loop {
            match call(&self.file) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                // The parent may have made the descriptor non-blocking.
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    standard_streams::wait_until_ready(&self.file, direction);
                }
                result => return result,
            }
        }
    }
}
