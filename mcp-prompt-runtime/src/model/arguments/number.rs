//! Numbers as people type them, and the ranges that they must lie in.

use std::{
    borrow::Cow,
    cmp::Ordering,
    fmt,
    num::NonZero,
    ops::{Bound, RangeBounds},
    str::FromStr,
};

use super::{
    format::Format,
    parser::{Owned, Scalar, Site, Typed},
    tidy::unquoted,
};

/// A value of any primitive number type, held exactly.
#[derive(Debug, Clone, Copy)]
pub enum Number {
    /// An integer below zero.
    Negative(i128),
    /// Any other integer.
    Natural(u128),
    /// Kept apart from `f64`, in which `0.1f32` is not 0.1.
    Single(f32),
    /// An `f64`.
    Double(f64),
}

impl Number {
    fn as_f64(self) -> f64 {
        match self {
            Self::Negative(number) => number as f64,
            Self::Natural(number) => number as f64,
            Self::Single(number) => number.into(),
            Self::Double(number) => number,
        }
    }

    fn is_integer(self) -> bool {
        matches!(self, Self::Negative(_) | Self::Natural(_))
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match (*self, *other) {
            (Self::Natural(a), Self::Natural(b)) => a.partial_cmp(&b),
            (Self::Negative(a), Self::Negative(b)) => a.partial_cmp(&b),
            (Self::Single(a), b) => a.partial_cmp(&(b.as_f64() as f32)),
            (a, Self::Single(b)) => (a.as_f64() as f32).partial_cmp(&b),
            (a, b) => a.as_f64().partial_cmp(&b.as_f64()),
        }
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Negative(number) => number.fmt(f),
            Self::Natural(number) => number.fmt(f),
            Self::Single(number) => number.fmt(f),
            Self::Double(number) => number.fmt(f),
        }
    }
}

/// The numbers that are allowed. It displays as words that follow "a number".
#[derive(Debug, Clone, Copy)]
pub struct Range {
    pub(crate) start: Bound<Number>,
    pub(crate) end: Bound<Number>,
}

impl Range {
    pub(crate) fn new<N: Copy + Into<Number>>(bounds: &impl RangeBounds<N>) -> Self {
        Self {
            start: bounds.start_bound().map(|&start| start.into()),
            end: bounds.end_bound().map(|&end| end.into()),
        }
    }

    /// For whole numbers, `1..51` reads better as "from 1 to 50".
    pub(crate) fn for_format(mut self, format: &Format) -> Self {
        if let (Format::Integer(_), Bound::Excluded(end)) = (format, self.end) {
            self.end = match end {
                Number::Natural(0) => Bound::Included(Number::Negative(-1)),
                Number::Natural(end) => Bound::Included(Number::Natural(end - 1)),
                Number::Negative(end) if end > i128::MIN => {
                    Bound::Included(Number::Negative(end - 1))
                }
                _ => self.end,
            };
        }
        self
    }

    #[inline]
    fn contains(self, number: Number) -> bool {
        (self.start, self.end).contains(&number)
    }

    /// This range, cut to the limits of a type.
    pub(crate) fn within(self, limits: Self) -> Self {
        let tighter = |own, limit| match own {
            Bound::Included(number) | Bound::Excluded(number) if limits.contains(number) => own,
            _ => limit,
        };
        Self {
            start: tighter(self.start, limits.start),
            end: tighter(self.end, limits.end),
        }
    }

