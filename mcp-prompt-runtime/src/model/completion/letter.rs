//! A letter that was typed, and the characters that count as the same one.

/// The characters whose lower case is this letter, some of them perhaps twice. Comparing with
/// these is many times faster than putting each candidate in lower case.
#[derive(Clone, Copy)]
pub(super) struct Letter([char; 3]);

impl Letter {
    /// `small` is from [`lower`].
    pub(super) fn new(small: char) -> Self {
        let mut capitals = small
            .to_uppercase()
            .filter(|&capital| lower(capital) == small);
        Self([
            small,
            capitals.next().unwrap_or(small),
            third_form(small).unwrap_or(small),
        ])
    }

    #[inline]
    pub(super) fn is(self, c: char) -> bool {
        (self.0[0] == c) | (self.0[1] == c) | (self.0[2] == c)
    }

    /// The last byte of each form in UTF-8.
    pub(super) fn last_bytes(self) -> [u8; 3] {
        self.0
            .map(|c| c.encode_utf8(&mut [0; 4]).as_bytes()[c.len_utf8() - 1])
    }
}

/// One character for one, so that positions in the original and the lower case agree.
pub(super) fn lower(c: char) -> char {
    match c {
        _ if c.is_ascii() => c.to_ascii_lowercase(),
        'ς' => 'σ',
        _ => c.to_lowercase().next().unwrap_or(c),
    }
}

/// What [`lower`] leads from, and `to_uppercase` does not lead back to.
fn third_form(small: char) -> Option<char> {
    let code = u32::from(small);
    match small {
        'i' => Some('İ'),
        'ß' => Some('ẞ'),
        'θ' => Some('ϴ'),
        'σ' => Some('ς'),
        // The signs for kelvin, ångström and ohm.
        'k' => Some('\u{212a}'),
        'å' => Some('\u{212b}'),
        'ω' => Some('\u{2126}'),
        // Title case.
        'ǆ' | 'ǉ' | 'ǌ' | 'ǳ' => char::from_u32(code - 1),
        'ᾀ'..='ᾧ' => char::from_u32(code + 8),
        'ᾳ' | 'ῃ' | 'ῳ' => char::from_u32(code + 9),
        _ => None,
    }
}
