//! The `Mcp-Session-Id`, which carries all that a session must remember, so that nothing is stored.
//!
//! It has four parts with dots between them: a random value, the protocol version, a letter for
//! each capability, and the client's name in base64. It is not signed, since it says only what a
//! client may claim in `initialize` anyway, and it grants nothing.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD as BASE64};
use http::HeaderValue;

use crate::wire::{Capabilities, Client, Revision};

const RANDOM_BYTES: usize = 16;
const RANDOM_LENGTH: usize = (RANDOM_BYTES * 4).div_ceil(3);
/// More than a [`Client`] keeps of a name.
const LONGEST_NAME: usize = 192;

fn letters(capabilities: &mut Capabilities) -> [(char, &mut bool); 4] {
    let Capabilities {
        forms,
        urls,
        roots,
        sampling,
    } = capabilities;
    [('f', forms), ('u', urls), ('r', roots), ('s', sampling)]
}

/// A new id for this client. `None` if the system has no random numbers.
pub(super) fn issue(mut client: Client) -> Option<HeaderValue> {
    let mut random = [0; RANDOM_BYTES];
    getrandom::fill(&mut random).ok()?;
    let declared = letters(&mut client.capabilities).into_iter();
    let declared: String = declared
        .filter(|(_, has)| **has)
        .map(|(letter, _)| letter)
        .collect();
    let (random, version) = (BASE64.encode(random), client.revision.as_str());
    let name = BASE64.encode(client.name().unwrap_or_default());
    format!("{random}.{version}.{declared}.{name}")
        .try_into()
        .ok()
}

/// The client that an id stands for. `None` if [`issue`] could not have made it.
pub(super) fn read(id: &[u8]) -> Option<Client> {
    let (random, rest) = str::from_utf8(id).ok()?.split_once('.')?;
    let (version, rest) = rest.split_once('.')?;
    let (declared, name) = rest.split_once('.')?;
    let revision = Revision::named(version).filter(|revision| !revision.is_stateless());
    let mut client = Client::of(revision.filter(|_| random.len() == RANDOM_LENGTH)?);
    // A letter that a later version of the library wrote is passed over.
    for (letter, has) in letters(&mut client.capabilities) {
        *has = declared.contains(letter);
    }
    let mut bytes = [0; LONGEST_NAME];
    Some(match BASE64.decode_slice(name, &mut bytes).ok()? {
        0 => client,
        length => client.with_name(str::from_utf8(&bytes[..length]).ok()?),
    })
}
