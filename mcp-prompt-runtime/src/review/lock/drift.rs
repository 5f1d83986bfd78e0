//! How prompts differ from their lock, and which differences break callers.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque},
    time::Duration,
};

use similar::{ChangeTag, TextDiff};

use super::{
    Highlight,
    contents::{Json, Lock, LockedExample, LockedPrompt, Text},
    signature,
    write::push_visible,
};

const CONTEXT_LINES: usize = 2;
/// Past this the diff is still right, but may not be the shortest.
const DIFF_TIME: Duration = Duration::from_millis(500);

/// The changes of each prompt that differs from its lock, by the prompt's name, and those of each
/// `template!` by its label.
#[derive(Default)]
pub(crate) struct Drift {
    pub(super) prompts: BTreeMap<String, Changes>,
}

pub(crate) struct Change {
    pub(crate) is_breaking: bool,
    pub(crate) what: String,
    /// Lines that start with `+`, `-` or a space, and `...` between hunks.
    pub(crate) diff: Vec<(Highlight, String)>,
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

impl Drift {
    pub(super) fn between(old: &Lock, new: &Lock) -> Self {
        let mut prompts = BTreeMap::new();
        let renames = renames(old, new);
        for (name, before) in &old.prompts {
            let mut changes = Changes::default();
            match (new.prompts.get(name), renames.get(name)) {
                (Some(after), _) if after == before => continue,
                (Some(after), _) => compare(name, before, after, &mut changes),
                (None, Some(&new_name)) => {
                    let after = &new.prompts[new_name];
                    let has_alias = after.aliases.contains(name);
                    let alias = if has_alias {
                        ", with this name as an alias"
                    } else {
                        ""
                    };
                    changes.add(!has_alias, format!("renamed to `{new_name}`{alias}"));
                    compare(new_name, before, after, &mut changes);
                }
                (None, None) => changes.add(true, "removed"),
            }
            if changes.0.is_empty() {
                changes.add(false, "its descriptor changed");
            }
            prompts.insert(name.clone(), changes);
        }
        let new_names: HashSet<_> = renames.into_values().collect();
        for (name, after) in only_in(new, old).filter(|(name, _)| !new_names.contains(name)) {
            let mut changes = Changes::default();
            changes.add(false, "added");
            compare_examples(&[], &after.examples, &mut changes);
            prompts.insert(name.clone(), changes);
        }
        let labels = BTreeSet::from_iter(old.templates.keys().chain(new.templates.keys()));
        for label in labels {
            let what = match (old.templates.get(label), new.templates.get(label)) {
                (before, after) if before == after => continue,
                (None, _) => "the template was added",
                (_, None) => "the template was removed",
                _ => "the template or one of its partials changed",
            };
            prompts.entry(label.clone()).or_default().add(false, what);
        }
        Self { prompts }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.prompts.is_empty()
    }

    /// Every change, with the name of its prompt.
    pub(crate) fn changes(&self) -> impl Iterator<Item = (&String, &Change)> {
        let prompts = self.prompts.iter();
        prompts.flat_map(|(name, changes)| changes.0.iter().map(move |change| (name, change)))
    }
}

fn only_in<'a>(
    lock: &'a Lock,
    other: &'a Lock,
) -> impl Iterator<Item = (&'a String, &'a LockedPrompt)> {
    let prompts = lock.prompts.iter();
    prompts.filter(|(name, _)| !other.prompts.contains_key(*name))
}

/// The new name of each prompt that was renamed, by its old one. An added prompt replaces a removed
/// one if it has that name as an alias, or failing that the same description and arguments.
fn renames<'a>(old: &'a Lock, new: &'a Lock) -> HashMap<&'a String, &'a String> {
    let is_removed = |name| old.prompts.contains_key(name) && !new.prompts.contains_key(name);
    let mut renames = HashMap::new();
    let mut by_signature = HashMap::<_, VecDeque<_>>::new();
    for (name, added) in only_in(new, old) {
        if let Some(old_name) = added.aliases.iter().find(|&alias| is_removed(alias)) {
            renames.entry(old_name).or_insert(name);
        } else if added.description.is_some() {
            let signature = (&added.description, &added.arguments);
            by_signature.entry(signature).or_default().push_back(name);
        }
    }
    for (name, removed) in only_in(old, new) {
        if !renames.contains_key(name)
            && let Some(alike) = by_signature.get_mut(&(&removed.description, &removed.arguments))
        {
            renames.extend(alike.pop_front().map(|new_name| (name, new_name)));
        }
    }
    renames
}

