//! The checks that need the values' types. They are `const`, since only the compiler knows the
//! types of a function's values.

/// The step in a [`Usage::path`] from a list to any of its items.
pub(super) const ITEM: &str = "[]";

/// What is known of a value's type.
#[derive(Debug, Clone, Copy)]
pub enum Kind<'a> {
    /// Nothing.
    Unknown,
    /// One of these names.
    Choice(&'a [&'a str]),
    /// A list of such items.
    List(&'a Kind<'a>),
    /// Named values. The fields of one whose name is empty count as this value's own.
    Fields(&'a [(&'a str, Kind<'a>)]),
}

/// A use of a value that is a mistake for some types.
#[derive(Debug, Clone, Copy)]
pub struct Usage<'a> {
    /// A variable, and then the fields and items that lead to the value.
    pub path: &'a [&'a str],
    /// The text that it is compared with. If there is none, the value only has to exist.
    pub compared_with: Option<&'a str>,
}

impl<'a> Kind<'a> {
    /// If the usage of these values is a mistake, the choices that would have been right, if any.
    pub const fn refuses(self, usage: Usage<'_>) -> Option<&'a [&'a str]> {
        match (self.at(usage.path), usage.compared_with) {
            (None, None) => Some(&[]),
            (Some(Self::Choice(choices)), Some(text)) => {
                let mut rest = choices;
                while let [name, others @ ..] = rest {
                    if is_same(name, text) {
                        return None;
                    }
                    rest = others;
                }
                Some(choices)
            }
            _ => None,
        }
    }

    const fn at(self, path: &[&str]) -> Option<Self> {
        match (self, path) {
            (_, []) => Some(self),
            (Self::List(item), [step, rest @ ..]) if is_same(step, ITEM) => item.at(rest),
            (Self::Fields(mut fields), [step, rest @ ..]) => {
                while let [(name, kind), others @ ..] = fields {
                    if is_same(name, step) {
                        return kind.at(rest);
                    }
                    if name.is_empty() && kind.at(path).is_some() {
                        return kind.at(path);
                    }
                    fields = others;
                }
                None
            }
            _ => None,
        }
    }
}

const fn is_same(a: &str, b: &str) -> bool {
    let (a, b, mut at) = (a.as_bytes(), b.as_bytes(), 0);
    while at < a.len() && at < b.len() && a[at] == b[at] {
        at += 1;
    }
    at == a.len() && at == b.len()
}
