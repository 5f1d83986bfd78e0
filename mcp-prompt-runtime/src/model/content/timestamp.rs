//! Reading a time as programs and databases print it.
//!
//! The protocol asks for ISO 8601, but the TypeScript clients reject a whole result unless its
//! times have the one form `2026-01-12T15:00:58Z`, with an optional fraction or another offset.

use std::ops::RangeInclusive;

/// The time in the form that every client reads. A missing time of day is midnight, and a missing
/// offset is UTC. `None` if the text does not start with a calendar date or is not a real time.
pub(super) fn normalized(text: &str) -> Option<String> {
    let text = text.trim().to_ascii_uppercase();
    // A time zone's name may follow the offset, as in `+02:00[Europe/Paris]`.
    let (text, zone) = text.split_once('[').unwrap_or((&text, ""));
    let mut rest = Unread(text);
    // More digits than a date has count seconds since 1970, and would be misread as a date.
    if Unread(text).digits(usize::MAX).len() > 8 {
        return None;
    }

    let year = rest.number(4, 1000..=9999)?;
    let month = rest.skip(&['-', '/']).number(2, 1..=12)?;
    let day = rest.skip(&['-', '/']).number(2, 1..=days_in(year, month))?;

    let hour = rest.skip(&['T', ' ']).optional_number(0..=23)?;
    let minute = rest.skip(&[':']).optional_number(0..=59)?;
    // The clients know no leap second.
    let second = rest.skip(&[':']).optional_number(0..=60)?.min(59);
    let fraction = rest.fraction();

    let offset = match rest.skip(&[' ']).0 {
        "" if !zone.is_empty() => return None,
        "" | "Z" | "UTC" | "GMT" => "Z".to_owned(),
        _ => rest.offset()?,
    };
    Some(format!(
        "{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}{fraction}{offset}"
    ))
}

/// The number of days in a month, from 1.
pub(crate) fn days_in(year: u32, month: u32) -> u32 {
    let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    match month {
        2 if is_leap => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

/// The part of the text that has not been read yet.
struct Unread<'a>(&'a str);

impl<'a> Unread<'a> {
    fn skip(&mut self, separators: &[char]) -> &mut Self {
        self.0 = self.0.strip_prefix(separators).unwrap_or(self.0);
        self
    }

    fn digits(&mut self, most: usize) -> &'a str {
        let count = self.0.bytes().take_while(u8::is_ascii_digit).count();
        let (digits, rest) = self.0.split_at(count.min(most));
        self.0 = rest;
        digits
    }

    fn number(&mut self, most_digits: usize, range: RangeInclusive<u32>) -> Option<u32> {
        let number = self.digits(most_digits).parse().ok()?;
        range.contains(&number).then_some(number)
    }

    /// A number of up to two digits, which is 0 if it is left out.
    fn optional_number(&mut self, range: RangeInclusive<u32>) -> Option<u32> {
        match self.0.starts_with(|c: char| c.is_ascii_digit()) {
            true => self.number(2, range),
            false => Some(0),
        }
    }

    /// A fraction of a second with its point, or nothing.
    fn fraction(&mut self) -> String {
        match self.skip(&['.', ',']).digits(usize::MAX) {
            "" => String::new(),
            digits => format!(".{digits}"),
        }
    }

    /// An offset from UTC that ends the text.
    fn offset(&mut self) -> Option<String> {
        let sign = self.0.chars().next().filter(|c| matches!(c, '+' | '-'))?;
        let hours = self.skip(&[sign]).number(2, 0..=23)?;
        let minutes = self.skip(&[':']).optional_number(0..=59)?;
        self.skip(&[':']).optional_number(0..=0)?;
        (self.0.is_empty()).then(|| format!("{sign}{hours:02}:{minutes:02}"))
    }
}
