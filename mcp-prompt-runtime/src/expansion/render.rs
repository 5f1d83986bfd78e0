//! Starting and finishing a prompt. Closures come boxed, so that none of this is generic.

use std::{future, sync::Arc};

use crate::model::{
    arguments::{BoxFuture, Call, Hook, HookFn},
    completion::Suggestions,
    content::Rendered,
    error::PromptError,
    prompt::{Location, Prompt, PromptBuilder, Render, RenderFn},
};

/// A future, unless reading its parameters failed.
type Started<'a, T> = Result<BoxFuture<'a, Result<T, PromptError>>, PromptError>;
type StartFn = dyn Fn(Call<'_>) -> Started<'_, Rendered> + Send + Sync;
type StartHookFn =
    dyn for<'a> Fn(Call<'a>, &'a str, &'a mut Suggestions) -> Started<'a, ()> + Send + Sync;

/// Starts a prompt that is defined at this place.
pub fn start(name: &str, file: &'static str, line: u32, module: &'static str) -> PromptBuilder {
    let mut prompt = Prompt::builder(name);
    prompt.0.location = Location { file, line, module };
    prompt
}

/// Finishes a prompt that is a plain `fn`.
pub fn finish_plain(prompt: PromptBuilder, render: Box<RenderFn>) -> Prompt {
    prompt.finish(Render::Plain(render.into()))
}

/// Finishes a `blocking` prompt.
pub fn finish_blocking(prompt: PromptBuilder, render: Box<RenderFn>) -> Prompt {
    prompt.finish(Render::Blocking(render.into()))
}

/// Finishes an async prompt.
pub fn finish_async(prompt: PromptBuilder, start: Box<StartFn>) -> Prompt {
    prompt.finish(Render::Async(Arc::new(move |call| or_failed(start(call)))))
}

/// Boxes an author's future, with what turns its output into ours.
pub fn boxed<'a, F: Future + Send + 'a, T>(
    future: F,
    finish: impl FnOnce(F::Output) -> Result<T, PromptError> + Send + 'a,
) -> Started<'a, T> {
    Ok(Box::pin(async move { finish(future.await) }))
}

/// Gives the argument with this name its hook.
pub fn hook(prompt: &mut PromptBuilder, name: &str, hook: Box<HookFn>) {
    set_hook(prompt, name, Hook::Plain(hook.into()));
}

/// Gives the argument with this name a hook that awaits.
pub fn hook_async(prompt: &mut PromptBuilder, name: &str, start: Box<StartHookFn>) {
    let hook = Hook::Async(Arc::new(move |call, typed, sink| {
        or_failed(start(call, typed, sink))
    }));
    set_hook(prompt, name, hook);
}

fn set_hook(prompt: &mut PromptBuilder, name: &str, hook: Hook) {
    let mut arguments = prompt.0.arguments.iter_mut();
    if let Some(argument) = arguments.rfind(|argument| argument.name() == name) {
        argument.options_mut().hook = Some(hook);
    }
}

/// Records a file that the prompt's code includes, for the lock file.
pub fn include(prompt: &mut PromptBuilder, contents: &'static (impl AsRef<[u8]> + ?Sized)) {
    prompt.0.included.push(contents.as_ref());
}

fn or_failed<'a, T: Send + 'a>(started: Started<'a, T>) -> BoxFuture<'a, Result<T, PromptError>> {
    started.unwrap_or_else(|error| Box::pin(future::ready(Err(error))))
}
