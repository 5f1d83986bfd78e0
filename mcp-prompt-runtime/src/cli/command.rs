//! The grammar of the command line, and the options that commands share.

use clap::{Arg, ArgAction, ArgMatches, Command, error::ErrorKind};

use crate::{
    hosts::{HOSTS, Host},
    server::{Server, fitting::Fitting},
};

/// Reads the process's command line.
pub(super) fn parse(server: &Server) -> Result<ArgMatches, clap::Error> {
    let mut grammar = grammar(server);
    let matches = grammar.try_get_matches_from_mut(std::env::args_os())?;
    // clap can forbid every option before a command, but not one alone.
    if matches.subcommand().is_some() && matches.try_contains_id("http").unwrap_or(false) {
        let problem = "`--http` serves, so it cannot be used with a command";
        return Err(grammar.error(ErrorKind::ArgumentConflict, problem));
    }
    Ok(matches)
}

/// The commands and options. A global option sets the server up for any command, and `config` passes
/// it on to the host.
pub(super) fn grammar(server: &Server) -> Command {
    let name = server.name();
    let grammar = Command::new(name.to_owned())
        .version(server.version().to_owned())
        .about(format!(
            "The MCP prompt server `{name}`. With no arguments it serves stdio."
        ))
        .args(fitting_options())
        .subcommands([
            super::list::command(),
            super::show::command(),
            super::get::command(),
            super::complete::command(),
            super::check::command(),
            super::lock::command(),
            super::config::command(),
        ]);
    #[cfg(feature = "http")]
    let grammar = grammar.args(super::http::options());
    #[cfg(feature = "templates")]
    let grammar =
        grammar.arg(flag("watch", "Show edits to templates without a rebuild").global(true));
    #[cfg(feature = "files")]
    let grammar = grammar.arg(super::directory::option());
    grammar
}

pub(super) fn flag(name: &'static str, help: &'static str) -> Arg {
    let flag = Arg::new(name).long(name).help(help);
    flag.action(ArgAction::SetTrue)
}

pub(super) fn option(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value).help(help)
}

pub(super) fn json() -> Arg {
    flag("json", "Print JSON")
}

pub(super) fn prompt_name() -> Arg {
    Arg::new("NAME").required(true).help("The prompt")
}

/// The value of an argument that is required or has a default.
pub(super) fn text<'a>(options: &'a ArgMatches, name: &str) -> &'a str {
    options.get_one::<String>(name).map_or("", String::as_str)
}

pub(super) fn all<'a, T: Clone + Send + Sync + 'static>(
    options: &'a ArgMatches,
    name: &str,
) -> impl Iterator<Item = &'a T> + use<'a, T> {
    options.get_many(name).into_iter().flatten()
}

/// A help text that ends with the names of these hosts.
pub(super) fn listing(help: &str, hosts: impl IntoIterator<Item = &'static Host>) -> String {
    let names: Vec<_> = hosts.into_iter().map(|host| host.name).collect();
    format!("{help}: {}", names.join(", "))
}

/// What `--for` or `--no-fit` says, if either was given.
pub(super) fn fitting(options: &ArgMatches) -> Option<Fitting> {
    let named = options.get_one("for").copied().map(Fitting::Assuming);
    options.get_flag("no-fit").then_some(Fitting::Off).or(named)
}

fn fitting_options() -> [Arg; 2] {
    let host = option("for", "HOST", "").help(listing("Fit results to this host", HOSTS));
    let off = flag("no-fit", "Send every host the exact result");
    [host.value_parser(Host::named), off.conflicts_with("for")].map(|option| option.global(true))
}
