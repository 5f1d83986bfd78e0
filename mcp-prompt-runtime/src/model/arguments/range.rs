//! The ranges that numbers must lie in.

use std::{
    cmp::Ordering,
    fmt,
    ops::{Bound, RangeBounds},
};

use serde_json::Value;

/// A value of any primitive number type, held exactly.
#[derive(Debug, Clone, Copy)]
pub enum Number {
    /// An integer below zero.
    Negative(i128),
    /// Any other integer.
    Natural(u128),
    /// An `f32` or `f64`.
    Float(f64),
}

impl Number {
    pub(super) fn as_f64(self) -> f64 {
        match self {
            Self::Negative(number) => number as f64,
            Self::Natural(number) => number as f64,
            Self::Float(number) => number,
        }
    }

    pub(super) fn from_json(number: &serde_json::Number) -> Self {
        let float = || Self::Float(number.as_f64().unwrap_or(f64::NAN));
        number.as_i128().map_or_else(float, Self::from)
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match (*self, *other) {
            (Self::Natural(a), Self::Natural(b)) => a.partial_cmp(&b),
            (Self::Negative(a), Self::Negative(b)) => a.partial_cmp(&b),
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
            Self::Float(number) => number.fmt(f),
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

    /// The range that a JSON Schema states, if it has a bound.
    pub(crate) fn of_schema(schema: &Value) -> Option<Self> {
        let range = |keywords: [&str; 2], bound: fn(Number) -> Bound<Number>| {
            let ends = keywords.map(|keyword| schema[keyword].as_number().map(Number::from_json));
            let [start, end] = ends.map(|end| end.map_or(Bound::Unbounded, bound));
            Self { start, end }
        };
        let exclusive = range(["exclusiveMinimum", "exclusiveMaximum"], Bound::Excluded);
        let range = range(["minimum", "maximum"], Bound::Included).intersection(exclusive);
        (range.start != Bound::Unbounded || range.end != Bound::Unbounded).then_some(range)
    }

    /// For whole numbers, `1..51` reads better as "from 1 to 50".
    pub(super) fn with_included_end(mut self) -> Self {
        self.end = match self.end {
            Bound::Excluded(Number::Natural(0)) => Bound::Included(Number::Negative(-1)),
            Bound::Excluded(Number::Natural(end)) => Bound::Included(Number::Natural(end - 1)),
            Bound::Excluded(Number::Negative(end)) if end > i128::MIN => {
                Bound::Included(Number::Negative(end - 1))
            }
            other => other,
        };
        self
    }

    #[inline]
    pub(super) fn contains(self, number: Number) -> bool {
        (self.start, self.end).contains(&number)
    }

    /// The numbers that are in both ranges.
    pub(super) fn intersection(self, other: Self) -> Self {
        use Bound::{Excluded, Included, Unbounded};
        let tighter = |own, other, inward| match (own, other) {
            (_, Unbounded) => own,
            (Excluded(a), Included(b)) if a == b => own,
            (Included(a) | Excluded(a), Included(b) | Excluded(b))
                if Number::partial_cmp(&a, &b) == Some(inward) =>
            {
                own
            }
            _ => other,
        };
        Self {
            start: tighter(self.start, other.start, Ordering::Greater),
            end: tighter(self.end, other.end, Ordering::Less),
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
