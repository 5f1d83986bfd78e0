//! A server of our own for the endpoint, on hyper.

use std::{
    convert::Infallible,
    net::SocketAddr,
    pin::pin,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Duration,
};

use http::{Request, Response, StatusCode};
use hyper::{body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    net::{TcpListener, TcpStream, ToSocketAddrs},
    task::JoinSet,
};
use tracing::Instrument;

use super::{ResponseBody, eager::eagerly, refusal::Refused, service::respond, stall::Impatient};
use crate::{Error, Server, server::trace};

const ENDPOINT: &str = "/mcp";
/// Bounds a request's head, and what each connection keeps for reading.
const READ_BUFFER: usize = 64 << 10;
/// Lets connections close when the process is out of descriptors.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);
/// How long the rest of a refused request is read and thrown away. Closing at once would reset the
/// connection, and a client that is still sending would never see why it was refused.
const LINGER: Duration = Duration::from_secs(5);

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
                    Ok((socket, peer)) => {
                        let connection = eagerly(serve_connection(server.clone(), socket, peer));
                        connections.spawn(connection.in_current_span());
                    }
                    Err(_) if was_failing => tokio::time::sleep(ACCEPT_PAUSE).await,
                    Err(error) => trace::log_fault("accept", None, &error.to_string()),
                }
            }
            drop(listener);
            while connections.join_next().await.is_some() {}
            Ok(())
        }
    }
}

async fn serve_connection(server: Server, socket: TcpStream, peer: SocketAddr) {
    // Only latency depends on it.
    let _ = socket.set_nodelay(true);
    let patience = server.limits().http_read_time;
    let (mut socket, was_refused) = (Impatient::new(socket, patience), AtomicBool::new(false));
    let service =
        service_fn(|request| Box::pin(route(server.clone(), request, peer, &was_refused)));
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
                connection.as_mut().graceful_shutdown();
                return drop(connection.await);
            }
        }
    }
    if was_refused.load(Relaxed) {
        let _ = tokio::time::timeout(LINGER.min(patience), socket.discard_input()).await;
    }
}

async fn route(
    server: Server,
    request: Request<Incoming>,
    peer: SocketAddr,
    was_refused: &AtomicBool,
) -> Result<Response<ResponseBody>, Infallible> {
    let path = request.uri().path();
    let authentication = server.shared.settings.http.authentication.as_ref();
    let is_ours = path.strip_suffix('/').unwrap_or(path) == ENDPOINT
        || authentication.is_some_and(|authentication| authentication.is_metadata_path(path));
    let response = match is_ours {
        true => respond(server, request, Some(peer.ip())).await,
        false => Err(Refused::new(
            StatusCode::NOT_FOUND,
            format!("The endpoint is `{ENDPOINT}`."),
        )),
    };
    was_refused.store(response.is_err(), Relaxed);
    Ok(response.unwrap_or_else(|refused| *refused.0))
}
