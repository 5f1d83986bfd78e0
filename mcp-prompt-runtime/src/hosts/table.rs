//! The hosts. To add one, add a row.

use super::{
    Case::{self, *},
    Evidence,
    EvidenceKind::{self, Report, Run, Source},
    Host, Quirk, Setup,
    Syntax::{self, Json, Toml},
};

#[rustfmt::skip]
pub(crate) static HOSTS: &[Host] = &[
    Host {
        name: "claude-code",
        client_names: &[],
        quirks: &[quirk(ArgumentWithSpaces, "splits arguments at spaces, even in quotes", CLAUDE_CODE)],
        setup: setup(".mcp.json", Json, "mcpServers", TYPED_COMMAND, Ok(TYPED_URL)),
    },
    Host {
        name: "claude-desktop",
        client_names: &[],
        quirks: &[],
        setup: setup("claude_desktop_config.json", Json, "mcpServers", COMMAND, Err("Settings, Connectors, Add custom connector")),
    },
    Host {
        name: "codex",
        client_names: &["codex-mcp-client"],
        quirks: &[quirk(NotATool, "shows no prompts, only tools", CODEX)],
        setup: setup("~/.codex/config.toml", Toml, "mcp_servers", COMMAND, Ok(URL)),
    },
    Host {
        name: "cursor",
        client_names: &[],
        quirks: &[],
        setup: setup(".cursor/mcp.json", Json, "mcpServers", COMMAND, Ok(URL)),
    },
    Host {
        name: "gemini-cli",
        client_names: &["gemini-cli-mcp-client"],
        quirks: &[
            quirk(PastFirstPage, "reads one page of prompts", GEMINI_CLIENT),
            quirk(Question, "cannot ask questions", GEMINI_CLIENT),
            quirk(NotText, "takes only text", GEMINI_LOADER),
            quirk(SeveralMessages, "uses only the first message", GEMINI_LOADER),
        ],
        setup: setup(".gemini/settings.json", Json, "mcpServers", COMMAND, Ok(HTTP_URL)),
    },
    Host {
        name: "goose",
        client_names: &["goose", "goose-cli", "goose-desktop"],
        quirks: &[
            quirk(Link, "drops a resource link's address", GOOSE_MESSAGE),
            quirk(RolesOutOfTurn, "refuses messages unless user and assistant alternate, user first", GOOSE_COMMANDS),
        ],
        setup: None,
    },
    Host {
        name: "opencode",
        client_names: &["opencode"],
        quirks: &[
            quirk(Question, "cannot ask questions", OPENCODE_RUN),
            quirk(Placeholders, "sends `$1`, `$2` for the values, which only text accepts", OPENCODE),
            quirk(NotText, "drops all content but text", OPENCODE),
            quirk(AssistantMessage, "joins the messages and drops their roles", OPENCODE),
            quirk(ActiveText, "runs commands, attaches files and fills placeholders that the text names", OPENCODE_RUN),
        ],
        setup: setup(
            "opencode.json", Json, "mcp",
            r#"{"type": "local", "command": ["$PROGRAM", "$ARGUMENTS"]}"#,
            Ok(r#"{"type": "remote", "url": "$URL"}"#),
        ),
    },
    Host {
        name: "qwen-code",
        client_names: &["qwen-cli-mcp-client*"],
        quirks: &[
            quirk(Question, "cannot ask questions", QWEN),
            quirk(UndeclaredArguments, "sends words after a prompt without arguments as `input`", QWEN),
            quirk(NotText, "takes only text", QWEN),
            quirk(SeveralMessages, "uses only the first message", QWEN),
        ],
        setup: setup(".qwen/settings.json", Json, "mcpServers", COMMAND, Ok(HTTP_URL)),
    },
    Host {
        name: "vscode",
        client_names: &["Visual Studio Code*", "Code - OSS*"],
        quirks: &[
            quirk(Link, "drops resource links", VSCODE),
            quirk(Audio, "drops audio", VSCODE),
            quirk(UncommonBinary, "drops binary content that is not PNG, JPEG, GIF or WebP", VSCODE),
        ],
        setup: setup(".vscode/mcp.json", Json, "servers", TYPED_COMMAND, Ok(TYPED_URL)),
    },
    Host {
        name: "zed",
        client_names: &["Zed"],
        quirks: &[
            quirk(PastFirstPage, "reads one page of prompts", ZED_REGISTRY),
            quirk(SeveralArguments, "hides a prompt with more than one argument", ZED_AGENT),
            quirk(Link, "cannot read a result with a resource link", ZED_AGENT),
            quirk(Embedded, "turns an embedded resource into a link, without its body", ZED_AGENT),
        ],
        setup: setup(".zed/settings.json", Json, "context_servers", COMMAND, Ok(URL)),
    },
];

const COMMAND: &str = r#"{"command": "$PROGRAM", "args": ["$ARGUMENTS"]}"#;
const TYPED_COMMAND: &str = r#"{"type": "stdio", "command": "$PROGRAM", "args": ["$ARGUMENTS"]}"#;
const URL: &str = r#"{"url": "$URL"}"#;
const TYPED_URL: &str = r#"{"type": "http", "url": "$URL"}"#;
const HTTP_URL: &str = r#"{"httpUrl": "$URL"}"#;

const CLAUDE_CODE: Evidence = seen(Report, "2027-01-02", "anthropics/claude-code/issues/70284");
const CODEX: Evidence = seen(Report, "2027-01-02", "openai/codex/issues/8342");
const GEMINI_CLIENT: Evidence = seen(
    Source,
    "2027-01-02",
    "google-gemini/gemini-cli/blob/5411f113cafa/packages/core/src/tools/mcp-client.ts",
);
const GEMINI_LOADER: Evidence = seen(
    Source,
    "2027-01-02",
    "google-gemini/gemini-cli/blob/5411f113cafa/packages/cli/src/services/McpPromptLoader.ts",
);
const GOOSE_COMMANDS: Evidence = seen(
    Source,
    "2027-01-04",
    "aaif-goose/goose/blob/055e2603b9ab/crates/goose/src/agents/execute_commands.rs",
);
const GOOSE_MESSAGE: Evidence = seen(Source, "2027-01-04", "aaif-goose/goose");
const OPENCODE: Evidence = seen(
    Source,
    "2027-01-02",
    "anomalyco/opencode/blob/0142445c5a09/packages/opencode/src/command/index.ts",
);
const OPENCODE_RUN: Evidence = seen(Run, "2027-01-04", "anomalyco/opencode");
const QWEN: Evidence = seen(Run, "2027-01-04", "QwenLM/qwen-code");
const VSCODE: Evidence = seen(
    Source,
    "2027-01-04",
    "microsoft/vscode/blob/002c596a0a70/src/vs/workbench/contrib/chat/browser/widget/input/editor/chatInputCompletions.ts",
);
const ZED_AGENT: Evidence = seen(
    Source,
    "2027-01-02",
    "zed-industries/zed/blob/0023f768c3d8/crates/agent/src/agent.rs",
);
const ZED_REGISTRY: Evidence = seen(
    Source,
    "2027-01-02",
    "zed-industries/zed/blob/004000881221/crates/agent/src/tools/context_server_registry.rs",
);

const fn seen(kind: EvidenceKind, day: &'static str, path: &'static str) -> Evidence {
    Evidence { kind, day, path }
}

const fn quirk(case: Case, effect: &'static str, evidence: Evidence) -> Quirk {
    Quirk {
        case,
        effect,
        evidence,
    }
}

const fn setup(
    file: &'static str,
    syntax: Syntax,
    section: &'static str,
    local: &'static str,
    remote: Result<&'static str, &'static str>,
) -> Option<Setup> {
    Some(Setup {
        file,
        syntax,
        section,
        local,
        remote,
    })
}
