//! Arguments that are one of a few names.

use std::{collections::HashMap, error::Error, fmt};

use mcp_prompt_checks::spelling::{clipped, folded, folded_letters};

use super::{Scalar, Unquoted};
use crate::model::arguments::{
    Argument, Format,
    tidy::{trimmed, unquoted},
};

/// The most names that a description or an error spells out.
const MOST_LISTED: usize = 40;

/// An enum of unit variants that serves as an argument. The page of `#[derive(Choice)]` lists its
/// keys.
///
/// ```
/// use mcp_prompt::Choice;
///
/// #[derive(Choice)]
/// enum Pace { Slow, VeryFast }
///
/// assert_eq!(Pace::VeryFast.name(), "very-fast");
/// assert_eq!(Pace::variants().count(), 2);
/// ```
pub trait Choice: Sized + 'static {
    /// For each variant, its name and then its aliases.
    #[doc(hidden)]
    const SPELLINGS: &'static [&'static [&'static str]];

    #[doc(hidden)]
    fn from_index(index: usize) -> Option<Self>;

    /// The name that callers send for this variant.
    fn name(&self) -> &'static str;

    /// Every variant, in declaration order.
    fn variants() -> impl Iterator<Item = Self> {
        (0..).map_while(Self::from_index)
    }
}

/// One of the names that an argument accepts.
#[derive(Clone)]
pub struct Variant {
    pub(crate) name: String,
    pub(crate) aliases: &'static [&'static str],
}

impl Variant {
    pub(crate) fn new(name: impl Into<String>) -> Self {
        let (name, aliases) = (name.into(), &[]);
        Self { name, aliases }
    }
}

/// Text that names no variant of a [`Choice`]. It lists the names, nearest first.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UnknownChoice(String);

impl fmt::Display for UnknownChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Error for UnknownChoice {}

/// Reads a variant's name or alias, ignoring case and separators.
pub fn parse_choice<T: Choice>(text: &str) -> Result<T, UnknownChoice> {
    let variants = T::SPELLINGS.iter().enumerate();
    let spellings = variants.flat_map(|(at, names)| names.iter().map(move |&name| (name, at)));
    let variant = find(spellings, text).and_then(T::from_index);
    variant.ok_or_else(|| UnknownChoice(refusal(T::SPELLINGS.iter().map(|all| all[0]), text)))
}

/// The name among `variants` that the text spells.
pub(crate) fn listed_name<'a>(variants: &'a [Variant], text: &str) -> Result<&'a str, String> {
    let names = variants.iter().map(|variant| &*variant.name);
    find(names.clone().zip(names.clone()), text).ok_or_else(|| refusal(names, text))
}

/// What the text stands for. An exact spelling wins over one that is only alike.
fn find<'a, T>(mut spellings: impl Iterator<Item = (&'a str, T)> + Clone, text: &str) -> Option<T> {
    let (exact, bare) = (trimmed(text), unquoted(text));
    let found = spellings.clone().find(|&(name, _)| name == exact);
    let is_alike = |name| folded_letters(name).eq(folded_letters(bare));
    let found = found.or_else(|| spellings.find(|&(name, _)| is_alike(name)));
    found.map(|(_, value)| value)
}

/// Lists the names, those most like the text first.
fn refusal<'a>(names: impl Iterator<Item = &'a str>, text: &str) -> String {
    let typed = folded(clipped(text));
    let mut names: Vec<_> = names.collect();
    // Names that are nothing like the text stay in declaration order.
    names.sort_by_cached_key(|name| {
        let likeness = strsim::jaro_winkler(&typed, &folded(name));
        if likeness < 0.7 {
            u32::MAX
        } else {
            ((1.0 - likeness) * 1e6) as u32
        }
    });
    format!("must be {}", one_of(names.into_iter()))
}

pub(crate) fn one_of<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    let unlisted = names.len().saturating_sub(MOST_LISTED);
    let listed = names.take(MOST_LISTED).collect::<Vec<_>>().join(", ");
    match unlisted {
        0 => format!("one of: {listed}"),
        _ => format!("one of: {listed}, and {unlisted} more"),
    }
}

impl<T: Choice> Scalar for T {
    type Literal = Unquoted;

    fn argument(name: String) -> Argument {
        let variant = |spellings: &&'static [&str]| Variant {
            name: spellings[0].to_owned(),
            aliases: &spellings[1..],
        };
        let format = Format::Choice(T::SPELLINGS.iter().map(variant).collect());
        Argument::with_parser(name, format, |input| {
            parse_choice::<T>(input.text).map_err(|unknown| unknown.0)
        })
    }
}

/// What is wrong with choices that were given at run time, worded to follow the argument's name.
pub(crate) fn problem(variants: &[Variant]) -> Option<String> {
    if variants.is_empty() {
        return Some("has no choices".to_owned());
    }
    let mut seen = HashMap::new();
    variants.iter().find_map(|Variant { name, .. }| {
        let earlier = seen.insert(folded(name), name)?;
        Some(format!(
            "has the choices `{earlier}` and `{name}`, which callers cannot tell apart"
        ))
    })
}
