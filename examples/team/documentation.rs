use std::{fmt, str::FromStr};

use base64::{Engine, prelude::BASE64_STANDARD};
use mcp_prompt::{Choice, Content, PromptError, Rendered, prompt, template};

use crate::style::house_style;

#[derive(Choice, Clone, Copy)]
enum Audience {
    EndUser,
    Developer,
    Operator,
}

/// A language with an optional region, such as `de` or `pt-BR`.
struct Locale(String);

impl FromStr for Locale {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.to_ascii_lowercase();
        let is_code = |part: &str| part.bytes().all(|byte| byte.is_ascii_lowercase());
        let is_language = |part: &str| matches!(part.len(), 2 | 3) && is_code(part);
        match text.split_once(['-', '_']) {
            None if is_language(&text) => Ok(Self(text)),
            Some((language, region))
                if is_language(language) && region.len() == 2 && is_code(region) =>
            {
                Ok(Self(format!("{language}-{}", region.to_ascii_uppercase())))
            }
            _ => Err("must be a language with an optional region, such as `de` or `pt-BR`"),
        }
    }
}

impl fmt::Display for Locale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

struct Png(Vec<u8>);

fn png(text: &str) -> Result<Png, &'static str> {
    let unwrapped: String = text.split_whitespace().collect();
    match BASE64_STANDARD.decode(unwrapped) {
        Ok(bytes) if bytes.starts_with(b"\x89PNG") => Ok(Png(bytes)),
        _ => Err("must be a PNG file in base64"),
    }
}

const GREY_PIXEL: &str =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNoAAAAggCBd81ytgAAAABJRU5ErkJggg==";

/// Turn notes about a feature into a page of documentation.
#[prompt(
    title = "Write documentation",
    tags = ["docs"],
    example(notes = "Reports can now be exported as CSV.", locale = "en"),
    example(
        notes = "レポートをCSVで書き出せます。\nيمكن الآن تصدير التقارير.\nDas Exportieren läuft im Hintergrund.",
        locale = "pt_br",
        audience = "developer",
    ),
    example(notes = "The new export button.", locale = "de", screenshot = GREY_PIXEL),
)]
fn write_documentation(
    /// What the feature does, in any language.
    notes: &str,
    /// The language to write in, such as `de` or `pt-BR`.
    #[arg(parse = Locale::from_str, complete = ["de", "en", "es", "fr", "ja", "pt-BR"])]
    locale: Locale,
    /// Who will read it.
    #[arg(default = Audience::EndUser)]
    audience: Audience,
    /// A picture of the feature: a PNG file in base64.
    #[arg(parse = png)]
    screenshot: Option<Png>,
) -> Result<Rendered, PromptError> {
    template!(
        "examples/team/prompts/documentation.md",
        style = house_style("the product's users")?,
        notes,
        locale,
        audience,
        picture = screenshot.map(|Png(bytes)| Content::image(bytes, "image/png")),
    )
}
