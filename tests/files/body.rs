//! Placeholders, and the text that only looks like one.

use mcp_prompt::Role;

use crate::*;

fn arguments(server: &Server) -> Vec<(String, bool)> {
    let prompt = server.prompt("p").unwrap();
    let arguments = prompt.arguments().iter();
    (arguments.map(|one| (one.name().to_owned(), one.is_required()))).collect()
}

#[tokio::test]
async fn a_declared_argument_has_three_spellings() {
    let body = "{{file}} {{ file }} $file. $files $file-name ${{file}} {{ other }}";
    let (_folder, server) = serving(&format!("---\narguments: [file, file-name]\n---\n{body}"));
    let filled = text(&server, "p", &[("file", "A"), ("file-name", "B")]).await;
    assert_eq!(filled, "A A A. $files B $A {{ other }}");
}

#[tokio::test]
async fn the_hosts_own_placeholders_are_one_optional_input() {
    let (_folder, server) = serving("<$ARGUMENTS|{{args}}|{{ input }}>");
    assert_eq!(arguments(&server), [("input".to_owned(), false)]);
    assert_eq!(text(&server, "p", &[("input", "x")]).await, "<x|x|x>");
    assert_eq!(text(&server, "p", &[]).await, "<||>");
}

#[tokio::test]
async fn copilots_inputs_are_text_arguments() {
    let (_folder, server) = serving("${input:who} and ${input:what:A thing: any} for ${input:who}");
    let required = |name: &str| (name.to_owned(), true);
    assert_eq!(arguments(&server), [required("who"), required("what")]);
    let prompt = server.prompt("p").unwrap();
    assert_eq!(prompt.arguments()[1].description(), Some("A thing: any"));
    let filled = text(&server, "p", &[("who", "A"), ("what", "B")]).await;
    assert_eq!(filled, "A and B for A");
}

