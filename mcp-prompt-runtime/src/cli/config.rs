//! `config`: the settings that add this server to a host.

use std::path::{self, Path, PathBuf};

use clap::{Arg, ArgMatches, Command, parser::ValueSource};
use serde_json::{Map, Value, json};

use super::{
    Failure, command,
    screen::{DOUBTFUL, FAINT, Screen, remark},
};
use crate::{
    hosts::{Case, HOSTS, Host, Syntax},
    server::{Server, fitting::Fitting},
};

pub(super) fn command() -> Command {
    let hosts = HOSTS.iter().filter(|host| host.setup.is_some());
    let host = Arg::new("HOST").required(true).value_parser(Host::named);
    let url = command::option("url", "URL", "Name a server at this URL, not this program");
    Command::new("config")
        .about("Print the settings that add this server to a host")
        .args([
            host.help(command::listing("The host", hosts)),
            url.value_parser(parse_url),
        ])
}

fn parse_url(typed: &str) -> Result<String, &'static str> {
    let url = iri_string::types::IriAbsoluteStr::new(typed.trim()).ok();
    let is_http = |scheme: &str| {
        ["http", "https"]
            .iter()
            .any(|own| own.eq_ignore_ascii_case(scheme))
    };
    url.filter(|url| {
        is_http(url.scheme_str()) && url.authority_str().is_some_and(|host| !host.is_empty())
    })
    .map(ToString::to_string)
    .ok_or("write it like `https://example.com/mcp`")
}

pub(super) fn run(server: &Server, options: &ArgMatches) -> Result<(), Failure> {
    let host: &&Host = options.get_one("HOST").expect("it is required");
    let Some(setup) = &host.setup else {
        let name = host.name;
        return Err(
            format!("add this program to {name} in its own settings, with `--for {name}`").into(),
        );
    };
    if host.has(Case::NotATool) && !server.has_tools() {
        let name = host.name;
        let warning = format!(
            "warning: {name} shows only tools, and this server has none; offer prompts with `.tools(tag)`"
        );
        remark(DOUBTFUL, warning);
    }
    let entry = match (options.get_one::<String>("url"), setup.remote) {
        (Some(url), Ok(remote)) => entry(remote, url, &[]),
        (Some(url), Err(place)) => {
            remark(
                FAINT,
                format!("Add this URL in {}, under {place}:", host.name),
            );
            return Ok(Screen::stdout().line(url).print()?);
        }
        (None, _) => {
            let program = path_text(&std::env::current_exe()?)?;
            entry(setup.local, &program, &arguments(server, host, options)?)
        }
    };
    remark(FAINT, format!("Merge this into {}:", setup.file));
    let mut screen = Screen::stdout();
    match setup.syntax {
        Syntax::Json => {
            _ = screen.line(format!(
                "{:#}",
                json!({setup.section: {server.name(): entry}})
            ))
        }
        Syntax::Toml => {
            // Codex takes only a name that is a bare key.
            let is_odd = |c: char| !c.is_ascii_alphanumeric() && c != '_';
            screen.line(format!(
                "[{}.{}]",
                setup.section,
                server.name().replace(is_odd, "-")
            ));
            // JSON's strings and arrays are TOML's too.
            for (key, value) in entry {
                screen.line(format!("{key} = {value}"));
            }
        }
    }
    Ok(screen.print()?)
}

/// One of the table's entries, with the program's path or the URL as `target`.
fn entry(shape: &str, target: &str, arguments: &[String]) -> Map<String, Value> {
    let fill = |text: &Value| match text.as_str() {
        Some("$PROGRAM" | "$URL") => vec![json!(target)],
        Some("$ARGUMENTS") => arguments.iter().map(|one| json!(one)).collect(),
        _ => vec![text.clone()],
    };
    let mut entry: Map<_, _> = serde_json::from_str(shape).expect("the table's entries are JSON");
    for value in entry.values_mut() {
        *value = match &*value {
            Value::Array(items) => items.iter().flat_map(fill).collect(),
            text => fill(text).remove(0),
        };
    }
    entry
}

/// The global options that this command was given, and the one that names the host.
fn arguments(server: &Server, host: &Host, options: &ArgMatches) -> Result<Vec<String>, Failure> {
    let mut arguments = Vec::new();
    let grammar = command::grammar(server);
    for option in grammar
        .get_arguments()
        .filter(|option| option.is_global_set())
    {
        let (id, name) = (
            option.get_id().as_str(),
            option.get_long().unwrap_or_default(),
        );
        if options.value_source(id) != Some(ValueSource::CommandLine) {
            continue;
        }
        if !option.get_action().takes_values() {
            arguments.push(format!("--{name}"));
            continue;
        }
        let is_path = options.try_get_many::<PathBuf>(id).is_ok();
        for value in options.get_raw(id).into_iter().flatten() {
            // The host starts the program in a folder of its own choosing.
            let value = if is_path {
                path::absolute(value)?
            } else {
                value.into()
            };
            arguments.extend([format!("--{name}"), path_text(&value)?]);
        }
    }
    if !matches!(server.fitting, Fitting::Off) && !options.contains_id("for") {
        arguments.extend(["--for", host.name].map(String::from));
    }
    Ok(arguments)
}

fn path_text(path: &Path) -> Result<String, String> {
    let text = path.to_str().map(str::to_owned);
    text.ok_or_else(|| format!("settings cannot hold {path:?}, which is not UTF-8"))
}
