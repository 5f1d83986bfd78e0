//! `template!`, and the values that only a template's own conversion gets right.

use mcp_prompt::{
    Arguments, Choice, Content, Message, PromptError, Rendered, Server, TemplateValues, prompt,
    template, values,
};

use crate::{get, serve};

#[derive(Choice, Clone, Copy)]
enum Tone {
    Formal,
    VeryFriendly,
}

struct Opaque;

#[derive(Arguments)]
struct Length {
    #[arg(default = 50)]
    words: u32,
}

#[derive(Arguments)]
struct Style<'a> {
    tone: Tone,
    note: Option<&'a str>,
    #[arg(flatten)]
    length: Length,
    #[arg(parse = |_| Ok::<_, String>(Opaque))]
    _unshown: Option<Opaque>,
}

#[prompt(template = "tests/authoring/templates/style.md")]
fn by_attribute(#[arg(flatten)] style: Style<'_>) {}

#[prompt(template = "tests/authoring/templates/style.md")]
fn by_hand(#[arg(flatten)] style: Style<'_>) -> TemplateValues {
    values! { words = style.length.words + 1 }
}

#[prompt]
fn by_macro(#[arg(flatten)] style: Style<'_>) -> Result<Rendered, PromptError> {
    template!(
        source = "{{ tone }} {{ words }}{% if tone == 'formal' %}!{% endif %}",
        style
    )
}

#[tokio::test]
async fn a_flattened_structs_fields_need_not_be_repeated() {
    let server = serve(module_path!());
    for (name, expected) in [
        (
            "by_attribute",
            "Write in a formal tone, sir, in 50 words, freely.",
        ),
        (
            "by_hand",
            "Write in a formal tone, sir, in 51 words, freely.",
        ),
        ("by_macro", "formal 50!"),
    ] {
        assert_eq!(
            get(&server, name, &[("tone", "FORMAL")]).await.unwrap(),
            expected
        );
    }
}

fn house_style(tone: &Option<Tone>) -> Result<Rendered, PromptError> {
    template!(
        source = "Be {{ tone | default('plain') }}.{{ new_message('assistant') }}I will.",
        tone
    )
}

async fn look_up(id: u32) -> Result<String, PromptError> {
    tokio::task::yield_now().await;
    Ok(format!("log {id}"))
}

#[prompt]
async fn explain(id: u32, r#type: Option<Tone>) -> Result<Rendered, PromptError> {
    template!(
        source = "{{ style }}\nExplain {{ id }}: {{ log }}.",
        // Not `Send`, so it must be gone before the next value awaits.
        id = std::rc::Rc::new(id).to_string(),
        log = look_up(id).await?,
        style = house_style(&r#type)?,
    )
}

#[tokio::test]
async fn prompts_compose_by_calling_functions_and_need_no_server() {
    let expected = [
        Message::user("Be very-friendly."),
        Message::assistant("I will."),
        Message::user("Explain 7: log 7."),
    ];
    assert_eq!(
        explain(7, Some(Tone::VeryFriendly)).await.unwrap().messages,
        expected
    );
    let arguments = [("id", "7"), ("type", "very friendly")];
    let served = serve(module_path!()).get("explain", arguments).await;
    assert_eq!(served.unwrap().messages, expected);
}

#[test]
fn it_reads_files_and_borrows_its_values() {
    fn generic(v: impl std::fmt::Display) -> String {
        template!("tests/authoring/templates/echo.md", v)
            .unwrap()
            .text()
    }
    assert_eq!(generic(1.5), "1.5");
    let (name, r#type) = ("Bo".to_owned(), "abcdef");
    let letter = template!("tests/authoring/templates/child.md", name, r#type);
    assert_eq!(letter.unwrap().text(), format!("Dear {name},\nabc\nBye."));
    let source = template!(
        source = "{% include 'tests/authoring/templates/echo.md' %}",
        v = 1
    );
    assert_eq!(source.unwrap().text(), "1");
    assert_eq!(
        template!(source = "{{ source }}", source = 2)
            .unwrap()
            .text(),
        "2"
    );
}

fn image() -> Content {
    Content::image(b"png", "image/png")
}

#[test]
fn content_is_a_message_in_place() {
    let (files, extra) = (
        vec![Content::link("file:///a", "a"), image()],
        None::<Content>,
    );
    let rendered = template!(
        source = "Compare {{ image }} with:\n{{ files }}{{ extra }}{{ empty }}\n\
                  {{ new_message('assistant') }}\n{% for file in files[:1] %}\n{{ file }}\n{% endfor %}\nSeen.",
        image = image(),
        files = &files[..],
        extra,
        empty = Vec::<Content>::new(),
    );
    let expected = [
        Message::user("Compare"),
        Message::user(image()),
        Message::user("with:"),
        Message::user(files[0].clone()),
        Message::user(image()),
        Message::assistant(files[0].clone()),
        Message::assistant("Seen."),
    ];
    assert_eq!(rendered.unwrap().messages, expected);
}

#[test]
fn content_in_a_struct_is_a_message_too() {
    #[derive(serde::Serialize)]
    struct Page {
        pictures: Vec<Content>,
        history: Vec<Message>,
    }
    let page = Page {
        pictures: vec![image()],
        history: vec![Message::assistant(image())],
    };
    let rendered = template!(source = "See {{ page.pictures[0] }}", page).unwrap();
    assert_eq!(
        rendered.messages,
        [Message::user("See"), Message::user(image())]
    );
    let rendered = template!(source = "{{ page.history }}", page).unwrap();
    assert_eq!(rendered.messages, page.history);
}

#[test]
fn content_is_never_made_into_text() {
    for result in [
        template!(source = "{{ v | upper }}", v = image()),
        template!(source = "{{ 'a' ~ v }}", v = image()),
        template!(source = "{{ v | join }}", v = [image()]),
        template!(source = "{% set x %}{{ v }}{% endset %}", v = image()),
    ] {
        assert!(result.unwrap_err().to_string().contains(":1: content"));
    }
}

fn repeated(times: u32) -> Result<Rendered, PromptError> {
    template!(
        source = "{% for _ in range(times) %}{{ v }}{% endfor %}",
        times,
        v = "x".repeat(1000)
    )
}

/// Reports the size, so that only the render itself can be refused.
#[prompt]
fn size(times: u32) -> Result<String, PromptError> {
    Ok(repeated(times)?.text().len().to_string())
}

#[prompt]
async fn size_later(times: u32) -> Result<String, PromptError> {
    tokio::task::yield_now().await;
    size(times)
}

#[tokio::test]
async fn the_servers_limit_bounds_a_render_in_any_function() {
    let limited = |bytes| {
        let builder = Server::builder("test", "1").module(module_path!());
        builder
            .limits(|limits| limits.result_bytes = bytes)
            .build()
            .unwrap()
    };
    for name in ["size", "size_later"] {
        assert_eq!(
            get(&limited(5000), name, &[("times", "4")]).await.unwrap(),
            "4000"
        );
        let error = limited(5000).get(name, [("times", "6")]).await.unwrap_err();
        assert!(error.detail().unwrap().contains("result_bytes"));
        assert!(
            get(&limited(64 << 20), name, &[("times", "40000")])
                .await
                .is_ok()
        );
    }
    assert!(repeated(6).is_ok() && repeated(40_000).is_err());
}

#[test]
fn a_slice_of_a_long_list_costs_only_its_own_items() {
    let v: Vec<u32> = (0..40_000).collect();
    let rendered = template!(
        source = "{% for i in v if v[i:i + 1] != [i] %}Wrong.{% endfor %}\
                  {{ v[-2:] }} {{ v[1::30000] }} {{ v[2::-1] }} {{ v[50000:] }} {{ (1, 2, 3)[1:] }}",
        v
    );
    let slices = "[39998, 39999] [1, 30001] [2, 1, 0] [] (2, 3)";
    assert_eq!(rendered.unwrap().text(), slices);
}
