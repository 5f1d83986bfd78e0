//! Choosing the host that a request is fitted to.

use std::sync::Arc;

use super::{CallError, ErrorKind, GetRequest, Outcome, ServerBuilder, checks::check_sizes};
use crate::{
    hosts::{Fit, Host, Refusal},
    model::arguments::Values,
    wire::descriptor::Listing,
};

/// What the operator has said about fitting.
#[derive(Clone, Copy, Default)]
pub(crate) enum Fitting {
    /// Fit for each host that names itself in a handshake.
    #[default]
    Known,
    /// Also take every other client for this host.
    Assuming(&'static Host),
    Off,
}

impl ServerBuilder {
    /// Names the host that this server is for, such as `opencode`. Results are fitted to it for any
    /// client that has not named itself as another known host.
    ///
    /// A host that starts with `initialize` needs none of this. Under revision 2026-07-28, which has
    /// no handshake, it is the only way to have results fitted.
    ///
    /// ```
    /// use mcp_prompt::{Message, Prompt, Server};
    ///
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// let chat = Prompt::builder("chat").render(|_| [Message::user("Hi."), Message::assistant("Hello.")]);
    /// let server = Server::builder("chats", "1.0.0").prompt(chat).for_host("gemini-cli").build()?;
    /// let rendered = server.get("chat", []).await?;
    /// assert_eq!(rendered.messages, [Message::user("[user]\nHi.\n\n[assistant]\nHello.")]);
    /// # Ok(()) }
    /// ```
    pub fn for_host(mut self, name: &str) -> Self {
        match Host::named(name) {
            Ok(host) => self.fitting = Fitting::Assuming(host),
            Err(advice) => self
                .problems
                .push(format!("`{name}` is not a known host; {advice}")),
        }
        self
    }

    /// Sends every host the exact result. Some then lose messages, and opencode runs any
    /// ``!`command` `` that a result quotes.
    pub fn without_fitting(mut self) -> Self {
        self.fitting = Fitting::Off;
        self
    }
}

#[cfg(feature = "cli")]
impl super::Server {
    /// The same server with another choice of fitting, for the command line.
    pub(crate) fn with_fitting(&self, fitting: Fitting) -> Self {
        Self {
            fitting,
            ..self.clone()
        }
    }
}

/// A round that is being fitted.
pub(super) struct FittedRound {
    fit: Fit,
    /// The values as they were sent, while the prompt runs with others.
    sent: Option<Arc<Values>>,
}

impl GetRequest {
    /// The host to fit the request to.
    fn host(&self) -> Option<&'static Host> {
        let own = || {
            // The stateless revision says not to act on a client's name.
            let client = self
                .client
                .as_ref()
                .filter(|client| !client.revision.is_stateless())?;
            Host::of_client(client.name()?)
        };
        match self.server.fitting {
            Fitting::Known => own(),
            Fitting::Assuming(host) => own().or(Some(host)),
            Fitting::Off => None,
        }
    }

    /// Gives the request the values that its host meant. `None` if there is nothing to fit.
    pub(super) fn begin_fit(&mut self) -> Option<Box<FittedRound>> {
        let host = self.host()?;
        // Hosts hand a tool's result to the model as it is.
        let prompt = self
            .prompt
            .as_ref()
            .ok()
            .filter(|_| self.listing == Listing::Prompts)?;
        let (fit, values) = Fit::new(host, prompt, &self.values);
        // A request that is over a limit stays as it was sent, so that it is refused.
        let is_within_limits =
            check_sizes(self.values.len(), self.values.iter(), self.server.limits()).is_ok();
        let sent = values
            .filter(|_| is_within_limits)
            .map(|values| std::mem::replace(&mut self.values, values.into()));
        Some(Box::new(FittedRound { fit, sent }))
    }

    /// Fits the outcome of a round that has been checked, shown to the hooks and audited.
    pub(super) fn end_fit(
        &mut self,
        round: FittedRound,
        outcome: Result<Outcome, CallError>,
    ) -> Result<Outcome, CallError> {
        if let Some(sent) = round.sent {
            self.values = sent;
        }
        let Ok(prompt) = &self.prompt else {
            return outcome;
        };
        // Labels and escapes make a result longer than the one that was checked.
        let limit = self.server.limits().result_bytes;
        let error = match outcome {
            Ok(Outcome::Rendered(mut rendered)) => {
                round.fit.result(&mut rendered);
                if !rendered.is_larger_than(limit) {
                    return Ok(Outcome::Rendered(rendered));
                }
                CallError::too_large(prompt, limit)
            }
            #[cfg(feature = "input")]
            Ok(questions) => return Ok(questions),
            Err(error) => error,
        };
        let refusal = Refusal {
            message: error.message(),
            is_about_values: matches!(
                error.kind(),
                ErrorKind::InvalidArguments | ErrorKind::Invalid
            ),
            is_tool: self.server.shared.catalog.rules.is_tool(prompt),
        };
        let told = round.fit.refusal(prompt, refusal);
        let told = told.filter(|rendered| !rendered.is_larger_than(limit));
        told.map(Outcome::Rendered).ok_or(error)
    }
}
