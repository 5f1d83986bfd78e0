//! A prompt's descriptor, listed as a prompt or as a tool.

use std::{
    ops::Range,
    sync::{Arc, OnceLock},
};

use serde_json::{Map, Value};

use super::Revision;
use crate::{
    buffer,
    json::{self, WriteJson},
    model::{
        arguments::Argument,
        prompt::{Icon, Prompt, ToolHints},
    },
};

/// The lists that a prompt can be in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Listing {
    Prompts,
    Tools,
    Skills,
    /// The `SKILL.md` of each skill.
    Resources,
}

impl Listing {
    /// Whether a prompt that the catalog has under this listing is shown in it.
    pub(crate) fn shows(self, prompt: &Prompt) -> bool {
        matches!(self, Self::Skills | Self::Resources) || !prompt.is_only_skill()
    }
}

impl Prompt {
    /// The descriptor, as `prompts/list` gives it in the newest revision.
    pub fn to_json(&self) -> String {
        json::to_string(|out| write_descriptor(out, self, Listing::Prompts, Revision::NEWEST))
    }
}

fn write_descriptor(out: &mut Vec<u8>, prompt: &Prompt, listing: Listing, revision: Revision) {
    #[cfg(feature = "skills")]
    match listing {
        Listing::Skills => return super::skills::write_entry(out, prompt, &[]),
        Listing::Resources => return super::skills::write_main_link(out, prompt),
        Listing::Prompts | Listing::Tools => {}
    }
    open(
        out,
        revision,
        prompt.name(),
        prompt.title(),
        prompt.description(),
    );
    match listing {
        Listing::Tools => _ = out.raw(r#","inputSchema":"#).value(&prompt.input_schema()),
        _ if prompt.arguments().is_empty() => {}
        _ => {
            let write = |out: &mut _, argument| write_argument(out, argument, revision);
            out.raw(r#","arguments":"#).array(prompt.arguments(), write);
        }
    }
    if listing == Listing::Tools && revision.has_tool_annotations() {
        out.raw(r#","annotations":"#)
            .value(&tool_annotations(prompt.tool_hints()));
    }
    if revision.has_icons() && !prompt.icons().is_empty() {
        out.raw(r#","icons":"#).array(prompt.icons(), write_icon);
    }
    if revision.has_titles() && !prompt.meta().is_empty() {
        out.raw(r#","_meta":"#).value(prompt.meta());
    }
    out.raw("}");
}

/// Starts an object with the fields that prompts, tools and arguments share.
fn open(
    out: &mut Vec<u8>,
    revision: Revision,
    name: &str,
    title: Option<&str>,
    description: Option<&str>,
) {
    out.raw(r#"{"name":"#).string(name);
    out.optional(r#","title":"#, title.filter(|_| revision.has_titles()));
    out.optional(r#","description":"#, description);
}

fn write_argument(out: &mut Vec<u8>, argument: &Argument, revision: Revision) {
    let description = argument.listed_description();
    open(
        out,
        revision,
        argument.name(),
        argument.title(),
        description.as_deref(),
    );
    out.raw(r#","required":"#).value(&argument.is_required());
    out.raw("}");
}

/// A tool's `annotations`. A hint that is left out means the cautious answer to a host.
pub(crate) fn tool_annotations(hints: ToolHints) -> Map<String, Value> {
    let if_read_only = |answer| hints.read_only.then_some(answer);
    let fields = [
        ("destructiveHint", hints.destructive.or(if_read_only(false))),
        ("idempotentHint", hints.idempotent.or(if_read_only(true))),
        ("openWorldHint", hints.open_world),
        ("readOnlyHint", Some(hints.read_only)),
    ];
    let known = |(key, hint): (&str, Option<bool>)| Some((key.to_owned(), hint?.into()));
    fields.into_iter().filter_map(known).collect()
}

fn write_icon(out: &mut Vec<u8>, icon: &Icon) {
    out.raw(r#"{"src":"#).string(&icon.src);
    out.optional(r#","mimeType":"#, icon.mime_type.as_deref());
    if !icon.sizes.is_empty() {
        out.raw(r#","sizes":"#).value(&icon.sizes);
    }
    out.optional(r#","theme":"#, icon.theme.as_deref()).raw("}");
}

/// How many descriptors are serialised together. A page of a large catalog pays for its own only.
const CHUNK: usize = 256;
/// For the fields of a reply that follow the descriptors.
const ROOM_AFTER_LIST: usize = 1 << 10;

/// The descriptors of one unchanging list, serialised when first asked for and then copied.
#[derive(Default)]
pub(crate) struct DescriptorCache([OnceLock<Box<[OnceLock<Chunk>]>>; Revision::NEWEST_FIRST.len()]);

/// Descriptors end to end, each followed by a comma, so that a run of them is one copy.
struct Chunk {
    json: Vec<u8>,
    starts: Vec<usize>,
}

impl DescriptorCache {
    /// Appends the descriptors at these positions of `prompts` as an array.
    pub(crate) fn write(
        &self,
        out: &mut Vec<u8>,
        prompts: &[Arc<Prompt>],
        positions: &[Range<usize>],
        listing: Listing,
        revision: Revision,
    ) {
        let unwritten = || prompts.chunks(CHUNK).map(|_| OnceLock::new()).collect();
        let chunks = self.0[revision as usize].get_or_init(unwritten);
        let mut pieces = Vec::with_capacity(positions.len());
        for Range { mut start, end } in positions.iter().cloned() {
            while start < end {
                let first = start - start % CHUNK;
                let held = &prompts[first..prompts.len().min(first + CHUNK)];
                let chunk =
                    chunks[first / CHUNK].get_or_init(|| Chunk::of(held, listing, revision));
                let stop = end.min(first + CHUNK);
                pieces.push(&chunk.json[chunk.starts[start - first]..chunk.starts[stop - first]]);
                start = stop;
            }
        }
        // Reserved at once, since a buffer that grows in steps cannot be a spare one.
        let len: usize = pieces.iter().map(|piece| piece.len()).sum();
        buffer::reserve(out, len + ROOM_AFTER_LIST);
        out.push(b'[');
        for piece in pieces {
            out.extend_from_slice(piece);
        }
        out.pop_if(|last| *last == b',');
        out.push(b']');
    }
}

impl Chunk {
    fn of(prompts: &[Arc<Prompt>], listing: Listing, revision: Revision) -> Self {
        let (mut json, mut starts) = (Vec::new(), vec![0]);
        for prompt in prompts {
            write_descriptor(&mut json, prompt, listing, revision);
            json.push(b',');
            starts.push(json.len());
        }
        Self { json, starts }
    }
}
