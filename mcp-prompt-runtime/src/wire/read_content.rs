//! Reading messages and their content, for `Deserialize`. Unknown fields are ignored.

use base64::{Engine, engine::general_purpose::STANDARD_PAD_INDIFFERENT};
use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, Error as _},
};
use serde_json::{Error, Map, Value};

use crate::model::content::{Content, Message, Relayed, Rendered, ResourceLink, Role};

/// A JSON object, from which each field is taken as it is read.
struct Object(Map<String, Value>);

impl Object {
    fn optional<T: DeserializeOwned>(&mut self, key: &'static str) -> Result<Option<T>, Error> {
        let value = self.0.remove(key).unwrap_or_default();
        serde_json::from_value(value).map_err(|error| in_field(key, error))
    }

    fn required<T: DeserializeOwned>(&mut self, key: &'static str) -> Result<T, Error> {
        self.optional(key)?.ok_or_else(|| Error::missing_field(key))
    }

    fn text(&mut self, key: &'static str) -> Result<String, Error> {
        self.required(key)
    }

    fn bytes(&mut self, key: &'static str) -> Result<Vec<u8>, Error> {
        let decoded = STANDARD_PAD_INDIFFERENT.decode(self.text(key)?);
        decoded.map_err(|_| in_field(key, "not base64"))
    }
}

fn in_field(key: &str, problem: impl std::fmt::Display) -> Error {
    Error::custom(format_args!("`{key}`: {problem}"))
}

fn result(mut object: Object) -> Result<Rendered, Error> {
    Ok(Rendered {
        messages: object.required("messages")?,
        description: object.optional("description")?,
        meta: object.optional("_meta")?.unwrap_or_default(),
    })
}

fn message(mut object: Object) -> Result<Message, Error> {
    Ok(Message {
        role: role(object.text("role")?)?,
        content: object.required("content")?,
    })
}

fn role(name: String) -> Result<Role, Error> {
    let mut roles = [Role::User, Role::Assistant].into_iter();
    let found = roles.find(|role| role.as_str() == name);
    found.ok_or_else(|| Error::unknown_variant(&name, &["user", "assistant"]))
}

fn content(mut object: Object) -> Result<Content, Error> {
    const KINDS: &[&str] = &["text", "image", "audio", "resource_link", "resource"];
    let mut relayed = Relayed {
        meta: object.optional("_meta")?,
        ..Relayed::default()
    };
    let content = match object.text("type")?.as_str() {
        "text" => Content::text(object.text("text")?),
        "image" => Content::image(object.bytes("data")?, object.text("mimeType")?),
        "audio" => Content::audio(object.bytes("data")?, object.text("mimeType")?),
        "resource_link" => {
            relayed.icons = object.optional("icons")?;
            link(&mut object)?.into()
        }
        "resource" => {
            let mut resource = Object(object.required("resource")?);
            relayed.resource_meta = resource.optional("_meta")?;
            embedded(resource)?
        }
        other => return Err(Error::unknown_variant(other, KINDS)),
    };
    let content = content.relaying(relayed);
    match object.optional("annotations")? {
        Some(annotations) => annotated(content, Object(annotations)),
        None => Ok(content),
    }
}

fn link(object: &mut Object) -> Result<ResourceLink, Error> {
    Ok(ResourceLink {
        uri: object.text("uri")?,
        name: object.text("name")?,
        title: object.optional("title")?,
        description: object.optional("description")?,
        mime_type: object.optional("mimeType")?,
        size: object.optional("size")?,
    })
}

/// The protocol lets a resource go without a MIME type. It then gets the one that says least.
fn embedded(mut resource: Object) -> Result<Content, Error> {
    let uri = resource.text("uri")?;
    let mime_type: Option<String> = resource.optional("mimeType")?;
    let mime_type_or = |default: &str| mime_type.unwrap_or_else(|| default.to_owned());
    Ok(match resource.optional::<String>("text")? {
        Some(text) => Content::embedded_text(uri, text, mime_type_or("text/plain")),
        None => {
            let data = resource.bytes("blob")?;
            Content::embedded_blob(uri, data, mime_type_or("application/octet-stream"))
        }
    })
}

fn annotated(content: Content, mut annotations: Object) -> Result<Content, Error> {
    let audience: Vec<String> = annotations.optional("audience")?.unwrap_or_default();
    let audience: Result<Vec<_>, _> = audience.into_iter().map(role).collect();
    let mut content = content.with_audience(audience?);
    if let Some(priority) = annotations.optional("priority")? {
        content = content.with_priority(priority);
    }
    if let Some(time) = annotations.optional::<String>("lastModified")? {
        content = content.with_last_modified(time);
    }
    Ok(content)
}

macro_rules! deserialize_with {
    ($($type:ty: $read:ident),*) => {$(
        /// From the protocol's shape.
        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $read(Object(Map::deserialize(deserializer)?)).map_err(D::Error::custom)
            }
        }
    )*};
}
deserialize_with!(Rendered: result, Message: message, Content: content);
