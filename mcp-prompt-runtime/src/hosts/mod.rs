//! What each host does with prompts. One table drives fitting, `check --host` and `config`.

mod fit;
pub(crate) mod placeholders;
mod table;
mod text;

pub(crate) use fit::{Fit, Refusal};
use mcp_prompt_checks::spelling;
pub(crate) use table::HOSTS;

use crate::model::content::{Body, Content};

/// A program in which people use prompts.
pub(crate) struct Host {
    /// What operators and authors call it.
    pub(crate) name: &'static str,
    /// What it calls itself in `clientInfo`. A final `*` stands for any ending.
    client_names: &'static [&'static str],
    pub(crate) quirks: &'static [Quirk],
    /// How a server is added to it, if `config` can print that.
    pub(crate) setup: Option<Setup>,
}

/// Something that a host hides, drops, refuses or changes.
pub(crate) struct Quirk {
    pub(crate) case: Case,
    /// What the host does, worded to follow its name.
    pub(crate) effect: &'static str,
    pub(crate) evidence: Evidence,
}

/// What a host gets wrong. It decides both how a result is fitted and what `check` looks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Case {
    // Fitting cannot mend these.
    NotATool,
    PastFirstPage,
    SeveralArguments,
    ArgumentWithSpaces,
    Question,

    // Fitting changes the arguments.
    /// It sends `$1`, `$2` as the values, and fills them in itself.
    Placeholders,
    /// It sends what was typed after a prompt that has no arguments.
    UndeclaredArguments,

    // Fitting turns the content into text.
    NotText,
    Audio,
    Link,
    Embedded,
    /// An image or a binary resource that is not PNG, JPEG, GIF or WebP.
    UncommonBinary,

    // Fitting changes the messages.
    SeveralMessages,
    AssistantMessage,
    RolesOutOfTurn,
    /// It acts on what the text says, as on ``!`command` ``.
    ActiveText,
}

/// How a quirk is known.
#[derive(Clone, Copy)]
pub(crate) struct Evidence {
    pub(crate) kind: EvidenceKind,
    /// The day on which it was read or run.
    pub(crate) day: &'static str,
    /// A path on GitHub: a source file at one commit, an issue, or the repository of what was run.
    pub(crate) path: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum EvidenceKind {
    Run,
    Source,
    /// A user's word, in an issue.
    Report,
}

/// Where and how a host's settings name a server.
pub(crate) struct Setup {
    pub(crate) file: &'static str,
    pub(crate) syntax: Syntax,
    /// The table that holds the servers.
    pub(crate) section: &'static str,
    /// An entry for a program, as JSON. `"$PROGRAM"` is its path, and an item `"$ARGUMENTS"` its
    /// arguments.
    pub(crate) local: &'static str,
    /// An entry for a server at `"$URL"`, or else where in the host to add one.
    pub(crate) remote: Result<&'static str, &'static str>,
}

pub(crate) enum Syntax {
    Json,
    Toml,
}

impl Host {
    /// The host that sends this name in `clientInfo`.
    pub(crate) fn of_client(client_name: &str) -> Option<&'static Self> {
        let is_match = |pattern: &&str| match pattern.strip_suffix('*') {
            Some(start) => client_name.starts_with(start),
            None => client_name == *pattern,
        };
        HOSTS
            .iter()
            .find(|host| host.client_names.iter().any(is_match))
    }

    /// The host that a person means, in any case and with any separators. The first word of its
    /// name will do, unless another's starts with it too.
    pub(crate) fn named(typed: &str) -> Result<&'static Self, String> {
        let folded = spelling::folded(typed);
        let is_meant = |host: &&Self| {
            spelling::folded(host.name) == folded || host.name.split('-').next() == Some(&folded)
        };
        let meant: Vec<_> = HOSTS.iter().filter(is_meant).collect();
        if let [host] = meant[..] {
            return Ok(host);
        }
        let names = HOSTS.iter().map(|host| host.name);
        let listed = names.clone().collect::<Vec<_>>().join(", ");
        let first = meant.first().map(|host| host.name);
        Err(match first.or_else(|| spelling::nearest(typed, names)) {
            Some(name) => format!("did you mean `{name}`? It is one of: {listed}"),
            None => format!("expected one of: {listed}"),
        })
    }

    pub(crate) fn has(&self, case: Case) -> bool {
        self.quirks.iter().any(|quirk| quirk.case == case)
    }
}

impl Case {
    /// Whether a host with this quirk loses the content.
    pub(crate) fn loses(self, content: &Content) -> bool {
        let is_common = |mime_type| {
            matches!(
                mime_type,
                "image/png" | "image/jpeg" | "image/gif" | "image/webp"
            )
        };
        match (self, content.body()) {
            (_, Body::Text(_)) => false,
            (Self::NotText, _)
            | (Self::Audio, Body::Audio { .. })
            | (Self::Link, Body::Link(_))
            | (Self::Embedded, Body::EmbeddedText { .. } | Body::EmbeddedBlob { .. }) => true,
            (
                Self::UncommonBinary,
                Body::Image { mime_type, .. } | Body::EmbeddedBlob { mime_type, .. },
            ) => !is_common(mime_type.as_str()),
            _ => false,
        }
    }
}
