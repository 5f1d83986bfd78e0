//! Compile-time checks that need the parameters' types. A macro sees neither through an alias nor
//! into a flattened struct, so it leaves these to constant evaluation.

use std::marker::PhantomData;

use mcp_prompt_checks::spelling::is_alike_in_ascii;

use super::Arguments;
use crate::model::inject::Inject;

/// Facts about `T` as constants. An inherent constant whose bounds hold hides the one of
/// [`TypeDefaults`].
pub struct TypeOf<T>(PhantomData<T>);

/// The facts about any other type.
pub trait TypeDefaults {
    const IS_OPTION: bool = false;
    const IS_LIST: bool = false;
    const IS_INJECTED: bool = false;
    const SHAPE: Shape = Shape::Many(&[]);
}
impl<T> TypeDefaults for TypeOf<T> {}

impl<T> TypeOf<Option<T>> {
    pub const IS_OPTION: bool = true;
}

impl<T> TypeOf<Vec<T>> {
    pub const IS_LIST: bool = true;
}

impl<T> TypeOf<Option<Vec<T>>> {
    pub const IS_LIST: bool = true;
}

impl<T: MaybeInjected> TypeOf<T> {
    pub const IS_INJECTED: bool = true;
}

pub trait MaybeInjected {}
impl<T: Inject> MaybeInjected for T {}
impl<T: Inject> MaybeInjected for Option<T> {}

impl<T: Arguments> TypeOf<T> {
    pub const SHAPE: Shape = T::SHAPE;
}

/// The parameters of a function, or the fields of a struct.
pub enum Shape {
    One(Parameter),
    Many(&'static [Shape]),
}

pub struct Parameter {
    pub name: &'static str,
    /// It is an `Option`, or has a default.
    pub is_optional: bool,
    pub is_injected: bool,
    pub choices: Option<Choices>,
}

impl Shape {
    /// The argument at this position, or else how far the position is past the last.
    const fn argument(&self, mut position: usize) -> Result<&Parameter, usize> {
        let mut rest = match self {
            Self::One(own) if own.is_injected => return Err(position),
            Self::One(own) if position == 0 => return Ok(own),
            Self::One(_) => return Err(position - 1),
            Self::Many(shapes) => *shapes,
        };
        while let [first, later @ ..] = rest {
            match first.argument(position) {
                Err(past) => (position, rest) = (past, later),
                found => return found,
            }
        }
        Err(position)
    }

    /// The first argument with this name, from the position `start` on.
    pub const fn find(&self, name: &str, mut start: usize) -> Option<&Parameter> {
        while let Ok(argument) = self.argument(start) {
            if contains(&[argument.name], name) {
                return Some(argument);
            }
            start += 1;
        }
        None
    }

    /// The first required argument that is not among these.
    const fn first_missing(&self, given: &[&str]) -> Option<&'static str> {
        let mut position = 0;
        while let Ok(argument) = self.argument(position) {
            if !argument.is_optional && !contains(given, argument.name) {
                return Some(argument.name);
            }
            position += 1;
        }
        None
    }

    /// Checks that an example gives every required argument.
    pub const fn check_required(&self, given: &[&str]) -> ConstError {
        match self.first_missing(given) {
            Some(name) => {
                ConstError::new(&["this example lacks the required argument `", name, "`"])
            }
            None => ConstError::NONE,
        }
    }

    /// Checks that a skill can be read without arguments.
    pub const fn check_none_required(&self) -> ConstError {
        const START: &str = "a skill is read without arguments, so give `";
        match self.first_missing(&[]) {
            Some(name) => ConstError::new(&[START, name, "` a default or make it optional"]),
            None => ConstError::NONE,
        }
    }

    /// Checks one value of an example against its argument's `choices`.
    pub const fn check_value(&self, name: &str, text: &str) -> ConstError {
        match self.find(name, 0) {
            Some(Parameter {
                choices: Some(choices),
                ..
            }) if !text.is_empty() => choices.check(text),
            _ => ConstError::NONE,
        }
    }

    /// Checks that no two arguments have one name.
    pub const fn check_unique(&self) -> ConstError {
        let mut position = 0;
        while let Ok(&Parameter { name, .. }) = self.argument(position) {
            position += 1;
            if self.find(name, position).is_some() {
                return ConstError::new(&["two arguments are named `", name, "`; rename one"]);
            }
        }
        ConstError::NONE
    }
}

/// What `#[arg(choices = ..)]` allows.
pub struct Choices {
    pub names: &'static [&'static str],
    pub is_list: bool,
}

impl Choices {
    /// Checks a default or an example. For a list, it checks each item.
    pub const fn check(&self, text: &str) -> ConstError {
        let (mut rest, mut end, mut in_quotes) = (text, 0, false);
        while self.is_list && end < rest.len() {
            let byte = rest.as_bytes()[end];
            in_quotes ^= byte == b'"';
            end += 1;
            if (matches!(byte, b',' | b'\n') && !in_quotes) || end == rest.len() {
                let (item, later) = rest.split_at(end);
                if !is_alike_in_ascii(item, "") && !self.allows(item) {
                    return ConstError::new(&["this has an item that is not among the `choices`"]);
                }
                (rest, end) = (later, 0);
            }
        }
        match self.is_list || self.allows(text) {
            true => ConstError::NONE,
            false => ConstError::new(&["this is not among the `choices`"]),
        }
    }

    const fn allows(&self, text: &str) -> bool {
        let mut at = 0;
        while at < self.names.len() && !is_alike_in_ascii(self.names[at], text) {
            at += 1;
        }
        at < self.names.len()
    }
}

const fn contains(mut names: &[&str], wanted: &str) -> bool {
    while let [name, rest @ ..] = names {
        let (a, b, mut at) = (name.as_bytes(), wanted.as_bytes(), 0);
        while at < a.len() && at < b.len() && a[at] == b[at] {
            at += 1;
        }
        if at == a.len() && at == b.len() {
            return true;
        }
        names = rest;
    }
    false
}

/// The text of a compile error. A constant cannot use `format!`, so it is joined in a buffer.
pub struct ConstError {
    bytes: [u8; 1024],
    len: usize,
}

impl ConstError {
    pub(super) const NONE: Self = Self {
        bytes: [0; 1024],
        len: 0,
    };

    const fn new(parts: &[&str]) -> Self {
        Self::NONE.and(parts)
    }

    /// Adds the parts that fit.
    pub(super) const fn and(self, mut parts: &[&str]) -> Self {
        let Self { mut bytes, mut len } = self;
        while let [part, rest @ ..] = parts {
            if let Some((room, _)) = bytes.split_at_mut(len).1.split_at_mut_checked(part.len()) {
                room.copy_from_slice(part.as_bytes());
                len += part.len();
            }
            parts = rest;
        }
        Self { bytes, len }
    }

    /// The subject and its problem, if it has one.
    pub const fn about(subject: &str, problem: Option<&str>) -> Self {
        match problem {
            Some(problem) => Self::new(&[subject, " ", problem]),
            None => Self::NONE,
        }
    }

    /// The error, if there is one.
    pub const fn text(&self) -> Option<&str> {
        match str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) if self.len > 0 => Some(text),
            _ => None,
        }
    }
}
