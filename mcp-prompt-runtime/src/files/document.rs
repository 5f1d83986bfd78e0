//! Makes a prompt from the text of one file.

use std::{ops::Range, sync::Arc};

use mcp_prompt_checks::front_matter::{self, FrontMatter, Mistake, Split, Unclosed};
use sha2::{Digest, Sha256};

use super::{
    arguments::Arguments,
    body::{Body, INPUT},
    finding::{Notes, Refused},
    header::{self, Table},
    host_syntax,
    jinja::{self, ReadPartial},
    layout::Name,
    location,
};
use crate::{
    digest,
    model::{
        arguments::Argument,
        prompt::{Prompt, PromptBuilder},
    },
};

/// A description that is taken from the body is cut to this many characters.
const LONGEST_SUMMARY: usize = 120;

/// A file whose front matter has been read.
pub(super) struct Document<'a> {
    text: &'a Arc<String>,
    pub(super) split: Split<'a>,
    pub(super) front: FrontMatter<'a>,
    /// Without the blank lines at its ends.
    body: Range<usize>,
    body_line: u32,
}

/// What a prompt gets from outside its file.
#[derive(Default)]
pub(super) struct Additions<'a> {
    /// Those of the skills that enclose it.
    pub(super) scopes: &'a [String],
    /// Text to follow the body.
    pub(super) ending: String,
    /// Identifies the content, in place of a hash of the text.
    pub(super) content_hash: Option<Sha256>,
}

impl<'a> Document<'a> {
    /// `text` has only `\n` for line ends.
    pub(super) fn read(text: &'a Arc<String>, notes: &mut Notes<'_>) -> Result<Self, Refused> {
        let unclosed = |Unclosed(line)| Mistake::new(line, Unclosed::MESSAGE);
        let split = front_matter::split(text).map_err(|error| notes.refuse(unclosed(error)))?;
        let front = FrontMatter::read(&split).map_err(|mistake| notes.refuse(mistake))?;
        for key in front.bad_keys() {
            notes.error("misspelt-key", key.mistake);
            if key.loses_scopes {
                return Err(Refused);
            }
        }

        let all = split.body;
        let text_start = all.len() - all.trim_start().len();
        let start = all[..text_start].rfind('\n').map_or(0, |at| at + 1);
        let text_end = all.trim_end().len().max(start);
        let end = text_end + all[text_end..].find('\n').unwrap_or(all.len() - text_end);
        let offset = text.len() - all.len();
        Ok(Self {
            text,
            split,
            front,
            body: offset + start..offset + end,
            body_line: split.body_line + all[..start].matches('\n').count() as u32,
        })
    }

