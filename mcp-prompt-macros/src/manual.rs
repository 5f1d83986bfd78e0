//! The pages of the manual as rustdoc, so that each is written once.

use std::{env, fs, path::Path};

use proc_macro2::TokenStream;
use quote::quote;
use syn::LitStr;

/// The text of `docs/NAME.md` as a string literal, without its title and its pictures.
pub fn page(name: &LitStr) -> TokenStream {
    let docs = Path::new(&env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join("docs");
    let text = match fs::read_to_string(docs.join(name.value() + ".md")) {
        Ok(text) => text,
        Err(error) => return syn::Error::new_spanned(name, error).into_compile_error(),
    };
    let lines = text.lines().skip(1).filter(|line| !line.starts_with("!["));
    let text: String = lines.map(|line| relinked(line, &docs) + "\n").collect();
    // rustdoc drops one blank line, and would join the first paragraph to the summary before it.
    let text = format!("\n{text}");
    quote!(#text)
}

/// Points a link to another page at its module in `guide`. A link to any other file of the
/// repository becomes plain text, since rustdoc has nothing for it to lead to.
fn relinked(line: &str, docs: &Path) -> String {
    let mut pieces = line.split("](");
    let mut done = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match (
            piece.split_once(')'),
            piece.split_once(".md"),
            done.rfind('['),
        ) {
            (Some((_, rest)), _, Some(label)) if piece.starts_with("../") => {
                done.remove(label);
                done += rest;
            }
            (_, Some((page, rest)), _) if docs.join(format!("{page}.md")).is_file() => {
                done += &format!("](crate::guide::{}{rest}", page.replace('-', "_"));
            }
            _ => done += &format!("]({piece}"),
        }
    }
    done
}
