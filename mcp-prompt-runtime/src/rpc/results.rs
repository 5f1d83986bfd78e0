//! The methods that need no rendering: discovery, the handshake, lists and completion.

use super::{
    Exchange, Reply, RpcError, Via,
    parse::Params,
    reply::{Begun, Replier, Status},
    revision::Revision,
};
use crate::{
    json::WriteJson,
    model::completion::Completion,
    server::{CallError, Server, catalog::Listing},
};

pub(super) fn required<'a>(
    value: &'a Option<impl AsRef<str>>,
    name: &str,
) -> Result<&'a str, CallError> {
    let missing = || CallError::invalid(format!("`params.{name}` is required."));
    value.as_ref().map(AsRef::as_ref).ok_or_else(missing)
}

pub(super) fn discover(server: &Server, replier: &Replier<'_>, out: &mut Vec<u8>) -> Status {
    replier.result(out, |out| {
        out.raw(r#","supportedVersions":"#)
            .value(&Revision::NEWEST_FIRST.map(Revision::as_str));
        write_offer(server, true, out);
        write_cache_hints(server, out);
    })
}

pub(super) fn list(
    server: &Server,
    listing: Listing,
    params: &Params<'_>,
    replier: &Replier<'_>,
    out: &mut Vec<u8>,
) -> Result<Status, CallError> {
    let page = server.page_of(listing, params.cursor.as_deref())?;
    Ok(replier.result(out, |out| {
        out.raw(match listing {
            Listing::Prompts => r#","prompts":"#,
            Listing::Tools => r#","tools":"#,
        });
        page.write_descriptors(replier.revision.detail(), out);
        out.optional(r#","nextCursor":"#, page.next_cursor());
        if replier.revision.is_stateless() {
            write_cache_hints(server, out);
        }
    }))
}

pub(super) fn empty_list(name: &str, replier: &Replier<'_>, out: &mut Vec<u8>) -> Status {
    replier.result(out, |out| {
        out.raw(",").string(name).raw(":[]");
    })
}

impl Exchange<'_> {
    pub(super) fn initialize(
        &mut self,
        params: &Params<'_>,
        replier: &Replier<'_>,
        out: &mut Vec<u8>,
    ) -> Result<Status, CallError> {
        required(&params.offered_version, "protocolVersion")?;
        if let Via::Stream(session) = &mut self.via {
            session.shake_hands(self.server, replier.revision, params.offered_capabilities);
        }
        // With no sessions over HTTP, there is no stream to send these revisions' notices on.
        let notifies = matches!(self.via, Via::Stream(_));
        Ok(replier.result(out, |out| {
            out.raw(r#","protocolVersion":"#)
                .string(replier.revision.as_str());
            out.raw(r#","serverInfo":"#).raw(replier.server_info);
            write_offer(self.server, notifies, out);
        }))
    }

    pub(super) fn complete(
        &mut self,
        params: &mut Params<'_>,
        replier: &Replier<'_>,
        out: &mut Vec<u8>,
    ) -> Result<Reply, RpcError> {
        let others = params.context.take().unwrap_or_default();
        let argument = required(&params.argument_name, "argument.name")?;
        let typed = params.argument_value.as_deref().unwrap_or_default();
        let prompt = match required(&params.ref_type, "ref.type")? {
            "ref/prompt" => required(&params.ref_name, "ref.name")?,
            "ref/resource" => {
                return Ok(Reply::Written(write_completion(
                    replier,
                    out,
                    Ok(Completion::default()),
                )));
            }
            _ => {
                return Err(CallError::invalid(
                    "`ref.type` must be `ref/prompt` or `ref/resource`.",
                )
                .into());
            }
        };
        let work =
            self.server
                .completion(prompt, (argument, typed), others, self.traceparent(params));
        Ok(replier.now_or_later(out, Begun::new(Box::pin(work)), write_completion))
    }
}

fn write_completion(
    replier: &Replier<'_>,
    out: &mut Vec<u8>,
    result: Result<Completion, CallError>,
) -> Status {
    match result {
        Err(error) => replier.error(out, error),
        Ok(completion) => replier.result(out, |out| {
            out.raw(r#","completion":{"values":"#)
                .array(completion.values(), |out, value| _ = out.string(value));
            out.raw(r#","total":"#).value(&completion.total());
            out.raw(r#","hasMore":"#)
                .value(&completion.has_more())
                .raw("}");
        }),
    }
}

fn write_offer(server: &Server, notifies: bool, out: &mut Vec<u8>) {
    let list = if notifies {
        r#"{"listChanged":true}"#
    } else {
        "{}"
    };
    out.raw(r#","capabilities":{"completions":{},"prompts":"#)
        .raw(list);
    if server.has_tools() {
        out.raw(r#","tools":"#).raw(list);
    }
    out.raw("}");
    out.optional(r#","instructions":"#, server.instructions());
}

fn write_cache_hints(server: &Server, out: &mut Vec<u8>) {
    out.raw(r#","ttlMs":"#)
        .value(&server.list_ttl().as_millis());
    out.raw(match server.is_list_public() {
        true => r#","cacheScope":"public""#,
        false => r#","cacheScope":"private""#,
    });
}
