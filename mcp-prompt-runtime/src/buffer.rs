//! Byte buffers that are reused, since fresh pages cost more than the work done in them.

use std::{
    cell::RefCell,
    mem,
    ops::{Deref, DerefMut},
};

/// With [`LARGEST_KEPT`], bounds what an idle thread holds on to.
const MOST_KEPT: usize = 8;
const SMALLEST_KEPT: usize = 512;
pub(crate) const LARGEST_KEPT: usize = 1 << 20;

thread_local! {
    static SPARE: RefCell<Vec<Vec<u8>>> = const { RefCell::new(Vec::new()) };
}

/// An empty vector, with the capacity of an earlier one if this thread has any.
pub(crate) fn take() -> Vec<u8> {
    let spare = SPARE.try_with(|spare| spare.borrow_mut().pop());
    spare
        .ok()
        .flatten()
        .unwrap_or_else(|| Vec::with_capacity(SMALLEST_KEPT))
}

pub(crate) fn give_back(mut bytes: Vec<u8>) {
    if (SMALLEST_KEPT..=LARGEST_KEPT).contains(&bytes.capacity()) {
        bytes.clear();
        // Fails only while the thread is ending, when freeing is right.
        let _ = SPARE.try_with(|spare| {
            let mut spare = spare.borrow_mut();
            if spare.len() < MOST_KEPT {
                spare.push(bytes);
            }
        });
    }
}

/// A vector that is given back when dropped.
pub(crate) struct Buffer(Vec<u8>);

impl Buffer {
    pub(crate) fn new() -> Self {
        Self(take())
    }

    /// For a short message that may wait in a queue, where it should not hold a large spare.
    pub(crate) fn small() -> Self {
        Self(Vec::with_capacity(256))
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
