//! Edits its own template, which is a copy, while it runs.

use std::fs;

use mcp_prompt::{Choice, Server, prompt, template};

#[derive(Choice)]
enum Language {
    Rust,
}

#[prompt]
fn render() -> String {
    let rendered = template!("templates/watched.md", v = "Hi", language = Language::Rust);
    rendered.unwrap().text()
}

fn main() {
    let path = |name| format!("{}/templates/{name}", env!("CARGO_MANIFEST_DIR"));
    let edit = |name, text| fs::write(path(name), text).unwrap();
    edit("watched.md", "{{ v }} in {{ language }}");
    assert_eq!(render(), "Hi, true");
    Server::builder("watching", "1").watch_templates().build().unwrap();
    assert_eq!(render(), "Hi in rust");

    for bad in [
        "",
        "{{ v }} {{ language",
        "{{ v }} {{ language }} {{ other }}",
        "{{ v }} {{ language == 'go' }}",
        "{{ v }} {{ language }} {% include 'gone.md' %}",
        "{{ v }} alone",
    ] {
        edit("watched.md", bad);
        assert_eq!(render(), "Hi in rust", "{bad}");
    }
    fs::remove_file(path("watched.md")).unwrap();
    assert_eq!(render(), "Hi in rust");

    edit("watched.md", "{{ v }} {% include 'added.md' %}");
    for word in ["with", "from"] {
        fs::write(path("added.md"), format!("{word} {{{{ language }}}}")).unwrap();
        assert_eq!(render(), format!("Hi {word} rust"));
    }
}
