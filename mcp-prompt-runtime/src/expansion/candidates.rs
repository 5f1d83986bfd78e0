//! Offering what a `complete` expression gave, by the cheapest way that its type allows.

use std::{
    fmt::{Display, Write},
    marker::PhantomData,
    ops::Deref,
};

use super::probe::refusal;
use crate::model::{
    arguments::Choice,
    completion::{Candidates, Ranked, Suggestions},
};

pub struct HookValue<C, const RUNG: u8>(PhantomData<C>);
super::rungs!(HookValue[C]: 0 1 2 3 4 5);

/// Starts probing the type of a hook's value.
pub fn candidates_of<C>(_: &C) -> HookValue<C, 0> {
    HookValue(PhantomData)
}

/// A `Result`, which iterates as nothing when it fails and so would hide the failure.
pub trait Fallible {
    type Error;
}

impl<T, E> Fallible for Result<T, E> {
    type Error = E;
}

impl<T, E> Fallible for Ranked<Result<T, E>> {
    type Error = E;
}

impl<C: Fallible> HookValue<C, 0> {
    pub fn offer(&self, _: C, _: &mut Suggestions)
    where
        C::Error: Handled,
    {
    }
}

/// [`Candidates`], or any chain of references, `Arc`s and guards that leads to one.
pub trait Indexed {
    fn candidates(&self) -> &Candidates;
}

impl Indexed for Candidates {
    fn candidates(&self) -> &Candidates {
        self
    }
}

impl<T: Deref<Target: Indexed>> Indexed for T {
    fn candidates(&self) -> &Candidates {
        (**self).candidates()
    }
}

impl<C: Indexed> HookValue<C, 1> {
    pub fn offer(&self, indexed: C, suggestions: &mut Suggestions) {
        suggestions.offer_all(indexed.candidates());
    }
}

impl<C: IntoIterator<Item: Display>> HookValue<Ranked<C>, 1> {
    pub fn offer(&self, candidates: Ranked<C>, suggestions: &mut Suggestions) {
        each_as_text(candidates.0, |text| suggestions.offer_ranked(text));
    }
}

// A choice's `Display` may be the author's own, and need not give its name.
impl<C: IntoIterator<Item: Choice>> HookValue<C, 2> {
    pub fn offer(&self, choices: C, suggestions: &mut Suggestions) {
        suggestions.extend(choices.into_iter().map(|choice| choice.name()));
    }
}

impl<C: IntoIterator<Item: Deref<Target: Choice>>> HookValue<C, 3> {
    pub fn offer(&self, choices: C, suggestions: &mut Suggestions) {
        suggestions.extend(choices.into_iter().map(|choice| Choice::name(&*choice)));
    }
}

impl<C: IntoIterator<Item = T>, T: AsRef<str>> HookValue<C, 4> {
    pub fn offer(&self, candidates: C, suggestions: &mut Suggestions) {
        suggestions.extend(candidates);
    }
}

impl<C: IntoIterator<Item = T>, T: Display> HookValue<C, 5> {
    pub fn offer(&self, candidates: C, suggestions: &mut Suggestions) {
        each_as_text(candidates, |text| suggestions.offer(text));
    }
}

impl<C> HookValue<C, 6> {
    pub fn offer(&self, _: C, _: &mut Suggestions)
    where
        C: YieldsCandidates,
    {
    }
}

fn each_as_text(candidates: impl IntoIterator<Item: Display>, mut offer: impl FnMut(&str)) {
    let mut text = String::new();
    for candidate in candidates {
        text.clear();
        if write!(text, "{candidate}").is_ok() {
            offer(&text);
        }
    }
}

refusal! {
    #[diagnostic::on_unimplemented(
        message = "this hook drops a `Result`, so a failure would look like no suggestions",
        label = "add `?` after the call that can fail"
    )]
    trait Handled;

    #[diagnostic::on_unimplemented(
        message = "`{Self}` does not yield candidates",
        label = "must be an array, `Vec` or iterator of text or other `Display` values",
        note = "call a function, as in `complete = names()`, and add `.await` if it is async"
    )]
    trait YieldsCandidates;
}
