//! How prompts differ from their lock, and which differences break callers.

use std::{collections::BTreeMap, time::Duration};

use similar::{ChangeTag, TextDiff};

use super::{
    model::{Json, Lock, LockedExample, LockedPrompt, Text},
    signature,
    write::push_visible,
};

const CONTEXT_LINES: usize = 2;
/// Past this the diff is still right, but may not be the shortest.
const DIFF_TIME: Duration = Duration::from_millis(500);

pub(super) struct Change {
    pub(super) is_breaking: bool,
    pub(super) what: String,
    /// Lines that start with `+`, `-` or a space, and `...` between hunks.
    pub(super) diff: Vec<String>,
}

#[derive(Default)]
pub(super) struct Changes(pub(super) Vec<Change>);

impl Changes {
    pub(super) fn add(&mut self, is_breaking: bool, what: impl Into<String>) {
        self.add_diff(is_breaking, what, "", "");
    }

    pub(super) fn add_diff(
        &mut self,
        is_breaking: bool,
        what: impl Into<String>,
        old: &str,
        new: &str,
    ) {
        self.0.push(Change {
            is_breaking,
            what: what.into(),
            diff: diff(old, new),
        });
    }

    pub(super) fn wording(&mut self, what: &str, old: &Option<Text>, new: &Option<Text>) {
        if old != new {
            let [old, new] = [old, new].map(|text| text.as_ref().map_or("", |text| &text.0));
            self.add_diff(false, format!("{what} changed"), old, new);
        }
    }

    fn json(&mut self, is_breaking: bool, what: &str, old: &Option<Json>, new: &Option<Json>) {
        if old != new {
            let [old, new] = [old, new].map(|json| json.as_ref().map_or("", |json| &json.0));
            self.add_diff(is_breaking, format!("{what} changed"), old, new);
        }
    }
}

/// The changes of each prompt that differs, by its name.
pub(super) fn between(old: &Lock, new: &Lock) -> BTreeMap<String, Changes> {
    let mut drift = BTreeMap::new();
    let is_added = |(name, _): &(&String, _)| !old.prompts.contains_key(*name);
    let mut added: Vec<_> = new.prompts.iter().filter(is_added).collect();
    for (name, before) in &old.prompts {
        let mut changes = Changes::default();
        match new.prompts.get(name) {
            Some(after) if after == before => continue,
            Some(after) => compare(name, before, after, &mut changes),
            None => match successor(name, before, &mut added) {
                Some((new_name, after)) => {
                    let is_kept = after.aliases.contains(name);
                    let kept = if is_kept {
                        ", with this name as an alias"
                    } else {
                        ""
                    };
                    changes.add(!is_kept, format!("renamed to `{new_name}`{kept}"));
                    compare(new_name, before, after, &mut changes);
                }
                None => changes.add(true, "removed"),
            },
        }
        if changes.0.is_empty() {
            changes.add(false, "its descriptor changed");
        }
        drift.insert(name.clone(), changes);
    }
    for (name, after) in added {
        let mut changes = Changes::default();
        changes.add(false, "added");
        compare_examples(&[], &after.examples, &mut changes);
        drift.insert(name.clone(), changes);
    }
    drift
}

type Named<'a> = (&'a String, &'a LockedPrompt);

/// Takes out the new prompt that stands in for one that is gone.
fn successor<'a>(
    name: &String,
    gone: &LockedPrompt,
    added: &mut Vec<Named<'a>>,
) -> Option<Named<'a>> {
    let is_alike = |new: &LockedPrompt| {
        new.description.is_some()
            && (&new.description, &new.arguments) == (&gone.description, &gone.arguments)
    };
    let by_alias = added.iter().position(|(_, new)| new.aliases.contains(name));
    let at = by_alias.or_else(|| added.iter().position(|(_, new)| is_alike(new)))?;
    Some(added.remove(at))
}

fn missing_from<'a>(these: &'a [String], those: &'a [String]) -> impl Iterator<Item = &'a String> {
    these.iter().filter(|name| !those.contains(name))
}

