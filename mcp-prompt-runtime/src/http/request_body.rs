//! Reading a request's body within the limits of size, time and total load.

use std::{future::poll_fn, pin::pin};

use bytes::{Buf, BufMut};
use http::{HeaderValue, StatusCode, header::RETRY_AFTER};
use http_body::Body;

use super::refusal::Refused;
use crate::{
    buffer::{self, Buffer},
    limits::Limits,
    rpc::{RpcError, id_in},
    server::{CallError, Ticket, contain, load::Resource},
};

/// Bytes count against the load as they arrive, so that a length that is only declared holds none.
pub(super) async fn read(
    body: impl Body,
    limits: &Limits,
    ticket: &mut Ticket,
) -> Result<Buffer, Refused> {
    let limit = limits.message_bytes;
    let too_large = |so_far: &[u8]| {
        let error = RpcError::too_large(limit);
        Refused::with_error(
            StatusCode::PAYLOAD_TOO_LARGE,
            &error,
            id_in(so_far).as_deref(),
        )
    };
    if body.size_hint().lower() > limit as u64 {
        return Err(too_large(&[]));
    }
    let reading = async {
        let (mut body, mut bytes) = (pin!(body), Buffer::new());
        let expected = body.size_hint().lower() as usize;
        let next =
            |frame: Result<http_body::Frame<_>, _>| frame.map(|frame| frame.into_data().ok()).ok();
        while let Some(frame) =
            poll_fn(|cx| body.as_mut().poll_frame(cx).map(|frame| frame.map(next))).await
        {
            let broken = || Refused::new(StatusCode::BAD_REQUEST, "The body could not be read.");
            let Some(data) = frame.ok_or_else(broken)? else {
                continue;
            };
            let so_far = || {
                if bytes.is_empty() {
                    data.chunk()
                } else {
                    &bytes
                }
            };
            if bytes.len() + data.remaining() > limit {
                return Err(too_large(so_far()));
            }
            ticket
                .try_add(Resource::Bytes, data.remaining())
                .map_err(|error| overloaded(error, so_far()))?;
            // Room is made ahead of the bytes, but only in proportion to those that have come.
            let (held, arrived) = (bytes.len(), bytes.len() + data.remaining());
            if arrived > bytes.capacity() {
                let ahead = arrived
                    .saturating_mul(32)
                    .min(buffer::LARGE)
                    .max(arrived.saturating_mul(2));
                buffer::reserve(&mut bytes, expected.min(ahead).max(arrived) - held);
            }
            bytes.put(data);
        }
        Ok(bytes)
    };
    let time = limits.http_read_time;
    let bytes = contain::within(time, reading).await.map_err(|_| {
        let message = format!("The body did not arrive within the limit of {time:?}.");
        Refused::new(StatusCode::REQUEST_TIMEOUT, message)
    })??;
    // Counted only now, so that slow senders cannot use up the requests in flight.
    ticket
        .try_add(Resource::Requests, 1)
        .map_err(|error| overloaded(error, &bytes))?;
    Ok(bytes)
}

fn overloaded(error: CallError, so_far: &[u8]) -> Refused {
    Refused::with_error(
        StatusCode::SERVICE_UNAVAILABLE,
        &error.into(),
        id_in(so_far).as_deref(),
    )
    .header(RETRY_AFTER, HeaderValue::from_static("1"))
}
