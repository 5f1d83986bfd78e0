//! Yes or no.

use super::{Scalar, Unquoted};
use crate::model::arguments::{Argument, Format, tidy::unquoted};

impl Scalar for bool {
    type Literal = Unquoted;

    fn argument(name: String) -> Argument {
        Argument::with_parser(name, Format::Bool, |input| {
            let text = unquoted(input.text);
            let is = |word: &str| word.eq_ignore_ascii_case(text);
            if ["true", "yes", "on", "1"].into_iter().any(is) {
                Ok(true)
            } else if ["false", "no", "off", "0"].into_iter().any(is) {
                Ok(false)
            } else {
                Err(input.unexpected())
            }
        })
    }
}
