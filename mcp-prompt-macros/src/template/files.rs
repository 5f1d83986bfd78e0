//! The files of one template.

use std::{
    env, fs,
    io::ErrorKind,
    path::{Path, PathBuf},
    rc::Rc,
};

pub struct File {
    /// As `include` names it.
    pub name: String,
    pub path: PathBuf,
    pub text: Rc<str>,
}

pub struct Files {
    /// The main template's folder, from the crate's root. Partials are named from there.
    folder: String,
    /// The main template comes first.
    pub loaded: Vec<File>,
}

impl Files {
    /// The files around the main template, and its name among them.
    pub fn around(main: &str) -> (Self, String) {
        let (folder, name) = main.split_at(main.rfind(['/', '\\']).map_or(0, |at| at + 1));
        (
            Self {
                folder: folder.to_owned(),
                loaded: Vec::new(),
            },
            name.to_owned(),
        )
    }

    /// The path that an author knows the file by.
    pub fn shown(&self, name: &str) -> String {
        format!("{}{name}", self.folder)
    }

    /// The text, with plain line ends and no byte order mark.
    pub fn read(&mut self, name: &str) -> Result<Rc<str>, String> {
        if let Some(file) = self.loaded.iter().find(|file| file.name == name) {
            return Ok(file.text.clone());
        }
        let shown = self.shown(name);
        let root = env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default();
        let path = Path::new(&root).join(shown.replace('\\', "/"));
        let text = fs::read_to_string(&path).and_then(|text| match text.contains('\0') {
            // UTF-16 without a byte order mark is valid UTF-8, full of zeros.
            true => Err(ErrorKind::InvalidData.into()),
            false => Ok(text),
        });
        let text = text.map_err(|error| match error.kind() {
            ErrorKind::NotFound => {
                format!("there is no file {shown}, counting from the folder of Cargo.toml")
            }
            ErrorKind::InvalidData => format!("{shown} is not UTF-8; save it in that encoding"),
            kind => format!("cannot read {shown}: {kind}"),
        })?;
        let text = text
            .trim_start_matches('\u{feff}')
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        if self.loaded.is_empty() && text.trim().is_empty() {
            return Err(format!("{shown} is empty"));
        }
        // Unseen spaces after a tag would leave its line in the output.
        let lines = text.split('\n').map(|line| {
            Some(line.trim_end())
                .filter(|line| line.ends_with("%}"))
                .unwrap_or(line)
        });
        let (name, text) = (
            name.to_owned(),
            Rc::<str>::from(lines.collect::<Vec<_>>().join("\n")),
        );
        self.loaded.push(File {
            name,
            path,
            text: text.clone(),
        });
        Ok(text)
    }
}
