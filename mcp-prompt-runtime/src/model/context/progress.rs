//! A prompt's reports of progress, and passing them to whoever listens.

use std::sync::{Mutex, PoisonError};

/// How far a long prompt has come. A `(done, total)` pair of numbers converts into one.
///
/// Report it with [`Context::progress`](crate::Context::progress).
///
/// ```
/// use mcp_prompt::Progress;
///
/// let reading = Progress::new(3).of(10);
/// assert_eq!(reading, Progress::from((3, 10)));
/// assert_eq!(reading.with_message("Reading the feeds").total, Some(10.0));
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The work done, in any unit.
    pub done: f64,
    /// All the work, if known.
    pub total: Option<f64>,
    /// What is happening, for people.
    pub message: Option<String>,
}

impl Progress {
    /// Progress towards an unknown total.
    pub fn new(done: impl Into<f64>) -> Self {
        Self {
            done: done.into(),
            total: None,
            message: None,
        }
    }

    /// Gives the total.
    #[must_use]
    pub fn of(mut self, total: impl Into<f64>) -> Self {
        self.total = Some(total.into()).filter(|total| total.is_finite());
        self
    }

    /// Says what is happening.
    #[must_use]
    pub fn with_message(mut self, message: impl Into<String>) -> Self {
        self.message = Some(message.into());
        self
    }
}

macro_rules! progress_from_pair {
    ($($number:ty),*) => {$(
        impl From<($number, $number)> for Progress {
            fn from((done, total): ($number, $number)) -> Self {
                Self::new(done as f64).of(total as f64)
            }
        }
    )*};
}
progress_from_pair!(i32, u32, i64, u64, usize, f32, f64);

/// Passes on only progress that increases, as the protocol requires.
pub(crate) struct Reporter {
    last: Mutex<f64>,
    listener: Box<dyn Fn(Progress) + Send + Sync>,
}

impl Reporter {
    pub(crate) fn new(listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self {
            last: Mutex::new(f64::NEG_INFINITY),
            listener: Box::new(listener),
        }
    }

    pub(super) fn report(&self, progress: Progress) {
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        if progress.done.is_finite() && progress.done > *last {
            *last = progress.done;
            (self.listener)(progress);
        }
    }
}
