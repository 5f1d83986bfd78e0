//! The closed loop: a fixed number of requests in flight, each replaced when it is answered.

use std::{
    os::fd::AsFd,
    time::{Duration, Instant},
};

use nix::poll::{PollFd, PollFlags};

use crate::{
    FIRST_ID, ID_DIGITS, Result,
    checker::{Checker, Verdict},
    http,
    link::Link,
    sys,
};

const MAX_REQUESTS: u64 = 100_000_000;

pub struct Driver {
    pub links: Vec<Link>,
    pub is_http: bool,
    pub request: Vec<u8>,
    pub id_at: usize,
    pub next_id: u64,
    pub checker: Checker,
}

impl Driver {
    /// Keeps `depth` requests in flight on each link for `time` (at least one round), then drains.
    /// Returns the latency of each right reply, in nanoseconds.
    pub fn run(&mut self, depth: usize, time: Duration) -> Result<Vec<u64>> {
        let deadline = Instant::now() + time;
        let (mut latencies, mut issuing) = (Vec::new(), true);
        for link in 0..self.links.len() {
            self.issue(link, depth, true)?;
        }
        while self.links.iter().any(|l| !l.in_flight.is_empty()) || issuing {
            let readers = self
                .links
                .iter()
                .map(|l| PollFd::new(l.reader.as_fd(), PollFlags::POLLIN));
            let blocked = self.links.iter().filter(|l| !l.out.is_empty());
            let writers = blocked.map(|l| PollFd::new(l.writer.as_fd(), PollFlags::POLLOUT));
            let mut fds: Vec<_> = readers.chain(writers).collect();
            if !sys::wait(&mut fds) || Instant::now() > deadline + Duration::from_secs(30) {
                let waiting: usize = self.links.iter().map(|l| l.in_flight.len()).sum();
                return Err(format!(
                    "stalled: {} answered, {waiting} never answered",
                    latencies.len()
                )
                .into());
            }
            let ready: Vec<_> = fds[..self.links.len()]
                .iter()
                .map(|fd| fd.any() != Some(false))
                .collect();
            for (link, is_ready) in ready.into_iter().enumerate() {
                if is_ready {
                    self.receive(link, &mut latencies)?;
                    issuing &= Instant::now() < deadline && self.next_id < FIRST_ID + MAX_REQUESTS;
                }
                self.issue(link, depth, issuing)?;
            }
        }
        Ok(latencies)
    }

    /// Queues at most 64 KiB beyond what the server has taken, so deep runs cost no big copies.
    fn issue(&mut self, link: usize, depth: usize, more: bool) -> Result<()> {
        let link = &mut self.links[link];
        loop {
            while more && link.in_flight.len() < depth && link.out.len() < 1 << 16 {
                let mut id = self.next_id;
                for digit in self.request[self.id_at..][..ID_DIGITS].iter_mut().rev() {
                    (*digit, id) = (b'0' + (id % 10) as u8, id / 10);
                }
                link.out.extend_from_slice(&self.request);
                link.in_flight.push_back((self.next_id, Instant::now()));
                self.next_id += 1;
            }
            link.flush()?;
            if !more || link.in_flight.len() >= depth || !link.out.is_empty() {
                return Ok(());
            }
        }
    }

    fn receive(&mut self, link: usize, latencies: &mut Vec<u64>) -> Result<()> {
        let link = &mut self.links[link];
        let mut scanned = link.filled;
        link.fill()?;
        let now = Instant::now();
        let mut settle = |verdict| -> Result<()> {
            match verdict {
                Verdict::Notification => {}
                Verdict::Wrong(id) => {
                    let at = link.in_flight.iter().position(|f| Some(f.0) == id);
                    link.in_flight.remove(at.unwrap_or(0));
                }
                Verdict::Right(id) => {
                    let at = link.in_flight.iter().position(|f| f.0 == id);
                    let (_, sent) = at
                        .and_then(|at| link.in_flight.remove(at))
                        .ok_or("a reply to no request")?;
                    latencies.push((now - sent).as_nanos() as u64);
                }
            }
            Ok(())
        };
        if self.is_http {
            if let Some(reply) = http::parse(&link.input[..link.filled]) {
                settle(self.checker.check(&reply.message, reply.status))?;
                link.filled = 0;
            }
            return Ok(());
        }
        let mut start = 0;
        while let Some(n) = sys::newline(&link.input[scanned..link.filled]) {
            settle(self.checker.check(&link.input[start..scanned + n], 200))?;
            scanned += n + 1;
            start = scanned;
        }
        if start > 0 {
            link.input.copy_within(start..link.filled, 0);
            link.filled -= start;
        }
        Ok(())
    }
}
