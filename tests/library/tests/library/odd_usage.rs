use mcp_prompt_library as _;
use prompts::Server;

fn server() -> Server {
    Server::builder("test", "1")
        .module("mcp_prompt_library")
        .build()
        .unwrap()
}

#[tokio::test]
async fn every_odd_prompt_renders() {
    let locals = [
        ("prompt", "a"),
        ("__call", "b"),
        ("__slot0", "c"),
        ("typed", "d"),
        ("__sink", "e"),
    ];
    let cases: [(_, &[_], _); 8] = [
        (
            "match",
            &[("type", "function"), ("in", "x"), ("text", "y")],
            "function x y!",
        ),
        ("configured", &[("value", "3")], "3"),
        ("instrumented_before", &[], "1"),
        ("instrumented_after", &[], "2"),
        ("prompt_", &locals, "abcde"),
        ("from_a_macro", &[], "plain"),
        ("nested", &[], "nested"),
        ("shadowing", &[("text", "t"), ("sides", "left")], "t"),
    ];
    for (name, arguments, expected) in cases {
        assert_eq!(
            server()
                .get(name, arguments.iter().copied())
                .await
                .unwrap()
                .text(),
            expected
        );
    }
}

#[tokio::test]
async fn hooks_see_the_authors_names() {
    let cases: [(_, _, &[_], &[_]); 3] = [
        ("match", "text", &[("type", "function")], &["function"]),
        (
            "prompt_",
            "__sink",
            &[("__call", "n1"), ("typed", "n2")],
            &["n1", "n2"],
        ),
        ("from_a_macro", "word", &[], &["ns"]),
    ];
    for (name, argument, others, expected) in cases {
        let completion = server()
            .complete(name, argument, "n", others.iter().copied())
            .await
            .unwrap();
        assert_eq!(completion.values().collect::<Vec<_>>(), expected);
    }
}

#[test]
fn docs_may_be_any_expression() {
    let prompts = server().list();
    let find = |name| prompts.iter().find(|prompt| prompt.name() == name).unwrap();
    assert_eq!(
        find("configured").description(),
        Some("Described in a file.")
    );
    assert_eq!(
        find("configured").arguments()[0].description(),
        Some("From a block comment.")
    );
    assert_eq!(
        find("from_a_macro").description(),
        Some("The prompt from_a_macro.")
    );
    assert_eq!(
        find("instrumented_before").arguments()[0].description(),
        Some("Kept.")
    );
    assert_eq!(find("instrumented_after").description(), Some("Fails."));
}
