//! The `format` and `pattern` of a text field, which schemars states and serde does not check.

use email_address::EmailAddress;
use iri_string::types::IriStr;
use regex_lite::Regex;
use serde_json::Value;

/// The check of a `format`, if it is one that forms have.
pub(super) fn format_check(schema: &Value) -> Option<fn(&str) -> bool> {
    Some(match schema["format"].as_str()? {
        "email" => EmailAddress::is_valid,
        "uri" => |text| IriStr::new(text).is_ok(),
        "date" => {
            |text| text.len() == "2026-07-28".len() && text.parse::<jiff::civil::Date>().is_ok()
        }
        "date-time" => |text| text.parse::<jiff::Timestamp>().is_ok(),
        _ => return None,
    })
}

/// Forms cannot show a pattern, but an author who wrote one relies on it.
pub(super) fn pattern(schema: &Value) -> Result<Option<Regex>, regex_lite::Error> {
    schema["pattern"].as_str().map(Regex::new).transpose()
}
