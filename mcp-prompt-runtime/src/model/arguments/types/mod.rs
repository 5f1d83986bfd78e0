//! The types of argument, one file each. A new one needs only an impl of [`Scalar`]: it then works
//! as a parameter, in `Option` and `Vec`, and with [`Argument::of`].

mod boolean;
pub(crate) mod choice;
pub(super) mod json;
pub(crate) mod number;
mod text;

use super::Argument;

/// A built-in type of single value.
pub trait Scalar: 'static {
    /// How `#[arg(default = ..)]` is written for it: [`Quoted`] or [`Unquoted`].
    type Literal;

    /// A required argument of this type.
    fn argument(name: String) -> Argument;
}

/// The type's default may be a string, which is read as a caller's text is.
pub struct Quoted;
/// The type has literals of its own, so its default must be one, for rustc to check.
pub struct Unquoted;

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
impl<T: Scalar> ArgumentType for T {
    fn argument(name: String) -> Argument {
        T::argument(name)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Scalar> ArgumentType for Vec<T> {
    fn argument(name: String) -> Argument {
        T::argument(name).list::<T>()
    }
}
