//! What POST, GET and DELETE do, once a request has been let in.

use std::future::poll_fn;

use http::{HeaderMap, HeaderValue, Method, Response, StatusCode, header::ALLOW};
use http_body::Body;

use super::{
    headers::{self, Accepted, SESSION_ID},
    messages::{Message, Messages, Reply},
    refusal::Refusal,
    request_body,
    response::{self, ResponseBody},
    sessions::Sessions,
    transport::HttpTransport,
};
use crate::{
    buffer::Buffer,
    rpc::{self, Exchange, RpcError, Transport},
    server::Server,
    wire::id,
};

type Outcome = Result<Response<ResponseBody>, Refusal>;

/// Takes one message, and answers with JSON or with an event stream.
pub(super) async fn post(
    server: &Server,
    sessions: &Sessions,
    headers: &HeaderMap,
    body: impl Body,
) -> Outcome {
    let accepted = headers::check_media_types(headers)?;
    let mut ticket = server.ticket();
    let message = request_body::read(body, server.limits(), &mut ticket).await?;
    let mut transport = HttpTransport::new(headers, accepted, sessions, server.caller())
        .map_err(|error| Refusal::of(&error, id::find(&message).as_deref()))?;

    let mut out = Buffer::new();
    let answered = Exchange::answer(server, &mut transport, &message, &mut out).await;
    drop(message);
    let queue = transport.channel.map(|(_, queue)| queue);
    let mut response = match answered {
        rpc::Reply::None => response::empty(StatusCode::ACCEPTED),
        rpc::Reply::Written(status) => whole(Reply::new(status, out, ticket), accepted),
        rpc::Reply::Later(later) => {
            drop(out);
            let mut messages = Messages::new(later, queue, ticket);
            // The first message decides the form, so a request with nothing to report gets JSON.
            match poll_fn(|cx| messages.poll_next(cx)).await {
                Some(Message::Reply(reply)) => whole(reply, accepted),
                None if !accepted.events => response::empty(StatusCode::ACCEPTED),
                first => response::events(first, messages),
            }
        }
    };
    if let Some(id) = transport.issued_id {
        response.headers_mut().insert(SESSION_ID, id);
    }
    Ok(response)
}

/// The response that holds only a reply.
fn whole(reply: Reply, accepted: Accepted) -> Response<ResponseBody> {
    match accepted.json || reply.status != StatusCode::OK {
        true => response::json(reply.status, reply.json, Some(reply.ticket)),
        false => response::events(Some(Message::Reply(reply)), Messages::default()),
    }
}

/// Any other method. Within a session, GET opens the stream of changes and DELETE ends it all.
pub(super) fn other(
    server: &Server,
    sessions: &Sessions,
    method: &Method,
    headers: &HeaderMap,
) -> Outcome {
    let refuse = |error: RpcError| Refusal::of(&error, None);
    let accepted = headers::accepted(headers);
    let mut transport =
        HttpTransport::new(headers, accepted, sessions, server.caller()).map_err(refuse)?;
    transport.client().map_err(refuse)?;
    let allowed = match (method, transport.session_key()) {
        (&Method::GET, Some(key)) => {
            let outbox = transport.outbox().ok_or_else(RpcError::cannot_stream);
            let (outbox, session) = (outbox.map_err(refuse)?, sessions.open(key));
            let changes = server
                .changes()
                .map_err(|error| Refusal::overloaded(error, None))?;
            let notices = rpc::change_stream(changes, outbox, session);
            let queue = transport.channel.map(|(_, queue)| queue);
            let messages = Messages::new(notices, queue, server.ticket());
            return Ok(response::events(None, messages));
        }
        (&Method::DELETE, Some(key)) => {
            sessions.delete(key);
            return Ok(response::empty(StatusCode::OK));
        }
        (_, Some(_)) => "POST, GET, DELETE",
        (_, None) => "POST",
    };
    let message = "This endpoint takes POST, and with an `Mcp-Session-Id` also GET and DELETE.";
    let refusal = Refusal::new(StatusCode::METHOD_NOT_ALLOWED, message);
    Err(refusal.header(ALLOW, HeaderValue::from_static(allowed)))
}
