//! JSON-RPC batches, which only 2025-03-26 has.

use tokio::task::JoinSet;

use super::{Exchange, Later, Reply, RpcError, reply::Status};
use crate::{
    buffer::{self, Buffer},
    json::{self, WriteJson},
    server::{CallError, ErrorKind},
    wire::{id, message},
};

impl Exchange<'_> {
    pub(super) async fn batch(&mut self, text: &str, out: &mut Vec<u8>) -> Reply {
        let mended = json::mend_surrogates(text);
        let messages = match self.batched_messages(mended.as_deref().unwrap_or(text)) {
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
            match self.single(message, &mut reply, true).await {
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
        let messages =
            message::split_batch(text, most).map_err(|error| RpcError::not_json(&error))?;
        let problem = if !self
            .transport
            .client()?
            .is_some_and(|client| client.revision.has_batches())
        {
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
            error.write(id::find(reply).as_deref(), &mut self.json);
        }
    }

    fn finish(mut self) -> Option<(Status, Buffer)> {
        (!self.json.is_empty()).then(|| {
            self.json.raw("]");
            (Status::Ok, self.json)
        })
    }
}
