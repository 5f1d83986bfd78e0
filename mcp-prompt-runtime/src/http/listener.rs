//! A server of our own for the endpoint, on hyper.

use std::{
    convert::Infallible,
    net::SocketAddr,
    pin::pin,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Duration,
};

use http::{HeaderValue, Request, Response, StatusCode, header::CONNECTION};
use hyper::{body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    io,
    net::{TcpListener, TcpStream, ToSocketAddrs},
    task::JoinSet,
    time::{sleep, timeout},
};
use tracing::Instrument;

use super::{ResponseBody, eager::eagerly, refusal::Refused, service::respond, stall::Impatient};
use crate::{error::Error, log, server::Server};

const ENDPOINT: &str = "/mcp";
/// Bounds a request's head, and what each connection keeps for reading.
const READ_BUFFER: usize = 64 << 10;
/// Lets connections close when the process is out of descriptors.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);
/// How long the rest of a refused request is read and thrown away. Closing at once would reset the
/// connection, and a client that is still sending would never see why it was refused.
const LINGER: Duration = Duration::from_secs(5);
/// How long a connection is still read after a shutdown. hyper closes at once one that it takes
/// for idle, though a request may be on its way or waiting in the socket.
const LAST_CALL: Duration = Duration::from_millis(100);
/// More than any listen queue holds by default, so that new arrivals cannot put off a shutdown.
const MOST_WAITING: usize = 4096;
/// hyper adds its timeout to the clock, and panics if that overflows.
const LONGEST_PATIENCE: Duration = Duration::from_secs(365 * 24 * 3600);

#[cfg(feature = "http")]
impl Server {
    /// Serves Streamable HTTP at `/mcp` until [`shutdown`](Self::shutdown) is called and the
    /// requests in flight are answered. Dropping the future closes every connection.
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
    /// None at present: a failure to accept a connection is logged and tried again.
    pub fn serve_listener(
        &self,
        listener: TcpListener,
    ) -> impl Future<Output = Result<(), Error>> + Send + use<> {
        let server = self.http_service().0;
        async move {
            let (mut connections, mut stopping) = (JoinSet::new(), pin!(server.stopping()));
            let serve = |(socket, peer)| {
                eagerly(serve_connection(server.clone(), socket, peer)).in_current_span()
            };
            let mut is_failing = false;
            loop {
                let accepted = tokio::select! {
                    biased;
                    () = &mut stopping => break,
                    Some(_) = connections.join_next() => continue,
                    accepted = listener.accept() => accepted,
                };
                let was_failing = std::mem::replace(&mut is_failing, accepted.is_err());
                match accepted {
                    Ok(client) => drop(connections.spawn(serve(client))),
                    Err(_) if was_failing => sleep(ACCEPT_PAUSE).await,
                    Err(error) => log::fault("accept", None, &error.to_string()),
                }
            }
            for client in still_waiting(listener) {
                connections.spawn(serve(client));
            }
            while connections.join_next().await.is_some() {}
            Ok(())
        }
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

/// What a connection and its requests tell each other, within one task.
#[derive(Default)]
struct Flags {
    was_refused: AtomicBool,
    is_closing: AtomicBool,
}

async fn serve_connection(server: Server, socket: TcpStream, peer: SocketAddr) {
    // Only latency depends on it.
    let _ = socket.set_nodelay(true);
    let patience = server.limits().http_read_time.min(LONGEST_PATIENCE);
    let (mut socket, flags) = (Impatient::new(socket, patience), Flags::default());
    let service = service_fn(|request| Box::pin(route(server.clone(), request, peer, &flags)));
    {
        let mut connection = pin!(
            http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(patience)
                .max_buf_size(READ_BUFFER)
                .serve_connection(TokioIo::new(&mut socket), service)
        );
        // A connection's errors are its client's doing, and end only that connection.
        tokio::select! {
            biased;
            _ = &mut connection => {}
            () = server.stopping() => {
                flags.is_closing.store(true, Relaxed);
                if timeout(LAST_CALL, &mut connection).await.is_err() {
                    connection.as_mut().graceful_shutdown();
                    let _ = connection.await;
                }
                return;
            }
        }
    }
    if flags.was_refused.load(Relaxed) {
        let _ = timeout(LINGER.min(patience), io::copy(&mut socket, &mut io::sink())).await;
    }
}

async fn route(
    server: Server,
    request: Request<Incoming>,
    peer: SocketAddr,
    flags: &Flags,
) -> Result<Response<ResponseBody>, Infallible> {
    let path = request.uri().path();
    let authentication = server.http_access().authentication.as_ref();
    let is_ours = path.strip_suffix('/').unwrap_or(path) == ENDPOINT
        || authentication.is_some_and(|authentication| authentication.is_metadata_path(path));
    let response = match is_ours {
        true => respond(server, request, Some(peer.ip())).await,
        false => Err(Refused::new(
            StatusCode::NOT_FOUND,
            format!("The endpoint is `{ENDPOINT}`."),
        )),
    };
    flags.was_refused.store(response.is_err(), Relaxed);
    let mut response = response.unwrap_or_else(|refused| *refused.0);
    if flags.is_closing.load(Relaxed) {
        let close = HeaderValue::from_static("close");
        response.headers_mut().insert(CONNECTION, close);
    }
    Ok(response)
}
