//! One thing to fill in, read from typed text by the same rules as a prompt's arguments.

use std::ops::Bound;

use serde_json::{Number, Value, json};

use crate::model::{
    arguments::Argument,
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
        let is_list = self.schema["type"] == "array";
        let mut argument = argument(if is_list {
            &self.schema["items"]
        } else {
            &self.schema
        });
        argument.is_list = is_list;
        let wording = self.schema["description"]
            .as_str()
            .or(self.schema["title"].as_str());
        argument.description = wording.map(str::to_owned);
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
        let schema = &self.schema;
        if text.trim().is_empty() {
            return match (&schema["default"], self.is_required) {
                (Value::Null, true) if schema["type"] == "array" => self.list(""),
                (Value::Null, true) => Err("is required".to_owned()),
                (default, _) => Ok(default.clone()),
            };
        }
        match schema["type"] == "array" {
            true => self.list(text),
            false => scalar(schema, text),
        }
    }

    fn list(&self, text: &str) -> Result<Value, String> {
        let items = text.split([',', '\n']).map(str::trim);
        let items = items.filter(|item| !item.is_empty());
        let items = items.map(|item| scalar(&self.schema["items"], item));
        let items = items.collect::<Result<Vec<_>, _>>();
        let items = items.map_err(|problem| format!("has an item that {problem}"))?;
        let limit = |keyword: &str| self.schema[keyword].as_u64();
        match (limit("minItems"), limit("maxItems"), items.len() as u64) {
            (Some(least), _, count) if count < least => Err(format!("needs {least} or more items")),
            (_, Some(most), count) if count > most => Err(format!("takes {most} or fewer items")),
            _ => Ok(items.into()),
        }
    }
}

fn argument(schema: &Value) -> Argument {
    if let Some(choices) = schema["enum"].as_array() {
        return Argument::one_of("", choices.iter().filter_map(Value::as_str));
    }
    let ends = ["minimum", "maximum"].map(|keyword| schema[keyword].as_f64());
    let [least, most] = ends.map(|end| end.map_or(Bound::Unbounded, Bound::Included));
    let whole = |end: Bound<f64>| end.map(|end| end as i128);
    match (schema["type"].as_str(), ends != [None; 2]) {
        (Some("boolean"), _) => Argument::of::<bool>(""),
        (Some("integer"), true) => Argument::of::<i128>("").with_range((whole(least), whole(most))),
        (Some("integer"), false) => Argument::of::<i128>(""),
        (Some("number"), true) => Argument::of::<f64>("").with_range((least, most)),
        (Some("number"), false) => Argument::of::<f64>(""),
        _ => match schema["maxLength"].as_u64() {
            Some(most) => Argument::new("").with_max_len(most.try_into().unwrap_or(usize::MAX)),
            None => Argument::new(""),
        },
    }
}

fn scalar(schema: &Value, text: &str) -> Result<Value, String> {
    let argument = argument(schema);
    match schema["type"].as_str() {
        Some("boolean") => match text.trim() {
            // What people type when a terminal asks.
            "y" | "Y" => Ok(true.into()),
            "n" | "N" => Ok(false.into()),
            _ => argument.read_alone::<bool>(text).map(Value::from),
        },
        Some("number") => argument.read_alone::<f64>(text).map(Value::from),
        Some("integer") => {
            let number = Number::from_i128(argument.read_alone(text)?);
            Ok(number.ok_or("is too large")?.into())
        }
        _ => match schema["minLength"].as_u64() {
            Some(least) if (text.chars().count() as u64) < least => {
                Err(format!("needs {least} or more characters"))
            }
            _ => argument.read_alone::<String>(text).map(Value::from),
        },
    }
}
