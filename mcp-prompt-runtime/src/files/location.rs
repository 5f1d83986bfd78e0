//! A [`Location`] for a file that is found at run time.

use std::{
    collections::BTreeSet,
    sync::{Mutex, PoisonError},
};

use crate::model::prompt::Location;

/// The top of this file. A `Location` holds a `'static` path, so each path is kept, once, however
/// often its file is read again.
pub(super) fn of_file(path: &str) -> Location {
    static PATHS: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut paths = PATHS.lock().unwrap_or_else(PoisonError::into_inner);
    let known = paths.get(path).copied();
    let file = known.unwrap_or_else(|| Box::leak(path.into()));
    paths.insert(file);
    Location {
        file,
        line: 1,
        module: "",
    }
}
