//! The methods that render nothing: discovery, the handshake, lists and completion.

use super::{
    Exchange, Reply, RpcError,
    reply::{Replier, Started, Status},
};
use crate::{
    model::completion::Completion,
    server::{CallError, Server},
    wire::{
        Client,
        descriptor::Listing,
        envelope::Envelope,
        message::Params,
        results::{Caching, Offer},
    },
};

/// The value of the parameter `name`, which the method cannot do without.
pub(super) fn required<T>(value: Option<T>, name: &str) -> Result<T, CallError> {
    value.ok_or_else(|| CallError::invalid(format!("`params.{name}` is required.")))
}

pub(super) fn discover(server: &Server, envelope: Envelope<'_>, out: &mut Vec<u8>) {
    envelope.discovered(out, &offer(server, true), caching(server));
}

pub(super) fn list(
    server: &Server,
    listing: Listing,
    params: &Params<'_>,
    envelope: Envelope<'_>,
    out: &mut Vec<u8>,
) -> Result<(), CallError> {
    let page = server.page_of(listing, params.cursor.as_deref())?;
    let descriptors = |out: &mut _| page.write_descriptors(out, envelope.revision);
    envelope.page(
        out,
        listing,
        descriptors,
        page.next_cursor(),
        caching(server),
    );
    Ok(())
}

impl Exchange<'_> {
    pub(super) fn initialize(
        &mut self,
        params: &Params<'_>,
        client: Client,
        envelope: Envelope<'_>,
        out: &mut Vec<u8>,
    ) -> Result<(), CallError> {
        required(params.protocol_version.as_ref(), "protocolVersion")?;
        let notifies = self.transport.shake_hands(client);
        envelope.initialized(out, &offer(self.server, notifies));
        Ok(())
    }

    pub(super) async fn complete(
        &mut self,
        params: &mut Params<'_>,
        replier: &Replier<'_>,
        out: &mut Vec<u8>,
    ) -> Result<Reply, RpcError> {
        let others = params.context_arguments.take().unwrap_or_default();
        let argument = required(params.argument_name.as_deref(), "argument.name")?;
        let typed = params.argument_value.as_deref().unwrap_or_default();
        let prompt = match required(params.ref_type.as_deref(), "ref.type")? {
            "ref/prompt" => required(params.ref_name.as_deref(), "ref.name")?,
            "ref/resource" => {
                replier.envelope.completion(out, &Completion::default());
                return Ok(Reply::OK);
            }
            _ => {
                let message = "`ref.type` must be `ref/prompt` or `ref/resource`.";
                return Err(CallError::invalid(message).into());
            }
        };
        let traceparent = self.traceparent(params);
        let work = self
            .server
            .completion(prompt, (argument, typed), others, traceparent);
        let work = Started::new(work, false).after_jobs().await;
        Ok(replier.now_or_later(out, work, |replier, out, completed| {
            match completed {
                Ok(completion) => replier.envelope.completion(out, &completion),
                Err(error) => return replier.error(out, error),
            }
            Status::Ok
        }))
    }
}

fn offer(server: &Server, notifies: bool) -> Offer<'_> {
    Offer {
        has_tools: server.has_tools(),
        has_skills: server.offers_skills(),
        notifies,
        instructions: server.instructions(),
    }
}

pub(super) fn caching(server: &Server) -> Caching {
    Caching {
        ttl: server.list_ttl(),
        is_public: server.is_list_public(),
    }
}
