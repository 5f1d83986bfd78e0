//! The grammar of the command line, and the options that commands share.

use clap::{Arg, ArgAction, ArgMatches, Command, error::ErrorKind};
use mcp_prompt_checks::spelling;

use crate::server::Server;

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

/// Limits an argument to these names, typed in any case and with any separators.
pub(super) fn one_of(argument: Arg, names: impl IntoIterator<Item = &'static str>) -> Arg {
    let names: Vec<_> = names.into_iter().collect();
    let listed = names.join(", ");
    let help = argument.get_help().map(ToString::to_string);
    let help = format!("{}: {listed}", help.unwrap_or_default());
    argument.help(help).value_parser(move |typed: &str| {
        let folded = spelling::folded(typed);
        let known = || names.iter().copied();
        if let Some(name) = known().find(|name| spelling::folded(name) == folded) {
            return Ok(name.to_owned());
        }
        let longer = known().find(|name| spelling::folded(name).starts_with(&folded));
        Err(match spelling::nearest(typed, known()).or(longer) {
            Some(name) => format!("did you mean `{name}`? It is one of: {listed}"),
            None => format!("expected one of: {listed}"),
        })
    })
}
