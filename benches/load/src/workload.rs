//! What is sent, and what a right answer looks like.

use base64::{Engine, engine::general_purpose::STANDARD};
use common::{files, wide};
use serde_json::{Value, json};

pub struct Workload {
    pub method: &'static str,
    pub params: Value,
    pub capabilities: Value,
    /// Whether the request escapes all that is not ASCII, as Python's `json.dumps` does.
    pub is_ascii: bool,
    pub is_right: Box<dyn Fn(&Value) -> bool>,
}

/// Source text with the escapes real code has: newlines, quotes, backslashes, a little non-ASCII.
fn code(n: usize) -> String {
    format!(
        "/// Step {n} → reads one record and reports what it found.\nfn step_{n}(input: &str) -> Result<usize, Error> {{\n    let fields: Vec<&str> = input.split('\\t').collect();\n    println!(\"step {n}: {{}} fields\", fields.len());\n    Ok(fields.len())\n}}\n\n"
    )
}

fn multilingual(n: usize) -> String {
    format!("第{n}章：設定を読み込み、結果を報告します。Шаг читает одну запись. Βήμα ένα. 🙂\n")
}

fn escape_heavy(n: usize) -> String {
    format!("{{\"id\":\"{n}\",\"p\":\"C:\\\\a\\\\b\"}}\r\n\t\t\u{1b}[0m")
}

fn text_of(bytes: usize, block: fn(usize) -> String) -> String {
    let mut text = String::new();
    for block in (0..).map(block) {
        if text.len() + block.len() > bytes {
            break;
        }
        text += &block;
    }
    let padding = " ".repeat(bytes - text.len());
    text + &padding
}

fn message(role: &str, text: &str) -> Value {
    json!({"role": role, "content": {"type": "text", "text": text}})
}

impl Workload {
    /// `prompts` is how many the caller should see in the catalog.
    pub fn named(name: &str, prompts: usize) -> Option<Self> {
        let hello = || json!([message("user", "Hello, World!")]);
        let paths =
            |argument, typed| Self::complete("open", argument, typed, wide::paths_of(argument));
        Some(match name {
            "get-small" => Self::get("greet", json!({"name": "World"}), hello()),
            "get-4k" => Self::review(4 << 10, code),
            "get-256k" => Self::review(256 << 10, code),
            "list" => Self::list(prompts),
            "complete" => Self::complete("code_review", "language", "lang0", &common::LANGUAGES),
            "get-4m" => Self::review(4 << 20, code),
            "multilingual-64k" => Self::review(64 << 10, multilingual),
            "escapes-64k" => Self::review(64 << 10, escape_heavy),
            "image-100k" => Self::picture(100),
            "image-10m" => Self::picture(10 << 10),
            "template" => Self::release("release"),
            "template-macro" => Self::release("announce"),
            "method" => Self::get("welcome", json!({"name": "World"}), hello()),
            "pooled" => Self::get("pooled", json!({"name": "World"}), hello()),
            "merged-4k" => Self::review(4 << 10, code).merged(),
            "merged-256k" => Self::review(256 << 10, code).merged(),
            "get-file" => Self::prompt_file(),
            "list-skills" => Self::list_skills(prompts),
            "read-skill" => {
                let params = json!({"uri": "skill://filler-500/SKILL.md"});
                Self::new("resources/read", params, |result| {
                    let text = result["contents"][0]["text"].as_str().unwrap_or_default();
                    text.starts_with("---\nname: filler-500\n") && text.ends_with(files::BRIEFING)
                })
            }
            "waits" => Self::get("waits", json!({}), json!([message("user", "Done.")])),
            "prefix-100" => paths("few", "src/"),
            "fuzzy-100" => paths("few", "htcl"),
            "missing-100" => paths("few", "zebra"),
            "prefix-100k" => paths("many", "src/"),
            "fuzzy-100k" => paths("many", "htcl"),
            "word-100k" => paths("many", "parser"),
            "substring-100k" => paths("many", "ache"),
            "missing-100k" => paths("many", "zebra"),
            "foreign-100k" => paths("foreign", "отчёт/р"),
            "capable-client" => Self {
                capabilities: json!({"elicitation": {"form": {}, "url": {}}, "roots": {}, "sampling": {}}),
                ..Self::named("get-small", prompts)?
            },
            "ascii-256k" => Self {
                is_ascii: true,
                ..Self::review(256 << 10, code)
            },
            "traced" => {
                let mut workload = Self::named("get-small", prompts)?;
                let traceparent = format!("00-{}-{}-01", "4b".repeat(16), "f0".repeat(8));
                workload.params["_meta"] = json!({"traceparent": traceparent});
                workload
            }
            "progress" => {
                let mut workload = Self::named("get-small", prompts)?;
                workload.params["_meta"] = json!({"progressToken": 1});
                workload
            }
            "tool" => {
                let params = json!({"name": "greet", "arguments": {"name": "World"}});
                Self::new("tools/call", params, |result| {
                    result["content"][0]["text"] == "Hello, World!"
                })
            }
            "question" => Self {
                capabilities: json!({"elicitation": {}}),
                ..Self::new("prompts/get", json!({"name": "asks"}), |result| {
                    result["inputRequests"]["name"].is_object()
                        && result["requestState"].is_string()
                })
            },
            "answer" => {
                let mut workload = Self::get("asks", json!({}), hello());
                let answer = json!({"action": "accept", "content": {"name": "World"}});
                workload.params["inputResponses"] = json!({"name": answer});
                workload
            }
            _ => return None,
        })
    }

