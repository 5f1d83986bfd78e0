//! What the macros generate is kept in `snapshots/`, so that a review shows it grow. To accept a
//! change, run the tests with `SNAPSHOTS=overwrite`.

use std::{env, fs, path::Path};

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse_quote;

fn assert_snapshot(name: &str, expansion: TokenStream) {
    let root = env!("CARGO_MANIFEST_DIR");
    let file = syn::parse2(expansion).unwrap();
    let actual = prettyplease::unparse(&file);
    let path = Path::new(root)
        .join("snapshots")
        .join(format!("{name}.expanded"));
    if env::var("SNAPSHOTS").is_ok_and(|mode| mode == "overwrite") {
        fs::write(&path, &actual).unwrap();
    }
    let expected = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    assert!(actual == expected, "{name} now expands to:\n{actual}");
}

#[test]
fn synchronous_prompt() {
    let function = quote! {
        /// Review code.
        fn code_review(
            /// The code.
            code: &str,
            language: Option<Language>,
            #[arg(complete = frameworks(language))] framework: Option<&str>,
            #[arg(default = 10, range = 1..=50)] max_findings: u32,
        ) -> String {
            body()
        }
    };
    assert_snapshot(
        "sync",
        crate::prompt::expand(quote!(title = "Code review"), function),
    );
}

#[test]
fn async_prompt_with_an_example() {
    let function = quote! {
        async fn incident(State(db): State<Db>, #[arg(complete = db.ids().await?)] id: u64) -> Result<String, PromptError> {
            body()
        }
    };
    assert_snapshot(
        "async",
        crate::prompt::expand(quote!(example(id = "7")), function),
    );
}

#[test]
fn template_prompt() {
    let function = quote! {
        fn review(language: &str) -> TemplateValues {
            values! { today = today() }
        }
    };
    assert_snapshot(
        "template",
        portable(crate::prompt::expand(
            quote!(template = "snapshots/review.md"),
            function,
        )),
    );
}

#[test]
fn methods() {
    let item = quote! {
        impl Incidents {
            #[prompt]
            async fn explain(&self, #[arg(complete = self.ids(Self::MOST))] id: u64) -> String {
                body()
            }
        }
    };
    assert_snapshot("methods", crate::prompt::methods::expand(quote!(), item));
}

#[test]
fn derives() {
    let choice = parse_quote! {
        enum Language { Rust, #[choice(rename = "c++", alias = "cpp")] Cpp }
    };
    assert_snapshot("choice", crate::choice::expand(&choice));
    let arguments = parse_quote! {
        struct Style<'a> { audience: &'a str, #[arg(default = "plain")] tone: String }
    };
    assert_snapshot("arguments", crate::arguments::expand(&arguments));
}

#[test]
fn template_expression() {
    let input = quote!(mcp_prompt "snapshots/review.md", language, today = today());
    let expression = portable(crate::template::expression::expand(input));
    assert_snapshot("template_expression", quote!(fn review() #expression));
}

/// A template's paths are absolute, and so differ between machines.
fn portable(expansion: TokenStream) -> TokenStream {
    let root = env!("CARGO_MANIFEST_DIR").escape_debug().to_string();
    let text = expansion.to_string().replace(&root, "..");
    text.replace("\\\\", "/").parse().unwrap()
}
