//! Declaring an argument.

use std::{
    any::{TypeId, type_name},
    fmt::Display,
    ops::RangeBounds,
    str::FromStr,
    sync::{Arc, LazyLock},
};

use super::{
    Argument, ArgumentType, BoxFuture, Call, DefaultValue, Format, Hook, Input,
    argument::{Check, MakeDefault},
    input::Parser,
    list,
    range::{Number, Range},
    tidy::trimmed,
    types::choice,
};
use crate::model::{
    completion::{Candidates, Suggestions},
    error::PromptError,
};

impl Argument {
    /// A required argument whose values are the `T` that `parse` gives.
    pub(super) fn with_parser<T: 'static>(
        name: String,
        format: Format,
        parse: impl Fn(Input<'_>) -> Result<T, String> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name,
            description: None,
            format,
            is_list: false,
            optional: false,
            allow_empty: false,
            parser: Arc::new(Parser(Box::new(parse))),
            options: None,
        }
    }

    /// A required text argument.
    pub fn new(name: impl Into<String>) -> Self {
        // They share one parser, since a large catalog has tens of thousands.
        static UNNAMED: LazyLock<Argument> = LazyLock::new(|| Argument::of::<String>(""));
        Self {
            name: name.into(),
            ..UNNAMED.clone()
        }
    }

    /// A required argument of a built-in type, read as `#[prompt]` reads it.
    pub fn of<T: ArgumentType>(name: impl Into<String>) -> Self {
        T::argument(name.into())
    }

    /// A required argument that is one of these names. Its value is the name, as a `String`.
    ///
    /// ```
    /// let pace = mcp_prompt::Argument::one_of("pace", ["slow", "fast"]);
    /// assert_eq!(pace.listed_description().unwrap(), "One of: slow, fast.");
    /// ```
    pub fn one_of(
        name: impl Into<String>,
        choices: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        Self::new(name).with_choices(choices)
    }

    /// Limits a text argument to these names.
    pub(crate) fn with_choices(
        mut self,
        names: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let names = Candidates::new(names);
        self.format = Format::Choice(names.values().iter().map(choice::Variant::new).collect());
        // The default gets the listed spelling too.
        if let Some(default) = self.default_text() {
            let listed = choice::listed_name(self.format.variants(), default);
            let listed = listed.unwrap_or(default).to_owned();
            self = self.with_default(listed);
        }
        self.with_completion(move |_, typed, suggestions| {
            suggestions.offer_choices(typed, |suggestions| suggestions.offer_all(&names));
            Ok(())
        })
    }

    /// A required argument of a `FromStr` type. The type's own error is not passed on.
    pub fn parsed<T: FromStr + 'static>(name: impl Into<String>) -> Self {
        Self::with_parser(name.into(), Format::named::<T>(), |input| {
            T::from_str(trimmed(input.text)).map_err(|_| input.unexpected())
        })
    }

    /// A required argument that a function reads from the trimmed text. Its error reaches the
    /// caller.
    ///
    /// ```
    /// let mode = mcp_prompt::Argument::parsed_with("mode", |text| u32::from_str_radix(text, 8));
    /// ```
    pub fn parsed_with<T: 'static, E: Display>(
        name: impl Into<String>,
        parse: impl Fn(&str) -> Result<T, E> + Send + Sync + 'static,
    ) -> Self {
        Self::with_parser(name.into(), Format::Custom, move |input| {
            author_error(parse(trimmed(input.text)))
        })
    }

    /// Makes it a list of its type, which is `T`. Its value is then a `Vec<T>`.
    ///
    /// ```
    /// use std::net::IpAddr;
    ///
    /// let hosts = mcp_prompt::Argument::parsed::<IpAddr>("hosts").list::<IpAddr>();
    /// assert_eq!(hosts.type_name(), "list of IpAddr");
    /// ```
    pub fn list<T: 'static>(mut self) -> Self {
        if self.is_list || self.parser.downcast::<T>().is_none() {
            let given = type_name::<T>();
            return self.with_problem(format!("is a list of `{given}`, which is not its type"));
        }
        let item_parser = self.parser;
        self.parser = Arc::new(Parser(Box::new(move |input| {
            let parser = item_parser.downcast::<T>().expect("checked above");
            let items = list::items(input)?;
            list::read_each(input, items.iter().map(|item| &**item), |item| {
                parser.read(item)
            })
        })));
        self.is_list = true;
        self
    }

    /// Gives a name for people.
    pub fn with_title(mut self, title: impl Into<String>) -> Self {
        self.options_mut().title = Some(title.into()).filter(|title| !title.is_empty());
        self
    }

    /// Says what it is for. Its format, choices, range and default are added when it is listed.
    pub fn with_description(mut self, description: impl Into<String>) -> Self {
        self.description = Some(description.into()).filter(|text| !text.is_empty());
        self
    }

    /// Lets callers leave it out.
    pub fn optional(mut self) -> Self {
        self.optional = true;
        self
    }

    /// Gives the text to read when a caller leaves it out.
    pub fn with_default(mut self, text: impl Display) -> Self {
        self.options_mut().default = Some(DefaultValue::Text(text.to_string()));
        self
    }

    /// Gives a default that is evaluated for each call, and is listed as `text`.
    pub(crate) fn with_computed_default<T: 'static>(
        mut self,
        make: MakeDefault<T>,
        text: Option<String>,
    ) -> Self {
        let (value, make) = (make(), Arc::new(make));
        self.options_mut().default = Some(DefaultValue::Computed { make, text });
        // For other types, what `Display` gives need not be what the parser reads.
        let reads_back = matches!(self.format, Format::Text) || self.format.is_number();
        let checked = match self.default_text().filter(|_| reads_back) {
            Some(text) => Input::new(&self, text).check(),
            None => self.run_checks(&value),
        };
        match checked {
            Ok(()) => self,
            Err(problem) => self.with_problem(refused_default(problem)),
        }
    }

    /// Limits a number, or each number of a list.
    pub fn with_range<N: Copy + Into<Number>>(mut self, range: impl RangeBounds<N>) -> Self {
        self.options_mut().range = Some(match self.format {
            Format::Integer(_) => Range::new(&range).with_included_end(),
            _ => Range::new(&range),
        });
        self
    }

    /// Limits the characters of its text, or the items of a list.
    pub fn with_max_len(mut self, most: usize) -> Self {
        self.options_mut().max_len = Some(most);
        self
    }

    /// Takes empty text as a value; otherwise it means "not given".
    pub fn allow_empty(mut self) -> Self {
        self.allow_empty = true;
        self
    }

    /// Adds a check of the value, whose type is `T`, or `str` for text. Its error reaches the
    /// caller, after the argument's name.
    ///
    /// ```
    /// let is_even = |seats: &u32| if seats % 2 == 0 { Ok(()) } else { Err("must be even") };
    /// let seats = mcp_prompt::Argument::of::<u32>("seats").with_check(is_even);
    /// ```
    pub fn with_check<T: ?Sized + 'static, E: Display>(
        mut self,
        check: impl Fn(&T) -> Result<(), E> + Send + Sync + 'static,
    ) -> Self {
        let ((own, _), given) = (self.parser.value_type(), TypeId::of::<T>());
        let is_text = own == TypeId::of::<String>()
            && matches!(self.format, Format::Text | Format::Choice(_));
        if given != own && !(is_text && given == TypeId::of::<str>()) {
            let given = type_name::<T>();
            return self.with_problem(format!("has a check for `{given}`, which is not its type"));
        }
        let check: Check<T> = Box::new(move |value| author_error(check(value)));
        self.options_mut().checks.push(Arc::new(check));
        self
    }

    /// Suggests these values, without refusing others.
    pub fn with_suggestions(self, values: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let candidates = Candidates::new(values);
        self.with_completion(move |_, _, suggestions| {
            suggestions.offer_all(&candidates);
            Ok(())
        })
    }

    /// Completes it with a hook, which gets the other arguments and the text typed so far.
    ///
    /// ```
    /// let city = mcp_prompt::Argument::new("city").with_completion(|call, _typed, suggestions| {
    ///     if call.text("country") == Some("Peru") {
    ///         suggestions.extend(["Cusco", "Lima"]);
    ///     }
    ///     Ok(())
    /// });
    /// ```
    pub fn with_completion(
        mut self,
        hook: impl Fn(Call<'_>, &str, &mut Suggestions) -> Result<(), PromptError>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        self.options_mut().hook = Some(Hook::Plain(Arc::new(hook)));
        self
    }

    /// Completes it with an async hook: `|call, typed, suggestions| Box::pin(async move { .. })`.
    pub fn with_async_completion(
        mut self,
        hook: impl for<'a> Fn(
            Call<'a>,
            &'a str,
            &'a mut Suggestions,
        ) -> BoxFuture<'a, Result<(), PromptError>>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        self.options_mut().hook = Some(Hook::Async(Arc::new(hook)));
        self
    }

    /// Notes a mistake for `build()` to report.
    pub(super) fn with_problem(mut self, problem: String) -> Self {
        self.options_mut().problems.push(problem);
        self
    }

    /// What is wrong with the declaration, each worded to follow the name.
    pub(crate) fn problems(&self) -> Vec<String> {
        let mut problems = self.options().problems.clone();
        match self.options().range {
            Some(_) if !self.format.is_number() => {
                problems.push("has a range, but is not a number".to_owned());
            }
            Some(range) if range.is_empty() => problems.push("has an empty range".to_owned()),
            _ => {}
        }
        if let Format::Choice(variants) = &self.format {
            problems.extend(choice::problem(variants));
        }
        if let Some(default) = Input::of_default(self) {
            problems.extend(default.check().err().map(refused_default));
        }
        problems
    }
}

fn refused_default(problem: String) -> String {
    format!("refuses its own default, which {problem}")
}

/// Words the error of an author's parser or check so that it can follow the argument's name.
pub fn author_error<T, E: Display>(result: Result<T, E>) -> Result<T, String> {
    const VERBS: [&str; 8] = [
        "must", "is", "has", "needs", "should", "cannot", "may", "does",
    ];
    result.map_err(|error| {
        let text = error.to_string();
        match text.split_once(' ') {
            Some((first, _)) if VERBS.contains(&first) => text,
            _ => format!("is not valid: {text}"),
        }
    })
}
