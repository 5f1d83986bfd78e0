//! The collections that an in-process call takes as its arguments.

use std::{
    borrow::Cow,
    collections::{BTreeMap, HashMap, btree_map, hash_map},
    iter, slice, vec,
};

use crate::model::arguments::Values;

/// Names with their values, each as the text that a person would type: an array, `Vec`, slice or map
/// of strings, owned or borrowed, or an iterator over one.
///
/// ```
/// use std::collections::HashMap;
/// use mcp_prompt::{Argument, Prompt, Server};
///
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let greet = Prompt::builder("greet").argument(Argument::new("name").optional()).render(|_| "Hi.");
/// let server = Server::builder("hello", "1.0.0").without_registered().prompt(greet).build()?;
///
/// let form = HashMap::from([("name".to_owned(), "Ada".to_owned())]);
/// server.get("greet", &form).await?;
/// server.get("greet", [("name", 42.to_string())]).await?;
/// server.get("greet", []).await?;
/// # Ok(()) }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a list of arguments",
    note = "give pairs of strings, as in `[(\"name\", \"Ada\")]`, or a map of strings"
)]
pub trait IntoArguments {
    /// Calls `take` with each name and its value.
    fn for_each_argument(self, take: impl FnMut(&str, &str));
}

pub(super) fn values_of(arguments: impl IntoArguments) -> Values {
    let mut values = Values::default();
    arguments.for_each_argument(|name, value| values.push(name, value));
    values
}

#[diagnostic::do_not_recommend]
impl<A: IntoIterator + MayHold<A::Item>> IntoArguments for A {
    fn for_each_argument(self, mut take: impl FnMut(&str, &str)) {
        for pair in self {
            let (name, value) = A::texts(&pair);
            take(name, value);
        }
    }
}

/// A collection whose items may be of the type `Pair`.
///
/// A plain bound of `AsRef<str>` would leave the item type of `[]` unknown. So anything may hold
/// `(&str, &str)`, and only a [`Listed`] collection may hold other strings. The empty array is not
/// listed, which leaves the compiler one choice for it.
pub trait MayHold<Pair> {
    fn texts(pair: &Pair) -> (&str, &str);
}

impl<A> MayHold<(&str, &str)> for A {
    fn texts<'p>(pair: &'p (&str, &str)) -> (&'p str, &'p str) {
        *pair
    }
}

impl<A: Listed, V: OtherText> MayHold<(&str, V)> for A {
    fn texts<'p>((name, value): &'p (&str, V)) -> (&'p str, &'p str) {
        (name, value.as_ref())
    }
}

impl<A: Listed, K: OtherText, V: AsRef<str>> MayHold<(K, V)> for A {
    fn texts((name, value): &(K, V)) -> (&str, &str) {
        (name.as_ref(), value.as_ref())
    }
}

impl<A: Listed, K: AsRef<str>, V: AsRef<str>> MayHold<&(K, V)> for A {
    fn texts<'p>((name, value): &'p &(K, V)) -> (&'p str, &'p str) {
        (name.as_ref(), value.as_ref())
    }
}

/// A string of any type but `&str`.
pub trait OtherText: AsRef<str> {}

impl OtherText for String {}
impl OtherText for Box<str> {}
impl OtherText for Cow<'_, str> {}
impl OtherText for &&str {}
impl<T: OtherText> OtherText for &T {}

/// A collection that may hold strings of any type.
pub trait Listed {}

impl<T: ?Sized> Listed for &T {}
impl<T> Listed for Vec<T> {}
impl<K, V, S> Listed for HashMap<K, V, S> {}
impl<K, V> Listed for BTreeMap<K, V> {}
impl<T> Listed for slice::Iter<'_, T> {}
impl<T> Listed for vec::IntoIter<T> {}
impl<K, V> Listed for hash_map::Iter<'_, K, V> {}
impl<K, V> Listed for hash_map::IntoIter<K, V> {}
impl<K, V> Listed for btree_map::Iter<'_, K, V> {}
impl<K, V> Listed for btree_map::IntoIter<K, V> {}
impl<I, F> Listed for iter::Map<I, F> {}
impl<I, F> Listed for iter::Filter<I, F> {}
impl<I, F> Listed for iter::FilterMap<I, F> {}
impl<I> Listed for iter::Cloned<I> {}
impl<A, B> Listed for iter::Chain<A, B> {}
impl<A, B> Listed for iter::Zip<A, B> {}

macro_rules! listed_arrays {
    ($($len:literal)*) => {$(impl<T> Listed for [T; $len] {})*};
}
listed_arrays!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24);
