//! "Did you mean": the known name nearest to a mistyped one.

/// Longer text is not a slip of the hand, and would be slow to compare.
const LONGEST_COMPARED: usize = 128;

/// The candidate that `typed` most likely meant, if any is close. Ties go to the first.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if typed.len() > LONGEST_COMPARED {
        return None;
    }
    let typed = folded(typed);
    let length = typed.chars().count();
    let tolerance = (length / 3).clamp(1, 3);
    let close = candidates.into_iter().filter_map(|candidate| {
        let known = folded(candidate);
        let comparable = known.chars().count().abs_diff(length) <= tolerance;
        let distance = comparable.then(|| strsim::osa_distance(&typed, &known))?;
        (distance <= tolerance).then_some((distance, candidate))
    });
    close
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}

/// The candidate that `typed` is at most one slip from, apart from case and separators.
pub fn one_slip_from<'a>(
    typed: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let typed = folded(clipped(typed));
    let is_close = |known: &&str| {
        folded_letters(known).count().abs_diff(typed.len()) <= 1
            && strsim::osa_distance(&typed, &folded(known)) <= 1
    };
    candidates.into_iter().find(is_close)
}

/// The text without case and separators. A number's minus sign is no separator.
pub fn folded(text: &str) -> String {
    folded_letters(text).collect()
}

/// The letters of [`folded`], for comparing without a copy.
pub fn folded_letters(text: &str) -> impl Iterator<Item = char> {
    // Word processors turn `-` into one of U+2010 to U+2014.
    let significant =
        |c: &char| !matches!(c, '-' | '_' | '\u{2010}'..='\u{2014}') && !c.is_whitespace();
    let is_negative = matches!(text.as_bytes(), [b'-', b'0'..=b'9', ..]);
    let letters = text.chars().filter(significant);
    let sign = is_negative.then_some('-').into_iter();
    sign.chain(letters.flat_map(char::to_lowercase))
}

/// Whether two texts fold to the same, as far as a constant can tell: only ASCII is folded. The
/// punctuation of a list is ignored too.
pub const fn is_alike_in_ascii(one: &str, other: &str) -> bool {
    const fn significant(mut bytes: &[u8]) -> &[u8] {
        while let [
            b'-' | b'_' | b'"' | b'\'' | b'[' | b']' | b',' | ..=b' ',
            rest @ ..,
        ] = bytes
        {
            bytes = rest;
        }
        bytes
    }
    let (mut one, mut other) = (one.as_bytes(), other.as_bytes());
    loop {
        match (significant(one), significant(other)) {
            ([a, after_a @ ..], [b, after_b @ ..]) if a.eq_ignore_ascii_case(b) => {
                (one, other) = (after_a, after_b);
            }
            (one, other) => return one.is_empty() && other.is_empty(),
        }
    }
}

/// At most the first 128 bytes, for quoting a name that a caller sent.
pub fn clipped(text: &str) -> &str {
    let mut ends = (0..=LONGEST_COMPARED.min(text.len())).rev();
    ends.find_map(|end| text.get(..end)).unwrap_or_default()
}