    pub(crate) fn is_empty(self) -> bool {
        use Bound::{Excluded, Included};
        match (self.start, self.end) {
            (Included(start), Included(end)) => start.partial_cmp(&end).is_none_or(Ordering::is_gt),
            (Included(start) | Excluded(start), Included(end) | Excluded(end)) => {
                start.partial_cmp(&end).is_none_or(Ordering::is_ge)
            }
            _ => false,
        }
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Bound::{Excluded, Included, Unbounded};
        match (self.start, self.end) {
            (Included(start), Included(end)) => write!(f, "from {start} to {end}"),
            (Included(start), Excluded(end)) => write!(f, "from {start} to below {end}"),
            (Included(start), Unbounded) => write!(f, "of at least {start}"),
            (Excluded(start), Included(end)) => write!(f, "above {start} and up to {end}"),
            (Excluded(start), Excluded(end)) => write!(f, "above {start} and below {end}"),
            (Excluded(start), Unbounded) => write!(f, "above {start}"),
            (Unbounded, Included(end)) => write!(f, "of at most {end}"),
            (Unbounded, Excluded(end)) => write!(f, "below {end}"),
            (Unbounded, Unbounded) => f.write_str("of any size"),
        }
    }
}

/// The number in ASCII, without what groups its digits.
fn plain<'a>(text: &'a str, site: Site<'_>) -> Result<Cow<'a, str>, String> {
    let text = unquoted(text);
    if text.is_ascii() && !text.contains(['_', ' ']) {
        return Ok(text.into());
    }
    let text: String = text.chars().map(as_ascii).collect();
    let is_digit = |c: char| c.is_ascii_digit();
    let groups_digits = |(at, mark): (usize, &str)| {
        let following = text[at + 1..].bytes().take_while(u8::is_ascii_digit);
        let following = following.count();
        text[..at].ends_with(is_digit) && (following == 3 || (mark == "_" && following > 0))
    };
    if site.argument.is_list && text.contains(' ') && text.split(' ').all(is_digits) {
        return Err("has a space that is ambiguous: put a comma between items, \
                    and write each number without a space"
            .to_owned());
    }
    // In a list, a space could also be meant to separate items.
    let marks: &[char] = if site.argument.is_list {
        &['_']
    } else {
        &['_', ' ']
    };
    Ok(match text.match_indices(marks).all(groups_digits) {
        true => text.replace(marks, "").into(),
        false => text.into(),
    })
}

