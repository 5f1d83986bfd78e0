//! `check`: renders every example, and finds what would trouble users or hosts.

use super::{
    examples::{self, PromptRuns},
    lints,
};
use crate::{
    error::{Error, Problem},
    hosts::{Evidence, Host},
    server::{Server, fitting::Fitting},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Severity {
    Error,
    Warning,
    /// Says what was not covered or what fitting mends, and never fails the check.
    Note,
}

impl Severity {
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

pub(crate) struct Finding {
    pub(crate) problem: Problem,
    pub(crate) severity: Severity,
    /// A stable name for the kind of finding, such as `no-description`.
    pub(crate) rule: &'static str,
    /// For `--host`, the host that it is about, and how its quirk is known.
    pub(crate) host: Option<(&'static str, Evidence)>,
}

#[cfg(feature = "files")]
impl From<crate::files::FileFinding> for Finding {
    fn from(found: crate::files::FileFinding) -> Self {
        Self {
            severity: match found.is_error {
                true => Severity::Error,
                false => Severity::Warning,
            },
            rule: found.rule,
            host: None,
            problem: found.into(),
        }
    }
}

pub(crate) struct Report {
    pub(crate) prompts: Vec<PromptRuns>,
    pub(crate) findings: Vec<Finding>,
}

impl Report {
    /// Checks every prompt of the server, against the quirks of these hosts too.
    pub(crate) async fn of(server: &Server, hosts: &[&'static Host]) -> Self {
        let prompts = examples::run_all(server).await;
        let (mut findings, mut names) = (Vec::new(), lints::SeenNames::default());
        let quirks = hosts
            .iter()
            .flat_map(|host| host.quirks.iter().map(|quirk| (host.name, quirk)));
        let is_fitted = !matches!(server.fitting, Fitting::Off);
        #[cfg(feature = "files")]
        findings.extend(server.file_findings().into_iter().map(Finding::from));
        for (position, runs) in prompts.iter().enumerate() {
            let prompt = &runs.prompt;
            let mut add = |severity, rule, message, host| {
                findings.push(Finding {
                    problem: runs.problem(message),
                    severity,
                    rule,
                    host,
                });
            };
            for message in runs.failures() {
                add(Severity::Error, "example-fails", message, None);
            }
            let warnings = lints::in_declaration(prompt, &mut names).into_iter();
            for (rule, message) in warnings.chain(lints::in_results(runs)) {
                add(Severity::Warning, rule, message, None);
            }
            #[cfg(feature = "http")]
            for scope in server.unadvertised_scopes(prompt) {
                let message = format!(
                    "it needs the scope `{scope}`, which no client will ask for; add it to the \
                     `ProtectedResource`'s `with_scopes`"
                );
                add(Severity::Warning, "unadvertised-scope", message, None);
            }
            for (host, quirk) in quirks.clone() {
                let Some(found) = quirk.case.find(runs, position >= server.limits().page_size)
                else {
                    continue;
                };
                let (severity, ending) = match found.is_mended && is_fitted {
                    true => (Severity::Note, "; fitting mends this"),
                    false => (Severity::Warning, ""),
                };
                let message = format!("{host} {}: {}{ending}", quirk.effect, found.detail);
                add(
                    severity,
                    quirk.case.rule(),
                    message,
                    Some((host, quirk.evidence)),
                );
            }
            for message in runs.caveats() {
                add(Severity::Note, "coverage", message, None);
            }
        }
        Self { prompts, findings }
    }

    pub(crate) fn count(&self, severity: Severity) -> usize {
        let findings = self.findings.iter();
        findings.filter(|one| one.severity == severity).count()
    }
}

#[cfg(feature = "cli")]
impl Server {
    /// Does what `check --strict` does, for a test: renders every example, and looks for problems.
    ///
    /// ```
    /// use mcp_prompt::{Prompt, Server};
    ///
    /// # #[tokio::main] async fn main() -> Result<(), mcp_prompt::Error> {
    /// let undescribed = Prompt::builder("greet").render(|_| "Say hello.");
    /// let server = Server::builder("greetings", "1.0.0").prompts([undescribed]).build()?;
    /// let error = server.check_prompts().await.unwrap_err();
    /// assert!(error.to_string().ends_with("`greet`: it has no description"));
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    ///
    /// Each error and warning, with its file and line.
    pub async fn check_prompts(&self) -> Result<(), Error> {
        let findings = Report::of(self, &[]).await.findings.into_iter();
        let problems = findings.filter(|one| one.severity != Severity::Note);
        Error::unless_empty(problems.map(|one| one.problem).collect())
    }
}
