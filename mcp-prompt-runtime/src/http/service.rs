//! From one HTTP request to its response.

use std::{
    convert::Infallible,
    fmt,
    net::IpAddr,
    sync::Arc,
    task::{Context, Poll},
    time::Duration,
};

use http::{
    Method, Request, Response,
    header::{ORIGIN, RETRY_AFTER, WWW_AUTHENTICATE},
    request::Parts,
};
use http_body::Body;
use tower::{Service, service_fn};
use tower_http::cors::{AllowHeaders, AllowOrigin, Cors};

use super::{
    access::Allowed,
    headers::SESSION_ID,
    methods,
    refusal::{Refusal, RefusalLog},
    response::ResponseBody,
    sessions::Sessions,
};
use crate::{
    model::{
        arguments::BoxFuture,
        context::{Caller, caller::peer_address},
    },
    server::{Server, contain},
};

/// How long a browser may reuse the answer to a preflight request.
const PREFLIGHT_LIFE: Duration = Duration::from_secs(600);

/// The Streamable HTTP endpoint as a tower `Service`, from [`Server::http_service`].
///
/// ```
/// use mcp_prompt::Server;
///
/// let prompts = Server::builder("reviews", "1.0.0").without_registered().build()?;
/// let router = axum::Router::<()>::new().route_service("/mcp", prompts.http_service());
/// # Ok::<_, mcp_prompt::Error>(())
/// ```
///
/// It answers at whichever path it is mounted, and takes the caller from the request's extensions:
/// a `Principal`, and for rate limits and shares a `SocketAddr` or axum's `ConnectInfo` of one.
#[derive(Clone)]
#[cfg(feature = "http")]
pub struct HttpService(Arc<Endpoint>);

#[cfg(feature = "http")]
impl Server {
    /// The Streamable HTTP endpoint, to mount in a router: in axum,
    /// `.route_service("/mcp", server.http_service())`.
    pub fn http_service(&self) -> HttpService {
        HttpService(Endpoint::new(self, self.allowed()))
    }

    /// The hosts and origins that the builder allowed.
    pub(crate) fn allowed(&self) -> Allowed {
        self.feature().cloned().unwrap_or_default()
    }
}

impl HttpService {
    /// With an authentication hook, the path of the protected-resource metadata. Mount this same
    /// service there too.
    pub fn metadata_path(&self) -> Option<&str> {
        Some(self.0.server.authentication()?.metadata_path())
    }
}

impl<B> Service<Request<B>> for HttpService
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
        let peer = peer_address(request.extensions());
        self.0.respond(request, peer)
    }
}

impl fmt::Debug for HttpService {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("HttpService").field(&self.0.server).finish()
    }
}

/// What answers requests, for [`HttpService`] and for our own listener.
pub(super) struct Endpoint {
    pub(super) server: Server,
    pub(super) log: Arc<RefusalLog>,
    sessions: Arc<Sessions>,
    allowed: Allowed,
}

pub(super) type Responding = BoxFuture<'static, Result<Response<ResponseBody>, Infallible>>;

impl Endpoint {
    pub(super) fn new(server: &Server, allowed: Allowed) -> Arc<Self> {
        contain::log_caught_panics();
        Arc::new(Self {
            server: server.with_caller(Caller::default()),
            log: server.transport_state(),
            sessions: server.transport_state(),
            allowed,
        })
    }

    pub(super) fn respond<B>(
        self: &Arc<Self>,
        request: Request<B>,
        peer: Option<IpAddr>,
    ) -> Responding
    where
        B: Body<Data: Send> + Send + 'static,
    {
        if let Err(refused) = self.allowed.check(&request) {
            let response = Refusal::from(refused).into_response(&self.log, peer);
            return Box::pin(std::future::ready(Ok(response)));
        }
        let is_from_a_page = request.headers().contains_key(ORIGIN);
        let respond = |request: Request<B>| {
            let endpoint = self.clone();
            async move {
                let (head, body) = request.into_parts();
                let handled = endpoint.handle(head, body, peer).await;
                Ok(handled.unwrap_or_else(|refusal| refusal.into_response(&endpoint.log, peer)))
            }
        };
        match is_from_a_page {
            true => Box::pin(with_cors(service_fn(respond)).call(request)),
            false => Box::pin(respond(request)),
        }
    }

    async fn handle(
        &self,
        mut head: Parts,
        body: impl Body,
        peer: Option<IpAddr>,
    ) -> Result<Response<ResponseBody>, Refusal> {
        if let Some(authentication) = self.server.authentication() {
            if head.method == Method::GET && authentication.is_metadata_path(head.uri.path()) {
                return Ok(authentication.metadata());
            }
            let time = self.server.limits().http_read_time;
            // Boxed, so that a server without a hook does not carry this future's size.
            head = Box::pin(authentication.authenticate(head, time)).await?;
        }
        let caller = Caller::from_extensions(head.extensions).remote(peer);
        let server = self.server.with_caller(caller);
        match head.method {
            Method::POST => methods::post(&server, &self.sessions, &head.headers, body).await,
            _ => methods::other(&server, &self.sessions, &head.method, &head.headers),
        }
    }
}

/// For a request whose origin has been allowed. It answers a preflight itself, without a token.
fn with_cors<S>(service: S) -> Cors<S> {
    Cors::new(service)
        .allow_origin(AllowOrigin::mirror_request())
        .allow_methods([Method::POST, Method::GET, Method::DELETE])
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers([SESSION_ID, WWW_AUTHENTICATE, RETRY_AFTER])
        .max_age(PREFLIGHT_LIFE)
}
