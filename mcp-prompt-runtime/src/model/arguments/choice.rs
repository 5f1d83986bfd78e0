//! Arguments that are one of a few names.

use std::{error::Error, fmt};

use mcp_prompt_checks::spelling::{clipped, folded, folded_letters};

use super::{
    format::Format,
    parser::{Owned, Scalar, Typed},
    tidy::{trimmed, unquoted},
};

/// The most names that a description or an error spells out.
const MOST_LISTED: usize = 40;

/// An enum of unit variants that serves as an argument. Derive it.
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
    let variant = position(T::SPELLINGS, text).and_then(T::from_index);
    let names = T::SPELLINGS.iter().map(|spellings| spellings[0]);
    variant.ok_or_else(|| UnknownChoice(refusal(names, text)))
}

fn position(variants: &[&[&str]], text: &str) -> Option<usize> {
    let exact = variants.iter().position(|names| names.contains(&text));
    let text = unquoted(text);
    let has_alike = |names: &&[&str]| names.iter().any(|name| is_alike(name, text));
    exact.or_else(|| variants.iter().position(has_alike))
}

/// The name among `variants` that the text spells.
pub(super) fn find<'a>(variants: &'a [Variant], text: &str) -> Option<&'a str> {
    let mut names = variants.iter().map(|variant| &*variant.name);
    let exact = names.clone().find(|&name| name == trimmed(text));
    let text = unquoted(text);
    exact.or_else(|| names.find(|name| is_alike(name, text)))
}

fn is_alike(name: &str, text: &str) -> bool {
    folded_letters(name).eq(folded_letters(text))
}

pub(super) fn refusal<'a>(names: impl Iterator<Item = &'a str>, text: &str) -> String {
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

pub(super) fn one_of<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    let unlisted = names.len().saturating_sub(MOST_LISTED);
    let listed = names.take(MOST_LISTED).collect::<Vec<_>>().join(", ");
    match unlisted {
        0 => format!("one of: {listed}"),
        _ => format!("one of: {listed}, and {unlisted} more"),
    }
}

impl<T: Choice> Scalar for T {
    type Parser = Owned<T, Typed>;

    fn parser() -> (Self::Parser, Format) {
        let variant = |spellings: &&'static [&str]| Variant {
            name: spellings[0].to_owned(),
            aliases: &spellings[1..],
        };
        let parser = Owned::new(|text, _| parse_choice(text).map_err(|unknown| unknown.0));
        (
            parser,
            Format::Choice(T::SPELLINGS.iter().map(variant).collect()),
        )
    }
}

impl Scalar for bool {
    type Parser = Owned<Self, Typed>;

    fn parser() -> (Self::Parser, Format) {
        let parser = Owned::new(|text, site| {
            let text = unquoted(text);
            let is = |word: &str| word.eq_ignore_ascii_case(text);
            if ["true", "yes", "on", "1"].into_iter().any(is) {
                Ok(true)
            } else if ["false", "no", "off", "0"].into_iter().any(is) {
                Ok(false)
            } else {
                Err(site.unexpected())
            }
        });
        (parser, Format::Bool)
    }
}

/// What is wrong with choices that were given at run time, worded to follow the argument's name.
pub(super) fn problem(variants: &[Variant]) -> Option<String> {
    if variants.is_empty() {
        return Some("has no choices".to_owned());
    }
    let mut seen = std::collections::HashMap::new();
    variants.iter().find_map(|Variant { name, .. }| {
        let earlier = seen.insert(folded(name), name)?;
        Some(format!(
            "has the choices `{earlier}` and `{name}`, which callers cannot tell apart"
        ))
    })
}
