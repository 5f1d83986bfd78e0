//! The switch that makes compiled templates follow their files.

#[cfg(feature = "templates")]
impl super::ServerBuilder {
    /// Reads each template's files again whenever it renders, so that an edit needs no rebuild.
    /// This is for authors, and is what `--watch` does.
    ///
    /// New text must pass the compiler's checks. If it does not, the last good version stays and
    /// the log says why. Templates belong to functions, so this holds for the whole process.
    pub fn watch_templates(self) -> Self {
        crate::model::template::watch();
        self
    }
}
