//! Numbers as people type them.

use std::{borrow::Cow, num::NonZero, str::FromStr};

use super::{Quoted, Scalar, Unquoted};
use crate::model::arguments::{
    Argument, Format, Input,
    range::{Number, Range},
    tidy::unquoted,
};

/// The number in ASCII, without the spaces or underscores that group its digits.
fn plain(input: Input<'_>) -> Result<Cow<'_, str>, String> {
    let (text, is_list) = (unquoted(input.text), input.argument.is_list);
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
    if is_list && text.contains(' ') && text.split(' ').all(is_digits) {
        return Err("has a space that is ambiguous: put a comma between items, \
                    and write each number without a space"
            .to_owned());
    }
    // In a list, a space could also be meant to separate items.
    let marks: &[char] = if is_list { &['_'] } else { &['_', ' '] };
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
pub(crate) fn could_be_thousands(before: &str, after: &str) -> bool {
    let before = before.trim_start().trim_start_matches(['+', '-']);
    let group = after.bytes().take_while(u8::is_ascii_digit).count();
    is_digits(before) && before.len() <= 3 && !before.starts_with('0') && group == 3
}

/// Reads a whole number within the argument's range and the `limits` of its type.
fn integer<T: TryFrom<u128> + TryFrom<i128>>(input: Input<'_>, limits: Range) -> Result<T, String> {
    let number = match input.text.parse::<u64>() {
        Ok(number) => Some(Number::Natural(number.into())),
        Err(_) => loose_integer(&plain(input)?, input)?,
    };
    let value = match number.filter(|&number| limits.contains(number) && in_range(number, input)) {
        Some(Number::Natural(number)) => T::try_from(number).ok(),
        Some(Number::Negative(number)) => T::try_from(number).ok(),
        _ => None,
    };
    value.ok_or_else(|| {
        format!(
            "must be a whole number {}",
            input.argument.range_within(limits)
        )
    })
}

fn in_range(number: Number, input: Input<'_>) -> bool {
    let range = input.argument.options().range;
    range.is_none_or(|range| range.contains(number))
}

/// Reads `+5`, `5.0` and the like. `None` is a whole number too large for any type.
fn loose_integer(text: &str, input: Input<'_>) -> Result<Option<Number>, String> {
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
        return Err(input.unexpected());
    }
    Ok(match whole.parse::<u128>() {
        Ok(size) if size > 0 && text.starts_with('-') => {
            0i128.checked_sub_unsigned(size).map(Number::Negative)
        }
        size => size.ok().map(Number::Natural),
    })
}

fn float<T: FromStr + Copy + Into<Number>>(input: Input<'_>) -> Result<T, String> {
    let is_allowed = |number: Number| number.as_f64().is_finite() && in_range(number, input);
    let text = plain(input)?;
    match text.parse::<T>() {
        Ok(number) if is_allowed(number.into()) => Ok(number),
        Err(_) if text.contains(',') && text.contains(|c: char| c.is_ascii_digit()) => {
            Err("must use a point for decimals, and no comma".to_owned())
        }
        _ => Err(input.unexpected()),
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
            type Literal = Unquoted;

            fn argument(name: String) -> Argument {
                let limits = || Range::new(&(Self::MIN..=Self::MAX));
                let read = move |input: Input<'_>| integer::<Self>(input, limits());
                Argument::with_parser(name, Format::Integer(limits), read)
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
            type Literal = Quoted;

            fn argument(name: String) -> Argument {
                let limits = || Range::new(&(1..=<$integer>::MAX));
                Argument::with_parser(name, Format::Integer(limits), move |input| {
                    Self::new(integer(input, limits())?).ok_or_else(|| input.unexpected())
                })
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
            type Literal = Unquoted;

            fn argument(name: String) -> Argument {
                Argument::with_parser(name, Format::Float, float::<Self>)
            }
        }
    )*};
}
floats!(f32 => Single, f64 => Double);
