//! `list`: the prompts that the caller may see.

use std::sync::Arc;

use clap::{ArgAction, ArgMatches, Command};
use mcp_prompt_checks::spelling;
use unicode_width::UnicodeWidthStr;

use super::{
    Failure, command,
    screen::{FAINT, PLAIN, STRONG, Screen, shortened},
};
use crate::{
    model::{arguments::Argument, prompt::Prompt},
    server::Server,
};

pub(super) fn command() -> Command {
    let tag = command::option(
        "tag",
        "TAG",
        "Only prompts with this tag (repeat for any of several)",
    );
    Command::new("list")
        .about("List the prompts")
        .args([tag.action(ArgAction::Append), command::json()])
}

pub(super) fn run(server: &Server, options: &ArgMatches) -> Result<(), Failure> {
    let mut prompts = server.list();
    prompts.extend(server.only_skills());
    prompts.sort_by(|a, b| a.name().cmp(b.name()));
    let tags: Vec<&String> = command::all(options, "tag").collect();
    for tag in &tags {
        if !prompts.iter().any(|prompt| prompt.has_tag(tag)) {
            let known = prompts.iter().flat_map(|prompt| prompt.tags());
            let hint = spelling::nearest(tag, known.map(String::as_str));
            let hint = hint.map(|tag| format!(" Did you mean `{tag}`?"));
            let hint = hint.unwrap_or_default();
            return Err(format!("No prompt has the tag `{tag}`.{hint}").into());
        }
    }
    prompts.retain(|prompt| tags.is_empty() || tags.iter().any(|tag| prompt.has_tag(tag)));

    let mut screen = Screen::stdout();
    if options.get_flag("json") {
        screen.line(to_json(server, &prompts));
    } else {
        let mut rows: Vec<_> = prompts.iter().map(|prompt| row(prompt)).collect();
        if let Some((columns, _)) = terminal_size::terminal_size_of(std::io::stdout()) {
            fit(&mut rows, columns.0.into());
        }
        screen.table([STRONG, FAINT, PLAIN], &rows);
    }
    Ok(screen.print()?)
}

/// `skills` is there only if there are any.
fn to_json(server: &Server, prompts: &[Arc<Prompt>]) -> String {
    let listed = prompts.iter().filter(|prompt| !prompt.is_only_skill());
    let descriptors: Vec<_> = listed.map(|prompt| prompt.to_json()).collect();
    let entries: Vec<_> = prompts
        .iter()
        .filter_map(|prompt| server.entry_of(prompt))
        .collect();
    let skills = match entries.is_empty() {
        true => String::new(),
        false => format!(r#","skills":[{}]"#, entries.join(",")),
    };
    format!(r#"{{"prompts":[{}]{skills}}}"#, descriptors.join(","))
}

/// Shortens the summaries, so that each prompt keeps to one line.
fn fit(rows: &mut [[String; 3]], columns: usize) {
    const NARROWEST: usize = 20;
    let width = |column: usize| rows.iter().map(|row| row[column].width() + 2).max();
    let taken = width(0).unwrap_or_default() + width(1).unwrap_or_default();
    for [.., summary] in rows {
        *summary = shortened(summary, columns.saturating_sub(taken).max(NARROWEST));
    }
}

fn row(prompt: &Prompt) -> [String; 3] {
    let summary = prompt.description().and_then(|text| text.lines().next());
    let summary = summary.or(prompt.title()).unwrap_or_default();
    let takes = match prompt.as_skill() {
        None => arguments(prompt),
        Some(skill) if skill.is_prompt => {
            format!("{} (skill)", arguments(prompt)).trim_start().into()
        }
        Some(_) => "(skill only)".to_owned(),
    };
    [prompt.name().into(), takes, summary.into()]
}

/// The required arguments by name and the others by count, which keeps the table narrow.
fn arguments(prompt: &Prompt) -> String {
    let required = prompt.arguments().iter().filter(|one| one.is_required());
    let required: Vec<_> = required.map(Argument::name).collect();
    match (
        required.join(" "),
        prompt.arguments().len() - required.len(),
    ) {
        (names, 0) => names,
        (names, optional) => format!("{names} [+{optional}]").trim_start().to_owned(),
    }
}
