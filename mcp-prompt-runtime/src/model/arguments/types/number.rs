//! Numbers as people type them.

use std::{borrow::Cow, num::NonZero, str::FromStr};

use super::{Quoted, Scalar, Unquoted};
use crate::model::arguments::{
    Argument, Format, Input,
    range::{Number, Range},
    tidy::unquoted,
};

const AMBIGUOUS_SEPARATOR: &str = "has a separator that is ambiguous: it could mark thousands or decimals; write the digits alone";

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

/// Reads a whole number within the argument's range. `limits` are those of its type.
fn integer<T: FromStr + Copy + Into<Number>>(input: Input<'_>, limits: Range) -> Result<T, String> {
    let number = match input.text.parse() {
        Ok(number) => Some(number),
        Err(_) => whole_part(&plain(input)?, input)?.parse().ok(),
    };
    number
        .filter(|&number| in_range(number, input))
        .ok_or_else(|| {
            let allowed = input.argument.range_within(limits);
            format!("must be a whole number {allowed}")
        })
}

/// The sign and digits of a whole number that may be written as `5.0`.
fn whole_part<'a>(text: &'a str, input: Input<'_>) -> Result<&'a str, String> {
    let (signed, fraction) = text.split_once(['.', ',']).unwrap_or((text, ""));
    let digits = signed.strip_prefix(['+', '-']).unwrap_or(signed);
    if could_be_thousands(digits, fraction) {
        return Err(AMBIGUOUS_SEPARATOR.to_owned());
    }
    let is_zero = |digits: &str| digits.bytes().all(|byte| byte == b'0');
    if !is_digits(digits) || !is_zero(fraction) || text.contains(',') {
        return Err(input.unexpected());
    }
    // An unsigned type refuses `-0`.
    Ok(if is_zero(digits) { digits } else { signed })
}

fn float<T: FromStr + Copy + Into<Number> + Into<f64>>(input: Input<'_>) -> Result<T, String> {
    let text = plain(input)?;
    match text.parse::<T>() {
        Ok(number) if f64::is_finite(number.into()) && in_range(number, input) => Ok(number),
        Err(_) if text.contains(',') && text.contains(|c: char| c.is_ascii_digit()) => {
            Err("must use a point for decimals, and no comma".to_owned())
        }
        _ => Err(input.unexpected()),
    }
}

fn in_range(number: impl Into<Number>, input: Input<'_>) -> bool {
    let range = input.argument.options().range;
    range.is_none_or(|range| range.contains(number.into()))
}

/// A type whose range can be given in numbers of type `N`.
#[diagnostic::on_unimplemented(
    message = "this `range` does not fit a parameter of type `{Self}`",
    label = "`range` takes numbers of the parameter's own type",
    note = "limit text with `max_len`, and other types with `validate`"
)]
pub trait Ranged<N> {}

macro_rules! integers {
    ($($integer:ty),*) => { $(integers!($integer as $integer, Unquoted);)* };
    ($integer:ty as $primitive:ty, $literal:ty) => {
        impl From<$integer> for Number {
            fn from(number: $integer) -> Self {
                let number = <$primitive>::from(number);
                u128::try_from(number).map_or(Self::Negative(number as i128), Self::Natural)
            }
        }

        #[diagnostic::do_not_recommend]
        impl Ranged<$primitive> for $integer {}

        impl Scalar for $integer {
            type Literal = $literal;

            fn argument(name: String) -> Argument {
                let limits = || Range::new(&(Self::MIN..=Self::MAX));
                let read = move |input: Input<'_>| integer::<Self>(input, limits());
                Argument::with_parser(name, Format::Integer(limits), read)
            }
        }
    };
    (nonzero $($integer:ty),*) => { $(integers!(NonZero<$integer> as $integer, Quoted);)* };
}
integers!(u8, u16, u32, u64, u128, usize);
integers!(i8, i16, i32, i64, i128, isize);
integers!(nonzero u8, u16, u32, u64, u128, usize);

impl From<f64> for Number {
    fn from(number: f64) -> Self {
        Self::Float(number)
    }
}

impl From<f32> for Number {
    // By its digits, since `0.1f32` widened bit for bit is more than 0.1.
    fn from(number: f32) -> Self {
        Self::Float(number.to_string().parse().unwrap_or(f64::NAN))
    }
}

macro_rules! floats {
    ($($float:ty),*) => {$(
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
floats!(f32, f64);
