//! The command line of a server's binary.

mod check;
mod command;
mod complete;
mod config;
#[cfg(feature = "files")]
mod directory;
mod failure;
mod get;
#[cfg(feature = "http")]
mod http;
mod list;
mod lock;
#[cfg(feature = "input")]
mod questions;
mod screen;
mod show;
mod skills;
mod values;

use std::{process::ExitCode, sync::atomic::Ordering};

use clap::ArgMatches;
use failure::Failure;

use crate::{log, server::Server};

#[cfg(feature = "cli")]
impl Server {
    /// Runs the command that the process was started with. With no arguments it serves stdio, as
    /// hosts expect; `--help` lists the rest.
    ///
    /// Commands act for this server's caller; see [`with_caller`](Self::with_caller). Errors go to
    /// stderr, and the status is 1 for a failure and 2 for a wrong command line.
    pub fn run_cli(&self) -> impl Future<Output = ExitCode> + Send + use<> {
        let server = self.clone();
        async move {
            let result = match command::parse(&server) {
                Ok(matches) => run(&server, &matches).await,
                Err(usage) => Err(Failure::Usage(usage)),
            };
            result.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
        }
    }
}

async fn run(server: &Server, matches: &ArgMatches) -> Result<(), Failure> {
    log::COMMAND_PRINTS_FAILURES.store(matches.subcommand().is_some(), Ordering::Relaxed);
    let server = &server.with_fitting(command::fitting(matches).unwrap_or(server.fitting));
    #[cfg(feature = "templates")]
    if matches.get_flag("watch") {
        crate::model::template::watch();
    }
    #[cfg(feature = "files")]
    directory::add(server, matches)?;
    match matches.subcommand() {
        Some(("list", options)) => list::run(server, options),
        Some(("show", options)) => show::run(server, options),
        Some(("get", options)) => get::run(server, options).await,
        Some(("complete", options)) => complete::run(server, options).await,
        Some(("check", options)) => check::run(server, options).await,
        Some(("lock", options)) => lock::run(server, options).await,
        Some(("config", options)) => config::run(server, options),
        _ => {
            #[cfg(feature = "http")]
            if let Some(address) = matches.get_one::<String>("http") {
                return http::serve(server, address, matches).await;
            }
            Ok(server.serve_stdio().await?)
        }
    }
}
