//! The `requestState`: earlier answers, encrypted and bound to the request that they belong to.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use chacha20poly1305::{
    KeyInit, XChaCha20Poly1305, XNonce,
    aead::{Aead, Payload},
};
use sha2::{Digest, Sha256};

use super::{CallError, ErrorKind, GetRequest, ServerBuilder};
use crate::{
    digest, json, log,
    model::{context::Principal, input::History, prompt::Prompt},
};

/// Changing the layout means changing this, so that old state is refused and not misread.
const FORMAT: &str = "mcp-prompt request state 2";
const KEY_ID: usize = 4;
const NONCE: usize = 24;
/// How many levels of JSON the state wraps around an answer, on top of the answer's own depth.
const HISTORY_DEPTH: usize = 4;

#[derive(Default)]
pub(super) struct Keys {
    current: Option<Key>,
    old: Vec<Key>,
}

struct Key {
    id: [u8; KEY_ID],
    cipher: XChaCha20Poly1305,
}

impl Key {
    fn new(secret: &[u8; 32]) -> Self {
        let hash = Sha256::new_with_prefix(FORMAT)
            .chain_update(secret)
            .finalize();
        Self {
            id: std::array::from_fn(|at| hash[at]),
            cipher: XChaCha20Poly1305::new(secret.into()),
        }
    }
}

impl Keys {
    pub(super) fn ensure_current(&mut self) -> std::io::Result<()> {
        if self.current.is_none() {
            self.current = Some(Key::new(&digest::random_key()?));
        }
        Ok(())
    }
}

#[cfg(feature = "input")]
impl ServerBuilder {
    /// Sets the key that seals `requestState`. Replicas need the same one. By default it is
    /// random, so state works only with the server that made it.
    pub fn state_key(mut self, key: &[u8; 32]) -> Self {
        self.settings.state_keys.current = Some(Key::new(key));
        self
    }

    /// Also opens state that this key sealed, so that keys can rotate without failures.
    pub fn old_state_key(mut self, key: &[u8; 32]) -> Self {
        self.settings.state_keys.old.push(Key::new(key));
        self
    }
}

impl GetRequest {
    pub(super) fn seal(&self, prompt: &Prompt, history: &History) -> Result<String, CallError> {
        let limits = self.server.limits();
        let expiry = millis_since_epoch(limits.answer_time);
        let plain = serde_json::json!([expiry, history]).to_string();
        let sealed = self.encrypt(prompt, plain.as_bytes()).ok_or_else(|| {
            CallError::failed(
                ErrorKind::Handler,
                prompt,
                "could not seal requestState".into(),
            )
        })?;
        let state = URL_SAFE_NO_PAD.encode(sealed);
        if state.len() > limits.state_bytes {
            let limit = limits.state_bytes;
            let message = format!("The answers are over the limit of {limit} bytes of state.");
            return Err(CallError::invalid(message));
        }
        Ok(state)
    }

    /// Every failure is the same error, so that it tells a forger nothing.
    pub(super) fn open(&self, prompt: &Prompt, state: &str) -> Result<History, CallError> {
        let limits = self.server.limits();
        let opened = || {
            let state = Some(state).filter(|state| state.len() <= limits.state_bytes)?;
            let plain = self.decrypt(prompt, &URL_SAFE_NO_PAD.decode(state).ok()?)?;
            let depth = limits.json_depth.saturating_add(HISTORY_DEPTH);
            let (expiry, history): (u64, History) =
                json::parse(str::from_utf8(&plain).ok()?, depth).ok()?;
            (millis_since_epoch(Duration::ZERO) < expiry).then_some(history)
        };
        opened().ok_or_else(|| {
            let message = "The `requestState` is not valid or has expired; start again without it.";
            CallError::new(ErrorKind::InvalidState, message)
        })
    }

    fn encrypt(&self, prompt: &Prompt, msg: &[u8]) -> Option<Vec<u8>> {
        let key = self.server.shared.settings.state_keys.current.as_ref()?;
        let mut nonce = XNonce::default();
        getrandom::fill(&mut nonce).ok()?;
        let aad = &self.binding(prompt);
        let sealed = key.cipher.encrypt(&nonce, Payload { msg, aad }).ok()?;
        Some([&key.id[..], &nonce, &sealed].concat())
    }

    fn decrypt(&self, prompt: &Prompt, sealed: &[u8]) -> Option<Vec<u8>> {
        let (id, rest) = sealed.split_first_chunk::<KEY_ID>()?;
        let (nonce, msg) = rest.split_first_chunk::<NONCE>()?;
        let keys = &self.server.shared.settings.state_keys;
        let Some(key) = keys
            .current
            .iter()
            .chain(&keys.old)
            .find(|key| key.id == *id)
        else {
            let detail = "requestState is from an unknown key; replicas and restarts need the same \
                          `state_key`, and a rotation needs `old_state_key`";
            log::fault(ErrorKind::InvalidState.class(), Some(prompt.name()), detail);
            return None;
        };
        let aad = &self.binding(prompt);
        key.cipher.decrypt(nonce.into(), Payload { msg, aad }).ok()
    }

    fn binding(&self, prompt: &Prompt) -> [u8; 32] {
        let principal = self.server.caller.principal();
        let mut hasher = Sha256::new_with_prefix(FORMAT);
        for field in [
            Some(self.server.name()),
            principal.map(Principal::subject),
            principal.and_then(Principal::tenant),
            Some(self.method()),
            Some(prompt.name()),
            prompt.revision(),
            self.server.shared.settings.policy_revision.as_deref(),
        ] {
            digest::feed(&mut hasher, field);
        }
        digest::feed_arguments(&mut hasher, self.values.iter());
        hasher.finalize().into()
    }
}

fn millis_since_epoch(later_by: Duration) -> u64 {
    let now = SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .unwrap_or_default();
    u64::try_from(now.saturating_add(later_by).as_millis()).unwrap_or(u64::MAX)
}
