//! Stands in for `skills.rs` without the `skills` feature: a server has no skills.

use super::{Exchange, Reply, RpcError, reply::Replier};
use crate::{
    server::{CallError, Server},
    wire::{Revision, message::Params},
};

impl Exchange<'_> {
    pub(super) fn is_skill_method(&self, _: &str, _: Revision) -> bool {
        false
    }

    pub(super) async fn skill_method(
        &mut self,
        _: &str,
        _: &Params<'_>,
        replier: &Replier<'_>,
        _: &mut Vec<u8>,
    ) -> Result<Reply, RpcError> {
        Err(RpcError::unknown_method(replier.envelope.revision))
    }
}

impl Server {
    #[doc(hidden)]
    pub fn offers_skills(&self) -> bool {
        false
    }

    pub(crate) fn skill_entry(&self, _: &str) -> Result<String, CallError> {
        Err(CallError::invalid("The server has no skills."))
    }

    #[doc(hidden)]
    pub async fn skill_reply(
        &self,
        _: &str,
        _: &str,
        _: Option<&str>,
    ) -> Result<Vec<u8>, CallError> {
        Err(CallError::invalid("The server has no skills."))
    }
}
