//! `check`: every example rendered, with what would trouble users or hosts.

mod hosts;
mod lints;

use clap::{ArgAction, ArgMatches, Command};
use serde_json::{Value, json};

use super::{
    Failure, command,
    screen::{BAD, DOUBTFUL, FAINT, PLAIN, STRONG, Screen, counted, one_line},
    trial::{self, Trial},
};
use crate::{model::content::Rendered, server::Server};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Severity {
    Error,
    Warning,
    /// Says what was not covered, and never fails the check.
    Note,
}

impl Severity {
    fn word(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

struct Finding<'a> {
    trial: &'a Trial,
    severity: Severity,
    rule: &'static str,
    message: String,
    host: Option<&'static hosts::Rule>,
}

pub(super) fn command() -> Command {
    let host = command::option("host", "HOST", "Say what a host hides, drops or refuses");
    let host = command::one_of(host, hosts::names().into_iter().chain(["all"]));
    Command::new("check")
        .about("Render every example and look for problems")
        .args([
            host.action(ArgAction::Append).value_delimiter(','),
            command::flag("strict", "Fail on warnings too"),
            command::json(),
        ])
}

pub(super) async fn run(server: &Server, options: &ArgMatches) -> Result<(), Failure> {
    let trials = trial::of_every_prompt(server).await;
    let is_chosen = |rule: &&hosts::Rule| {
        command::all::<String>(options, "host").any(|host| host == "all" || host == rule.host)
    };
    let rules: Vec<_> = hosts::RULES.iter().filter(is_chosen).collect();
    let findings = findings(&trials, &rules, server.limits().page_size);
    let count = |severity| findings.iter().filter(|f| f.severity == severity).count();
    let (errors, warnings) = (count(Severity::Error), count(Severity::Warning));

    let mut screen = Screen::stdout();
    if options.get_flag("json") {
        let report = json!({
            "errors": errors,
            "findings": findings.iter().map(finding_json).collect::<Value>(),
            "prompts": trials.iter().map(trial_json).collect::<Value>(),
            "warnings": warnings,
        });
        screen.line(report.to_string());
    } else {
        let rows: Vec<_> = trials.iter().map(size_row).collect();
        screen.table([STRONG, PLAIN, PLAIN, FAINT], &rows);
        screen.line("");
        findings.iter().for_each(|one| show(one, &mut screen));
        let examples = trials.iter().map(|trial| trial.runs.len()).sum();
        screen.text(if findings.is_empty() { "" } else { "\n" });
        screen.line(format!(
            "{} and {}: {}, {}.",
            counted(trials.len(), "prompt"),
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

fn findings<'a>(
    trials: &'a [Trial],
    rules: &[&'static hosts::Rule],
    page_size: usize,
) -> Vec<Finding<'a>> {
    let (mut findings, mut names) = (Vec::new(), lints::Names::default());
    for (position, trial) in trials.iter().enumerate() {
        let mut add = |severity, rule, message, host| {
            findings.push(Finding {
                trial,
                severity,
                rule,
                message,
                host,
            });
        };
        for message in trial.failures() {
            add(Severity::Error, "example-fails", message, None);
        }
        for (rule, message) in lints::of(&trial.prompt, &mut names) {
            add(Severity::Warning, rule, message, None);
        }
        for &rule in rules {
            if let Some(message) = rule.apply(trial, position >= page_size) {
                add(Severity::Warning, rule.case.name(), message, Some(rule));
            }
        }
        for message in trial.caveats() {
            add(Severity::Note, "coverage", message, None);
        }
    }
    findings
}

fn show(finding: &Finding<'_>, screen: &mut Screen) {
    let style = match finding.severity {
        Severity::Error => BAD,
        Severity::Warning => DOUBTFUL,
        Severity::Note => STRONG,
    };
    let prompt = &finding.trial.prompt;
    screen.text(format!("{}: ", prompt.location()));
    screen.styled(style, format!("{}:", finding.severity.word()));
    screen.text(one_line(&format!(
        " {}: {}",
        prompt.name(),
        finding.message
    )));
    if finding.host.is_some_and(|rule| rule.evidence.is_report()) {
        screen.styled(FAINT, " (from an issue report)");
    }
    screen.line("");
}

/// Its size on the wire.
fn size(rendered: &Rendered) -> usize {
    rendered.to_json().len()
}

fn size_row(trial: &Trial) -> [String; 4] {
    let sizes: Vec<_> = trial.results().map(|(_, one)| size(one)).collect();
    let sizes = match sizes.iter().min().zip(sizes.iter().max()) {
        Some((least, most)) if least < most => format!("{least} to {most} bytes"),
        Some((_, most)) => format!("{most} bytes"),
        None => "not rendered".to_owned(),
    };
    let (prompt, examples) = (&trial.prompt, counted(trial.runs.len(), "example"));
    [
        prompt.name().into(),
        examples,
        sizes,
        prompt.location().to_string(),
    ]
}

fn trial_json(trial: &Trial) -> Value {
    let result = |(number, rendered): (usize, &Rendered)| json!({"bytes": size(rendered), "example": number, "messages": rendered.messages.len()});
    json!({
        "examples": trial.runs.len(),
        "file": trial.prompt.location().file,
        "line": trial.prompt.location().line,
        "name": trial.prompt.name(),
        "rendered": trial.results().map(result).collect::<Value>(),
    })
}

fn finding_json(finding: &Finding<'_>) -> Value {
    let prompt = &finding.trial.prompt;
    let mut json = json!({
        "file": prompt.location().file,
        "line": prompt.location().line,
        "message": finding.message,
        "prompt": prompt.name(),
        "rule": finding.rule,
        "severity": finding.severity.word(),
    });
    if let Some(rule) = finding.host {
        json["host"] = rule.host.into();
        json["evidence"] = rule.evidence.to_json();
    }
    json
}
