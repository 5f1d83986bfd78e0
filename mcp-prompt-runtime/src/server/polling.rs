//! Noticing that files have changed, by looking at their metadata at intervals.
//!
//! The system's own notifications miss changes made through a network share or through a virtual
//! machine's bind mount. Looking works everywhere, and takes about a microsecond a file.

use std::{
    fs::{self, Metadata},
    io,
    path::Path,
    sync::Arc,
    thread,
    time::{Duration, Instant, SystemTime},
};

use crate::{model::context::Caller, server::Server};

/// How long a changed file must stay the same before it counts as completely written.
pub(crate) const SETTLING: Duration = Duration::from_millis(150);

const SHORTEST_PAUSE: Duration = Duration::from_millis(400);
const LONGEST_PAUSE: Duration = Duration::from_millis(1250);
/// Within those bounds, the pause after a scan is this many times as long as the scan took.
const PAUSE_PER_LOOK: u32 = 300;

/// What tells one version of a file or folder from another, without reading it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stamp {
    pub(crate) size: u64,
    modified: Option<SystemTime>,
    /// The inode and the time of its last change, which show an edit that keeps the other two.
    #[cfg(unix)]
    inode: (u64, i64, i64),
}

impl Stamp {
    /// The stamp of what the path leads to, if it can be had.
    pub(crate) fn at(path: &Path) -> Option<Self> {
        fs::metadata(path).ok().as_ref().map(Self::of)
    }

    pub(crate) fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Self {
            size: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            inode: (metadata.ino(), metadata.ctime(), metadata.ctime_nsec()),
        }
    }
}

impl Server {
    /// Calls `look` about once a second, on a thread that ends when the server is shut down or
    /// dropped. `look` must not own a clone of the server, or it would never be dropped. It returns
    /// how long it slept, which does not count as work.
    pub(crate) fn poll_files(
        &self,
        mut look: impl FnMut(&Server) -> Duration + Send + 'static,
    ) -> io::Result<()> {
        let shared = Arc::downgrade(&self.shared);
        let poll = move || {
            let mut pause = SHORTEST_PAUSE;
            loop {
                thread::sleep(pause);
                let caller = Caller::default();
                let server = shared.upgrade().map(|shared| Server {
                    shared,
                    caller,
                    fitting: Default::default(),
                });
                let Some(server) = server.filter(|server| !server.is_stopping()) else {
                    return;
                };
                let began = Instant::now();
                let slept = look(&server);
                let worked = began.elapsed().saturating_sub(slept);
                pause = (worked * PAUSE_PER_LOOK).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
            }
        };
        let thread = thread::Builder::new().name("mcp-files".to_owned());
        thread.spawn(poll).map(drop)
    }
}
