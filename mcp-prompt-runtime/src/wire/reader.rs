//! Reading JSON field by field, borrowing from it and building no tree.

use std::borrow::Cow;

use jiter::{Jiter, JiterError, Peek};

use crate::buffer;

/// The error is boxed so that success fits in a register.
pub(crate) type Read<T = ()> = Result<T, Box<JiterError>>;

/// A field, and what is wrong with it, as in ``("`name`", "must be a string")``.
pub(crate) type Flaw = (&'static str, &'static str);

/// Reads the next value as an object: runs the arm for each key, and skips other keys. It gives
/// whether the value was one. With a name, a value of another type is a [`Flaw`].
macro_rules! fields {
    ($reader:ident, $($name:literal,)? { $($key:pat => $read:expr,)* }) => {{
        let next = $reader.open_object()?;
        $(if next == $crate::wire::reader::Next::Other {
            $reader.note(($name, "must be an object"));
        })?
        if next == $crate::wire::reader::Next::Object {
            let mut key = $reader.json.known_object()?;
            while let Some(name) = key {
                match name {
                    $($key => { $read; })*
                    _ => $reader.json.next_skip()?,
                }
                key = $reader.json.next_key()?;
            }
        }
        next.is_object()
    }};
}
pub(super) use fields;

/// What stands where an object is expected.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Next {
    /// One whose fields are yet to be read.
    Object,
    /// `[]`, which is how PHP and Lua write an empty map.
    EmptyList,
    Null,
    Other,
}

impl Next {
    pub(super) fn is_object(self) -> bool {
        matches!(self, Self::Object | Self::EmptyList)
    }
}

/// A position in JSON text. A value of the wrong type is skipped and noted, so that reading goes on
/// to find the request's id.
pub(super) struct Reader<'a> {
    pub(super) json: Jiter<'a>,
    text: &'a str,
    /// The first one.
    pub(super) flaw: Option<Flaw>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        // Room for unescaping. No string is longer than its message, so it never has to grow.
        let tape = match text.len() > 1 << 10 {
            true => buffer::take(text.len()),
            false => Vec::new(),
        };
        Self {
            json: Jiter::with_tape(text.as_bytes(), tape),
            text,
            flaw: None,
        }
    }

    pub(super) fn note(&mut self, flaw: Flaw) {
        self.flaw.get_or_insert(flaw);
    }

    /// Fills an empty slot. A repeat is refused, since a gateway may have read the other value.
    pub(super) fn set<T>(&mut self, name: &'static str, slot: &mut Option<T>, value: T) {
        match slot {
            Some(_) => self.note((name, "is given twice")),
            None => *slot = Some(value),
        }
    }

    /// Stops at an object, and skips any other value.
    #[inline]
    pub(super) fn open_object(&mut self) -> Read<Next> {
        if self.json.peek()? == Peek::Object {
            return Ok(Next::Object);
        }
        Ok(match self.raw()? {
            "null" => Next::Null,
            json if json.strip_prefix('[').map(str::trim_start) == Some("]") => Next::EmptyList,
            _ => Next::Other,
        })
    }

    /// Reads a string into a slot. `null` leaves it empty.
    pub(super) fn string(&mut self, name: &'static str, slot: &mut Option<Cow<'a, str>>) -> Read {
        if self.json.peek()? == Peek::String {
            let text = self.known_string()?;
            self.set(name, slot, text);
        } else if self.raw()? != "null" {
            self.note((name, "must be a string"));
        }
        Ok(())
    }

    /// Reads a value's JSON text into a slot. `null` leaves it empty.
    pub(super) fn json_text(&mut self, name: &'static str, slot: &mut Option<&'a str>) -> Read {
        let json = self.raw()?;
        if json != "null" {
            self.set(name, slot, json);
        }
        Ok(())
    }

    /// A string as its text, `null` as nothing, and any other value as its JSON.
    pub(super) fn as_text(&mut self) -> Read<Option<Cow<'a, str>>> {
        Ok(match self.json.peek()? {
            Peek::String => Some(self.known_string()?),
            _ => Some(self.raw()?)
                .filter(|json| *json != "null")
                .map(Cow::Borrowed),
        })
    }

    /// The JSON text of the next value.
    pub(super) fn raw(&mut self) -> Read<&'a str> {
        let peek = self.json.peek()?;
        let start = self.json.current_index();
        self.json.known_skip(peek)?;
        let json = self.text.get(start..self.json.current_index());
        Ok(json.unwrap_or_default())
    }

    #[inline]
    fn known_string(&mut self) -> Read<Cow<'a, str>> {
        let rest = self.text.get(self.json.current_index() + 1..);
        let decoded = self.json.known_str()?;
        // Without escapes, jiter hands back the input itself, though not for as long as it lives.
        Ok(match rest.and_then(|rest| rest.get(..decoded.len())) {
            Some(source) if std::ptr::eq(source, decoded) => Cow::Borrowed(source),
            _ => Cow::Owned(decoded.to_owned()),
        })
    }

    /// Checks that nothing follows what was read.
    pub(super) fn finish(mut self) -> Read {
        let finished = self.json.finish();
        buffer::give_back(self.json.into_tape());
        Ok(finished?)
    }
}
