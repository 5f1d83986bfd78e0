//! `--http`: serving until the process is asked to stop.

use std::{env, io, pin::pin};

use clap::{Arg, ArgAction, ArgMatches};
use tokio::net::TcpListener;

use super::{
    Failure,
    command::{all, option},
};
use crate::{
    http::{access::Allowed, listener},
    log,
    server::Server,
};

pub(super) fn options() -> [Arg; 3] {
    let allow = |name, value, help| {
        let option = option(name, value, help);
        option.action(ArgAction::Append).requires("http")
    };
    [
        option(
            "http",
            "ADDRESS",
            "Serve HTTP at HOST:PORT, or at a port of 127.0.0.1",
        ),
        allow(
            "allow-host",
            "NAME",
            "Accept this `Host` too, such as `*.example.com` [env: MCP_PROMPT_ALLOW_HOST]",
        ),
        allow(
            "allow-origin",
            "ORIGIN",
            "Accept web pages of this origin too [env: MCP_PROMPT_ALLOW_ORIGIN]",
        ),
    ]
}

/// What the builder allowed, with the lists in the options and in the environment.
fn allowed(server: &Server, options: &ArgMatches) -> Result<Allowed, String> {
    type Add = fn(&mut Allowed, &str) -> Result<(), String>;
    let settings: [(&str, &str, Add); 2] = [
        ("allow-host", "MCP_PROMPT_ALLOW_HOST", Allowed::add_host),
        (
            "allow-origin",
            "MCP_PROMPT_ALLOW_ORIGIN",
            Allowed::add_origin,
        ),
    ];
    let mut allowed = server.allowed();
    for (option, variable, add) in settings {
        let mut add_all = |source: &str, list: &str| {
            list.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';'))
                // Some readers of `.env` files keep the quotes.
                .map(|item| item.trim_matches(['"', '\'']))
                .filter(|item| !item.is_empty())
                .try_for_each(|item| add(&mut allowed, item))
                .map_err(|problem| format!("`{source}` {problem}"))
        };
        for list in all::<String>(options, option) {
            add_all(&format!("--{option}"), list)?;
        }
        add_all(
            variable,
            &env::var_os(variable).unwrap_or_default().to_string_lossy(),
        )?;
    }
    Ok(allowed)
}

pub(super) async fn serve(
    server: &Server,
    address: &str,
    options: &ArgMatches,
) -> Result<(), Failure> {
    let allowed = allowed(server, options)?;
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
    let address = listener.local_addr()?;
    // These lines go the log's way, since nobody may be reading stderr.
    log::print(format!("Listening on http://{address}/mcp"));

    let mut serving = pin!(listener::serve(server, allowed, listener));
    loop {
        tokio::select! {
            result = &mut serving => return Ok(result?),
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
        if server.is_stopping() {
            log::print("error: stopped before every request was answered");
            // Returning would drop the runtime, which waits for a prompt that is stuck on one of its
            // threads: a synchronous one, or the `spawn_blocking` of an async one.
            std::process::exit(1);
        }
        server.shutdown();
        log::print("Stopping once the requests in flight are answered; signal again to stop now");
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