#[tokio::test]
async fn anything_else_is_itself_and_input_goes_at_the_end() {
    let body = "  $1 ${{ secrets.X }} ${{ input }} {{.State}} {% x %} ${#a[@]} $ARGUMENTS_2
$ARGUMENTS[0] ${input:-x} ${input:a|b} {{ $ {
Read @docs/style.md, mail a@example.com, call `println!` and `f`.
Status: !`git status`  ";
    let (folder, server) = serving(body);
    assert_eq!(text(&server, "p", &[]).await, body);
    let with_input = text(&server, "p", &[("input", "Now.")]).await;
    assert_eq!(with_input, format!("{body}\n\nNow."));
    let mut findings = folder.findings(&server).await;
    findings.retain(|finding| finding.contains("sent as text"));
    assert_has(&findings, &["p.md:3", "@docs/style.md"]);
    assert_has(&findings, &["p.md:4", "git status"]);
    assert_eq!(findings.len(), 2);
}

#[tokio::test]
async fn a_value_is_never_searched_for_placeholders() {
    let (_folder, server) = serving("---\narguments: [a, b]\n---\n$a|$b|$ARGUMENTS");
    let values = [("a", "$b {{b}}"), ("b", "$ARGUMENTS"), ("input", "$a")];
    assert_eq!(text(&server, "p", &values).await, "$b {{b}}|$ARGUMENTS|$a");
}

#[tokio::test]
async fn an_argument_that_the_text_never_uses_is_a_warning() {
    let (folder, server) = serving("---\narguments:\n  - file\n---\nReview $1.");
    assert_has(&folder.findings(&server).await, &["p.md:3", "never uses"]);
}

#[tokio::test]
async fn a_result_over_the_limit_is_refused() {
    let folder = Folder::with(&[("p.md", &"$ARGUMENTS".repeat(100_000))]);
    let long = "x".repeat(1 << 20);
    let error = folder.server().get("p", [("input", long.as_str())]).await;
    assert!(error.unwrap_err().to_string().contains("limit"));
}

const JINJA: &str = r#"---
template: jinja
arguments:
  - { name: count, type: integer }
  - { name: areas, type: list, required: false }
---
{% include ".partials/rules.md" %}
{{ count + 1 }}{% for area in areas %} {{ area }}{% endfor %}
{{ new_message("assistant") }}
Ready."#;

#[tokio::test]
async fn a_jinja_file_has_typed_values_messages_and_live_partials() {
    let folder = Folder::with(&[("t/p.md", JINJA), ("t/.partials/rules.md", "Be kind.\n")]);
    let server = folder.server();
    let get = async || server.get("t.p", [("count", "2"), ("areas", "a,b")]).await;
    let rendered = get().await.unwrap();
    let first = rendered.messages[0].text().unwrap();
    assert!(
        first.starts_with("Be kind.") && first.ends_with("3 a b"),
        "{first}"
    );
    assert_eq!(rendered.messages[1].role, Role::Assistant);

    folder.write("t/.partials/rules.md", "Be brief.\n");
    until(async || get().await.unwrap().text().starts_with("Be brief.")).await;
}

#[tokio::test]
async fn a_jinja_file_is_checked_as_a_compiled_template_is() {
    let outside = Folder::with(&[("secret.md", "Secret.")]);
    let escape = format!("{{% include {:?} %}}", outside.at("secret.md"));
    for (body, cause) in [
        ("{{ cuont }}", "count"),
        ("{% if count %}", "p.md"),
        ("{% include 'missing.md' %}", "missing.md"),
        (&escape, "secret.md"),
    ] {
        let front = "---\ntemplate: jinja\narguments: [count]\n---\n";
        let (folder, server) = serving(&format!("{front}{{{{ count }}}}\n{body}"));
        assert!(names(&server).is_empty(), "{body}");
        assert_has(&folder.findings(&server).await, &["p.md:6", cause]);
    }
}

#[tokio::test]
async fn a_template_that_would_overflow_the_stack_or_never_load_is_a_bad_file() {
    let jinja = |body: String| format!("---\ntemplate: jinja\narguments: [a]\n---\n{body}");
    let branches = |count| {
        let elifs = "{% elif a %}".repeat(count);
        jinja(format!("{{% if a %}}{elifs}{{% else %}}x{{% endif %}}"))
    };
    let sum = |count| jinja(format!("{{{{ a{} }}}}", " - 1".repeat(count)));
    let folder = Folder::with(&[
        ("branches.md", &branches(20_000)),
        ("sum.md", &sum(20_000)),
        ("doubling.md", &jinja("{% include '.0' %}".to_owned())),
        (".40", "{{ a }}"),
        ("fits/branches.md", &branches(490)),
        ("fits/sum.md", &sum(490)),
        (
            "fits/data.md",
            &jinja(format!("{{{{ a in [{}] }}}}", "'x', ".repeat(5_000))),
        ),
    ]);
    for level in 0..40 {
        let include = format!("{{% include '.{}' %}}", level + 1);
        folder.write(&format!(".{level}"), include.repeat(2));
    }
    let server = folder.server();
    assert_eq!(names(&server), ["fits.branches", "fits.data", "fits.sum"]);
    let findings = folder.findings(&server).await;
    assert_has(&findings, &["branches.md:5", "limit of 500"]);
    assert_has(&findings, &["sum.md:5", "limit of 500"]);
    assert_has(&findings, &["over 10000 times"]);
}

#[tokio::test]
async fn a_mentioned_file_needs_no_extension() {
    let (folder, server) = serving("See @file.\n(@src/main)\n@@ -1 +1 @@ and `@code` @ noon");
    let mut findings = folder.findings(&server).await;
    findings.retain(|finding| finding.contains("sent as text"));
    assert_has(&findings, &["p.md:1", "`@file`"]);
    assert_has(&findings, &["p.md:2", "`@src/main`"]);
    assert_eq!(findings.len(), 2);
}

#[tokio::test]
async fn a_template_indexes_far_into_a_value_and_uses_one_as_a_key() {
    let (_folder, server) = serving(
        "---\ntemplate: jinja\narguments: [a]\n---
{{ a[70] }}{{ a.70 }}{{ range(99)[70] }}{{ {a: 1, a[70]: 2}['y'] }}",
    );
    let value = "x".repeat(70) + "y";
    assert_eq!(text(&server, "p", &[("a", &value)]).await, "yy702");
}
