//! The mistakes in parameters that show without knowing their types.

use syn::Type;

use super::{Parameter, Reading, range};
use crate::{mistakes::Mistakes, tokens};

impl Parameter {
    pub(super) fn check(&mut self, ty: &Type, mistakes: &mut Mistakes) {
        if let Some(name) = self
            .name
            .as_ref()
            .filter(|name| name.value().trim().is_empty())
        {
            mistakes.at(name, "an argument's name cannot be empty");
        }
        if let Some(lifetime) = static_borrow(ty) {
            mistakes.at(lifetime, "an argument lives only as long as its request; remove `'static`, or take a `String`");
            self.reading = Reading::Invalid;
        }
        if matches!(self.reading, Reading::Serde | Reading::Parse(_))
            && let Some(range) = self.range.take()
        {
            mistakes.at(
                range,
                "`range` cannot go with `parse` or `serde`; check the value with `validate`",
            );
        }
        if matches!(self.reading, Reading::Serde | Reading::Parse(_))
            && let Some(choices) = self.choices.take()
        {
            mistakes.at(
                choices,
                "`choices` is for text, so it cannot go with `parse` or `serde`; keep one",
            );
        }
        if let Some(bounds) = &self.range {
            range::check(bounds, self.default.as_ref(), mistakes);
        }
    }
}

/// The `'static` of `&'static str`, also inside `Option` or `Vec`.
fn static_borrow(ty: &Type) -> Option<proc_macro2::TokenStream> {
    let leaves = tokens::leaves(ty);
    let is_borrow = |window: &&[proc_macro2::TokenTree]| {
        window
            .iter()
            .map(ToString::to_string)
            .eq(["&", "'", "static", "str"])
    };
    let window = leaves.windows(4).find(is_borrow)?;
    Some(window[1..3].iter().cloned().collect())
}

/// Reports two arguments of one name. Those under `#[cfg]` or in a flattened struct are left to
/// constant evaluation.
pub fn check_names(parameters: &[Parameter], mistakes: &mut Mistakes) {
    let mut seen = Vec::new();
    let unconditional = parameters
        .iter()
        .filter(|parameter| parameter.cfgs.is_empty());
    for name in unconditional.filter_map(Parameter::argument_name) {
        let text = name.value();
        if seen.contains(&text) {
            mistakes.at(
                name,
                format!("two arguments are named `{text}`; rename one"),
            );
        }
        seen.push(text);
    }
}
