//! A skill's supporting file that stays on the disk until somebody reads it.

use std::{
    fs::File,
    io::{self, ErrorKind, Read},
    path::PathBuf,
    sync::{
        OnceLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use sha2::{Digest, Sha256};

use crate::{
    files::{load::Root, walk::Found},
    model::{
        content::Blob,
        prompt::skill::{Skill, SkillFile, Store},
    },
};

/// How many more bytes the process may keep of files that have been read.
static ROOM: AtomicUsize = AtomicUsize::new(64 << 20);

struct OnDisk {
    path: PathBuf,
    kept: OnceLock<Blob>,
}

/// Hashes a file without keeping its bytes. `path` counts from the skill's folder.
pub(super) fn describe(found: &Found, path: &str, root: Root<'_>) -> io::Result<SkillFile> {
    let mut file = found.open(root.real)?;
    let (mut hasher, mut chunk) = (Sha256::new(), [0; 32 << 10]);
    let mut left = found.stamp.size;
    while left > 0 {
        let length = left.min(chunk.len() as u64) as usize;
        file.read_exact(&mut chunk[..length])?;
        hasher.update(&chunk[..length]);
        left -= length as u64;
    }
    Ok(SkillFile {
        path: Skill::encoded(path),
        size: found.stamp.size,
        digest: hasher.finalize().into(),
        store: Box::new(OnDisk {
            path: root.absolute.join(&found.path),
            kept: OnceLock::new(),
        }),
    })
}

impl Store for OnDisk {
    fn held(&self) -> Option<Blob> {
        self.kept.get().cloned()
    }

    /// Whatever has been put at the path since, only bytes with the manifest's digest come back.
    fn load(&self, file: &SkillFile) -> io::Result<Option<Blob>> {
        if !(self.path.metadata()).is_ok_and(|now| now.is_file() && now.len() == file.size) {
            return Ok(None);
        }
        let mut bytes = Vec::with_capacity(file.size as usize);
        let read = File::open(&self.path)
            .and_then(|opened| opened.take(file.size).read_to_end(&mut bytes));
        match read {
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
            _ if Sha256::digest(&bytes)[..] != file.digest => return Ok(None),
            _ => {}
        }
        let (length, bytes) = (bytes.len(), Blob::new(bytes));
        let has_room = ROOM.fetch_update(Relaxed, Relaxed, |room| room.checked_sub(length));
        if has_room.is_ok() && self.kept.set(bytes.clone()).is_err() {
            ROOM.fetch_add(length, Relaxed);
        }
        Ok(Some(bytes))
    }
}

impl Drop for OnDisk {
    fn drop(&mut self) {
        ROOM.fetch_add(self.kept.get().map_or(0, |bytes| bytes.len()), Relaxed);
    }
}
