//! `skill!`: checks a folder, embeds its files and registers it.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use mcp_prompt_checks::{
    front_matter::{self, FrontMatter, Mistake, Unclosed},
    skill::{self, MAIN_FILE},
};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{LitStr, Token, parse::ParseStream};
use walkdir::WalkDir;

use crate::{mistakes::Mistakes, tokens};

/// A file of the skill.
struct File {
    /// From the skill's folder, with `/` between its parts.
    name: String,
    path: PathBuf,
    size: u64,
}

/// Reads `"folder"`, and an optional `crate = path` after it.
pub fn parse(input: ParseStream) -> syn::Result<(LitStr, Option<syn::Path>)> {
    let (folder, mut krate) = (input.parse()?, None);
    if input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
        input.parse::<Token![crate]>()?;
        input.parse::<Token![=]>()?;
        krate = Some(input.parse()?);
        input.parse::<Option<Token![,]>>()?;
    }
    Ok((folder, krate))
}

pub fn expand((literal, krate): (LitStr, Option<syn::Path>)) -> TokenStream {
    let shown = literal.value().replace('\\', "/");
    let shown = shown.trim_end_matches('/');
    let folder = Path::new(&env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join(shown);
    let mut mistakes = Mistakes::default();
    let (files, empty_folders) = files_in(&folder, shown).unwrap_or_else(|problem| {
        mistakes.at(&literal, problem);
        Default::default()
    });
    if mistakes.count() == 0 {
        for Mistake { line, message } in check(&folder, &files) {
            mistakes.at(&literal, format!("{shown}/{MAIN_FILE}:{line}: {message}"));
        }
    }
    for file in files.iter().filter(|file| is_restricted_skill(file)) {
        let name = &file.name;
        let message = format!(
            "{shown}/{name} may have `scopes`, but all who see the skill around it could read it; move it out"
        );
        mistakes.at(&literal, message);
    }
    if mistakes.count() > 0 {
        return quote!(#mistakes);
    }

    let folder = folder.to_string_lossy();
    let files = files.iter().map(|File { name, path, .. }| {
        let path = path.to_string_lossy();
        quote!((#name, ::core::include_bytes!(#path)))
    });
    let items = quote! {
        fn __mcp_skill() -> __mcp::Prompt {
            __mcp::embedded_skill(#shown, #folder, ::core::module_path!(), &[#(#files),*], &[#(#empty_folders),*])
        }
        __mcp::submit!(__mcp::Registration(__mcp_skill));
    };
    let krate = krate.map_or(quote!(::mcp_prompt), |path| quote!(#path));
    tokens::scoped(&krate, &items)
}

/// The files, sorted by name, and the empty folders. What is hidden does not count.
fn files_in(folder: &Path, shown: &str) -> Result<(Vec<File>, Vec<String>), String> {
    let real = folder.canonicalize().ok().filter(|real| real.is_dir());
    let real = real.ok_or_else(|| {
        format!("there is no folder {shown}, counting from the folder of Cargo.toml")
    })?;
    let is_hidden = |name: &std::ffi::OsStr| name.as_encoded_bytes().starts_with(b".");
    let entries = WalkDir::new(&real).follow_links(true).into_iter();
    let (mut files, mut empty_folders) = (Vec::new(), Vec::new());
    for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.file_name())) {
        let entry = entry.map_err(|error| format!("cannot read {shown}: {error}"))?;
        let relative = entry.path().strip_prefix(&real).unwrap_or(entry.path());
        let name = relative
            .to_str()
            .map(|name| name.replace(std::path::MAIN_SEPARATOR, "/"));
        let name = name.ok_or_else(|| format!("a name in {shown} is not UTF-8: {relative:?}"))?;
        let unreadable = |error| format!("cannot read {shown}/{name}: {error}");
        let target = entry.path().canonicalize().map_err(unreadable)?;
        if !(target.strip_prefix(&real)).is_ok_and(|inside| !inside.iter().any(is_hidden)) {
            return Err(format!(
                "{shown}/{name} links to a hidden file, or out of the skill"
            ));
        }
        // A folder comes just before what it holds.
        empty_folders.pop_if(|last| relative.starts_with(last));
        if entry.file_type().is_dir() && entry.depth() > 0 {
            empty_folders.push(name + "/");
        } else if entry.file_type().is_file() {
            let size = target.metadata().map_err(unreadable)?.len();
            let path = folder.join(relative);
            files.push(File { name, path, size });
        }
    }
    empty_folders.sort();
    files.sort_by(|a, b| a.name.cmp(&b.name));
    match files.iter().any(|file| file.name == MAIN_FILE) {
        true => Ok((files, empty_folders)),
        false => Err(format!("the folder {shown} has no {MAIN_FILE}")),
    }
}

fn check(folder: &Path, files: &[File]) -> Vec<Mistake> {
    let text = match fs::read_to_string(folder.join(MAIN_FILE)) {
        Ok(text) => text,
        Err(error) => return vec![Mistake::new(1, format!("it cannot be read: {error}"))],
    };
    let split = match front_matter::split(&text) {
        Ok(split) => split,
        Err(Unclosed(line)) => return vec![Mistake::new(line, Unclosed::MESSAGE)],
    };
    let front = match FrontMatter::read(&split) {
        Ok(front) => front,
        Err(mistake) => return vec![mistake],
    };
    let sizes: Vec<_> = files.iter().map(|file| (&*file.name, file.size)).collect();
    let mut mistakes = skill::mistakes(&split, &front, &sizes);
    mistakes.extend(front.bad_keys().map(|key| key.mistake));
    mistakes.extend(skill::broken_links(&split, &sizes));
    mistakes
}

/// Whether the file makes a skill inside this one, which not everyone may be meant to see.
fn is_restricted_skill(file: &File) -> bool {
    let is_open = || {
        let text = fs::read_to_string(&file.path).ok()?;
        let front = FrontMatter::read(&front_matter::split(&text).ok()?).ok()?;
        Some(front.get("scopes").is_none() && !front.bad_keys().any(|key| key.loses_scopes))
    };
    file.name.ends_with(&format!("/{MAIN_FILE}")) && is_open() != Some(true)
}
