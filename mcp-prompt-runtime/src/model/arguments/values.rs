//! The names and texts of a request's arguments, before they are parsed.

use std::{mem, sync::OnceLock};

use smallvec::SmallVec;

use crate::buffer;

const SPARE_ROOM: usize = 256;

/// The names and texts that a caller sent, in the order sent, in one reused allocation.
#[derive(Default, Clone)]
pub(crate) struct Values {
    text: String,
    entries: SmallVec<[Entry; 4]>,
    /// They are the arguments of a tool call, whose values have JSON types.
    pub(crate) is_tool_call: bool,
    arena: Arena,
}

#[derive(Clone, Copy)]
struct Entry {
    name_end: usize,
    value_end: usize,
    is_string: bool,
}

/// A linked list that only grows, so that it can be added to while its strings are borrowed.
#[derive(Default, Clone)]
struct Arena(OnceLock<Box<(Vec<String>, Arena)>>);

impl Values {
    pub(crate) fn push(&mut self, name: &str, value: &str) {
        self.push_name(name);
        self.set_last_value(value);
    }

    /// Adds a name with an empty value.
    pub(crate) fn push_name(&mut self, name: &str) {
        self.append(name);
        self.entries.push(Entry {
            name_end: self.text.len(),
            value_end: self.text.len(),
            is_string: true,
        });
    }

    pub(crate) fn set_last_value(&mut self, value: &str) {
        self.set_last(value, true);
    }

    /// For a JSON value that is not a string.
    pub(crate) fn set_last_json(&mut self, json: &str) {
        self.set_last(json, false);
    }

    #[inline]
    fn set_last(&mut self, value: &str, is_string: bool) {
        self.append(value);
        if let Some(entry) = self.entries.last_mut() {
            (entry.value_end, entry.is_string) = (self.text.len(), is_string);
        }
    }

    /// Whether a tool call has a string under this name.
    #[inline]
    pub(super) fn is_json_string(&self, name: &str) -> bool {
        let is_it = |((own, _), entry): ((&str, _), &Entry)| entry.is_string && own == name;
        self.is_tool_call && self.iter().zip(&self.entries).any(is_it)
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
        self.entries.pop();
        self.text
            .truncate(self.entries.last().map_or(0, |last| last.value_end));
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    /// Holds strings until the request ends, so that `&str` parameters can borrow them.
    pub(crate) fn keep(&self, mut items: Vec<String>) -> &[String] {
        let mut link = &self.arena;
        while !items.is_empty() {
            let (held, next) = &**link
                .0
                .get_or_init(|| Box::new((mem::take(&mut items), Arena::default())));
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
        self.entries.iter().map(move |entry| {
            let name = &self.text[mem::replace(&mut start, entry.value_end)..entry.name_end];
            (name, &self.text[entry.name_end..entry.value_end])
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
