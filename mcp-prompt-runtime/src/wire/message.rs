//! An incoming message.
//!
//! Fields come in any order, so the parameters of every method are read before the method is known.

use std::{borrow::Cow, mem, sync::Arc};

use jiter::Peek;

use super::{
    Capabilities,
    notifications::Lists,
    reader::{Flaw, Next, Read, Reader, fields},
};
use crate::model::arguments::Values;

pub(crate) const VERSION_KEY: &str = "io.modelcontextprotocol/protocolVersion";
pub(crate) const CAPABILITIES_KEY: &str = "io.modelcontextprotocol/clientCapabilities";

type Text<'a> = Option<Cow<'a, str>>;
/// A value's JSON text.
type Json<'a> = Option<&'a str>;

/// A request, a notification or a response.
#[derive(Default)]
pub(crate) struct Message<'a> {
    pub(crate) jsonrpc: Text<'a>,
    /// Unlike the other fields, this keeps a `null`.
    pub(crate) id: Json<'a>,
    pub(crate) method: Text<'a>,
    /// Set for a response: its result, or `None` for an error.
    pub(crate) response: Option<Json<'a>>,
    pub(crate) params: Params<'a>,
    /// The first field outside `params` that has the wrong type or comes twice.
    pub(crate) flaw: Option<Flaw>,
}

/// The `params` of any method.
#[derive(Default)]
pub(crate) struct Params<'a> {
    pub(crate) meta: Meta<'a>,
    /// The first field that has the wrong type or comes twice.
    pub(crate) flaw: Option<Flaw>,
    // Lists, gets and tool calls.
    pub(crate) cursor: Text<'a>,
    pub(crate) name: Text<'a>,
    pub(crate) arguments: Option<Arc<Values>>,
    pub(crate) input_responses: Json<'a>,
    pub(crate) request_state: Text<'a>,
    // Skills and resources.
    pub(crate) uri: Text<'a>,
    // Completion.
    pub(crate) ref_type: Text<'a>,
    pub(crate) ref_name: Text<'a>,
    pub(crate) argument_name: Text<'a>,
    pub(crate) argument_value: Text<'a>,
    pub(crate) context_arguments: Option<Arc<Values>>,
    // `initialize`.
    pub(crate) protocol_version: Text<'a>,
    pub(crate) capabilities: Option<Capabilities>,
    pub(crate) client_name: Text<'a>,
    // Subscriptions and cancellation.
    pub(crate) notifications: Option<Lists>,
    pub(crate) request_id: Json<'a>,
}

/// The `_meta` of a request.
#[derive(Default)]
pub(crate) struct Meta<'a> {
    pub(crate) version: Text<'a>,
    pub(crate) capabilities: Option<Capabilities>,
    pub(crate) progress_token: Json<'a>,
    pub(crate) traceparent: Json<'a>,
    pub(crate) tracestate: Json<'a>,
    pub(crate) baggage: Json<'a>,
    pub(crate) client_name: Text<'a>,
}

impl<'a> Message<'a> {
    /// Fills this message from its text. It keeps one more than `most_arguments`, which is enough
    /// to refuse the request.
    pub(crate) fn read(&mut self, text: &'a str, most_arguments: usize) -> Read {
        let (mut reader, mut seen_params) = (Reader::new(text), None);
        fields!(reader, "the message", {
            "jsonrpc" => reader.string("`jsonrpc`", &mut self.jsonrpc)?,
            "method" => reader.string("`method`", &mut self.method)?,
            "id" => {
                let id = reader.raw()?;
                reader.set("`id`", &mut self.id, id);
            },
            "params" => {
                reader.set("`params`", &mut seen_params, ());
                let outer = mem::replace(&mut reader.flaw, self.params.flaw);
                self.params.read(&mut reader, most_arguments)?;
                self.params.flaw = mem::replace(&mut reader.flaw, outer);
            },
            "result" => self.response = Some(Some(reader.raw()?)),
            "error" => self.response = reader.raw().map(|_| Some(None))?,
        });
        self.flaw = reader.flaw;
        reader.finish()
    }

    pub(crate) fn method(&self) -> &str {
        self.method.as_deref().unwrap_or_default()
    }
}

