//! One pass over a message, borrowing from it and building no tree.
//!
//! Fields come in any order, so the parameters of every method are read before the method is known.

use std::{borrow::Cow, mem};

use jiter::{Jiter, JiterError, Peek};

use super::last_meta::LastMeta;
use crate::{
    buffer::{self, Buffer},
    json::Verbatim,
    model::arguments::Values,
};

type Text<'a> = Option<Cow<'a, str>>;
/// A value's JSON text.
type Raw<'a> = Option<&'a str>;

#[derive(Default)]
pub(super) struct Message<'a> {
    pub(super) jsonrpc: Text<'a>,
    /// Unlike the other fields, this keeps a `null`.
    pub(super) id: Raw<'a>,
    pub(super) method: Text<'a>,
    /// Set for a response: its result, or `None` for an error.
    pub(super) response: Option<Raw<'a>>,
    pub(super) params: Params<'a>,
    /// The longest argument that is worth writing back as it came.
    pub(super) verbatim: Option<Verbatim<'a>>,
    /// The first field of the message itself that has the wrong type or comes twice.
    pub(super) flaw: Option<Flaw>,
}

#[derive(Default)]
pub(super) struct Params<'a> {
    pub(super) name: Text<'a>,
    pub(super) arguments: Option<Values>,
    /// A completion's `context.arguments`.
    pub(super) context: Option<Values>,
    pub(super) cursor: Text<'a>,
    pub(super) ref_type: Text<'a>,
    pub(super) ref_name: Text<'a>,
    pub(super) argument_name: Text<'a>,
    pub(super) argument_value: Text<'a>,
    pub(super) offered_version: Text<'a>,
    pub(super) offered_capabilities: Raw<'a>,
    pub(super) notifications: Raw<'a>,
    pub(super) request_id: Raw<'a>,
    pub(super) input_responses: Raw<'a>,
    pub(super) request_state: Text<'a>,
    pub(super) meta: Meta<'a>,
    pub(super) flaw: Option<Flaw>,
}

#[derive(Default)]
pub(super) struct Meta<'a> {
    pub(super) version: Text<'a>,
    pub(super) capabilities: Raw<'a>,
    pub(super) progress_token: Raw<'a>,
    pub(super) traceparent: Raw<'a>,
}

/// A field, and what is wrong with it.
pub(super) type Flaw = (&'static str, &'static str);

pub(super) const VERSION_KEY: &str = "io.modelcontextprotocol/protocolVersion";
pub(super) const CAPABILITIES_KEY: &str = "io.modelcontextprotocol/clientCapabilities";

/// The error is boxed so that success fits in a register.
type Parsed<T = ()> = Result<T, Box<JiterError>>;

/// Keeps one more than `most_arguments`, which is enough to refuse the request.
pub(super) fn read_into<'a>(
    message: &mut Message<'a>,
    text: &'a str,
    most_arguments: usize,
    last_meta: Option<&mut LastMeta>,
) -> Parsed {
    let mut reader = Reader::new(text, tape_for(text));
    (reader.most_arguments, reader.last_meta) = (most_arguments, last_meta);
    let read = reader
        .message(message)
        .and_then(|()| Ok(reader.json.finish()?));
    buffer::give_back(reader.json.into_tape());
    read.map_err(|mut error| {
        error.index += text.len() - reader.text.len();
        error
    })
}

/// The messages of a batch, up to one more than `most`.
pub(super) fn split_batch(text: &str, most: usize) -> Parsed<Vec<&str>> {
    let mut reader = Reader::new(text, Vec::new());
    let mut messages = Vec::new();
    let mut next = reader.json.next_array()?;
    while next.is_some() {
        messages.push(reader.any()?);
        if messages.len() > most {
            return Ok(messages);
        }
        next = reader.json.array_step()?;
    }
    reader.json.finish()?;
    Ok(messages)
}

/// Without a byte order mark and outer spaces.
pub(super) fn trimmed(bytes: &[u8]) -> &[u8] {
    let unmarked = bytes.strip_prefix("\u{feff}".as_bytes());
    unmarked.unwrap_or(bytes).trim_ascii()
}

/// False for notifications and responses, which end work and start none.
pub(crate) fn is_request(bytes: &[u8]) -> bool {
    let (bytes, mut message) = (trimmed(bytes), Message::default());
    let is_read =
        str::from_utf8(bytes).is_ok_and(|text| read_into(&mut message, text, 0, None).is_ok());
    is_read && (bytes.starts_with(b"[") || (message.method.is_some() && message.id.is_some()))
}

