//! Arguments as the command line gives them: `KEY=VALUE`, and `--file KEY=PATH`.

use std::{
    fs::File,
    io::{self, Read},
};

use clap::{Arg, ArgAction, ArgMatches};

use super::command;
use crate::{
    limits::Limits,
    review::text::{BYTE_ORDER_MARK, decode, without_mark},
};

pub(super) type Pair = (String, String);

/// Makes an argument take any number of `KEY=VALUE`s.
pub(super) fn repeated_pair(argument: Arg) -> Arg {
    let parse = |text: &str| match text.split_once('=') {
        Some((key, value)) if !key.trim().is_empty() => Ok((key.trim().into(), value.into())),
        _ => Err::<Pair, _>("expected a name, `=` and a value, quoted if it has spaces"),
    };
    argument.action(ArgAction::Append).value_parser(parse)
}

pub(super) fn options(help: &'static str) -> [Arg; 2] {
    let file_help = "Take an argument from a UTF-8 file; `-` is stdin";
    [
        Arg::new("KEY=VALUE").help(help),
        command::option("file", "KEY=PATH", file_help),
    ]
    .map(repeated_pair)
}

/// The arguments that [`options`] gave, with each file read.
pub(super) fn read(options: &ArgMatches, limits: &Limits) -> Result<Vec<Pair>, String> {
    let files: Vec<&Pair> = command::all(options, "file").collect();
    if files.iter().filter(|(_, path)| path == "-").count() > 1 {
        return Err("only one `--file` can be stdin".to_owned());
    }
    let mut pairs: Vec<Pair> = command::all(options, "KEY=VALUE").cloned().collect();
    for (key, path) in files {
        let text =
            read_text(path, limits.argument_bytes).map_err(|problem| match path.as_str() {
                "-" => format!("cannot take `{key}` from stdin: {problem}"),
                _ => format!("cannot take `{key}` from `{path}`: {problem}"),
            })?;
        pairs.push((key.clone(), text));
    }
    Ok(pairs)
}

fn read_text(path: &str, limit: usize) -> Result<String, String> {
    let source: Box<dyn Read> = match path {
        "-" => Box::new(io::stdin()),
        _ => Box::new(File::open(path).map_err(|error| error.to_string())?),
    };
    let mut bytes = Vec::new();
    let enough = (limit as u64).saturating_add(BYTE_ORDER_MARK.len() as u64 + 1);
    let read = source.take(enough).read_to_end(&mut bytes);
    read.map_err(|error| error.to_string())?;
    if without_mark(&bytes).len() > limit {
        return Err(format!(
            "it is over the limit of {limit} bytes for one argument"
        ));
    }
    match decode(&bytes) {
        Ok(text) => Ok(text.to_owned()),
        Err((line, problem)) => Err(format!("line {line} {problem}")),
    }
}
