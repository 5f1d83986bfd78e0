//! Declaring an argument at run time.

use std::{
    any::{Any, TypeId, type_name},
    fmt::Display,
    ops::RangeBounds,
    str::FromStr,
    sync::{Arc, LazyLock},
};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::{
    Argument, BoxFuture, Call, Hook, Values,
    argument::Fallback,
    choice::{self, Variant},
    format::Format,
    number::{Number, Range},
    parser::{List, Owned, Parser, Scalar, Site, Textual, authors_verdict},
};
use crate::model::{
    completion::{Candidates, Suggestions},
    error::PromptError,
};

/// A type for [`Argument::of`]: `String`, a primitive number, `bool`, a
/// [`Choice`](crate::Choice), or a `Vec` of one of these.
#[diagnostic::on_unimplemented(
    note = "for a `FromStr` type use `Argument::parsed`, and for a `Deserialize` type `Argument::json`"
)]
pub trait ArgumentType: 'static {
    #[doc(hidden)]
    fn argument(name: String) -> Argument;
}

#[diagnostic::do_not_recommend]
impl<T: Scalar<Parser: for<'a> Parser<Value<'a> = T>> + 'static> ArgumentType for T {
    fn argument(name: String) -> Argument {
        Argument::with_parser::<T, _>(name, T::parser())
    }
}

#[diagnostic::do_not_recommend]
impl<T: Scalar<Parser = Owned<T, L>> + 'static, L: 'static> ArgumentType for Vec<T> {
    fn argument(name: String) -> Argument {
        let (item, format) = T::parser();
        Argument::with_parser::<Self, _>(name, (List(item), format))
    }
}

