//! The server under test, and the connections to it.

use std::{
    collections::VecDeque,
    fs::File,
    io::{ErrorKind, Read, Write},
    net::{SocketAddr, TcpStream},
    os::fd::{AsFd, OwnedFd},
    process::Child,
    time::{Duration, Instant},
};

use nix::poll::{PollFd, PollFlags};

use crate::{Result, http, sys};

pub struct Server(pub Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A pair of pipes, or one TCP connection.
pub struct Link {
    pub reader: File,
    pub writer: File,
    pub out: Vec<u8>,
    pub written: usize,
    pub input: Vec<u8>,
    pub filled: usize,
    pub in_flight: VecDeque<(u64, Instant)>,
}

impl Link {
    pub fn new(reader: OwnedFd, writer: OwnedFd) -> Self {
        sys::set_nonblocking(&reader);
        sys::set_nonblocking(&writer);
        let (reader, writer, input) = (reader.into(), writer.into(), vec![0; 1 << 17]);
        Self {
            reader,
            writer,
            out: vec![],
            written: 0,
            input,
            filled: 0,
            in_flight: VecDeque::new(),
        }
    }

    pub fn connect(addr: SocketAddr, server: &mut Server) -> Result<Self> {
        let start = Instant::now();
        loop {
            match TcpStream::connect(addr) {
                Ok(tcp) => {
                    tcp.set_nodelay(true)?;
                    return Ok(Self::new(tcp.try_clone()?.into(), tcp.into()));
                }
                Err(e) if start.elapsed().as_secs() >= 5 || server.0.try_wait()?.is_some() => {
                    return Err(e.into());
                }
                Err(_) => std::thread::sleep(Duration::from_micros(100)),
            }
        }
    }

    pub fn flush(&mut self) -> Result<()> {
        if self.written < self.out.len() {
            match self.writer.write(&self.out[self.written..]) {
                Ok(n) => self.written += n,
                Err(e) if e.kind() == ErrorKind::WouldBlock => {}
                Err(e) => return Err(e.into()),
            }
        }
        if self.written == self.out.len() {
            self.out.clear();
            self.written = 0;
        }
        Ok(())
    }

    pub fn fill(&mut self) -> Result<()> {
        if self.input.len() - self.filled < 1 << 16 {
            self.input.resize(self.input.len() * 2, 0);
        }
        match self.reader.read(&mut self.input[self.filled..]) {
            Ok(0) => return Err("the server closed the stream".into()),
            Ok(n) => self.filled += n,
            Err(e) if e.kind() == ErrorKind::WouldBlock => {}
            Err(e) => return Err(e.into()),
        }
        Ok(())
    }

    /// One handshake step. Returns the reply and the session id, if any.
    pub fn exchange(&mut self, request: &[u8], is_http: bool) -> Result<(Vec<u8>, Option<String>)> {
        self.writer.write_all(request)?;
        loop {
            if !sys::wait(&mut [PollFd::new(self.reader.as_fd(), PollFlags::POLLIN)]) {
                return Err("no reply to the handshake".into());
            }
            self.fill()?;
            let bytes = &self.input[..self.filled];
            let reply = match is_http {
                true => {
                    http::parse(bytes).map(|r| (r.message.to_vec(), r.session.map(String::from)))
                }
                false => bytes.ends_with(b"\n").then(|| (bytes.to_vec(), None)),
            };
            if let Some(reply) = reply {
                self.filled = 0;
                return Ok(reply);
            }
        }
    }
}
