//! Mistakes in a prompt's definition, which `build()` reports.

use std::collections::HashSet;

use super::{Example, Prompt};
use crate::model::{arguments::reader::unknown, content::meta::meta_key_problem};

impl Prompt {
    /// What is wrong with the definition itself, a sentence each.
    pub(crate) fn problems(&self) -> Vec<String> {
        let more = self.about.more_problems.as_ref();
        let mut problems = more.map_or_else(Vec::new, |find| find(self));
        if let Some(problem) = name_problem(self.name()) {
            problems.push(format!("its name {problem}"));
        }
        let aliases = self
            .aliases()
            .iter()
            .filter_map(|alias| name_problem(alias));
        problems.extend(aliases.map(|problem| format!("an alias {problem}")));
        let icons = self.icons().iter().filter_map(|icon| icon.problem());
        problems.extend(icons.map(|problem| format!("an icon {problem}")));
        for key in self.meta().keys() {
            let problem = meta_key_problem(key);
            problems.extend(problem.map(|problem| format!("the `_meta` key `{key}` {problem}")));
        }
        if self.about.timeout.is_some_and(|timeout| timeout.is_zero()) {
            problems.push("its timeout is zero".to_owned());
        }

        for (index, argument) in self.arguments().iter().enumerate() {
            let name = argument.name();
            let mut own = argument.problems();
            if self.arguments()[..index]
                .iter()
                .any(|earlier| earlier.name() == name)
            {
                own.push("is declared twice".to_owned());
            }
            problems
                .extend(name_problem(name).map(|problem| format!("an argument's name {problem}")));
            problems.extend(
                own.iter()
                    .map(|problem| format!("the argument `{name}` {problem}")),
            );
        }
        for (index, example) in self.examples().iter().enumerate() {
            let own = self.example_problems(example).into_iter();
            problems.extend(own.map(|problem| format!("in example {}, {problem}", index + 1)));
        }
        problems
    }

    fn example_problems(&self, example: &Example) -> Vec<String> {
        let mut problems = Vec::new();
        let mut given = HashSet::new();
        for (name, _) in &example.arguments {
            if !self.arguments().iter().any(|known| known.name() == name) {
                problems.push(format!(
                    "`{name}` {}",
                    unknown(name, self.arguments()).problem
                ));
            } else if !given.insert(name.as_str()) {
                problems.push(format!("`{name}` is given more than once"));
            }
        }
        let required = self
            .arguments()
            .iter()
            .filter(|argument| argument.is_required());
        let missing = required.filter(|argument| !given.contains(argument.name()));
        problems.extend(missing.map(|argument| format!("`{}` is required", argument.name())));
        problems
    }
}

fn name_problem(name: &str) -> Option<&'static str> {
    // Most names are settled without decoding them, which counts in a large catalog.
    if !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_graphic()) {
        None
    } else if name.chars().all(char::is_whitespace) {
        Some("is empty")
    } else if name.contains(char::is_control) {
        Some("has a control character")
    } else {
        None
    }
}
