//! Directories of Markdown files, tested on real folders through the public API and the binary.

mod body;
mod faults;
mod front_matter;
mod live;
mod names;
mod program;
mod properties;
mod skills;

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use mcp_prompt::{Error, Principal, Server, ServerBuilder};
use tempfile::TempDir;

/// A temporary directory of files.
struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::Builder::new().prefix("team").tempdir().unwrap());
        for (path, text) in files {
            folder.write(path, text);
        }
        folder
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn at(&self, path: &str) -> PathBuf {
        self.path().join(path)
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.at(path).parent().unwrap()).unwrap();
        fs::write(self.at(path), bytes).unwrap();
    }

    #[cfg(unix)]
    fn link(&self, path: &str, target: impl AsRef<Path>) {
        std::os::unix::fs::symlink(target, self.at(path)).unwrap();
    }

    fn builder(&self) -> ServerBuilder {
        builder().directory(self.path())
    }

    fn server(&self) -> Server {
        self.builder().build().unwrap()
    }

    /// The errors and warnings of `check`, with paths from this folder.
    async fn findings(&self, server: &Server) -> Vec<String> {
        let Err(Error::Invalid(problems)) = server.check_prompts().await else {
            return Vec::new();
        };
        let own_path = format!("{}/", self.path().display());
        let shown = problems.iter().map(ToString::to_string);
        shown.map(|one| one.replace(&own_path, "")).collect()
    }

    /// Waits until `check` has a finding with this in it.
    async fn until_found(&self, server: &Server, part: &str) {
        until(async || self.findings(server).await.join("\n").contains(part)).await;
    }
}

fn builder() -> ServerBuilder {
    Server::builder("test", "1").without_registered()
}

/// A server of the one file `p.md`.
fn serving(text: &str) -> (Folder, Server) {
    let folder = Folder::with(&[("p.md", text)]);
    let server = folder.server();
    (folder, server)
}

fn with_scope(server: &Server, scope: &str) -> Server {
    server.with_caller(Principal::new("ada").with_scopes([scope]))
}

fn names(server: &Server) -> Vec<String> {
    let prompts = server.list();
    prompts.iter().map(|one| one.name().to_owned()).collect()
}

async fn text(server: &Server, name: &str, arguments: &[(&str, &str)]) -> String {
    let rendered = server.get(name, arguments.iter().copied()).await;
    rendered.unwrap().text()
}

/// Waits long enough for a loaded machine. Only a failing test waits that long.
async fn until(mut is_met: impl AsyncFnMut() -> bool) {
    let waiting = async {
        while !is_met().await {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    let waited = tokio::time::timeout(Duration::from_secs(60), waiting).await;
    waited.expect("the change never arrived");
}

async fn until_says(server: &Server, name: &str, expected: &str) {
    until(async || (server.get(name, []).await).is_ok_and(|got| got.text() == expected)).await;
}

#[track_caller]
fn assert_has(findings: &[String], parts: &[&str]) {
    let has_all = |finding: &String| parts.iter().all(|part| finding.contains(part));
    assert!(findings.iter().any(has_all), "{parts:?} in {findings:#?}");
}
