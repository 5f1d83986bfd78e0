//! Writing an object's fields either straight into JSON text, for a reply, or into a tree, for serde.

use base64::{Engine, engine::general_purpose::STANDARD};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::json::WriteJson;

/// A JSON object that is being written. Keys need no escaping.
pub(super) trait Fields: Sized {
    fn text(&mut self, key: &'static str, text: &str);

    /// Text that needs no escaping.
    fn word(&mut self, key: &'static str, word: &'static str) {
        self.text(key, word);
    }

    /// Bytes, in base64.
    fn bytes(&mut self, key: &'static str, bytes: &[u8]);

    fn optional_value(&mut self, key: &'static str, value: Option<&impl Serialize>);

    /// An object, whose fields `write` gives.
    fn nested(&mut self, key: &'static str, write: impl FnOnce(&mut Self));

    /// An array with an object for each item.
    fn nested_list<T>(&mut self, key: &'static str, items: &[T], write: impl Fn(&mut Self, &T));

    #[inline]
    fn optional_text(&mut self, key: &'static str, text: Option<&str>) {
        if let Some(text) = text {
            self.text(key, text);
        }
    }
}

/// Each field starts with a comma, as [`WriteJson::object`] expects.
#[inline(always)]
fn start_field<'a>(out: &'a mut Vec<u8>, key: &str) -> &'a mut Vec<u8> {
    out.raw(",\"").raw(key).raw("\":")
}

// Inlining makes each key a copy of known length, which matters in a small reply.
impl Fields for Vec<u8> {
    #[inline(always)]
    fn text(&mut self, key: &'static str, text: &str) {
        start_field(self, key).string(text);
    }

    #[inline(always)]
    fn word(&mut self, key: &'static str, word: &'static str) {
        start_field(self, key).raw("\"").raw(word).raw("\"");
    }

    fn bytes(&mut self, key: &'static str, bytes: &[u8]) {
        start_field(self, key).base64(bytes);
    }

    fn optional_value(&mut self, key: &'static str, value: Option<&impl Serialize>) {
        if let Some(value) = value {
            start_field(self, key).value(value);
        }
    }

    #[inline(always)]
    fn nested(&mut self, key: &'static str, write: impl FnOnce(&mut Self)) {
        start_field(self, key).object(write);
    }

    #[inline(always)]
    fn nested_list<T>(&mut self, key: &'static str, items: &[T], write: impl Fn(&mut Self, &T)) {
        start_field(self, key).array(items, |out, item| _ = out.object(|out| write(out, item)));
    }
}

impl Fields for Map<String, Value> {
    fn text(&mut self, key: &'static str, text: &str) {
        self.insert(key.into(), text.into());
    }

    fn bytes(&mut self, key: &'static str, bytes: &[u8]) {
        self.insert(key.into(), STANDARD.encode(bytes).into());
    }

    fn optional_value(&mut self, key: &'static str, value: Option<&impl Serialize>) {
        self.extend(value.map(|value| (key.into(), json!(value))));
    }

    fn nested(&mut self, key: &'static str, write: impl FnOnce(&mut Self)) {
        self.insert(key.into(), tree(write));
    }

    fn nested_list<T>(&mut self, key: &'static str, items: &[T], write: impl Fn(&mut Self, &T)) {
        let objects = items.iter().map(|item| tree(|out| write(out, item)));
        self.insert(key.into(), objects.collect());
    }
}

fn tree(write: impl FnOnce(&mut Map<String, Value>)) -> Value {
    let mut object = Map::new();
    write(&mut object);
    object.into()
}
