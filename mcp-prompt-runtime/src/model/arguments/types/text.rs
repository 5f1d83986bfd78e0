//! Text, kept byte for byte.

use std::sync::Arc;

use super::{Quoted, Scalar};
use crate::model::arguments::{Argument, Format};

macro_rules! texts {
    ($($text:ty),*) => {$(
        impl Scalar for $text {
            type Literal = Quoted;

            fn argument(name: String) -> Argument {
                Argument::with_parser(name, Format::Text, |input| input.read_str().map(Self::from))
            }
        }
    )*};
}
texts!(String, Box<str>, Arc<str>);
