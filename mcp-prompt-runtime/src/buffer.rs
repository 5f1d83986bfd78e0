//! A pool of byte buffers for reading and writing messages.
//!
//! For a large message, the page faults of newly allocated memory take longer than writing its
//! JSON. So each thread keeps a few small buffers, and all threads share the large ones.

use std::{
    cell::RefCell,
    mem,
    ops::{Deref, DerefMut},
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

/// How many spare buffers a thread keeps, each of at most [`LARGE`] bytes.
const MOST_KEPT: usize = 8;
const SMALLEST_KEPT: usize = 512;
/// Larger buffers are shared by all threads, so that what they hold does not grow with the cores.
pub(crate) const LARGE: usize = 1 << 20;
const LARGE_BYTES_KEPT: usize = 32 << 20;
/// A large buffer that has lain unused for this long is freed by the next request.
const LARGE_LIFE: Duration = Duration::from_secs(1);

thread_local! {
    static SPARE: RefCell<Vec<Vec<u8>>> = const { RefCell::new(Vec::new()) };
}
/// The spare large buffers, each with the time when it was given back.
static LARGE_SPARE: Mutex<Vec<(Vec<u8>, Instant)>> = Mutex::new(Vec::new());
static HAS_LARGE_SPARE: AtomicBool = AtomicBool::new(false);

/// An empty vector with at least this capacity: a spare one if one fits, or else a new one.
#[inline]
pub(crate) fn take(capacity: usize) -> Vec<u8> {
    let spare = match capacity > LARGE {
        true => take_large(capacity),
        false => SPARE
            .try_with(|spare| spare.borrow_mut().pop())
            .ok()
            .flatten(),
    };
    match spare {
        Some(bytes) if bytes.capacity() >= capacity => bytes,
        // A quarter more, so that it can be reused for a reply that quotes the message.
        // Capacity that is never written to takes no memory.
        _ if capacity > LARGE => Vec::with_capacity(capacity + capacity / 4),
        _ => Vec::with_capacity(capacity.max(SMALLEST_KEPT)),
    }
}

/// Like [`Vec::reserve`], but moves to a spare buffer where that saves many fresh pages.
#[inline]
pub(crate) fn reserve(bytes: &mut Vec<u8>, more: usize) {
    let needed = bytes.len().saturating_add(more);
    if needed > bytes.capacity().max(LARGE)
        && let Some(mut larger) = take_large(needed)
    {
        larger.extend_from_slice(bytes);
        give_back(mem::replace(bytes, larger));
    }
    bytes.reserve(more);
}

/// Keeps a vector for a later [`take`], unless it is tiny or enough are kept already.
#[inline]
pub(crate) fn give_back(mut bytes: Vec<u8>) {
    bytes.clear();
    if bytes.capacity() > LARGE {
        return give_back_large(bytes);
    }
    if bytes.capacity() < SMALLEST_KEPT {
        return;
    }
    // Fails only while the thread is ending, when freeing is right.
    let _ = SPARE.try_with(|spare| {
        let mut spare = spare.borrow_mut();
        if spare.len() < MOST_KEPT {
            spare.push(bytes);
        }
    });
    if HAS_LARGE_SPARE.load(Relaxed)
        && let Ok(mut spares) = LARGE_SPARE.try_lock()
    {
        free_the_old(&mut spares);
    }
}

#[cold]
fn take_large(capacity: usize) -> Option<Vec<u8>> {
    let mut spares = large_spares();
    let sizes = spares.iter().map(|(bytes, _)| bytes.capacity()).zip(0..);
    // At most twice the size asked for, since the limits count a message's length, not its
    // capacity.
    let fitting = sizes.filter(|&(size, _)| size >= capacity && size / 2 <= capacity);
    let (_, index) = fitting.min()?;
    Some(spares.swap_remove(index).0)
}

#[cold]
fn give_back_large(bytes: Vec<u8>) {
    let mut spares = large_spares();
    let kept: usize = spares.iter().map(|(bytes, _)| bytes.capacity()).sum();
    if kept + bytes.capacity() <= LARGE_BYTES_KEPT {
        spares.push((bytes, Instant::now()));
        HAS_LARGE_SPARE.store(true, Relaxed);
    }
}

fn large_spares() -> MutexGuard<'static, Vec<(Vec<u8>, Instant)>> {
    let mut spares = LARGE_SPARE.lock().unwrap_or_else(PoisonError::into_inner);
    free_the_old(&mut spares);
    spares
}

#[cold]
fn free_the_old(spares: &mut Vec<(Vec<u8>, Instant)>) {
    let now = Instant::now();
    spares.retain(|&(_, since)| now - since < LARGE_LIFE);
    HAS_LARGE_SPARE.store(!spares.is_empty(), Relaxed);
}

/// A vector that returns to the pool when it is dropped.
pub(crate) struct Buffer(Vec<u8>);

impl Buffer {
    pub(crate) fn new() -> Self {
        Self(take(0))
    }

    /// A small new buffer, so that a short message in a queue does not tie up a big spare one.
    pub(crate) fn small() -> Self {
        Self(Vec::with_capacity(256))
    }
}

impl From<Vec<u8>> for Buffer {
    fn from(bytes: Vec<u8>) -> Self {
        Self(bytes)
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        give_back(mem::take(&mut self.0));
    }
}

impl Deref for Buffer {
    type Target = Vec<u8>;

    fn deref(&self) -> &Vec<u8> {
        &self.0
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut Vec<u8> {
        &mut self.0
    }
}

impl AsRef<[u8]> for Buffer {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}
