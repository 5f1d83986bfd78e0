//! Rendering every example of every prompt, hidden ones too, for `check` and `lock`.

use std::sync::Arc;

use serde_json::Value;

use super::failure::cause;
use crate::{
    model::{
        content::Rendered,
        context::Principal,
        prompt::{Example, Prompt},
    },
    server::{CallError, ErrorKind, GetRequest, Server, catalog::Listing},
};

/// The subject of the caller that is made up when the server has none.
const STAND_IN: &str = "example";

/// A prompt, and how each of its examples went.
pub(super) struct Trial {
    pub(super) prompt: Arc<Prompt>,
    pub(super) is_tool: bool,
    pub(super) runs: Vec<Result<Run, String>>,
}

#[derive(Default)]
pub(super) struct Run {
    /// Absent when the prompt cannot go on without answers.
    pub(super) rendered: Option<Rendered>,
    /// The key and `params` of each question in the first round.
    pub(super) questions: Vec<(String, Value)>,
    /// The server's caller would not do, so it got a principal or scopes that it lacks.
    pub(super) has_stand_in: bool,
}

impl Trial {
    /// Each result, with the number of its example.
    pub(super) fn results(&self) -> impl Iterator<Item = (usize, &Rendered)> {
        let numbered = (1..).zip(&self.runs);
        numbered.filter_map(|(number, run)| Some((number, run.as_ref().ok()?.rendered.as_ref()?)))
    }

    /// A sentence for each example that failed.
    pub(super) fn failures(&self) -> impl Iterator<Item = String> {
        (1..).zip(&self.runs).filter_map(|(number, run)| {
            let problem = run.as_ref().err()?;
            Some(format!("example {number} fails: {problem}"))
        })
    }

    /// A sentence for each example that was not simply rendered for the server's caller.
    pub(super) fn caveats(&self) -> Vec<String> {
        let mut caveats = Vec::new();
        for (number, run) in (1..).zip(&self.runs) {
            let Ok(run) = run else { continue };
            if run.has_stand_in {
                caveats.push(format!("example {number} ran for a stand-in caller"));
            }
            if let Some((key, _)) = run.questions.first() {
                let covered = match run.rendered {
                    Some(_) => "only its text for a host that cannot ask is covered",
                    None => "its text is not covered",
                };
                caveats.push(format!("example {number} asks `{key}`, so {covered}"));
            }
        }
        caveats
    }
}

/// In the order of their names. Examples run one at a time, so that shared state sees one order.
pub(super) async fn of_every_prompt(server: &Server) -> Vec<Trial> {
    let catalog = server.catalog();
    let mut trials = Vec::new();
    for prompt in catalog.snapshot().sorted(Listing::Prompts) {
        let mut runs = Vec::new();
        for example in prompt.examples() {
            runs.push(run(server, prompt, example).await);
        }
        trials.push(Trial {
            prompt: prompt.clone(),
            is_tool: catalog.rules.is_tool(prompt),
            runs,
        });
    }
    trials
}

async fn run(server: &Server, prompt: &Arc<Prompt>, example: &Example) -> Result<Run, String> {
    let request = |server: &Server| {
        let arguments = example.arguments.iter().map(|(name, text)| (name, text));
        server.request_even_if_hidden(prompt).arguments(arguments)
    };
    let own = server.caller.principal();
    let is_granted = |scope: &&String| own.is_some_and(|own| own.has_scope(scope));
    let lacking: Vec<_> = prompt.scopes().iter().filter(|s| !is_granted(s)).collect();
    let mut refusal = None;
    if lacking.is_empty() {
        match render(|| request(server)).await {
            // This is how a `Principal` parameter refuses an anonymous caller.
            Err(error) if own.is_none() && error.kind() == ErrorKind::Invalid => {
                refusal = Some(error.message().to_owned());
            }
            result => return result.map_err(|error| cause(&error).to_owned()),
        }
    }
    let principal = own.cloned().unwrap_or_else(|| Principal::new(STAND_IN));
    let caller = server.caller.clone();
    let server = server.with_caller(caller.with_principal(principal.with_scopes(lacking)));
    match render(|| request(&server)).await {
        Ok(run) => Ok(Run {
            has_stand_in: true,
            ..run
        }),
        Err(error) if refusal.as_deref() == Some(cause(&error)) => Err(cause(&error).to_owned()),
        Err(error) => Err(format!(
            "{} (It ran for a stand-in caller; `with_caller` gives the server a real one.)",
            cause(&error)
        )),
    }
}

/// Examples hold no answers. One that asks is run again as for a host that cannot be asked.
async fn render(request: impl Fn() -> GetRequest) -> Result<Run, CallError> {
    let mut run = Run::default();
    #[cfg(feature = "input")]
    match request()
        .supporting(crate::model::input::InputSupport::ALL)
        .send()
        .await?
    {
        crate::server::Outcome::Rendered(rendered) => {
            run.rendered = Some(rendered);
            return Ok(run);
        }
        crate::server::Outcome::InputRequired { questions, .. } => {
            let keyed = |one: &crate::model::input::Question| {
                (one.key().into(), super::questions::params(one))
            };
            run.questions = questions.iter().map(keyed).collect();
        }
    }
    match request().render().await {
        Ok(rendered) => run.rendered = Some(rendered),
        // It may refuse such a host. Only a fault of the server's has a detail.
        Err(error) if !run.questions.is_empty() && error.detail().is_none() => {}
        Err(error) => return Err(error),
    }
    Ok(run)
}
