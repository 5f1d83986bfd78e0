//! `get`: one prompt, rendered.

use clap::{ArgMatches, Command};

use super::{
    Failure, command,
    screen::{FAINT, STRONG, Screen, one_line, remark},
    values::{self, Pair},
};
use crate::{
    hosts::{Case, placeholders},
    model::{
        content::{Body, Message, Rendered, Role},
        context::Progress,
        prompt::Prompt,
    },
    review::text::counted,
    server::{Server, fitting::Fitting},
};

pub(super) fn command() -> Command {
    let example = command::option("example", "N", "Start from the arguments of an example");
    let get = Command::new("get")
        .about("Render a prompt")
        .arg(command::prompt_name())
        .args(values::options("An argument"))
        .args([
            example.value_parser(clap::value_parser!(usize)),
            command::json(),
        ]);
    #[cfg(feature = "input")]
    let get = get.args(super::questions::options());
    get
}

pub(super) async fn run(server: &Server, options: &ArgMatches) -> Result<(), Failure> {
    let name = command::text(options, "NAME");
    // Before any file is read, since stdin may never end.
    let prompt = server.prompt(name)?;
    let given = values::read(options, server.limits())?;
    let example = match options.get_one("example") {
        Some(&number) => example(&prompt, number)?,
        None => &[],
    };
    let kept = example
        .iter()
        .filter(|(key, _)| given.iter().all(|(other, _)| other != key));
    let mut arguments: Vec<Pair> = kept.chain(&given).cloned().collect();
    let has = |case| matches!(server.fitting, Fitting::Assuming(host) if host.has(case));
    // To show what such a host's model sees, do as it does: send placeholders, and fill them in.
    let typed = (has(Case::Placeholders) && !options.get_flag("json"))
        .then(|| placeholders::put_in(&prompt, &mut arguments));
    let request = || {
        let request = server.request(name).arguments(arguments.iter().cloned());
        request.on_progress(show_progress)
    };
    let mut rendered = match has(Case::Question) {
        #[cfg(feature = "input")]
        false => super::questions::render(request, options).await?,
        _ => request().render().await?,
    };
    if let Some(typed) = typed {
        rendered.messages = vec![Message::user(placeholders::fill(&rendered.text(), &typed))];
    }

    let mut screen = Screen::stdout();
    match options.get_flag("json") {
        true => _ = screen.line(rendered.to_json()),
        false => show(&rendered, &mut screen),
    }
    Ok(screen.print()?)
}

fn example(prompt: &Prompt, number: usize) -> Result<&[Pair], String> {
    let (name, examples) = (prompt.name(), prompt.examples());
    match number.checked_sub(1).and_then(|index| examples.get(index)) {
        Some(example) => Ok(&example.arguments),
        None if examples.is_empty() => Err(format!("`{name}` has no examples.")),
        None => Err(format!(
            "`{name}` has {}, numbered from 1.",
            counted(examples.len(), "example")
        )),
    }
}

fn show_progress(progress: Progress) {
    let total = progress.total.map(|total| format!("/{total}"));
    let message = one_line(&progress.message.unwrap_or_default());
    let line = format!("[{}{}] {message}", progress.done, total.unwrap_or_default());
    remark(FAINT, line.trim_end());
}

fn show(rendered: &Rendered, screen: &mut Screen) {
    // The common case is the text and nothing else, ready for a pipe.
    if let [message] = rendered.messages.as_slice()
        && let (Role::User, Some(text)) = (message.role, message.text())
    {
        screen.text(text);
        if screen.is_for_person() {
            screen.end_line();
        }
        return;
    }
    for (index, message) in rendered.messages.iter().enumerate() {
        screen.text(if index == 0 { "" } else { "\n" });
        screen.styled(STRONG, heading(message)).line("");
        if let Body::Text(text) | Body::EmbeddedText { text, .. } = message.content.body() {
            screen.text(text).end_line();
        }
    }
}

fn heading(message: &Message) -> String {
    let content = &message.content;
    let (kind, data) = match content.body() {
        Body::Text(_) => (None, None),
        Body::Image { data, .. } => (Some("image"), Some(data)),
        Body::Audio { data, .. } => (Some("audio"), Some(data)),
        Body::Link(_) => (Some("link"), None),
        Body::EmbeddedText { .. } => (Some("resource"), None),
        Body::EmbeddedBlob { data, .. } => (Some("resource"), Some(data)),
    };
    let size = data.map(|data| counted(data.len(), "byte"));
    let role = Some(message.role.as_str());
    let parts = [
        role,
        kind,
        content.uri(),
        content.mime_type(),
        size.as_deref(),
    ];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    one_line(&format!("[{}]", parts.join(", ")))
}
