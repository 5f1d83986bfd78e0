//! What the front matter can say, and how it may be written.

use mcp_prompt::ErrorKind;

use crate::*;

const TYPED: &str = "---
arguments:
  - file
  - name: count
    description: How many: at most
    type: integer
    min: 1
    max: 9
    default: 3
  - { name: ratio, type: number, required: false }
  - { name: strict, type: boolean, default: false }
  - { name: tone, choices: [Formal, friendly], default: friendly }
  - { name: areas, type: list, choices: [api, docs, tests], default: [api, docs] }
  - { name: version, default: 1.10 }
---
$file|$count|$ratio|$strict|$tone|$areas|$version";

#[tokio::test]
async fn our_keys_are_read_and_no_key_reaches_the_model() {
    let (folder, server) = serving(
        "---
title: Review
description: >
  Reviews
  code.
argument-hint: [file]
tags: [dev, tool]
scopes: [staff]
aliases: rev, r
examples:
  - input: main.rs
  - lib.rs
model: opus
tools: ['search', 'edit']
allowed-tools: Bash(git add:*), Read
---

Review $ARGUMENTS.
",
    );
    assert!(names(&server).is_empty());
    let staff = with_scope(&server, "staff");
    let prompt = staff.prompt("rev").unwrap();
    assert_eq!(prompt.title(), Some("Review"));
    assert_eq!(prompt.description(), Some("Reviews code."));
    assert_eq!(prompt.arguments()[0].description(), Some("[file]"));
    assert_eq!(prompt.tags(), ["dev", "tool"]);
    assert_eq!(prompt.examples()[1].arguments[0].1, "lib.rs");
    assert_eq!(prompt.location().file, folder.at("p.md").to_str().unwrap());
    assert_eq!(text(&staff, "r", &[("input", "it")]).await, "Review it.");
    assert_eq!(folder.findings(&server).await, [""; 0]);
}

#[test]
fn the_rest_of_a_line_that_yaml_refuses_is_the_text() {
    for written in [
        "Fix: then test",
        "[file] [level]",
        "\"Quoted\" and it's more",
        "@reviewer: look",
        "`code` first",
        "*Bold* claim",
        "Ends with:",
        "{{ name }}",
    ] {
        let file = format!(
            "---\ndescription: {written}\ntools: [\n  a,\n]\nargument-hint: {written}\nscopes:\n- s\n---\nx"
        );
        let (_folder, server) = serving(&file);
        assert!(names(&server).is_empty(), "{written}");
        let prompt = with_scope(&server, "s").prompt("p").unwrap();
        assert_eq!(prompt.description(), Some(written));
        assert_eq!(prompt.arguments()[0].description(), Some(written));
    }
}

#[tokio::test]
async fn front_matter_that_cannot_be_read_is_not_served() {
    for (front, line) in [
        ("description: x\nscopes: [admin\n---", "p.md:3"),
        ("description: a: b\n  scopes: [admin]\n---", "p.md:2"),
        ("description: x\nscopes:[admin]\n---", "p.md:3"),
        ("scopes: [admin]\nscopes: []\n---", "p.md:3"),
        ("scopes: {admin: true}\n---", "p.md:2"),
        ("scopes:\n---", "p.md:2"),
        ("tags: \"a\nscopes: [admin]\ntitle: b\"\n---", "p.md:"),
        ("scopes: ''\n---", "p.md:2"),
        ("\nScopes: [admin]\n---", "p.md:3"),
        ("- a list\n---", "p.md:2"),
        ("<<: base\n---", "p.md:2"),
        ("scopes: [admin]", "p.md:1"),
        ("template: handlebars\n---", "p.md:2"),
    ] {
        let (folder, server) = serving(&format!("---\n{front}\nSecret."));
        assert!(names(&with_scope(&server, "admin")).is_empty(), "{front}");
        assert_has(&folder.findings(&server).await, &[line]);
    }
}

#[tokio::test]
async fn a_key_one_slip_from_ours_is_an_error_and_never_makes_a_prompt_public() {
    for key in ["scope", "scoeps", "Scopes", "SCOPE"] {
        let (folder, server) = serving(&format!("---\ntitle: T\n{key}: [admin]\n---\nx"));
        assert!(names(&server).is_empty(), "{key}");
        assert_has(&folder.findings(&server).await, &["p.md:3", "`scopes`"]);
    }
    let (folder, server) = serving("---\ndescripton: D\n---\nx");
    assert_eq!(names(&server), ["p"]);
    assert_has(&folder.findings(&server).await, &["`description`"]);
}

#[test]
fn scopes_come_through_a_merge_key() {
    for front in [
        "base: &base\n  scopes: [admin]\n<<: *base",
        "base: &base {scopes: [admin]}\ndescription: a: b\n<<: *base",
        "<<: [{title: T}, {<<: {scopes: [admin]}}, {scopes: []}]",
        "<<: {scopes: []}\nscopes: [admin]",
    ] {
        let (_folder, server) = serving(&format!("---\n{front}\n---\nSecret."));
        assert!(names(&server).is_empty(), "{front}");
        assert_eq!(names(&with_scope(&server, "admin")), ["p"], "{front}");
    }
}

