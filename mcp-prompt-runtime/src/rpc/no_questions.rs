//! Stands in for `questions.rs` without the `input` feature, when no prompt can ask.

use super::{
    Exchange,
    get::{StartedGet, start_unattended},
};
use crate::{
    server::{CallError, GetRequest},
    wire::{Client, message::Params},
};

impl Exchange<'_> {
    pub(super) fn start(
        &mut self,
        request: GetRequest,
        client: Client,
        _: &Params<'_>,
    ) -> Result<StartedGet, CallError> {
        Ok(start_unattended(request.client(client)))
    }
}
