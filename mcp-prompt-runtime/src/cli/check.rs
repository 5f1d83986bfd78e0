//! `check`: prints each prompt's size, and what would trouble users or hosts.

use clap::{ArgAction, ArgMatches, Command};
use serde_json::{Value, json};

use super::{
    Failure, command,
    screen::{BAD, DOUBTFUL, FAINT, PLAIN, STRONG, Screen},
};
use crate::{
    hosts::{EvidenceKind, HOSTS, Host},
    model::content::Rendered,
    review::{
        check::{Finding, Report, Severity},
        examples::PromptRuns,
        text::{counted, one_line},
    },
    server::Server,
};

pub(super) fn command() -> Command {
    let help = command::listing("Say what a host, or `all`, hides, drops or refuses", HOSTS);
    let host = command::option("host", "HOST", "").help(help);
    let host = host.value_parser(
        |typed: &str| match typed.trim().eq_ignore_ascii_case("all") {
            true => Ok("all"),
            false => Host::named(typed).map(|host| host.name),
        },
    );
    Command::new("check")
        .about("Render every example and look for problems")
        .args([
            host.action(ArgAction::Append).value_delimiter(','),
            command::flag("strict", "Fail on warnings too"),
            command::json(),
        ])
}

pub(super) async fn run(server: &Server, options: &ArgMatches) -> Result<(), Failure> {
    let is_chosen = |host: &&Host| {
        command::all::<&str>(options, "host").any(|&name| name == "all" || name == host.name)
    };
    let hosts: Vec<_> = HOSTS.iter().filter(is_chosen).collect();
    let report = Report::of(server, &hosts).await;
    let [errors, warnings] = [Severity::Error, Severity::Warning].map(|level| report.count(level));
    let Report { prompts, findings } = report;

    let mut screen = Screen::stdout();
    if options.get_flag("json") {
        let report = json!({
            "errors": errors,
            "findings": findings.iter().map(finding_json).collect::<Value>(),
            "prompts": prompts.iter().map(prompt_json).collect::<Value>(),
            "warnings": warnings,
        });
        screen.line(report.to_string());
    } else {
        let rows: Vec<_> = prompts.iter().map(size_row).collect();
        screen.table([STRONG, PLAIN, PLAIN, FAINT], &rows);
        screen.line("");
        findings.iter().for_each(|one| show(one, &mut screen));
        let examples = prompts.iter().map(|runs| runs.examples.len()).sum();
        screen.text(if findings.is_empty() { "" } else { "\n" });
        screen.line(format!(
            "{} and {}: {}, {}.",
            counted(prompts.len(), "prompt"),
            counted(examples, "example"),
            counted(errors, "error"),
            counted(warnings, "warning"),
        ));
    }
    screen.print()?;
    match errors > 0 || (warnings > 0 && options.get_flag("strict")) {
        true => Err(Failure::Reported),
        false => Ok(()),
    }
}

fn show(finding: &Finding, screen: &mut Screen) {
    let style = match finding.severity {
        Severity::Error => BAD,
        Severity::Warning => DOUBTFUL,
        Severity::Note => STRONG,
    };
    let problem = &finding.problem;
    if let Some((file, line)) = &problem.place {
        screen.text(one_line(&format!("{file}:{line}: ")));
    }
    screen.styled(style, format!("{}:", finding.severity.as_str()));
    if let Some(prompt) = &problem.prompt {
        screen.text(one_line(&format!(" {prompt}:")));
    }
    screen.text(" ").text(one_line(&problem.message));
    if finding
        .host
        .is_some_and(|(_, evidence)| evidence.kind == EvidenceKind::Report)
    {
        screen.styled(FAINT, " (from an issue report)");
    }
    screen.line("");
}

/// Its size on the wire.
fn size(rendered: &Rendered) -> usize {
    rendered.to_json().len()
}

fn size_row(runs: &PromptRuns) -> [String; 4] {
    let sizes: Vec<_> = runs.results().map(|(_, one)| size(one)).collect();
    let sizes = match sizes.iter().min().zip(sizes.iter().max()) {
        Some((least, most)) if least < most => format!("{least} to {most} bytes"),
        Some((_, most)) => format!("{most} bytes"),
        None => "not rendered".to_owned(),
    };
    let (prompt, examples) = (&runs.prompt, counted(runs.examples.len(), "example"));
    [
        prompt.name().into(),
        examples,
        sizes,
        prompt.location().to_string(),
    ]
}

fn prompt_json(runs: &PromptRuns) -> Value {
    let result = |(number, rendered): (usize, &Rendered)| json!({"bytes": size(rendered), "example": number, "messages": rendered.messages.len()});
    json!({
        "examples": runs.examples.len(),
        "file": runs.prompt.location().file,
        "line": runs.prompt.location().line,
        "name": runs.prompt.name(),
        "rendered": runs.results().map(result).collect::<Value>(),
    })
}

fn finding_json(finding: &Finding) -> Value {
    let (file, line) = finding.problem.place.clone().unzip();
    let mut json = json!({
        "file": file,
        "line": line,
        "message": finding.problem.message,
        "prompt": finding.problem.prompt,
        "rule": finding.rule,
        "severity": finding.severity.as_str(),
    });
    if let Some((host, evidence)) = finding.host {
        let kind = match evidence.kind {
            EvidenceKind::Run => "run",
            EvidenceKind::Source => "source",
            EvidenceKind::Report => "report",
        };
        let url = format!("https://github.com/{}", evidence.path);
        json["host"] = host.into();
        json["evidence"] = json!({"kind": kind, "read": evidence.day, "url": url});
    }
    json
}