impl<'a> Params<'a> {
    fn read(&mut self, reader: &mut Reader<'a>, most_arguments: usize) -> Read {
        fields!(reader, "`params`", {
            "name" => reader.string("`name`", &mut self.name)?,
            "arguments" => read_arguments(reader, &mut self.arguments, most_arguments)?,
            "_meta" => self.meta.read(reader)?,
            "uri" => reader.string("`uri`", &mut self.uri)?,
            "cursor" => reader.string("`cursor`", &mut self.cursor)?,
            "inputResponses" => reader.json_text("`inputResponses`", &mut self.input_responses)?,
            "requestState" => reader.string("`requestState`", &mut self.request_state)?,
            "ref" => fields!(reader, "`ref`", {
                "type" => reader.string("`ref.type`", &mut self.ref_type)?,
                "name" => reader.string("`ref.name`", &mut self.ref_name)?,
            }),
            "argument" => fields!(reader, "`argument`", {
                "name" => reader.string("`argument.name`", &mut self.argument_name)?,
                "value" => self.argument_value = reader.as_text()?,
            }),
            "context" => fields!(reader, "`context`", {
                "arguments" => read_arguments(reader, &mut self.context_arguments, most_arguments)?,
            }),
            "protocolVersion" => reader.string("`protocolVersion`", &mut self.protocol_version)?,
            "capabilities" => read_capabilities(reader, "`capabilities`", &mut self.capabilities)?,
            "clientInfo" => fields!(reader, {
                "name" => self.client_name = reader.as_text()?,
            }),
            "notifications" => read_lists(reader, &mut self.notifications)?,
            "requestId" => reader.json_text("`requestId`", &mut self.request_id)?,
        });
        Ok(())
    }
}

impl<'a> Meta<'a> {
    fn read(&mut self, reader: &mut Reader<'a>) -> Read {
        fields!(reader, "`_meta`", {
            VERSION_KEY => reader.string("the version in `_meta`", &mut self.version)?,
            CAPABILITIES_KEY => {
                read_capabilities(reader, "`clientCapabilities`", &mut self.capabilities)?;
            },
            "progressToken" => reader.json_text("`progressToken`", &mut self.progress_token)?,
            "traceparent" => reader.json_text("`traceparent`", &mut self.traceparent)?,
            "tracestate" => reader.json_text("`tracestate`", &mut self.tracestate)?,
            "baggage" => reader.json_text("`baggage`", &mut self.baggage)?,
            "io.modelcontextprotocol/clientInfo" => fields!(reader, {
                "name" => self.client_name = reader.as_text()?,
            }),
        });
        Ok(())
    }
}

fn read_capabilities(
    reader: &mut Reader<'_>,
    name: &'static str,
    slot: &mut Option<Capabilities>,
) -> Read {
    if let Some(capabilities) = Capabilities::read(reader)? {
        reader.set(name, slot, capabilities);
    }
    Ok(())
}

/// A string is its text, `null` is absent, and anything else is its JSON.
fn read_arguments(reader: &mut Reader<'_>, slot: &mut Option<Arc<Values>>, most: usize) -> Read {
    match reader.open_object()? {
        Next::Object => reader.set("`arguments`", slot, Arc::default()),
        Next::EmptyList | Next::Null => return Ok(()),
        Next::Other => {
            reader.note(("`arguments`", "must be an object"));
            return Ok(());
        }
    }
    let values = Arc::make_mut(slot.get_or_insert_default());
    let mut key = reader.json.known_object()?;
    while let Some(name) = key {
        values.push_name(name);
        match reader.json.peek()? {
            peek if peek == Peek::Null || values.len() - 1 > most => {
                values.pop();
                reader.json.known_skip(peek)?;
            }
            Peek::String => values.set_last_value(reader.json.known_str()?),
            _ => values.set_last_json(reader.raw()?),
        }
        key = reader.json.next_key()?;
    }
    Ok(())
}

/// The lists whose changes a subscription asks for.
fn read_lists(reader: &mut Reader<'_>, slot: &mut Option<Lists>) -> Read {
    let (mut prompts, mut tools, mut resources) = ("false", "false", "false");
    let is_object = fields!(reader, {
        "promptsListChanged" => prompts = reader.raw()?,
        "toolsListChanged" => tools = reader.raw()?,
        "resourcesListChanged" => resources = reader.raw()?,
    });
    match (is_object, prompts.parse(), tools.parse(), resources.parse()) {
        (true, Ok(prompts), Ok(tools), Ok(resources)) => reader.set(
            "`notifications`",
            slot,
            Lists {
                prompts,
                tools,
                resources,
            },
        ),
        _ => reader.note(("`notifications`", "must be an object of booleans")),
    }
    Ok(())
}

/// The messages of a batch, up to one more than `most`.
pub(crate) fn split_batch(text: &str, most: usize) -> Read<Vec<&str>> {
    let (mut reader, mut messages) = (Reader::new(text), Vec::new());
    let mut next = reader.json.next_array()?;
    while next.is_some() {
        messages.push(reader.raw()?);
        if messages.len() > most {
            return Ok(messages);
        }
        next = reader.json.array_step()?;
    }
    reader.finish().map(|()| messages)
}

/// Without a byte order mark and outer spaces.
pub(crate) fn trimmed(bytes: &[u8]) -> &[u8] {
    let unmarked = bytes.strip_prefix("\u{feff}".as_bytes());
    unmarked.unwrap_or(bytes).trim_ascii()
}

/// False for a notification or a response, which end work and start none.
pub(crate) fn may_start_work(bytes: &[u8]) -> bool {
    let mut message = Message::default();
    let read = str::from_utf8(trimmed(bytes)).map(|text| message.read(text, 0));
    let is_request = message.method.is_some() && message.id.is_some();
    is_request || !matches!(read, Ok(Ok(()))) || message.flaw.is_some()
}