/// Word processors give a true minus and no-break spaces, and East Asian keyboards wide forms.
fn as_ascii(c: char) -> char {
    match c {
        '\u{2212}' => '-',
        '\u{a0}' | '\u{2009}' | '\u{202f}' => ' ',
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(c) - 0xfee0).unwrap_or(c),
        _ => c,
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a separator between these could be one of thousands, as in `1,000`.
pub(super) fn could_be_thousands(before: &str, after: &str) -> bool {
    let before = before.trim_start().trim_start_matches(['+', '-']);
    let group = after.bytes().take_while(u8::is_ascii_digit).count();
    is_digits(before) && before.len() <= 3 && !before.starts_with('0') && group == 3
}

fn integer(text: &str, limits: Range, site: Site<'_>) -> Result<Number, String> {
    let number = match text.parse::<u64>() {
        Ok(number) => Some(Number::Natural(number.into())),
        Err(_) => loose_integer(&plain(text, site)?, site)?,
    };
    let allowed = site
        .argument
        .allowed()
        .map_or(limits, |own| own.within(limits));
    let in_range = |&number: &Number| {
        limits.contains(number)
            && site
                .argument
                .allowed()
                .is_none_or(|own| own.contains(number))
    };
    let number = number.filter(in_range);
    number.ok_or_else(|| format!("must be a whole number {allowed}"))
}

/// `None` is a whole number too large for any type.
fn loose_integer(text: &str, site: Site<'_>) -> Result<Option<Number>, String> {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (whole, rest) = digits.split_once(['.', ',']).unwrap_or((digits, "0"));
    if could_be_thousands(whole, rest) {
        return Err(
            "has a separator that is ambiguous: it could mark thousands or decimals; \
                    write the digits alone"
                .to_owned(),
        );
    }
    let has_no_fraction = rest.bytes().all(|byte| byte == b'0');
    if !is_digits(whole) || !has_no_fraction || digits.contains(',') {
        return Err(site.unexpected());
    }
    Ok(match whole.parse::<u128>() {
        Ok(size) if size > 0 && text.starts_with('-') => {
            0i128.checked_sub_unsigned(size).map(Number::Negative)
        }
        size => size.ok().map(Number::Natural),
    })
}

fn float<T: FromStr + Copy + Into<Number>>(text: &str, site: Site<'_>) -> Result<T, String> {
    let is_allowed = |number: Number| {
        number.as_f64().is_finite()
            && site
                .argument
                .allowed()
                .is_none_or(|own| own.contains(number))
    };
    let text = plain(text, site)?;
    match text.parse::<T>() {
        Ok(number) if is_allowed(number.into()) => Ok(number),
        Err(_) if text.contains(',') && text.contains(|c: char| c.is_ascii_digit()) => {
            Err("must use a point for decimals, and no comma".to_owned())
        }
        _ => Err(site.unexpected()),
    }
}

/// A type whose range can be given in numbers of type `N`.
#[diagnostic::on_unimplemented(
    message = "this `range` does not fit a parameter of type `{Self}`",
    label = "`range` takes numbers of the parameter's own type",
    note = "limit text with `max_len`, and other types with `validate`"
)]
pub trait Ranged<N> {}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Number {
            fn from(number: $integer) -> Self {
                u128::try_from(number).map_or(Self::Negative(number as i128), Self::Natural)
            }
        }

        #[diagnostic::do_not_recommend]
        impl Ranged<$integer> for $integer {}

        impl Scalar for $integer {
            type Parser = Owned<Self, Typed>;

            fn parser() -> (Self::Parser, Format) {
                let parser = Owned::new(|text, site| {
                    // `integer` has checked the limits of the type, so the casts are exact.
                    Ok(match integer(text, Range::new(&(Self::MIN..=Self::MAX)), site)? {
                        Number::Natural(number) => number as Self,
                        Number::Negative(number) => number as Self,
                        other => other.as_f64() as Self,
                    })
                });
                (parser, Format::Integer(|| Range::new(&(Self::MIN..=Self::MAX))))
            }
        }
    )*};
}
integers!(
    u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize
);

macro_rules! positive_integers {
    ($($integer:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl Ranged<$integer> for NonZero<$integer> {}

        impl Scalar for NonZero<$integer> {
            // It has no literals, so a default may be a string.
            type Parser = Owned<Self>;

            fn parser() -> (Self::Parser, Format) {
                let parser = Owned::new(|text, site| {
                    match integer(text, Range::new(&(1..=<$integer>::MAX)), site)? {
                        Number::Natural(number) => Self::new(number as $integer),
                        _ => None,
                    }
                    .ok_or_else(|| site.unexpected())
                });
                (parser, Format::Integer(|| Range::new(&(1..=<$integer>::MAX))))
            }
        }
    )*};
}
positive_integers!(u8, u16, u32, u64, u128, usize);

macro_rules! floats {
    ($($float:ty => $variant:ident),*) => {$(
        impl From<$float> for Number {
            fn from(number: $float) -> Self {
                Self::$variant(number)
            }
        }

        #[diagnostic::do_not_recommend]
        impl Ranged<$float> for $float {}

        // So that `0..=1` needs no points.
        #[diagnostic::do_not_recommend]
        impl Ranged<i32> for $float {}

        impl Scalar for $float {
            type Parser = Owned<Self, Typed>;

            fn parser() -> (Self::Parser, Format) {
                (Owned::new(float), Format::Float)
            }
        }
    )*};
}
floats!(f32 => Single, f64 => Double);

impl Number {
    /// Nothing for what JSON cannot hold exactly.
    pub(crate) fn to_json(self) -> Option<serde_json::Value> {
        let json = self.to_string().parse::<serde_json::Number>().ok()?;
        (!self.is_integer() || !json.is_f64()).then(|| json.into())
    }
}
