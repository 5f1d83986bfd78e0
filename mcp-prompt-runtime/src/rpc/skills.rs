//! The methods of the skills extension, and those of resources that it needs.

use std::time::Duration;

use super::{
    Exchange, Reply, RpcError,
    methods::{caching, required},
    reply::{Replier, Started, Status},
};
use crate::{
    server::{CallError, Server},
    wire::{Revision, descriptor::Listing, envelope::Envelope, message::Params, results::Caching},
};

/// For a read: a function's text is made for one caller, and a stale file would fail its digest.
const UNCACHED: Caching = Caching {
    ttl: Duration::ZERO,
    is_public: false,
};

impl Exchange<'_> {
    /// Whether [`skill_method`](Self::skill_method) answers this method. An older client can read
    /// skills as ordinary resources.
    pub(super) fn is_skill_method(&self, method: &str, revision: Revision) -> bool {
        let is_known = match method {
            "resources/list" | "resources/read" | "resources/templates/list" => true,
            "skills/list" | "skills/get" | "resources/directory/read" => revision.has_skills(),
            _ => false,
        };
        is_known && self.server.offers_skills()
    }

    pub(super) async fn skill_method(
        &mut self,
        method: &str,
        params: &Params<'_>,
        replier: &Replier<'_>,
        out: &mut Vec<u8>,
    ) -> Result<Reply, RpcError> {
        let (uri, cursor) = (params.uri.as_deref(), params.cursor.as_deref());
        if method != "resources/read" {
            describe(self.server, method, uri, cursor, replier.envelope, out)?;
            return Ok(Reply::OK);
        }
        let work = (self.server).start_read(required(uri, "uri")?, self.traceparent(params));
        let work = Started::new(work, false).after_jobs().await;
        Ok(replier.now_or_later(out, work, |replier, out, read| {
            match read {
                Ok(content) => replier.envelope.resource(out, &content, UNCACHED),
                Err(error) => return replier.error(out, error),
            }
            Status::Ok
        }))
    }
}

/// Answers any of the methods but `resources/read`, which may have to wait.
fn describe(
    server: &Server,
    method: &str,
    uri: Option<&str>,
    cursor: Option<&str>,
    envelope: Envelope<'_>,
    out: &mut Vec<u8>,
) -> Result<(), CallError> {
    let (caching, revision) = (caching(server), envelope.revision);
    match method {
        "skills/list" => {
            let page = server.page_of(Listing::Skills, cursor)?;
            let entries = |out: &mut _| server.write_skill_entries(out, &page, revision);
            envelope.page(out, Listing::Skills, entries, page.next_cursor(), caching);
        }
        "resources/list" => {
            let page = server.page_of(Listing::Resources, cursor)?;
            let links = |out: &mut _| page.write_descriptors(out, revision);
            envelope.page(out, Listing::Resources, links, page.next_cursor(), caching);
        }
        "skills/get" => envelope.skill(out, &server.skill_entry(required(uri, "uri")?)?, caching),
        "resources/directory/read" => {
            let (children, next) = server.read_directory(required(uri, "uri")?, cursor)?;
            envelope.directory(out, &children, next.as_deref(), caching);
        }
        _ => envelope.no_resource_templates(out, caching),
    }
    Ok(())
}

impl Server {
    /// For the rmcp adapter: the JSON-RPC reply to one of the methods, in the newest revision.
    #[doc(hidden)]
    pub async fn skill_reply(
        &self,
        method: &str,
        uri: &str,
        cursor: Option<&str>,
    ) -> Result<Vec<u8>, CallError> {
        let mut out = Vec::new();
        let envelope = Envelope {
            id: "0",
            revision: Revision::NEWEST,
            server_info: self.info_json(),
        };
        match method {
            "resources/read" => {
                envelope.resource(&mut out, &self.read_resource(uri).await?, UNCACHED)
            }
            _ => describe(self, method, Some(uri), cursor, envelope, &mut out)?,
        }
        Ok(out)
    }
}
