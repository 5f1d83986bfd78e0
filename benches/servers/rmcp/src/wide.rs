//! The prompts of the workloads beyond the main twenty, served with `--wide`.

use base64::{Engine, engine::general_purpose::STANDARD};
use rmcp::{
    ErrorData, handler::server::wrapper::Parameters, model::*, prompt, prompt_router, schemars,
};
use serde::Deserialize;

use crate::{Catalog, GreetArgs};

#[derive(Deserialize, schemars::JsonSchema)]
struct PictureArgs {
    kib: String,
}

#[derive(Deserialize, schemars::JsonSchema)]
struct ReleaseArgs {
    version: String,
    changes: String,
}

#[prompt_router(router = "wide_router", vis = "pub(crate)")]
impl Catalog {
    #[prompt]
    async fn picture(
        &self,
        Parameters(args): Parameters<PictureArgs>,
    ) -> Result<Vec<PromptMessage>, ErrorData> {
        let kib = args
            .kib
            .parse()
            .map_err(|_| ErrorData::invalid_params("kib", None))?;
        let data = STANDARD.encode(common::wide::image(kib));
        Ok(vec![PromptMessage::new(
            Role::User,
            ContentBlock::image(data, "image/png"),
        )])
    }

    /// rmcp has no templates, so this is `format!`.
    #[prompt]
    async fn release(&self, Parameters(args): Parameters<ReleaseArgs>) -> Vec<PromptMessage> {
        let text = common::wide::release_text(&args.version, &args.changes);
        vec![PromptMessage::new_text(Role::User, text)]
    }

    #[prompt]
    async fn announce(&self, args: Parameters<ReleaseArgs>) -> Vec<PromptMessage> {
        self.release(args).await
    }

    #[prompt]
    async fn welcome(&self, args: Parameters<GreetArgs>) -> Vec<PromptMessage> {
        self.greet(args).await
    }

    #[prompt]
    async fn pooled(&self, Parameters(args): Parameters<GreetArgs>) -> Vec<PromptMessage> {
        let text = tokio::task::spawn_blocking(move || format!("Hello, {}!", args.name));
        let text = text.await.expect("no panic");
        vec![PromptMessage::new_text(Role::User, text)]
    }

    #[prompt]
    async fn waits(&self) -> Vec<PromptMessage> {
        tokio::time::sleep(common::wide::WAIT).await;
        vec![PromptMessage::new_text(Role::User, "Done.")]
    }
}
