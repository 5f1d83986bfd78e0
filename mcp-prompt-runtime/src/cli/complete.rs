//! `complete`: the suggestions that a host would show.

use clap::{Arg, ArgMatches, Command};
use serde_json::json;

use super::{
    Failure, command,
    screen::{FAINT, Screen, remark},
    values,
};
use crate::server::Server;

pub(super) fn command() -> Command {
    let text_help = "What has been typed; write \"\" for nothing when other arguments follow";
    Command::new("complete")
        .about("Suggest values for an argument")
        .args([
            command::prompt_name(),
            Arg::new("ARGUMENT").required(true).help("The argument"),
            Arg::new("TEXT")
                .allow_negative_numbers(true)
                .help(text_help),
        ])
        .args(values::options("Another argument, already filled in"))
        .arg(command::json())
}

pub(super) async fn run(server: &Server, options: &ArgMatches) -> Result<(), Failure> {
    let [name, argument, typed] = ["NAME", "ARGUMENT", "TEXT"].map(|id| command::text(options, id));
    let others = values::read(options, server.limits())?;
    let others = others.iter().map(|(key, value)| (&**key, &**value));
    let found = server.complete(name, argument, typed, others).await?;
    let values: Vec<_> = found.values().collect();

    let mut screen = Screen::stdout();
    if options.get_flag("json") {
        let completion =
            json!({"values": values, "total": found.total(), "hasMore": found.has_more()});
        screen.line(json!({"completion": completion}).to_string());
        return Ok(screen.print()?);
    }
    for value in &values {
        screen.line(value);
    }
    screen.print()?;
    if found.has_more() {
        let note = format!("The first {} of {}.", values.len(), found.total());
        remark(FAINT, note);
    }
    Ok(())
}
