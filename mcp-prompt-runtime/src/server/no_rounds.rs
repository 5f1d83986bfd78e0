//! Stands in for `rounds.rs` without the `input` feature, when every request is one round.

use std::error::Error;

use super::{CallError, GetRequest, Outcome};
use crate::{model::content::Rendered, wire::Client};

pub(super) enum Dialogue {}

impl GetRequest {
    pub(super) fn allow_questions_to(&mut self, _: &Client) {}

    pub(crate) async fn run_until_asked(&mut self) -> Result<Outcome, CallError> {
        self.round().await
    }

    pub(super) async fn run_to_end(&mut self) -> Result<Rendered, CallError> {
        let Outcome::Rendered(rendered) = self.round().await?;
        Ok(rendered)
    }

    pub(super) async fn asking_round(&mut self) -> Result<Outcome, CallError> {
        unreachable!("a `Dialogue` cannot be made")
    }
}

pub(super) fn unanswered(_: &(dyn Error + 'static)) -> Option<CallError> {
    None
}
