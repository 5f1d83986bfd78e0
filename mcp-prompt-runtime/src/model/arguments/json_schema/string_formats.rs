//! The string formats of JSON Schema that are enforced. Others only describe.

use std::{
    net::{IpAddr, Ipv4Addr, Ipv6Addr},
    sync::LazyLock,
};

use iri_string::types::IriStr;
use regex_lite::Regex;

use crate::model::content::timestamp::days_in;

/// The check of the format with this name.
pub(super) fn check_of(format: &str) -> Option<fn(&str) -> bool> {
    Some(match format {
        "email" => is_email,
        "uri" => |text| IriStr::new(text).is_ok(),
        "date" => is_date,
        "date-time" => |text| {
            let parts = text.split_once(['T', 't']);
            parts.is_some_and(|(date, time)| is_date(date) && TIME.is_match(time))
        },
        "ip" => |text| text.parse::<IpAddr>().is_ok(),
        "ipv4" => |text| text.parse::<Ipv4Addr>().is_ok(),
        "ipv6" => |text| text.parse::<Ipv6Addr>().is_ok(),
        _ => return None,
    })
}

fn whole_text(pattern: &str) -> Regex {
    Regex::new(&format!("(?i)^{pattern}$")).expect("the patterns in this file are valid")
}

/// RFC 3339's `full-time`.
static TIME: LazyLock<Regex> = LazyLock::new(|| {
    let minute = r"([01]\d|2[0-3]):[0-5]\d";
    whole_text(&format!(r"{minute}:([0-5]\d|60)(\.\d+)?(Z|[+-]{minute})"))
});

/// RFC 3339's `full-date`.
fn is_date(text: &str) -> bool {
    static DATE: LazyLock<Regex> = LazyLock::new(|| whole_text(r"(\d{4})-(\d\d)-(\d\d)"));
    DATE.captures(text).is_some_and(|parts| {
        let [year, month, day] = [1, 2, 3].map(|part| parts[part].parse().unwrap_or(0));
        (1..=12).contains(&month) && (1..=days_in(year, month)).contains(&day)
    })
}

/// RFC 5321's `Mailbox`, which has no display name.
fn is_email(text: &str) -> bool {
    static MAILBOX: LazyLock<Regex> = LazyLock::new(|| {
        let atom = r"[\w!#$%&'*+/=?^`{|}~-]+";
        let quoted = r#""([ !#-\[\]-~]|\\[ -~])*""#;
        let label = "[a-z0-9]([a-z0-9-]*[a-z0-9])?";
        let address = r"\[(\d{1,3}(\.\d{1,3}){3}|IPv6:[0-9a-f:.]+)\]";
        whole_text(&format!(
            r"({atom}(\.{atom})*|{quoted})@({label}(\.{label})*|{address})"
        ))
    });
    text.len() <= 254 && MAILBOX.is_match(text)
}
