use std::{mem, sync::OnceLock};

use smallvec::SmallVec;

use crate::buffer;

const SPARE_ROOM: usize = 256;

/// The names and texts that a caller sent, in the order sent, in one reused allocation.
#[derive(Default, Clone)]
pub(crate) struct Values {
    text: String,
    /// Where each name and each value ends.
    ends: SmallVec<[(usize, usize); 4]>,
    kept: Kept,
}

/// A chain that only grows, so that what it holds can be lent out while it does.
#[derive(Default, Clone)]
struct Kept(OnceLock<Box<(Vec<String>, Kept)>>);

impl Values {
    pub(crate) fn push(&mut self, name: &str, value: &str) {
        self.push_name(name);
        self.set_last_value(value);
    }

    /// Adds a name with an empty value.
    pub(crate) fn push_name(&mut self, name: &str) {
        self.append(name);
        self.ends.push((self.text.len(), self.text.len()));
    }

    pub(crate) fn set_last_value(&mut self, value: &str) {
        self.append(value);
        if let Some((_, end)) = self.ends.last_mut() {
            *end = self.text.len();
        }
    }

    #[inline]
    fn append(&mut self, text: &str) {
        if text.len() > self.text.capacity() - self.text.len() {
            self.grow(text.len());
        }
        self.text.push_str(text);
    }

    fn grow(&mut self, more: usize) {
        // With room to spare, since short arguments often follow a long one.
        let needed = self.text.len() + more + SPARE_ROOM;
        let bytes = buffer::take(needed.max(self.text.len() * 2));
        let earlier = mem::replace(&mut self.text, String::from_utf8(bytes).unwrap_or_default());
        self.text.push_str(&earlier);
        buffer::give_back(earlier.into_bytes());
    }

    pub(crate) fn pop(&mut self) {
        self.ends.pop();
        self.text
            .truncate(self.ends.last().map_or(0, |&(_, end)| end));
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    /// Holds a list's unescaped items for as long as the request, so that `&str` can borrow them.
    pub(crate) fn keep(&self, mut items: Vec<String>) -> &[String] {
        let mut link = &self.kept;
        while !items.is_empty() {
            let (held, next) = &**link
                .0
                .get_or_init(|| Box::new((mem::take(&mut items), Kept::default())));
            if items.is_empty() {
                return held;
            }
            link = next;
        }
        &[]
    }

    /// Each name with its value.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        let mut start = 0;
        self.ends.iter().map(move |&(middle, end)| {
            let name = &self.text[mem::replace(&mut start, end)..middle];
            (name, &self.text[middle..end])
        })
    }
}

impl<N: AsRef<str>, V: AsRef<str>> FromIterator<(N, V)> for Values {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(pairs: I) -> Self {
        let mut values = Self::default();
        for (name, value) in pairs {
            values.push(name.as_ref(), value.as_ref());
        }
        values
    }
}

impl Drop for Values {
    fn drop(&mut self) {
        buffer::give_back(mem::take(&mut self.text).into_bytes());
    }
}