    fn header(&self) -> Table<'_> {
        Table(&self.front.entries)
    }

    fn body(&self) -> &'a str {
        &self.text[self.body.clone()]
    }

    /// Whether a skill is a prompt too.
    pub(super) fn is_user_invocable(&self, notes: &mut Notes<'_>) -> Result<bool, Refused> {
        let flag = self.header().flag("user-invocable");
        Ok(flag.map_err(|mistake| notes.refuse(mistake))? != Some(false))
    }

    pub(super) fn prompt(
        &self,
        name: Name<'_>,
        additions: Additions<'_>,
        read_partial: &mut ReadPartial<'_>,
        notes: &mut Notes<'_>,
    ) -> Result<Prompt, Refused> {
        let described = self.described(name).and_then(|builder| {
            let arguments = Arguments::declared_in(self.header().get("arguments"))?;
            Ok((builder, arguments, self.is_jinja()?))
        });
        let (mut builder, mut arguments, is_jinja) = described.map_err(|why| notes.refuse(why))?;
        let inherited = additions.scopes.iter();
        let inherited = inherited.filter(|scope| !builder.0.scopes.contains(scope));
        let inherited: Vec<_> = inherited.collect();
        builder = builder.scopes(inherited);
        builder.0.location = location::of_file(notes.file);

        let hint = self.header().text("argument-hint").ok().flatten();
        let input = || {
            let hint = hint.unwrap_or("What to work on, or anything to add.");
            Argument::new(INPUT).optional().with_description(hint)
        };
        let without_mark = self.text.trim_start_matches('\u{feff}');
        let mut content_hash =
            (additions.content_hash).unwrap_or_else(|| Sha256::new_with_prefix(without_mark));
        let mut prompt = if is_jinja {
            let template = jinja::compile(
                self.body(),
                self.body_line,
                &arguments,
                read_partial,
                &mut content_hash,
                notes,
            )?;
            self.warn_of_unused(&arguments, notes, |_, name| template.uses(name));
            let builder = self.with_arguments(builder, arguments.declarations, notes)?;
            let (variables, ending) = (arguments.variables, additions.ending);
            builder.render(move |call| jinja::render(&template, &variables, &ending, call))
        } else {
            let body = Body::read(self.text, self.body.clone(), &mut arguments, input);
            let mut body = body.map_err(|mistake| notes.refuse(mistake))?;
            body.ending = additions.ending;
            host_syntax::check(self.body(), self.body_line, notes);
            self.warn_of_unused(&arguments, notes, |position, _| body.uses(position));
            let builder = self.with_arguments(builder, arguments.declarations, notes)?;
            builder.render(move |call| body.render(&arguments.variables, call))
        };
        prompt.about.version_covers_text = true;
        prompt.about.content_version = Some(digest::hex(&content_hash.finalize()));

        // Each argument has been checked at its own line, which leaves the examples.
        if let Some(examples) = self.header().get("examples")
            && let Some(problem) = prompt.problems().into_iter().next()
        {
            return Err(notes.refuse(Mistake::new(examples.line, problem)));
        }
        Ok(prompt)
    }

    /// Starts the prompt with its names, description and access.
    fn described(&self, on_disk: Name<'_>) -> Result<PromptBuilder, Mistake> {
        let header = self.header();
        if self.body().trim().is_empty() {
            return Err(Mistake::new(1, "the file has no text to send"));
        }
        let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.');
        let (last, title) = match header.text("name")? {
            Some(name) if name.chars().all(is_plain) => (name, None),
            title => (on_disk.last, title),
        };
        let description = header.text("description")?;
        Ok(Prompt::builder(Name { last, ..on_disk }.joined())
            .title(header.text("title")?.or(title).unwrap_or_default())
            .description(description.map_or_else(|| summary(self.body()), str::to_owned))
            .tags(header.list("tags", &[','])?)
            .scopes(header.list("scopes", &[',', ' '])?)
            .aliases(header.list("aliases", &[',', ' '])?))
    }

    fn is_jinja(&self) -> Result<bool, Mistake> {
        let Some(node) = self.header().get("template") else {
            return Ok(false);
        };
        match node.scalar() {
            Some(engine) if engine.eq_ignore_ascii_case("jinja") => Ok(true),
            _ => Err(Mistake::new(node.line, "`template` can only be `jinja`")),
        }
    }

    /// Adds the arguments, and the examples of them.
    fn with_arguments(
        &self,
        mut builder: PromptBuilder,
        arguments: Vec<Argument>,
        notes: &mut Notes<'_>,
    ) -> Result<PromptBuilder, Refused> {
        if let Some(node) = self.header().get("examples") {
            let only = arguments.first().filter(|_| arguments.len() == 1);
            let examples = header::examples(node, only.map(Argument::name));
            let examples = examples.map_err(|mistake| notes.refuse(mistake))?;
            builder = examples.into_iter().fold(builder, PromptBuilder::example);
        }
        Ok(arguments.into_iter().fold(builder, PromptBuilder::argument))
    }

    fn warn_of_unused(
        &self,
        arguments: &Arguments,
        notes: &mut Notes<'_>,
        is_used: impl Fn(usize, &str) -> bool,
    ) {
        let declared = arguments.variables.iter().zip(&arguments.lines);
        for (position, (variable, &line)) in declared.enumerate() {
            let name = &variable.name;
            if !is_used(position, name) {
                let message = format!("the text never uses `{name}`; write `{{{{ {name} }}}}`");
                notes.warn("unused-argument", Mistake::new(line, message));
            }
        }
    }
}

/// The first heading or line that says something, cut short.
fn summary(body: &str) -> String {
    let is_markup = |line: &str| line.starts_with("<!--") || line.starts_with("```");
    let mut lines = body.lines().map(str::trim);
    let line = lines.find(|line| line.contains(char::is_alphanumeric) && !is_markup(line));
    let line = line
        .unwrap_or_default()
        .trim_start_matches('#')
        .trim_start();
    if line.chars().nth(LONGEST_SUMMARY).is_none() {
        return line.to_owned();
    }
    let cut: String = line.chars().take(LONGEST_SUMMARY - 1).collect();
    let whole_words = cut
        .rsplit_once(' ')
        .map_or(cut.as_str(), |(words, _)| words);
    format!("{whole_words}…")
}
