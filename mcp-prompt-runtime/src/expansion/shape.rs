//! What constant evaluation can know about parameters, for the checks that need their types: the
//! macro sees neither through an alias nor into a flattened struct.

use std::marker::PhantomData;

use crate::{expansion::Arguments, model::inject::Inject};

/// Answers questions about `T` in a constant. An inherent constant whose bounds hold hides the
/// trait's.
pub struct TypeOf<T>(PhantomData<T>);

impl<T> TypeOf<Option<T>> {
    /// It is an `Option`.
    pub const OPTIONAL: bool = true;
}

impl<T: MaybeInjected> TypeOf<T> {
    /// It is injected.
    pub const INJECTED: bool = true;
}

pub trait MaybeInjected {}
impl<T: Inject> MaybeInjected for T {}
impl<T: Inject> MaybeInjected for Option<T> {}

impl<T: Arguments> TypeOf<T> {
    /// Its fields.
    pub const SHAPE: Shape = T::SHAPE;
}

/// The answers for every other type.
pub trait Otherwise {
    /// It is not an `Option`.
    const OPTIONAL: bool = false;
    /// It is not injected.
    const INJECTED: bool = false;
    /// It has no fields to flatten.
    const SHAPE: Shape = Shape::Many(&[]);
}
impl<T> Otherwise for TypeOf<T> {}

/// The arguments that a parameter stands for.
pub enum Shape {
    /// One parameter.
    One {
        /// The name that callers send.
        name: &'static str,
        /// It is an `Option`, or has a default.
        optional: bool,
        /// It is no argument at all.
        injected: bool,
    },
    /// Those of a function or a struct.
    Many(&'static [Shape]),
}

impl Shape {
    /// How many arguments have this name.
    pub const fn count(&self, wanted: &str) -> usize {
        match self {
            Self::One { name, injected, .. } => (!*injected && is_same(name, wanted)) as usize,
            Self::Many(shapes) => {
                let (mut count, mut at) = (0, 0);
                while at < shapes.len() {
                    count += shapes[at].count(wanted);
                    at += 1;
                }
                count
            }
        }
    }

    /// Complains of the first required argument that is not among `given`.
    pub const fn check_example(&self, given: &[&str]) -> Sentence {
        let mut at = 0;
        match self {
            Self::One {
                name,
                optional: false,
                injected: false,
            } => {
                while at < given.len() && !is_same(given[at], name) {
                    at += 1;
                }
                if at == given.len() {
                    return Sentence::new(&[
                        "this example lacks the required argument `",
                        name,
                        "`",
                    ]);
                }
            }
            Self::One { .. } => {}
            Self::Many(shapes) => {
                while at < shapes.len() {
                    let complaint = shapes[at].check_example(given);
                    if complaint.text().is_some() {
                        return complaint;
                    }
                    at += 1;
                }
            }
        }
        Sentence::new(&[])
    }

    /// Complains of the first of its arguments whose name `all` has twice.
    pub const fn check_unique(&self, all: &Self) -> Sentence {
        match self {
            Self::One {
                name,
                injected: false,
                ..
            } if all.count(name) > 1 => {
                return Sentence::new(&["two arguments are named `", name, "`; rename one"]);
            }
            Self::One { .. } => {}
            Self::Many(shapes) => {
                let mut at = 0;
                while at < shapes.len() {
                    let complaint = shapes[at].check_unique(all);
                    if complaint.text().is_some() {
                        return complaint;
                    }
                    at += 1;
                }
            }
        }
        Sentence::new(&[])
    }
}

const fn is_same(a: &str, b: &str) -> bool {
    let (a, b, mut at) = (a.as_bytes(), b.as_bytes(), 0);
    while at < a.len() && at < b.len() && a[at] == b[at] {
        at += 1;
    }
    at == a.len() && at == b.len()
}

/// A compile error's text, put together in a constant. It is empty when all is well.
pub struct Sentence {
    bytes: [u8; 256],
    len: usize,
}

impl Sentence {
    /// Joins the parts that fit.
    const fn new(mut parts: &[&str]) -> Self {
        let (mut bytes, mut len) = ([0; 256], 0);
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
            None => Self::new(&[]),
        }
    }

    /// The complaint, if there is one.
    pub const fn text(&self) -> Option<&str> {
        match std::str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) if self.len > 0 => Some(text),
            _ => None,
        }
    }
}
