//! `show`: all that is known of one prompt.

use clap::{ArgMatches, Command};
use serde_json::{Value, json};

use super::{
    Failure, command,
    screen::{FAINT, PLAIN, STRONG, Screen, one_line},
};
use crate::{
    model::{
        arguments::Argument,
        prompt::{Example, Prompt},
    },
    server::Server,
};

/// Characters of an example's value that are shown.
const LONGEST_VALUE: usize = 40;

pub(super) fn command() -> Command {
    Command::new("show")
        .about("Describe a prompt and its arguments")
        .args([command::prompt_name(), command::json()])
}

pub(super) fn run(server: &Server, options: &ArgMatches) -> Result<(), Failure> {
    let name = command::text(options, "NAME");
    let skill = server
        .only_skills()
        .into_iter()
        .find(|skill| skill.name() == name);
    let prompt = skill.map_or_else(|| server.prompt(name), Ok)?;
    let entry = server
        .entry_of(&prompt)
        .and_then(|entry| serde_json::from_str(&entry).ok());
    let mut screen = Screen::stdout();
    match options.get_flag("json") {
        true => _ = screen.line(to_json(&prompt, entry)),
        false => describe(&prompt, entry, &mut screen),
    }
    Ok(screen.print()?)
}

fn to_json(prompt: &Prompt, skill: Option<Value>) -> String {
    let example = |example: &Example| example.arguments.iter().cloned().collect();
    let examples: Vec<Value> = prompt.examples().iter().map(example).collect();
    let mut rest = json!({
        "aliases": prompt.aliases(),
        "examples": examples,
        "file": prompt.location().file,
        "inputSchema": prompt.input_schema(),
        "line": prompt.location().line,
        "revision": prompt.revision(),
        "scopes": prompt.scopes(),
        "tags": prompt.tags(),
    });
    if let Some(entry) = skill {
        rest["skill"] = entry;
    }
    let fields = &rest.to_string()[1..];
    format!(r#"{{"descriptor":{},{fields}"#, prompt.to_json())
}

fn describe(prompt: &Prompt, skill: Option<Value>, screen: &mut Screen) {
    screen.styled(STRONG, prompt.name());
    if let Some(title) = prompt.title() {
        screen.text(": ").text(one_line(title));
    }
    screen.line("");
    if let Some(description) = prompt.description() {
        screen.text(description).end_line();
    }
    screen.line("");
    let facts = [
        ["Defined at".to_owned(), prompt.location().to_string()],
        ["Skill".to_owned(), prompt.skill_uri().unwrap_or_default()],
        ["Aliases".to_owned(), prompt.aliases().join(", ")],
        ["Tags".to_owned(), prompt.tags().join(", ")],
        ["Scopes".to_owned(), prompt.scopes().join(", ")],
    ];
    let facts: Vec<_> = facts
        .into_iter()
        .filter(|[_, fact]| !fact.is_empty())
        .collect();
    screen.table([FAINT, PLAIN], &facts);

    if !prompt.arguments().is_empty() {
        screen.line("").styled(STRONG, "Arguments").line("");
    }
    for argument in prompt.arguments() {
        screen.text("  ").styled(STRONG, argument.name()).text("  ");
        screen.styled(FAINT, one_line(&terms(argument))).line("");
        for line in argument.description().into_iter().flat_map(str::lines) {
            screen.text("      ").line(line);
        }
        if argument.choices().len() > 0 {
            let choices = argument.choices().collect::<Vec<_>>().join(", ");
            screen.text("      One of: ").line(one_line(&choices));
        }
    }

    if let Some(files) = skill
        .as_ref()
        .and_then(|entry| entry["resources"].as_array())
    {
        screen.line("").styled(STRONG, "Files").line("");
        let row = |file: &Value| {
            let uri = file["uri"].as_str().unwrap_or_default();
            [format!("  {uri}"), format!("{} bytes", file["size"])]
        };
        screen.table([PLAIN, FAINT], &files.iter().map(row).collect::<Vec<_>>());
    }

    if !prompt.examples().is_empty() {
        screen.line("").styled(STRONG, "Examples").line("");
        let rows = (1..).zip(prompt.examples());
        let rows: Vec<_> = rows
            .map(|(n, one)| [format!("  {n}"), summary(one)])
            .collect();
        screen.table([FAINT, PLAIN], &rows);
    }
}

fn terms(argument: &Argument) -> String {
    let mut kind = argument.type_name();
    kind.extend(argument.range().map(|range| format!(" {range}")));
    let length = argument.max_len().map(|most| argument.length(most));
    let need = match argument.default_text() {
        _ if argument.is_required() => "required".to_owned(),
        Some(default) if !default.is_empty() => format!("default {default}"),
        _ => "optional".to_owned(),
    };
    let terms = [
        Some(kind),
        length.map(|length| format!("at most {length}")),
        Some(need),
        argument
            .options()
            .hook
            .is_some()
            .then(|| "has suggestions".into()),
    ];
    terms.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn summary(example: &Example) -> String {
    let pair = |(name, value): &(String, String)| match value.char_indices().nth(LONGEST_VALUE) {
        Some((end, _)) => format!("{name}={}...", json!(value[..end])),
        None => format!("{name}={}", json!(value)),
    };
    match example.arguments.as_slice() {
        [] => "no arguments".to_owned(),
        arguments => arguments.iter().map(pair).collect::<Vec<_>>().join(" "),
    }
}
