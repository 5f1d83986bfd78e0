//! Asking the caller for more input from inside a prompt.

mod answer;
mod ask;
mod form;
mod question;
mod round;

pub(crate) use answer::Unanswered;
pub use answer::{Answer, AskError, Root, Sample};
pub use question::{InputSupport, Question, QuestionKind};
pub(crate) use question::{Request, Response};
pub(crate) use round::{Answers, History, Round};
