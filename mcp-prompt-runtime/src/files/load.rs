//! Reads one source from the disk, and makes its prompt.

use std::{
    fs::File,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    sync::Arc,
};

use mcp_prompt_checks::front_matter::Mistake;

use super::{
    document::{Additions, Document},
    finding::{FileFinding, Notes, Refused},
    layout::{Kind, Name, Source},
    text,
    walk::Found,
};
use crate::{model::prompt::Prompt, server::polling::Stamp};

/// A directory, as reading its files needs it.
#[derive(Clone, Copy)]
pub(super) struct Root<'a> {
    /// As the user gave it, for messages.
    pub(super) shown: &'a Path,
    /// With its links, which may later lead elsewhere.
    pub(super) absolute: &'a Path,
    /// Without links.
    pub(super) real: &'a Path,
}

impl<'a> Root<'a> {
    pub(super) fn show(self, path: &str) -> String {
        self.shown.join(path).to_string_lossy().into_owned()
    }

    pub(super) fn name(self, kind: Kind, main_path: &'a str) -> Name<'a> {
        let own = self.shown.file_name().or(self.real.file_name());
        let own = own.and_then(|own| own.to_str()).unwrap_or_default();
        Name::of(kind, main_path, own)
    }

    /// Reads a partial of the template at this path, and adds it to `watched`.
    pub(super) fn partial(
        self,
        template: &str,
        name: &str,
        watched: &mut Vec<(PathBuf, Option<Stamp>)>,
    ) -> io::Result<String> {
        let path = self.real.join(template).with_file_name(name);
        watched.push((path.clone(), Stamp::at(&path)));
        let target = path.canonicalize()?;
        if !target.starts_with(self.real) || !target.is_file() {
            return Err(io::Error::other("it is not a file in the directory"));
        }
        text::decoded(text::read(File::open(target)?, 0)?)
    }
}

/// What came of reading a source.
#[derive(Default)]
pub(super) struct Loaded {
    /// The last good version. There are several only if a skill has skills inside it.
    pub(super) offers: Vec<Offer>,
    pub(super) findings: Vec<FileFinding>,
    /// The partials that it asked for.
    pub(super) watched: Vec<(PathBuf, Option<Stamp>)>,
    /// Whether a read failed in a way that may pass.
    pub(super) needs_retry: bool,
}

/// A prompt that a file offers to the catalog.
#[derive(Clone)]
pub(super) struct Offer {
    pub(super) prompt: Arc<Prompt>,
    pub(super) has_name_on_disk: bool,
    #[cfg(feature = "skills")]
    pub(super) kept: Option<Arc<super::skill::Kept>>,
}

impl Offer {
    pub(super) fn new(prompt: Prompt, name_on_disk: &str) -> Self {
        Self {
            has_name_on_disk: prompt.name() == name_on_disk,
            prompt: Arc::new(prompt),
            #[cfg(feature = "skills")]
            kept: None,
        }
    }
}

impl Loaded {
    pub(super) fn of(source: &Source, previous: Option<&Self>, root: Root<'_>) -> Self {
        let previous = previous.map_or(&[][..], |previous| &previous.offers);
        let mut loaded = Self::default();
        match source.kind {
            #[cfg(feature = "skills")]
            Kind::Skill => super::skill::load(&mut loaded, source, previous, root),
            _ if loaded.read_prompt(source, root).is_err() => loaded.offers = previous.to_vec(),
            _ => {}
        }
        // A file that was saved again with the same text is no change to tell subscribers of.
        if let ([new], [old]) = (&mut loaded.offers[..], previous)
            && new.prompt.revision() == old.prompt.revision()
        {
            new.prompt = old.prompt.clone();
        }
        loaded
    }

    fn read_prompt(&mut self, source: &Source, root: Root<'_>) -> Result<(), Refused> {
        let name = root.name(source.kind, &source.main.path);
        let on_disk = name.joined();
        let mut text = self.read(&source.main, root, &on_disk, text::decoded)?;
        if let (Kind::Pattern, [end]) = (source.kind, source.others.as_slice()) {
            let end = self.read(end, root, &on_disk, text::decoded)?;
            let end = end.trim_start_matches(['\u{feff}', '\r', '\n']);
            text = format!("{}\n\n{end}", text.trim_end_matches(['\r', '\n']));
        }
        let text = text::with_plain_line_ends(&Arc::new(text));
        let notes = &mut Notes {
            file: &root.show(&source.main.path),
            prompt: &on_disk,
            findings: &mut self.findings,
        };
        let document = Document::read(&text, notes)?;
        if source.kind == Kind::Skill && !document.is_user_invocable(notes)? {
            return Ok(());
        }
        let partial = &mut |name: &str| root.partial(&source.main.path, name, &mut self.watched);
        let prompt = document.prompt(name, Additions::default(), partial, notes)?;
        self.offers.push(Offer::new(prompt, &on_disk));
        Ok(())
    }

    /// Reads a file and converts its bytes, or notes why that failed.
    pub(super) fn read<T>(
        &mut self,
        file: &Found,
        root: Root<'_>,
        prompt: &str,
        convert: impl FnOnce(Vec<u8>) -> io::Result<T>,
    ) -> Result<T, Refused> {
        let opened = file.open(root.real);
        let bytes = opened.and_then(|opened| text::read(opened, file.stamp.size));
        bytes.and_then(convert).map_err(|error| {
            self.needs_retry |= may_pass(&error);
            let mistake = Mistake::new(1, format!("the file cannot be read: {error}"));
            let finding = FileFinding::error(&root.show(&file.path), prompt, "bad-file", mistake);
            self.findings.push(finding);
            Refused
        })
    }
}

/// Whether reading a file may work later, though its stamp stays the same.
pub(super) fn may_pass(error: &io::Error) -> bool {
    !matches!(
        error.kind(),
        ErrorKind::InvalidData | ErrorKind::PermissionDenied
    )
}
