//! `config`: the snippet that adds this binary to a host.

use clap::{Arg, ArgMatches, Command};
use serde_json::json;

use super::{
    Failure, command,
    screen::{FAINT, Screen, remark},
};
use crate::server::Server;

struct Setup {
    host: &'static str,
    file: &'static str,
    /// The object that holds the servers.
    section: &'static str,
    names_transport: bool,
}

const SETUPS: [Setup; 4] = [
    Setup {
        host: "claude-code",
        file: ".mcp.json",
        section: "mcpServers",
        names_transport: true,
    },
    Setup {
        host: "cursor",
        file: ".cursor/mcp.json",
        section: "mcpServers",
        names_transport: false,
    },
    Setup {
        host: "gemini-cli",
        file: ".gemini/settings.json",
        section: "mcpServers",
        names_transport: false,
    },
    Setup {
        host: "vscode",
        file: ".vscode/mcp.json",
        section: "servers",
        names_transport: true,
    },
];

pub(super) fn command() -> Command {
    let host = Arg::new("HOST").required(true).help("The host");
    Command::new("config")
        .about("Print the settings that add this server to a host")
        .arg(command::one_of(host, SETUPS.map(|setup| setup.host)))
}

pub(super) fn run(server: &Server, options: &ArgMatches) -> Result<(), Failure> {
    let host = command::text(options, "HOST");
    let setup = SETUPS.iter().find(|setup| setup.host == host);
    let setup = setup.expect("clap accepts only these hosts");
    let program = std::env::current_exe()?.into_os_string().into_string();
    let program = program.map_err(|path| format!("JSON cannot hold the path {path:?}"))?;
    let mut entry = json!({"command": program, "args": []});
    if setup.names_transport {
        entry["type"] = "stdio".into();
    }
    remark(
        FAINT,
        format!("Merge this into {} in your project:", setup.file),
    );
    let snippet = json!({setup.section: {server.name(): entry}});
    Ok(Screen::stdout().line(format!("{snippet:#}")).print()?)
}
