//! From one HTTP request to its response.

use std::{
    convert::Infallible,
    future::poll_fn,
    net::IpAddr,
    task::{Context, Poll},
};

use http::{HeaderMap, Request, Response, StatusCode};
use http_body::Body;
use tokio::sync::mpsc;

use super::{
    ResponseBody,
    body::{accepted_response, events_response, json_response},
    gate::{self, Accepted},
    messages::{Messages, Next},
    refusal::Refused,
    request_body,
};
use crate::{
    buffer::Buffer,
    model::{context::Caller, prompt::BoxFuture},
    rpc::{Exchange, Reply, Status, Via, id_in},
    server::{Server, Ticket},
};

/// The Streamable HTTP endpoint as a tower `Service`, from [`Server::http_service`].
///
/// It answers at whichever path it is mounted, and takes the caller from the request's extensions:
/// a [`Principal`](crate::Principal), and a [`SocketAddr`](std::net::SocketAddr) for rate limits.
#[derive(Debug, Clone)]
#[cfg(feature = "http")]
pub struct HttpService(pub(super) Server);

#[cfg(feature = "http")]
impl Server {
    /// The Streamable HTTP endpoint, to mount in a router: in axum,
    /// `.route_service("/mcp", server.http_service())`.
    pub fn http_service(&self) -> HttpService {
        HttpService(self.with_caller(Caller::default()))
    }
}

impl HttpService {
    /// With an authentication hook, the path of the protected-resource metadata. Mount this same
    /// service there too.
    pub fn metadata_path(&self) -> Option<&str> {
        let authentication = self.0.http_access().authentication.as_ref()?;
        Some(authentication.metadata_url.path())
    }
}

impl<B> tower_service::Service<Request<B>> for HttpService
where
    B: Body<Data: Send> + Send + 'static,
{
    type Response = Response<ResponseBody>;
    type Error = Infallible;
    type Future = BoxFuture<'static, Result<Self::Response, Infallible>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<B>) -> Self::Future {
        let server = self.0.clone();
        Box::pin(async move {
            Ok(respond(server, request, None)
                .await
                .unwrap_or_else(|refused| *refused.0))
        })
    }
}

pub(super) async fn respond(
    mut server: Server,
    request: Request<impl Body>,
    peer: Option<IpAddr>,
) -> Result<Response<ResponseBody>, Refused> {
    let (mut head, body) = request.into_parts();
    let access = server.http_access();
    gate::check_source(access, &head)?;
    if let Some(authentication) = &access.authentication {
        if let Some(metadata) = authentication.metadata(&head) {
            return Ok(metadata);
        }
        head = Box::pin(authentication.authenticate(head, server.limits().http_read_time)).await?;
    }
    let accepted = gate::check_post(&head)?;
    let mut ticket = server.load().ticket();
    let message = request_body::read(body, server.limits(), &mut ticket).await?;

    server.caller = Caller::from_extensions(head.extensions);
    if peer.is_some() {
        server.caller = server.caller.remote(peer);
    }
    let (mut messages, ticket) = receive(&server, &head.headers, message, accepted, ticket)?;
    // The first message decides the form, so a request that reports no progress gets plain JSON.
    Ok(match poll_fn(|cx| messages.poll_next(cx)).await {
        None => accepted_response(),
        Some(Next::Reply(status, json)) if accepted.json || status != Status::Ok => {
            json_response(status_code(status), json, ticket)
        }
        Some(Next::Reply(_, first) | Next::Notification(first)) => {
            events_response(first, messages, ticket)
        }
    })
}

/// Gives the ticket back unless this is a subscription, which is not a request in flight.
fn receive(
    server: &Server,
    headers: &HeaderMap,
    message: Buffer,
    accepted: Accepted,
    ticket: Ticket,
) -> Result<(Messages, Option<Ticket>), Refused> {
    let headers = gate::mirrored(headers).map_err(|error| {
        Refused::with_error(StatusCode::BAD_REQUEST, &error, id_in(&message).as_deref())
    })?;
    // Made only on demand: few requests send anything before their reply.
    let mut channel = None;
    let mut outbox = || {
        let channel = accepted
            .events
            .then(|| channel.get_or_insert_with(|| mpsc::channel(1)));
        channel.map(|(sender, _)| sender.clone())
    };
    let mut out = Buffer::new();
    let reply = Exchange {
        server,
        via: Via::Http(headers),
        outbox: &mut outbox,
    }
    .receive(&message, &mut out);

    let mut messages = Messages {
        queue: channel.map(|(_, queue)| queue),
        work: None,
        reply: None,
    };
    let mut ticket = Some(ticket);
    match reply {
        Reply::None => {}
        Reply::Written(status) => messages.reply = Some((status, out)),
        Reply::Later(later) => {
            messages.work = Some(later.future);
            match (later.requests, &mut ticket) {
                (0, _) => ticket = None,
                (batched @ 2.., Some(ticket)) => ticket.add(batched - 1, 0),
                _ => {}
            }
        }
    }
    Ok((messages, ticket))
}

fn status_code(status: Status) -> StatusCode {
    match status {
        Status::Ok => StatusCode::OK,
        Status::BadRequest => StatusCode::BAD_REQUEST,
        Status::NotFound => StatusCode::NOT_FOUND,
        Status::NotAcceptable => StatusCode::NOT_ACCEPTABLE,
    }
}
