//! JSON-RPC batches, which only 2025-03-26 has.

use tokio::task::JoinSet;

use super::{
    Exchange, Later, Reply, RpcError, dispatch::not_json, parse, reply::Status, revision::Revision,
    salvage::id_in,
};
use crate::{
    buffer::{self, Buffer},
    json::WriteJson,
    server::{CallError, ErrorKind},
};

impl Exchange<'_> {
    pub(super) fn batch(&mut self, text: &str, out: &mut Vec<u8>) -> Reply {
        let messages = match self.batched_messages(text) {
            Ok(messages) => messages,
            Err(error) => return Reply::Written(error.write(None, out)),
        };
        let mut replies = Replies {
            json: Buffer::new(),
            limit: self.server.limits().result_bytes,
        };
        let mut pending = Vec::new();
        for message in messages {
            let mut reply = Buffer::new();
            match self.single(message, &mut reply, true) {
                Reply::None => {}
                Reply::Written(_) => replies.add(&reply),
                Reply::Later(later) => pending.push(later.future),
            }
        }
        if pending.is_empty() {
            return replies.finish().map_or(Reply::None, |(status, json)| {
                buffer::reserve(out, json.len() + "\n".len());
                out.extend_from_slice(&json);
                Reply::Written(status)
            });
        }
        let requests = pending.len();
        let future = Box::pin(async move {
            let mut tasks = JoinSet::from_iter(pending);
            while let Some(ended) = tasks.join_next().await {
                if let Ok(Some((_, reply))) = ended {
                    replies.add(&reply);
                }
            }
            replies.finish()
        });
        Reply::Later(Later {
            future,
            requests,
            is_rendered: false,
        })
    }

    fn batched_messages<'t>(&self, text: &'t str) -> Result<Vec<&'t str>, RpcError> {
        let most = self.server.limits().batch_messages;
        let messages = parse::split_batch(text, most).map_err(|error| not_json(&error))?;
        let problem = if self.standing_revision()? != Some(Revision::V2025_03_26) {
            "Only protocol version 2025-03-26 has batches; send one message at a time.".to_owned()
        } else if messages.is_empty() {
            "The batch is empty.".to_owned()
        } else if messages.len() > most {
            format!("The batch is over the limit of {most} messages.")
        } else {
            return Ok(messages);
        };
        Err(RpcError::invalid_request(problem))
    }
}

/// The replies so far, which together count as one result.
struct Replies {
    json: Buffer,
    limit: usize,
}

impl Replies {
    fn add(&mut self, reply: &[u8]) {
        let is_first = self.json.is_empty();
        self.json.raw(if is_first { "[" } else { "," });
        if is_first || self.json.len() + reply.len() <= self.limit {
            self.json.extend_from_slice(reply);
        } else {
            let message = format!(
                "The batch's results are over the limit of {} bytes.",
                self.limit
            );
            let error = RpcError::from(CallError::new(ErrorKind::ResultTooLarge, message));
            error.write(id_in(reply).as_deref(), &mut self.json);
        }
    }

    fn finish(mut self) -> Option<(Status, Buffer)> {
        (!self.json.is_empty()).then(|| {
            self.json.raw("]");
            (Status::Ok, self.json)
        })
    }
}