struct Reader<'a, 'm> {
    json: Jiter<'a>,
    /// What `json` reads: the message, or what follows a part that was passed over.
    text: &'a str,
    most_arguments: usize,
    last_meta: Option<&'m mut LastMeta>,
    verbatim: Option<Verbatim<'a>>,
    flaw: Option<Flaw>,
}

/// Room for unescaping. No string is longer than its message, so it never has to grow, and a short
/// message gets it only if it turns out to need it.
fn tape_for(text: &str) -> Vec<u8> {
    match text.len() > 1 << 10 {
        true => buffer::take(text.len()),
        false => Vec::new(),
    }
}

/// Runs the arm for each key of an object, and skips other keys. `null` is an empty object.
macro_rules! fields {
    ($reader:ident, $name:literal, { $($key:pat => $read:expr,)* }) => {{
        if $reader.is_object($name)? {
            let mut key = $reader.json.known_object()?;
            while let Some(name) = key {
                match name {
                    $($key => $read,)*
                    _ => $reader.json.next_skip()?,
                }
                key = $reader.json.next_key()?;
            }
        }
    }};
}

impl<'a> Reader<'a, '_> {
    fn new(text: &'a str, tape: Vec<u8>) -> Self {
        Self {
            json: Jiter::with_tape(text.as_bytes(), tape),
            text,
            most_arguments: 0,
            last_meta: None,
            verbatim: None,
            flaw: None,
        }
    }

    fn message(&mut self, message: &mut Message<'a>) -> Parsed {
        let mut seen_params = None;
        fields!(self, "the message", {
            "jsonrpc" => self.string("`jsonrpc`", &mut message.jsonrpc)?,
            "method" => self.string("`method`", &mut message.method)?,
            "id" => {
                let id = self.any()?;
                self.set("`id`", &mut message.id, id);
            },
            "params" => {
                self.set("`params`", &mut seen_params, ());
                let outer = mem::replace(&mut self.flaw, message.params.flaw);
                self.params(&mut message.params)?;
                message.params.flaw = mem::replace(&mut self.flaw, outer);
            },
            "result" => message.response = Some(Some(self.any()?)),
            "error" => message.response = self.any().map(|_| Some(None))?,
        });
        (message.flaw, message.verbatim) = (self.flaw, self.verbatim.take());
        Ok(())
    }

    fn params(&mut self, params: &mut Params<'a>) -> Parsed {
        fields!(self, "`params`", {
            "name" => self.string("`name`", &mut params.name)?,
            "arguments" => self.arguments(&mut params.arguments)?,
            "_meta" => self.meta(&mut params.meta)?,
            "cursor" => self.string("`cursor`", &mut params.cursor)?,
            "ref" => fields!(self, "`ref`", {
                "type" => self.string("`ref.type`", &mut params.ref_type)?,
                "name" => self.string("`ref.name`", &mut params.ref_name)?,
            }),
            "argument" => fields!(self, "`argument`", {
                "name" => self.string("`argument.name`", &mut params.argument_name)?,
                "value" => params.argument_value = match self.json.peek()? {
                    Peek::String => Some(self.known_string()?),
                    _ => Some(self.any()?).filter(|json| *json != "null").map(Cow::Borrowed),
                },
            }),
            "context" => fields!(self, "`context`", {
                "arguments" => self.arguments(&mut params.context)?,
            }),
            "protocolVersion" => self.string("`protocolVersion`", &mut params.offered_version)?,
            "capabilities" => self.raw("`capabilities`", &mut params.offered_capabilities)?,
            "notifications" => self.raw("`notifications`", &mut params.notifications)?,
            "requestId" => self.raw("`requestId`", &mut params.request_id)?,
            "inputResponses" => self.raw("`inputResponses`", &mut params.input_responses)?,
            "requestState" => self.string("`requestState`", &mut params.request_state)?,
        });
        Ok(())
    }

    fn meta(&mut self, meta: &mut Meta<'a>) -> Parsed {
        self.json.peek()?;
        // Taken, since a second `_meta` adds to the first and so does not stand for itself.
        let last_meta = self.last_meta.take();
        let (start, text) = (self.json.current_index(), self.text);
        let rest = text.get(start..).unwrap_or_default();
        if let Some((same, length)) = last_meta.as_ref().and_then(|last| last.at_start_of(rest)) {
            *meta = same;
            let tape = self.take_tape();
            self.continue_at(start + length, tape);
            return Ok(());
        }
        fields!(self, "`_meta`", {
            VERSION_KEY => self.string("the version in `_meta`", &mut meta.version)?,
            CAPABILITIES_KEY => self.raw("`clientCapabilities`", &mut meta.capabilities)?,
            "progressToken" => self.raw("`progressToken`", &mut meta.progress_token)?,
            "traceparent" => self.raw("`traceparent`", &mut meta.traceparent)?,
        });
        if let (Some(last), None) = (last_meta, self.flaw) {
            last.remember(&text[start..self.json.current_index()], meta);
        }
        Ok(())
    }

    /// A string is its text, `null` is absent, and anything else is its JSON.
    fn arguments(&mut self, slot: &mut Option<Values>) -> Parsed {
        if !self.is_object("`arguments`")? {
            return Ok(());
        }
        self.set("`arguments`", slot, Values::default());
        let values = slot.get_or_insert_default();
        let mut key = self.json.known_object()?;
        while let Some(name) = key {
            values.push_name(name);
            match self.json.peek()? {
                peek if peek == Peek::Null || values.len() - 1 > self.most_arguments => {
                    values.pop();
                    self.json.known_skip(peek)?;
                }
                Peek::String => self.text_argument(values)?,
                _ => values.set_last_value(self.any()?),
            }
            key = self.json.next_key()?;
        }
        Ok(())
    }

    fn text_argument(&mut self, values: &mut Values) -> Parsed {
        let start = self.json.current_index() + 1;
        let text = self.json.known_str()?;
        values.set_last_value(text);
        let (length, place) = (text.len(), text.as_bytes().as_ptr_range());
        let end = self.json.current_index();
        let json = &self.text[start..end - 1];
        let is_longest = |other: &Verbatim<'_>| length > other.text.len();
        if Verbatim::saves_time(json, length) && self.verbatim.as_ref().is_none_or(is_longest) {
            let text = Buffer::from(self.take_tape());
            self.continue_at(end, tape_for(&self.text[end..]));
            // jiter does not promise that its tape is the text.
            if text.as_ptr_range() == place {
                self.verbatim = Some(Verbatim { json, text });
            }
        }
        Ok(())
    }

    #[inline]
    fn take_tape(&mut self) -> Vec<u8> {
        mem::replace(&mut self.json, Jiter::new(&[])).into_tape()
    }

    /// Reads on from there with a new `Jiter`, which keeps no state but its position.
    fn continue_at(&mut self, index: usize, tape: Vec<u8>) {
        self.text = &self.text[index..];
        self.json = Jiter::with_tape(self.text.as_bytes(), tape);
    }

    /// Skips any other value.
    fn is_object(&mut self, name: &'static str) -> Parsed<bool> {
        self.is_next(Peek::Object, (name, "must be an object"))
    }

    #[inline]
    fn is_next(&mut self, wanted: Peek, flaw: Flaw) -> Parsed<bool> {
        let peek = self.json.peek()?;
        if peek != wanted {
            self.json.known_skip(peek)?;
            if peek != Peek::Null {
                self.flaw.get_or_insert(flaw);
            }
        }
        Ok(peek == wanted)
    }

    fn string(&mut self, name: &'static str, slot: &mut Text<'a>) -> Parsed {
        if self.is_next(Peek::String, (name, "must be a string"))? {
            let text = self.known_string()?;
            self.set(name, slot, text);
        }
        Ok(())
    }

    #[inline]
    fn known_string(&mut self) -> Parsed<Cow<'a, str>> {
        let rest = self
            .text
            .get(self.json.current_index() + 1..)
            .unwrap_or_default();
        let decoded = self.json.known_str()?;
        // Without escapes, jiter hands back the input itself, though not for as long as it lives.
        Ok(match rest.get(..decoded.len()) {
            Some(source) if std::ptr::eq(source, decoded) => Cow::Borrowed(source),
            _ => Cow::Owned(decoded.to_owned()),
        })
    }

    fn raw(&mut self, name: &'static str, slot: &mut Raw<'a>) -> Parsed {
        let json = self.any()?;
        if json != "null" {
            self.set(name, slot, json);
        }
        Ok(())
    }

    fn any(&mut self) -> Parsed<&'a str> {
        let peek = self.json.peek()?;
        let start = self.json.current_index();
        self.json.known_skip(peek)?;
        Ok(self
            .text
            .get(start..self.json.current_index())
            .unwrap_or_default())
    }

    /// A repeat is refused, since a gateway in front may have read the other value.
    fn set<T>(&mut self, name: &'static str, slot: &mut Option<T>, value: T) {
        match slot {
            Some(_) => drop(self.flaw.get_or_insert((name, "is given twice"))),
            None => *slot = Some(value),
        }
    }
}
