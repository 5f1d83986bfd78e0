//! The macros of `mcp-prompt`. Depend on that crate, which re-exports them.
//!
//! Each macro reads its attributes into a model, noting every mistake, and then expands what is
//! sound, so that one mistake gives one error and hides no other.

mod arguments;
mod choice;
mod foreign_attributes;
mod keys;
mod manual;
mod mistakes;
mod parameter;
mod prompt;
#[cfg(feature = "skills")]
mod skill;
#[cfg(all(test, feature = "source-hash", feature = "templates"))]
mod snapshots;
#[cfg(feature = "source-hash")]
mod source_hash;
#[cfg(feature = "templates")]
mod template;
mod tokens;

use proc_macro::TokenStream;

// `mcp-prompt` puts a page of the manual before each of these doc comments, where it re-exports them.

/// # In short
///
/// Makes a function an MCP prompt. Its parameters are the prompt's arguments, and its doc comments
/// their descriptions. It stays an ordinary function.
#[proc_macro_attribute]
pub fn prompt(keys: TokenStream, item: TokenStream) -> TokenStream {
    prompt::expand(keys.into(), item.into()).into()
}

/// # In short
///
/// Makes the `#[prompt]` methods of an `impl` MCP prompts. `&self` is the server's state of that
/// type. They stay ordinary methods.
#[proc_macro_attribute]
pub fn prompts(keys: TokenStream, item: TokenStream) -> TokenStream {
    prompt::methods::expand(keys.into(), item.into()).into()
}

/// # In short
///
/// Makes an enum of unit variants an argument, with `FromStr`, `Display` and completion.
#[proc_macro_derive(Choice, attributes(choice))]
pub fn derive_choice(item: TokenStream) -> TokenStream {
    choice::expand(&syn::parse_macro_input!(item)).into()
}

/// # In short
///
/// Makes a struct a group of arguments, which prompts take with `#[arg(flatten)]`.
#[proc_macro_derive(Arguments, attributes(arg, arguments))]
pub fn derive_arguments(item: TokenStream) -> TokenStream {
    arguments::expand(&syn::parse_macro_input!(item)).into()
}

/// What `mcp_prompt::template!` expands to. Its first token is that crate's path.
#[cfg(feature = "templates")]
#[doc(hidden)]
#[proc_macro]
pub fn template(input: TokenStream) -> TokenStream {
    template::expression::expand(input.into()).into()
}

/// The folder is checked when the program is compiled.
#[cfg(feature = "skills")]
#[proc_macro]
pub fn skill(input: TokenStream) -> TokenStream {
    skill::expand(syn::parse_macro_input!(input with skill::parse)).into()
}

/// A page of `mcp-prompt`'s manual, for its own `#[doc]` attributes.
#[doc(hidden)]
#[proc_macro]
pub fn manual_page(name: TokenStream) -> TokenStream {
    manual::page(&syn::parse_macro_input!(name)).into()
}