#[tokio::test]
async fn a_block_that_only_looks_like_front_matter_is_text_unless_it_has_scopes() {
    for (opening, line) in [
        ("----", "p.md:1"),
        ("---yaml", "p.md:1"),
        ("--- # keys", "p.md:1"),
        ("<!-- One\ntwo -->\n\n---", "p.md:4"),
        ("# Comment\n---", "p.md:2"),
        ("```prompt\n---", "p.md:2"),
    ] {
        for scopes in ["scopes: [a]", "\"Scopes\" : a", "<<: {scopes: [a]}"] {
            let (folder, server) = serving(&format!("{opening}\ntitle: T\n{scopes}\n---\nx"));
            assert!(names(&with_scope(&server, "a")).is_empty(), "{opening}");
            assert_has(&folder.findings(&server).await, &[line, "`scopes`"]);
        }
        let file = format!("{opening}\nScope: the API\n---\nscopes: are explained here");
        assert_eq!(text(&serving(&file).1, "p", &[]).await, file);
    }
}

#[tokio::test]
async fn a_rule_at_the_top_is_not_front_matter() {
    let file = "---\n\n# Title\n\nNote: this stays.\n\n---\n\nMore.";
    assert_eq!(text(&serving(file).1, "p", &[]).await, file);
}

#[tokio::test]
async fn arguments_are_parsed_checked_and_completed_as_a_functions() {
    let (_folder, server) = serving(TYPED);
    let defaults = text(&server, "p", &[("file", "a")]).await;
    assert_eq!(defaults, "a|3||false|friendly|api, docs|1.10");
    let given = [
        ("file", "a"),
        ("count", " 07 "),
        ("ratio", "0.50"),
        ("strict", "YES"),
        ("tone", "formal"),
        ("areas", "TESTS,api"),
    ];
    let given = text(&server, "p", &given).await;
    assert_eq!(given, "a|7|0.5|true|Formal|tests, api|1.10");

    let error = server.get("p", [("count", "10"), ("tone", "rude")]).await;
    let error = error.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidArguments);
    for name in ["file", "count", "tone"] {
        assert!(error.to_string().contains(name), "{error}");
    }
    let completion = server.complete("p", "tone", "fo", []).await.unwrap();
    assert_eq!(completion.values().next(), Some("Formal"));
}

#[tokio::test]
async fn a_key_needs_no_space_after_its_colon() {
    let (_folder, server) = serving("---\ndescription:Short\nscopes:\n- logs:read\n---\nx");
    let prompt = with_scope(&server, "logs:read").prompt("p").unwrap();
    assert_eq!(prompt.description(), Some("Short"));
}

#[tokio::test]
async fn a_choice_of_numbers_is_a_number_with_its_sign() {
    let (_folder, server) = serving(
        "---\ntemplate: jinja\narguments: [{ name: n, type: integer, choices: [-1, 1, 2] }]\n---
{{ n == 2 }} {{ n > 5 }} {{ n + 1 }}",
    );
    assert_eq!(text(&server, "p", &[("n", "2")]).await, "true false 3");
    assert_eq!(text(&server, "p", &[("n", "-1")]).await, "false false 0");
    assert!(server.get("p", [("n", "-2")]).await.is_err());
}

#[tokio::test]
async fn a_default_list_keeps_its_items_as_written() {
    for items in [r#"["def f():", "    return 1", ""]"#, r#"["[a", "b]"]"#] {
        let (_folder, server) = serving(&format!(
            "---\ntemplate: jinja\narguments: [{{ name: l, type: list, default: {items} }}]\n---
{{{{ l | tojson }}}}"
        ));
        assert_eq!(text(&server, "p", &[]).await, items);
    }
}

#[tokio::test]
async fn a_bad_argument_or_example_is_reported_at_its_line() {
    for (declaration, cause) in [
        ("  - a", "declared twice"),
        ("  - { name: b, type: colour }", "`type` must be"),
        ("  - { name: b, requird: false }", "did you mean `required`"),
        ("  - { name: b, type: integer, default: x }", "own default"),
        ("  - { name: b, type: integer, min: 0.5 }", "whole number"),
        ("  - { description: x }", "no `name`"),
        ("examples: [{ b: 1 }]", "in example 1"),
    ] {
        let (folder, server) = serving(&format!("---\narguments:\n  - a\n{declaration}\n---\n$a"));
        assert!(names(&server).is_empty(), "{declaration}");
        assert_has(&folder.findings(&server).await, &["p.md:4", cause]);
    }
}

#[tokio::test]
async fn the_way_a_file_is_saved_makes_no_difference() {
    let clean = "---\ndescription: Café: now\narguments: [a]\n---\nOne $a\n\nTwo\n";
    let utf16 = format!("\u{feff}{clean}");
    let utf16 = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved: [Vec<u8>; 7] = [
        format!("\u{feff}{clean}").into(),
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        clean.replace("---\n", "---  \n").into(),
        format!("\n{clean}\n\n").into(),
        clean.replace(": ", ":\u{a0}").into(),
        utf16,
    ];
    let expected = serving(clean).1.prompt("p").unwrap();
    for (number, bytes) in saved.into_iter().enumerate() {
        let folder = Folder::with(&[]);
        folder.write("p.md", bytes);
        let server = folder.server();
        let prompt = server.prompt("p").unwrap();
        assert_eq!(prompt.to_json(), expected.to_json());
        assert!(number > 2 || prompt.revision() == expected.revision());
        assert_eq!(text(&server, "p", &[("a", "1")]).await, "One 1\n\nTwo");
    }
}