    fn new(
        method: &'static str,
        params: Value,
        is_right: impl Fn(&Value) -> bool + 'static,
    ) -> Self {
        Self {
            method,
            params,
            capabilities: json!({}),
            is_ascii: false,
            is_right: Box::new(is_right),
        }
    }

    fn get(name: &str, arguments: Value, messages: Value) -> Self {
        let params = json!({"name": name, "arguments": arguments});
        Self::new("prompts/get", params, move |result| {
            result["messages"] == messages
        })
    }

    fn review(bytes: usize, block: fn(usize) -> String) -> Self {
        let code = text_of(bytes, block);
        let text = format!("Review this rust code. Focus: safety. At most 5 findings.\n\n{code}");
        let arguments =
            json!({"language": "rust", "code": code, "focus": "safety", "max_findings": "5"});
        let messages = json!([
            message("user", &text),
            message("assistant", "I will review it.")
        ]);
        Self::get("code_review", arguments, messages)
    }

    /// The same review for a host that reads one message only, so both must be in it.
    fn merged(self) -> Self {
        let code = self.params["arguments"]["code"].as_str().expect("a review");
        let code = code.trim_end().to_owned();
        Self::new(self.method, self.params, move |result| {
            let text = result["messages"][0]["content"]["text"].as_str();
            result["messages"][1].is_null()
                && text.is_some_and(|t| t.contains(&code) && t.contains("I will review it."))
        })
    }

    fn release(prompt: &str) -> Self {
        let changes = "faster lists, typed arguments, a lock file, fewer crates";
        let messages = json!([message("user", &wide::release_text("1.2", changes))]);
        Self::get(
            prompt,
            json!({"version": "1.2", "changes": changes}),
            messages,
        )
    }

    fn prompt_file() -> Self {
        let arguments = json!({"topic": "the outage", "audience": "support staff", "tone": "calm"});
        let text = files::briefing("the outage", "support staff", "calm");
        Self::get("filler_500", arguments, json!([message("user", &text)]))
    }

    /// All of them must come in one page, so that every server does the same work.
    fn list_skills(count: usize) -> Self {
        let has_digest = |file: &Value| file["digest"].is_string();
        let is_whole = move |skill: &Value| {
            let files = skill["resources"].as_array();
            skill["frontmatter"]["description"] == common::FILLER_DESCRIPTION
                && files.is_some_and(|files| files.len() == 2 && files.iter().all(has_digest))
        };
        Self::new("skills/list", json!({}), move |result| {
            let skills = result["skills"].as_array();
            skills.is_some_and(|skills| skills.len() == count && skills.iter().all(is_whole))
        })
    }

    fn picture(kib: usize) -> Self {
        let data = STANDARD.encode(wide::image(kib));
        let content = json!({"type": "image", "data": data, "mimeType": "image/png"});
        Self::get(
            "picture",
            json!({"kib": kib.to_string()}),
            json!([{"role": "user", "content": content}]),
        )
    }

    fn list(prompts: usize) -> Self {
        let is_described =
            |item: &Value| item["name"].is_string() && item["description"].is_string();
        let is_whole = move |prompt: &Value| {
            let count = match prompt["name"].as_str() {
                Some("greet") => 1,
                Some("code_review") => 4,
                Some(name) if name.starts_with("filler_") => 3,
                _ => return false,
            };
            let arguments = prompt["arguments"].as_array();
            is_described(prompt)
                && arguments.is_some_and(|a| a.len() == count && a.iter().all(is_described))
        };
        Self::new("prompts/list", json!({}), move |result| {
            result["prompts"].as_array().is_some_and(|page| {
                (page.len() == prompts || (!page.is_empty() && result["nextCursor"].is_string()))
                    && page.iter().all(is_whole)
            })
        })
    }

    /// Prefix matches must lead, in order. Peers stop there; a server that also matches
    /// subsequences must count them all. With `--by-prefix`, only prefixes are expected.
    fn complete(prompt: &str, argument: &str, typed: &'static str, candidates: &[String]) -> Self {
        let is_fuzzy_match = move |candidate: &str| {
            let mut letters = candidate.chars().flat_map(char::to_lowercase);
            typed
                .chars()
                .all(|wanted| letters.any(|letter| letter == wanted))
        };
        let (leading, by_prefix) = common::starting_with(candidates, typed);
        let by_subsequence = candidates
            .iter()
            .filter(|candidate| is_fuzzy_match(candidate))
            .count();
        let may_stop_at_prefixes = by_prefix > 0 || common::flag("--by-prefix");
        let params = json!({
            "ref": {"type": "ref/prompt", "name": prompt},
            "argument": {"name": argument, "value": typed},
        });
        Self::new("completion/complete", params, move |result| {
            let completion = &result["completion"];
            let values = completion["values"].as_array().into_iter().flatten();
            let values: Vec<_> = values.filter_map(Value::as_str).map(String::from).collect();
            let total = completion["total"].as_u64().unwrap_or(u64::MAX) as usize;
            (total == by_subsequence || (total == by_prefix as usize && may_stop_at_prefixes))
                && values.len() == total.min(100)
                && values.starts_with(&leading)
                && values.iter().all(|value| is_fuzzy_match(value))
                && completion["hasMore"] == (total > 100)
        })
    }
}
