//! A server of our own for the endpoint, on hyper.

use std::{
    convert::Infallible,
    future::ready,
    net::{IpAddr, SocketAddr},
    pin::pin,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use http::{HeaderValue, Method, Request, StatusCode, header::CONNECTION};
use hyper::{body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    io,
    net::{TcpListener, TcpStream, ToSocketAddrs},
    time::{sleep, timeout},
};
use tokio_io_timeout::TimeoutWriter;
use tracing::Instrument;

use super::{
    access::Allowed,
    connections::{Activity, Connections},
    eager::eagerly,
    refusal::Refusal,
    response,
    service::{Endpoint, Responding},
    spare_worker,
};
use crate::{error::Error, log, server::Server};

const ENDPOINT: &str = "/mcp";
const HEALTH: &str = "/health";
/// Bounds a request's head, and what each connection keeps for reading.
const READ_BUFFER: usize = 64 << 10;
/// The wait after a failure to accept, such as when the process is out of descriptors.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);
/// How long the rest of a refused request is read and thrown away. Closing at once would reset the
/// connection, and a client that is still sending would never see why it was refused.
const LINGER: Duration = Duration::from_secs(5);
/// How long a connection is still read after a shutdown. hyper closes at once one that it takes
/// for idle, though a request may be on its way or waiting in the socket.
const SHUTDOWN_GRACE: Duration = Duration::from_millis(100);
/// More than any listen queue holds by default, so that new arrivals cannot put off a shutdown.
const MOST_WAITING: usize = 4096;
/// hyper adds its timeout to the clock, and panics if that overflows.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 3600);

#[cfg(feature = "http")]
impl Server {
    /// Serves Streamable HTTP at `/mcp` until [`shutdown`](Self::shutdown) is called and the
    /// requests in flight are answered. Dropping the future closes every connection.
    ///
    /// `GET /health` gives 200 for any `Host` and without a token, until the shutdown begins.
    ///
    /// ```no_run
    /// # async fn run() -> Result<(), mcp_prompt::Error> {
    /// let server = mcp_prompt::Server::builder("reviews", "1.0.0").build()?;
    /// server.serve_http("127.0.0.1:8080").await
    /// # }
    /// ```
    ///
    /// # Errors
    ///
    /// The address cannot be bound.
    pub fn serve_http<A: ToSocketAddrs>(
        &self,
        address: A,
    ) -> impl Future<Output = Result<(), Error>> + use<A> {
        let server = self.clone();
        async move {
            server
                .serve_listener(TcpListener::bind(address).await?)
                .await
        }
    }

    /// Like [`serve_http`](Self::serve_http), on a socket that is already bound.
    ///
    /// # Errors
    ///
    /// The system has no resources for it to start. A failure to accept a connection is logged and
    /// tried again.
    pub fn serve_listener(
        &self,
        listener: TcpListener,
    ) -> impl Future<Output = Result<(), Error>> + Send + use<> {
        serve(self, self.allowed(), listener)
    }
}

/// [`Server::serve_listener`], with the hosts and origins that the command line may have added.
pub(crate) fn serve(
    server: &Server,
    allowed: Allowed,
    listener: TcpListener,
) -> impl Future<Output = Result<(), Error>> + Send + use<> {
    let endpoint = Endpoint::new(server, allowed);
    async move {
        let server = &endpoint.server;
        let mut connections = Connections::new(
            server.load().clone(),
            endpoint.log.clone(),
            spare_worker::runtime().await?,
        );
        let task_for = |peer| {
            let endpoint = endpoint.clone();
            move |socket, activity| {
                eagerly(serve_connection(endpoint, socket, peer, activity)).in_current_span()
            }
        };
        let (mut stopping, mut is_failing) = (pin!(server.stopping()), false);
        loop {
            let accepted = tokio::select! {
                biased;
                () = &mut stopping => break,
                Some(()) = connections.next_closed() => continue,
                accepted = listener.accept() => accepted,
            };
            let was_failing = std::mem::replace(&mut is_failing, accepted.is_err());
            match accepted {
                Ok((socket, peer)) => {
                    connections
                        .admit(socket, peer.ip(), task_for(peer.ip()))
                        .await
                }
                Err(_) if was_failing => sleep(ACCEPT_PAUSE).await,
                Err(error) => log::fault("accept", None, &error.to_string()),
            }
        }
        for (socket, peer) in still_waiting(listener) {
            connections
                .admit(socket, peer.ip(), task_for(peer.ip()))
                .await;
        }
        while connections.next_closed().await.is_some() {}
        Ok(())
    }
}

/// The clients that the system has connected already, whom closing the listener would reset.
fn still_waiting(listener: TcpListener) -> impl Iterator<Item = (TcpStream, SocketAddr)> {
    let listener = listener.into_std().ok();
    let next = move || {
        let (socket, peer) = listener.as_ref()?.accept().ok()?;
        socket.set_nonblocking(true).ok()?;
        Some((TcpStream::from_std(socket).ok()?, peer))
    };
    std::iter::from_fn(next).take(MOST_WAITING)
}

async fn serve_connection(
    endpoint: Arc<Endpoint>,
    socket: TcpStream,
    peer: IpAddr,
    activity: Activity,
) {
    // The runtime that accepted it may not be the one that serves it.
    let Ok(socket) = socket.into_std().and_then(TcpStream::from_std) else {
        return;
    };
    // Only latency depends on it.
    let _ = socket.set_nodelay(true);
    let time_limit = endpoint.server.limits().http_read_time.min(LONGEST_TIMEOUT);
    let mut socket = pin!(TimeoutWriter::new(socket));
    socket.as_mut().set_timeout_pinned(Some(time_limit));

    let (was_refused, is_closing) = (&AtomicBool::new(false), &AtomicBool::new(false));
    let service = service_fn(|request| {
        let (in_use, responding) = (activity.begin_request(), route(&endpoint, request, peer));
        async move {
            let Ok(mut response) = responding.await;
            was_refused.store(!response.status().is_success(), Relaxed);
            if is_closing.load(Relaxed) {
                let close = HeaderValue::from_static("close");
                response.headers_mut().insert(CONNECTION, close);
            }
            response.body_mut().connection = Some(in_use);
            Ok::<_, Infallible>(response)
        }
    });
    {
        let mut connection = pin!(
            http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(time_limit)
                .max_buf_size(READ_BUFFER)
                .serve_connection(TokioIo::new(&mut socket), service)
        );
        // A connection's errors are its client's doing, and end only that connection.
        tokio::select! {
            biased;
            _ = &mut connection => {}
            () = endpoint.server.stopping() => {
                is_closing.store(true, Relaxed);
                if timeout(SHUTDOWN_GRACE, &mut connection).await.is_err() {
                    connection.as_mut().graceful_shutdown();
                    let _ = connection.await;
                }
                return;
            }
        }
    }
    if was_refused.load(Relaxed) {
        let _ = timeout(
            LINGER.min(time_limit),
            io::copy(&mut socket, &mut io::sink()),
        )
        .await;
    }
}

fn route(endpoint: &Arc<Endpoint>, request: Request<Incoming>, peer: IpAddr) -> Responding {
    let (server, path) = (&endpoint.server, request.uri().path());
    let is_metadata = || {
        server
            .authentication()
            .is_some_and(|it| it.is_metadata_path(path))
    };
    let is_read = matches!(*request.method(), Method::GET | Method::HEAD);
    let response = match path.strip_suffix('/').unwrap_or(path) {
        page if page == ENDPOINT || is_metadata() => return endpoint.respond(request, Some(peer)),
        HEALTH if is_read && server.is_stopping() => {
            response::empty(StatusCode::SERVICE_UNAVAILABLE)
        }
        HEALTH if is_read => response::empty(StatusCode::OK),
        _ => Refusal::new(
            StatusCode::NOT_FOUND,
            format!("The endpoint is `{ENDPOINT}`."),
        )
        .into_response(&endpoint.log, Some(peer)),
    };
    Box::pin(ready(Ok(response)))
}
