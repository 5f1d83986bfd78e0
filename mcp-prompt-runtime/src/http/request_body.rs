//! Reading a request's body within the limits of size, time and total load.

use std::{future::poll_fn, pin::pin};

use bytes::{Buf, BufMut};
use http::StatusCode;
use http_body::Body;

use super::refusal::Refusal;
use crate::{
    buffer::{self, Buffer},
    limits::Limits,
    rpc::RpcError,
    server::{Ticket, contain, load::Resource},
    wire::{id, message::may_start_work},
};

/// Reads the message, and counts it on the ticket as one request in flight.
pub(super) async fn read(
    body: impl Body,
    limits: &Limits,
    ticket: &mut Ticket,
) -> Result<Buffer, Refusal> {
    let time = limits.http_read_time;
    let reading = contain::within(time, collect(body, limits.message_bytes, ticket));
    let message = reading.await.map_err(|_| {
        let message = format!("The body did not arrive within the limit of {time:?}.");
        Refusal::new(StatusCode::REQUEST_TIMEOUT, message)
    })??;
    // Counted only now, so that slow senders cannot use up the requests in flight. An answer or a
    // cancellation is taken even at the limit, since it makes room.
    if let Err(error) = ticket.try_add(Resource::Requests, 1)
        && may_start_work(&message)
    {
        return Err(Refusal::overloaded(error, id::find(&message).as_deref()));
    }
    Ok(message)
}

/// Bytes are counted as they arrive, so a length that is only declared holds nothing.
async fn collect(body: impl Body, limit: usize, ticket: &mut Ticket) -> Result<Buffer, Refusal> {
    let declared = usize::try_from(body.size_hint().lower()).unwrap_or(usize::MAX);
    if declared > limit {
        return Err(too_large(limit, &[]));
    }
    let unreadable = |_| Refusal::new(StatusCode::BAD_REQUEST, "The body could not be read.");
    let (mut body, mut message) = (pin!(body), Buffer::new());
    while !body.is_end_stream()
        && let Some(frame) = poll_fn(|cx| body.as_mut().poll_frame(cx).map_err(unreadable)).await
    {
        let Ok(data) = frame?.into_data() else {
            continue;
        };
        let arrived = message.len() + data.remaining();
        // A refusal carries the request's id, if that is in the part that has come.
        let start = || match message.is_empty() {
            true => data.chunk(),
            false => &message,
        };
        if arrived > limit {
            return Err(too_large(limit, start()));
        }
        let counted = ticket.try_hold_bytes(arrived);
        counted.map_err(|error| Refusal::overloaded(error, id::find(start()).as_deref()))?;
        if arrived > message.capacity() {
            let more = capacity_for(arrived, declared) - message.len();
            buffer::reserve(&mut message, more);
        }
        message.put(data);
    }
    Ok(message)
}

/// Grows towards the declared length in few steps, but only in proportion to what has arrived.
fn capacity_for(arrived: usize, declared: usize) -> usize {
    let ahead = arrived.saturating_mul(32).min(buffer::LARGE);
    declared.clamp(arrived, ahead.max(arrived.saturating_mul(2)))
}

fn too_large(limit: usize, start: &[u8]) -> Refusal {
    let (error, id) = (RpcError::too_large(limit), id::find(start));
    Refusal::with_error(StatusCode::PAYLOAD_TOO_LARGE, &error, id.as_deref())
}
