//! Rendering every example of every prompt, hidden ones too, for `check` and `lock`.

use std::sync::Arc;

use serde_json::Value;

use crate::{
    error::{Problem, ProblemKind},
    model::{
        content::Rendered,
        context::Principal,
        prompt::{Example, Prompt},
    },
    server::{CallError, ErrorKind, GetRequest, Server, fitting::Fitting},
    wire::descriptor::Listing,
};

/// The subject of the caller that is made up when the server has none.
const STAND_IN: &str = "example";

/// A prompt, and how each of its examples went.
pub(crate) struct PromptRuns {
    pub(crate) prompt: Arc<Prompt>,
    pub(crate) is_tool: bool,
    pub(crate) examples: Vec<Result<ExampleRun, String>>,
}

#[derive(Default)]
pub(crate) struct ExampleRun {
    /// Absent when the prompt cannot go on without answers.
    pub(crate) rendered: Option<Rendered>,
    /// The key and `params` of each question in the first round.
    pub(crate) questions: Vec<(String, Value)>,
    /// Whether it ran for a made-up caller, because the server's own lacks a principal or a scope.
    pub(crate) has_stand_in: bool,
}

impl PromptRuns {
    /// A problem of this prompt's, at its place in the source.
    pub(crate) fn problem(&self, message: String) -> Problem {
        let location = self.prompt.location();
        Problem {
            prompt: Some(self.prompt.name().to_owned()),
            place: Some((location.file.to_string(), location.line)),
            ..Problem::new(ProblemKind::Definition, message)
        }
    }

    /// Each result, with the number of its example.
    pub(crate) fn results(&self) -> impl Iterator<Item = (usize, &Rendered)> {
        let numbered = (1..).zip(&self.examples);
        numbered.filter_map(|(number, run)| Some((number, run.as_ref().ok()?.rendered.as_ref()?)))
    }

    /// A sentence for each example that failed.
    pub(crate) fn failures(&self) -> impl Iterator<Item = String> {
        (1..).zip(&self.examples).filter_map(|(number, run)| {
            let problem = run.as_ref().err()?;
            Some(format!("example {number} fails: {problem}"))
        })
    }

    /// A sentence for each example that was not simply rendered for the server's caller.
    pub(crate) fn caveats(&self) -> Vec<String> {
        let mut caveats = Vec::new();
        for (number, run) in (1..).zip(&self.examples) {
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

/// Runs the examples of every prompt, in the order of the prompts' names. They run one at a time,
/// so that results which depend on shared state are the same each time.
pub(crate) async fn run_all(server: &Server) -> Vec<PromptRuns> {
    // What is reviewed is the result as the author made it.
    let server = &server.with_fitting(Fitting::Off);
    let catalog = server.catalog();
    let mut all = Vec::new();
    for prompt in catalog.snapshot().sorted(Listing::Prompts) {
        let mut examples = Vec::new();
        for example in prompt.examples() {
            examples.push(run(server, prompt, example).await);
        }
        all.push(PromptRuns {
            prompt: prompt.clone(),
            is_tool: catalog.rules.is_tool(prompt),
            examples,
        });
    }
    all
}

async fn run(
    server: &Server,
    prompt: &Arc<Prompt>,
    example: &Example,
) -> Result<ExampleRun, String> {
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
        Ok(run) => Ok(ExampleRun {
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

/// Renders an example. Examples hold no answers, so the questions of one that asks are recorded, and
/// it runs again as for a host that cannot ask.
async fn render(request: impl Fn() -> GetRequest) -> Result<ExampleRun, CallError> {
    let mut run = ExampleRun::default();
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
                (
                    one.key().into(),
                    serde_json::from_str(&one.params()).unwrap_or_default(),
                )
            };
            run.questions = questions.iter().map(keyed).collect();
        }
    }
    match request().render().await {
        Ok(rendered) => run.rendered = Some(rendered),
        // A prompt that needs its answers refuses this run, which is not a fault of the server's.
        Err(error) if !run.questions.is_empty() && error.detail().is_none() => {}
        Err(error) => return Err(error),
    }
    Ok(run)
}

/// Why a request failed, with the detail that an author may see and a remote caller may not.
pub(crate) fn cause(error: &CallError) -> &str {
    error.detail().unwrap_or(error.message())
}
