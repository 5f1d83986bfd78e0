//! `--http`: serving until the process is asked to stop.

use std::{io, pin::pin};

use tokio::net::TcpListener;

use super::{
    Failure,
    screen::{PLAIN, remark},
};
use crate::server::Server;

pub(super) async fn serve(server: &Server, address: &str) -> Result<(), Failure> {
    let address = address.trim();
    let bound = match address.parse::<u16>() {
        Ok(port) => TcpListener::bind(("127.0.0.1", port)).await,
        Err(_) => TcpListener::bind(address).await,
    };
    let listener = bound.map_err(|error| match error.kind() {
        io::ErrorKind::InvalidInput => {
            format!("`{address}` is not an address; write it like `127.0.0.1:8080` or `8080`")
        }
        _ => format!("cannot listen on `{address}`: {error}"),
    })?;
    // Whoever waits for the address may send a signal at once.
    let (mut interrupt, mut terminate) = signals()?;
    remark(
        PLAIN,
        format!("Listening on http://{}/mcp", listener.local_addr()?),
    );

    let mut serving = pin!(server.serve_listener(listener));
    loop {
        tokio::select! {
            result = &mut serving => return Ok(result?),
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
        if server.is_stopping() {
            Failure::from("stopped before every request was answered".to_owned()).report();
            // Returning would drop the runtime, which waits for a prompt that is stuck on one of its
            // threads: a synchronous one, or the `spawn_blocking` of an async one.
            std::process::exit(1);
        }
        server.shutdown();
        remark(
            PLAIN,
            "Stopping once the requests in flight are answered; signal again to stop now",
        );
    }
}

#[cfg(unix)]
fn signals() -> io::Result<(tokio::signal::unix::Signal, tokio::signal::unix::Signal)> {
    use tokio::signal::unix::{SignalKind, signal};
    Ok((
        signal(SignalKind::interrupt())?,
        signal(SignalKind::terminate())?,
    ))
}

#[cfg(windows)]
fn signals() -> io::Result<(
    tokio::signal::windows::CtrlC,
    tokio::signal::windows::CtrlBreak,
)> {
    use tokio::signal::windows::{ctrl_break, ctrl_c};
    Ok((ctrl_c()?, ctrl_break()?))
}