fn compare(name: &str, old: &LockedPrompt, new: &LockedPrompt, changes: &mut Changes) {
    for alias in missing_from(&old.aliases, &new.aliases).filter(|alias| *alias != name) {
        changes.add(true, format!("the alias `{alias}` was removed"));
    }
    for alias in missing_from(&new.aliases, &old.aliases) {
        changes.add(false, format!("the alias `{alias}` was added"));
    }
    for scope in missing_from(&new.scopes, &old.scopes) {
        changes.add(true, format!("now needs the scope `{scope}`"));
    }
    for scope in missing_from(&old.scopes, &new.scopes) {
        changes.add(false, format!("no longer needs the scope `{scope}`"));
    }
    match (old.has_visibility_rule, new.has_visibility_rule) {
        (false, true) => changes.add(true, "now has a `visible` rule"),
        (true, false) => changes.add(false, "no longer has a `visible` rule"),
        _ => {}
    }
    match (old.is_tool, new.is_tool) {
        (true, false) => changes.add(true, "is no longer a tool"),
        (false, true) => changes.add(false, "is now a tool too"),
        _ => {}
    }
    signature::compare(&old.arguments, &new.arguments, changes);
    let [before, after] =
        [old, new].map(|one| one.definitions.as_ref().map(signature::constraints));
    let may_break = before
        .zip(after)
        .is_some_and(|(before, after)| before != after);
    changes.json(
        may_break,
        "a JSON argument's types",
        &old.definitions,
        &new.definitions,
    );

    changes.wording("the title", &old.title, &new.title);
    changes.wording("the description", &old.description, &new.description);
    changes.json(false, "the icons", &old.icons, &new.icons);
    changes.json(false, "`_meta`", &old.meta, &new.meta);
    if old.tags != new.tags {
        let [old, new] = [old, new].map(|prompt| prompt.tags.join("\n"));
        changes.add_diff(false, "the tags changed", &old, &new);
    }
    if old.revision != new.revision {
        changes.add(false, "the source or template changed");
    }
    compare_examples(&old.examples, &new.examples, changes);
}

/// Pairs examples by their arguments, so that adding one does not make the later ones differ.
fn compare_examples(old: &[LockedExample], new: &[LockedExample], changes: &mut Changes) {
    let mut unpaired: Vec<_> = old.iter().enumerate().collect();
    let mut take = |test: &dyn Fn(usize, &LockedExample) -> bool| {
        let at = unpaired.iter().position(|&(at, one)| test(at, one))?;
        Some(unpaired.remove(at))
    };
    let by_arguments = |after: &LockedExample| take(&|_, before| before.given == after.given);
    let pairs: Vec<_> = new.iter().map(by_arguments).collect();
    if !pairs.iter().flatten().map(|(at, _)| at).is_sorted() {
        changes.add(false, "the examples were reordered");
    }
    for (index, (after, pair)) in new.iter().zip(pairs).enumerate() {
        let (verb, before) = match pair.or_else(|| take(&|at, _| at == index)) {
            Some((_, before)) if before == after => continue,
            Some((_, before)) => ("changed", transcript(before)),
            None => ("was added", String::new()),
        };
        let what = format!("example {} {verb}", index + 1);
        changes.add_diff(false, what, &before, &transcript(after));
    }
    for (index, _) in unpaired {
        changes.add(false, format!("example {} was removed", index + 1));
    }
}

fn transcript(example: &LockedExample) -> String {
    let mut lines = Vec::new();
    let given = example.given.iter();
    lines.extend(given.map(|(name, value)| format!("[given {name}] {}", value.0)));
    lines.extend(example.stand_in_caller.then(|| "[stand-in caller]".into()));
    let asks = example.asks.iter();
    lines.extend(asks.map(|(key, question)| format!("[asks {key}] {}", question.0)));
    let description = example.description.iter();
    lines.extend(description.map(|text| format!("[description] {}", text.0)));
    lines.extend(
        example
            .meta
            .iter()
            .map(|json| format!("[_meta] {}", json.0)),
    );
    for message in &example.messages {
        let content = message.content.as_ref().map(|json| format!(" {}", json.0));
        lines.push(format!("[{}]{}", message.role, content.unwrap_or_default()));
        let data = message.bytes.zip(message.hash.as_ref());
        lines.extend(data.map(|(bytes, hash)| format!("{bytes} bytes, SHA-256 {hash}")));
        lines.extend(message.text.iter().map(|text| text.0.clone()));
    }
    lines.join("\n")
}

fn diff(old: &str, new: &str) -> Vec<String> {
    let [old, new] = [old, new].map(|text| match text {
        "" => Vec::new(),
        _ => text.split('\n').collect(),
    });
    let diff = TextDiff::configure()
        .timeout(DIFF_TIME)
        .diff_slices(&old, &new);
    let mut lines = Vec::new();
    for hunk in diff.grouped_ops(CONTEXT_LINES) {
        lines.extend((!lines.is_empty()).then(|| "...".to_owned()));
        for change in hunk.iter().flat_map(|step| diff.iter_changes(step)) {
            let mut line = String::from(match change.tag() {
                ChangeTag::Delete => "- ",
                ChangeTag::Insert => "+ ",
                ChangeTag::Equal => "  ",
            });
            change
                .value()
                .chars()
                .for_each(|c| push_visible(&mut line, c));
            lines.push(line);
        }
    }
    lines
}
