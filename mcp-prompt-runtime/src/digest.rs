//! Hashing and keys that the audit record, the request state and the lock file share.

/// Hashes a field after its length, so that `("ab", "c")` and `("a", "bc")` hash differently.
#[cfg(any(feature = "audit", feature = "input"))]
pub(crate) fn feed(hasher: &mut impl sha2::digest::Update, field: Option<&str>) {
    let length = field.map_or(u64::MAX, |text| text.len() as u64);
    hasher.update(&length.to_le_bytes());
    hasher.update(field.unwrap_or_default().as_bytes());
}

/// Hashes a request's arguments sorted by name, so that their order makes no difference.
#[cfg(any(feature = "audit", feature = "input"))]
pub(crate) fn feed_arguments<'a>(
    hasher: &mut impl sha2::digest::Update,
    arguments: impl Iterator<Item = (&'a str, &'a str)>,
) {
    let mut pairs: Vec<_> = arguments.collect();
    pairs.sort_unstable();
    for (name, value) in pairs {
        feed(hasher, Some(name));
        feed(hasher, Some(value));
    }
}

#[cfg(any(feature = "audit", feature = "input"))]
pub(crate) fn random_key() -> std::io::Result<[u8; 32]> {
    let mut key = [0; 32];
    getrandom::fill(&mut key).map_err(|error| std::io::Error::other(error.to_string()))?;
    Ok(key)
}

#[cfg(any(feature = "audit", feature = "cli", feature = "files"))]
pub(crate) fn hex(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits
        .filter_map(|digit| char::from_digit(digit.into(), 16))
        .collect()
}
