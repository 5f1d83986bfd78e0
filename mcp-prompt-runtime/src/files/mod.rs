//! Serves directories of Markdown files as prompts, and follows their changes.
//!
//! [`walk`] finds the files, [`layout`] groups them into sources, [`directory`] reads the sources
//! that changed, [`document`] makes each a prompt, and [`library`] puts those in the catalog.

mod arguments;
mod body;
mod directory;
mod document;
mod finding;
mod header;
mod host_syntax;
mod jinja;
mod layout;
mod library;
mod load;
mod location;
mod names;
#[cfg(feature = "skills")]
mod skill;
mod text;
mod walk;

use std::{mem, path::PathBuf};

#[cfg(feature = "cli")]
pub(crate) use finding::FileFinding;
#[cfg(feature = "skills")]
pub use skill::embedded_skill;

use crate::server::ServerBuilder;

/// The directories that a builder was given.
#[derive(Default)]
struct Directories {
    paths: Vec<PathBuf>,
}

#[cfg(feature = "files")]
impl ServerBuilder {
    /// Also serves the Markdown prompts and skills under this directory, and follows changes to
    /// them. A later directory overrides an earlier one.
    ///
    /// ```
    /// use mcp_prompt::Server;
    ///
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let folder = tempfile::tempdir()?;
    /// # let prompts = folder.path();
    /// std::fs::write(prompts.join("review.md"), "Review $ARGUMENTS for bugs.")?;
    ///
    /// let server = Server::builder("team", "1.0.0").directory(prompts).build()?;
    /// let rendered = server.get("review", [("input", "main.rs")]).await?;
    /// assert_eq!(rendered.text(), "Review main.rs for bugs.");
    /// # Ok(()) }
    /// ```
    ///
    /// [`build`](Self::build) fails if the directory cannot be read. A bad file is logged and left
    /// out. The manual's `files.md` has the format.
    pub fn directory(mut self, path: impl Into<PathBuf>) -> Self {
        let given = self.settings.features.get_or_default::<Directories>();
        given.paths.push(path.into());
        if !mem::replace(&mut self.adds_prompts_on_build, true) {
            self.on_build.push(Box::new(|server| {
                let given = server.feature::<Directories>();
                server.add_directories(given.map_or(&[], |given| &given.paths))
            }));
        }
        self
    }
}
