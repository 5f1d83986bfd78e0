//! Every reply is checked: either it equals, apart from its id, a reply that passed the full
//! check, or it gets the full check itself.

use memchr::memmem::find;
use serde_json::Value;

use crate::{ID_DIGITS, workload::Workload};

pub fn excerpt(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&bytes[..bytes.len().min(300)]).into_owned()
}

pub enum Verdict {
    Right(u64),
    Wrong(Option<u64>),
    Notification,
}

pub struct Checker {
    pub workload: Workload,
    /// The last reply that passed the full check, and where its id is.
    pub known: Option<(Vec<u8>, usize)>,
    pub full_checks: u64,
    pub prompts: Option<usize>,
    pub errors: u64,
    pub first_error: Option<String>,
}

impl Checker {
    fn same_as_known(&self, reply: &[u8]) -> Option<u64> {
        let (known, at) = self.known.as_ref()?;
        let (start, end) = (*at, at + ID_DIGITS);
        let same = reply.len() == known.len()
            && reply[..start] == known[..start]
            && reply[end..] == known[end..];
        same.then(|| str::from_utf8(&reply[start..end]).ok()?.parse().ok())?
    }

    pub fn check(&mut self, reply: &[u8], status: u16) -> Verdict {
        if let (200, Some(id)) = (status, self.same_as_known(reply)) {
            return Verdict::Right(id);
        }
        self.full_checks += 1;
        let value: Value = serde_json::from_slice(reply).unwrap_or_default();
        let id = value["id"].as_u64();
        if id.is_none() && value["method"].is_string() {
            return Verdict::Notification;
        }
        let envelope = status == 200 && value["jsonrpc"] == "2.0" && value.get("error").is_none();
        match id {
            Some(id) if envelope && (self.workload.is_right)(&value["result"]) => {
                self.prompts = value["result"]["prompts"].as_array().map(Vec::len);
                self.known = find(reply, id.to_string().as_bytes()).map(|at| (reply.to_vec(), at));
                Verdict::Right(id)
            }
            _ => {
                self.errors += 1;
                self.first_error
                    .get_or_insert_with(|| format!("status {status}: {}", excerpt(reply)));
                Verdict::Wrong(id)
            }
        }
    }
}
