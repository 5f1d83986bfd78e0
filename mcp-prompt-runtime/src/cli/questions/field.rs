//! One thing to fill in, read from typed text by the same rules as a prompt's arguments.

use serde_json::{Number, Value, json};

use crate::model::{
    arguments::{Argument, Input, json_schema::Constraints, range::Range},
    input::{Question, QuestionKind},
};

pub(super) struct Field {
    pub(super) name: String,
    schema: Value,
    is_required: bool,
}

impl Field {
    /// A form's fields. Every other kind of question has one, named like the question.
    pub(super) fn all_of(question: &Question, params: &Value) -> Vec<Self> {
        let schema = match question.kind() {
            QuestionKind::Form => {
                let form = &params["requestedSchema"];
                let required = form["required"].as_array();
                let field = |name: &String| Self {
                    name: name.clone(),
                    schema: form["properties"][name].clone(),
                    is_required: required.is_some_and(|all| all.iter().any(|one| one == name)),
                };
                return question.fields().iter().map(field).collect();
            }
            QuestionKind::Url => json!({"type": "boolean", "description": "Did you open it?"}),
            QuestionKind::Roots => json!({"type": "array", "description": "`file:` URIs"}),
            QuestionKind::Sampling => json!({"type": "string", "description": "The model's reply"}),
        };
        vec![Self {
            name: question.key().to_owned(),
            schema,
            is_required: true,
        }]
    }

    /// Its description, format and default, as sentences.
    pub(super) fn help(&self) -> String {
        let wording = self.schema["description"].as_str();
        let wording = wording.or(self.schema["title"].as_str());
        let mut argument = argument(&self.schema).with_description(wording.unwrap_or_default());
        match &self.schema["default"] {
            Value::Null => {}
            Value::String(default) => argument = argument.with_default(default),
            default => argument = argument.with_default(default),
        }
        let mut help = argument.listed_description().unwrap_or_default();
        if !self.is_required && self.schema["default"].is_null() {
            help += " (optional)";
        }
        help.trim().to_owned()
    }

    /// Null when it is left empty. The error follows the field's name.
    pub(super) fn read(&self, text: &str) -> Result<Value, String> {
        let (schema, argument) = (&self.schema, argument(&self.schema));
        let kind = schema["type"].as_str().unwrap_or_default();
        let input = Input::new(&argument, text);
        let value = match (kind, text.trim()) {
            (_, "") if !self.is_required || !schema["default"].is_null() => {
                return Ok(schema["default"].clone());
            }
            ("array", _) => input.read::<Vec<String>>()?.into(),
            (_, "") => return Err("is required".to_owned()),
            // What people type when a terminal asks.
            ("boolean", "y" | "Y") => true.into(),
            ("boolean", "n" | "N") => false.into(),
            ("boolean", _) => input.read::<bool>()?.into(),
            ("number", _) => input.read::<f64>()?.into(),
            ("integer", _) => Number::from_i128(input.read()?)
                .ok_or("is too large")?
                .into(),
            _ => Value::String(input.read()?),
        };
        Constraints::new(schema.clone())?.check(&value, None)?;
        Ok(value)
    }
}

/// The argument that reads a field with this schema.
fn argument(schema: &Value) -> Argument {
    let argument = match (schema["type"].as_str(), schema["enum"].as_array()) {
        (_, Some(choices)) => Argument::one_of("", choices.iter().filter_map(Value::as_str)),
        (Some("array"), _) => argument(&schema["items"]).list::<String>().allow_empty(),
        (Some("boolean"), _) => Argument::of::<bool>(""),
        (Some("integer"), _) => Argument::of::<i128>(""),
        (Some("number"), _) => Argument::of::<f64>(""),
        _ => Argument::new(""),
    };
    match (Range::of_schema(schema), schema["maxLength"].as_u64()) {
        (Some(range), _) => argument.with_range((range.start, range.end)),
        (_, Some(most)) => argument.with_max_len(most.try_into().unwrap_or(usize::MAX)),
        _ => argument,
    }
}