fn missing_from<'a>(these: &'a [String], those: &'a [String]) -> impl Iterator<Item = &'a String> {
    let those: HashSet<_> = those.iter().collect();
    these.iter().filter(move |name| !those.contains(name))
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
    changes.json(
        false,
        "the tool hints",
        &old.tool_annotations,
        &new.tool_annotations,
    );
    changes.json(false, "the icons", &old.icons, &new.icons);
    changes.json(false, "`_meta`", &old.meta, &new.meta);
    if old.tags != new.tags {
        let [old, new] = [old, new].map(|prompt| prompt.tags.join("\n"));
        changes.add_diff(false, "the tags changed", &old, &new);
    }
    if old.revision != new.revision {
        changes.add(false, "the source or template changed");
    }
    if old.included_hash != new.included_hash {
        changes.add(false, "an included file changed");
    }
    compare_skills(old, new, changes);
    compare_examples(&old.examples, &new.examples, changes);
}

fn compare_skills(old: &LockedPrompt, new: &LockedPrompt, changes: &mut Changes) {
    match (&old.skill, &new.skill) {
        (before, after) if before == after => {}
        (before, Some(uri)) => changes.add(before.is_some(), format!("is now the skill {uri}")),
        (_, None) => changes.add(true, "is no longer a skill"),
    }
    match (old.is_only_skill, new.is_only_skill) {
        (false, true) => changes.add(true, "is no longer a prompt"),
        (true, false) => changes.add(false, "is now a prompt too"),
        _ => {}
    }
    for path in old
        .files
        .keys()
        .filter(|path| !new.files.contains_key(*path))
    {
        changes.add(false, format!("the file `{path}` was removed"));
    }
    for (path, hash) in &new.files {
        match old.files.get(path) {
            None => changes.add(false, format!("the file `{path}` was added")),
            Some(old) if old != hash => changes.add(false, format!("the file `{path}` changed")),
            Some(_) => {}
        }
    }
}

/// Pairs examples by their arguments, so that adding one does not make the later ones differ.
fn compare_examples(old: &[LockedExample], new: &[LockedExample], changes: &mut Changes) {
    let mut by_arguments = HashMap::<_, VecDeque<_>>::new();
    for (index, before) in old.iter().enumerate() {
        by_arguments
            .entry(&before.given)
            .or_default()
            .push_back(index);
    }
    let pairs = new
        .iter()
        .map(|after| by_arguments.get_mut(&after.given)?.pop_front());
    let pairs: Vec<_> = pairs.collect();
    if !pairs.iter().flatten().is_sorted() {
        changes.add(false, "the examples were reordered");
    }
    let mut unpaired: BTreeSet<_> = by_arguments.into_values().flatten().collect();
    for (index, (after, pair)) in new.iter().zip(pairs).enumerate() {
        let (verb, before) = match pair.or_else(|| unpaired.take(&index)).map(|at| &old[at]) {
            Some(before) if before == after => continue,
            Some(before) => ("changed", transcript(before)),
            None => ("was added", String::new()),
        };
        let what = format!("example {} {verb}", index + 1);
        changes.add_diff(false, what, &before, &transcript(after));
    }
    for index in unpaired {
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

fn diff(old: &str, new: &str) -> Vec<(Highlight, String)> {
    let [old, new] = [old, new].map(|text| match text {
        "" => Vec::new(),
        _ => text.split('\n').collect(),
    });
    let diff = TextDiff::configure()
        .timeout(DIFF_TIME)
        .diff_slices(&old, &new);
    let mut lines = Vec::new();
    for hunk in diff.grouped_ops(CONTEXT_LINES) {
        lines.extend((!lines.is_empty()).then(|| (Highlight::None, "...".to_owned())));
        for change in hunk.iter().flat_map(|step| diff.iter_changes(step)) {
            let (highlight, sign) = match change.tag() {
                ChangeTag::Delete => (Highlight::Removed, "- "),
                ChangeTag::Insert => (Highlight::Added, "+ "),
                ChangeTag::Equal => (Highlight::None, "  "),
            };
            let mut line = sign.to_owned();
            change
                .value()
                .chars()
                .for_each(|c| push_visible(&mut line, c));
            lines.push((highlight, line));
        }
    }
    lines
}