type ParseFn = dyn Fn(&str, Site<'_>) -> Result<Box<dyn Any>, String> + Send + Sync;

/// A parser whose type is known only at run time.
pub(crate) struct Dynamic<F: ?Sized = ParseFn> {
    pub(crate) type_id: TypeId,
    pub(crate) type_name: &'static str,
    /// Any text will do, so checking it needs no copy.
    takes_any_text: bool,
    parse: F,
}

impl Dynamic {
    /// `parse` gives a `T`.
    fn of<T: 'static>(
        takes_any_text: bool,
        parse: impl Fn(&str, Site<'_>) -> Result<Box<dyn Any>, String> + Send + Sync + 'static,
    ) -> Arc<Self> {
        Arc::new(Dynamic {
            type_id: TypeId::of::<T>(),
            type_name: type_name::<T>(),
            takes_any_text,
            parse,
        })
    }

    pub(crate) fn read(&self, text: &str, site: Site<'_>) -> Result<Box<dyn Any>, String> {
        site.check_length(text)?;
        (self.parse)(text, site)
    }

    pub(crate) fn check(&self, text: &str, site: Site<'_>) -> Result<(), String> {
        match self.takes_any_text {
            true => site.check_length(text),
            false => self.read(text, site).map(drop),
        }
    }
}

impl Argument {
    /// Reads text outside any request, as the answer to a form's field.
    #[cfg(all(feature = "cli", feature = "input"))]
    pub(crate) fn read_alone<T: 'static>(&self, text: &str) -> Result<T, String> {
        let values = Values::default();
        let site = Site::of_default(self, &values);
        let read = self.dynamic.as_ref().map(|parser| parser.read(text, site));
        let typed = read.transpose()?.and_then(|value| value.downcast().ok());
        typed.map(|value| *value).ok_or_else(|| site.unexpected())
    }

    /// A required text argument.
    pub fn new(name: impl Into<String>) -> Self {
        // One parser for all of them, since a large catalog has tens of thousands.
        static PARSER: LazyLock<Option<Arc<Dynamic>>> =
            LazyLock::new(|| Argument::of::<String>("").dynamic);
        let mut argument = Self::with_format(name.into(), Format::Text, false);
        argument.dynamic.clone_from(&PARSER);
        argument
    }

    /// A required argument of a built-in type, read as `#[prompt]` reads it.
    pub fn of<T: ArgumentType>(name: impl Into<String>) -> Self {
        T::argument(name.into())
    }

    /// A required argument that is one of these names. Its value is the name, as a `String`.
    pub fn one_of(
        name: impl Into<String>,
        choices: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let parser = Owned::<String, Textual>::new(|text, site| {
            let found = choice::find(site.argument.format.variants(), text);
            found
                .map(str::to_owned)
                .ok_or_else(|| choice::refusal(site.argument.choices(), text))
        });
        let choices = Candidates::new(choices);
        let format = Format::Choice(choices.values().iter().map(Variant::new).collect());
        let argument = Self::with_parser::<String, _>(name.into(), (parser, format));
        argument.with_completion(move |_, typed, suggestions| {
            suggestions.offer_choices(typed, |suggestions| suggestions.offer_all(&choices));
            Ok(())
        })
    }

    /// A required argument of a `FromStr` type. The type's own error is not passed on.
    pub fn parsed<T: FromStr + 'static>(name: impl Into<String>) -> Self {
        Self::with_parser::<T, _>(name.into(), Owned::through_from_str())
    }

    /// A required argument that a function reads from the trimmed text. Its error reaches the
    /// caller.
    pub fn parsed_with<T: 'static, E: Display>(
        name: impl Into<String>,
        parse: impl Fn(&str) -> Result<T, E> + Send + Sync + 'static,
    ) -> Self {
        let argument = Self::with_format(name.into(), Format::Custom, false);
        argument.read_by(move |text, _| authors_verdict(parse(super::tidy::trimmed(text))))
    }

    /// A required argument that serde reads from JSON, or from bare text for a string-like type.
    pub fn json<T: DeserializeOwned + JsonSchema + 'static>(name: impl Into<String>) -> Self {
        Self::with_parser::<T, _>(name.into(), Owned::through_serde_with_schema())
    }

    fn with_parser<T: 'static, K: for<'a> Parser<Value<'a> = T>>(
        name: String,
        (parser, format): (K, Format),
    ) -> Self {
        let argument = Self::with_format(name, format, K::IS_LIST);
        argument.read_by(move |text, site| parser.parse(text, site))
    }

    fn read_by<T: 'static>(
        mut self,
        parse: impl for<'a> Fn(&'a str, Site<'a>) -> Result<T, String> + Send + Sync + 'static,
    ) -> Self {
        let takes_any_text = matches!(self.format, Format::Text) && !self.is_list;
        self.dynamic = Some(Dynamic::of::<T>(takes_any_text, move |text, site| {
            Ok(Box::new(parse(text, site)?))
        }));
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
        self.options_mut().default = Some(Fallback::Text(text.to_string()));
        self
    }

    /// Limits a number, or each number of a list.
    pub fn with_range<N: Copy + Into<Number>>(mut self, range: impl RangeBounds<N>) -> Self {
        self.options_mut().bounds = Some(Range::new(&range).for_format(&self.format));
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

    /// Adds a check of the value, whose type is `T`. Its error reaches the caller.
    pub fn with_check<T: 'static, E: Display>(
        mut self,
        check: impl Fn(&T) -> Result<(), E> + Send + Sync + 'static,
    ) -> Self {
        match &mut self.dynamic {
            Some(dynamic) if dynamic.type_id == TypeId::of::<T>() => {
                let unchecked = dynamic.clone();
                *dynamic = Dynamic::of::<T>(false, move |text, site| {
                    let value = (unchecked.parse)(text, site)?;
                    authors_verdict(value.downcast_ref().map_or(Ok(()), &check))?;
                    Ok(value)
                });
            }
            _ => {
                let given = type_name::<T>();
                self.options_mut()
                    .flaws
                    .push(format!("has a check for `{given}`, which is not its type"));
            }
        }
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
    pub fn with_completion(
        mut self,
        hook: impl Fn(Call<'_>, &str, &mut Suggestions) -> Result<(), PromptError>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        self.options_mut().hook = Some(Hook::Inline(Arc::new(hook)));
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

    /// What is wrong with the declaration, each worded to follow the name.
    pub(crate) fn problems(&self) -> Vec<String> {
        let mut problems = self.options().flaws.clone();
        match self.allowed() {
            Some(_) if !self.format.is_number() => {
                problems.push("has a range, but is not a number".to_owned());
            }
            Some(range) if range.is_empty() => problems.push("has an empty range".to_owned()),
            _ => {}
        }
        if let Format::Choice(variants) = &self.format {
            problems.extend(choice::problem(variants));
        }
        if let (Some(dynamic), Some(Fallback::Text(text))) =
            (&self.dynamic, &self.options().default)
        {
            let values = Values::default();
            let checked = dynamic.check(text, Site::of_default(self, &values));
            problems.extend(checked.err().map(|problem| refused_default(&problem)));
        }
        problems
    }
}

pub(crate) fn refused_default(problem: &str) -> String {
    format!("refuses its own default, which {problem}")
}
