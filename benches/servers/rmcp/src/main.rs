mod constant;
mod skills;
mod wide;

use std::sync::Arc;

use common::wide::{paths_of, ranked};
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    handler::server::{
        router::prompt::{PromptRoute, PromptRouter},
        skill_catalog::SkillCatalog,
        wrapper::Parameters,
    },
    model::*,
    prompt, prompt_handler, prompt_router, schemars,
    service::RequestContext,
};
use serde::Deserialize;

struct Catalog {
    router: PromptRouter<Self>,
    /// Whether completion matches anywhere and in any case, and not by prefix alone.
    ranks: bool,
}

#[derive(Deserialize, schemars::JsonSchema)]
struct GreetArgs {
    /// Who to greet
    name: String,
}

#[derive(Deserialize, schemars::JsonSchema)]
struct ReviewArgs {
    /// Programming language
    language: String,
    /// The code to review
    code: String,
    /// What to look at
    focus: Option<String>,
    /// Most findings to report
    max_findings: Option<String>,
}

#[prompt_router]
impl Catalog {
    /// Review a piece of code
    #[prompt]
    async fn code_review(
        &self,
        Parameters(args): Parameters<ReviewArgs>,
    ) -> Result<Vec<PromptMessage>, ErrorData> {
        let max = args.max_findings.map(|m| m.parse()).transpose();
        let max = max.map_err(|e| ErrorData::invalid_params(format!("max_findings: {e}"), None))?;
        let text = common::review_text(&args.language, &args.code, args.focus.as_deref(), max);
        Ok(vec![
            PromptMessage::new_text(Role::User, text),
            PromptMessage::new_text(Role::Assistant, "I will review it."),
        ])
    }

    /// Greet someone
    #[prompt]
    async fn greet(&self, Parameters(args): Parameters<GreetArgs>) -> Vec<PromptMessage> {
        let text = format!("Hello, {}!", args.name);
        vec![PromptMessage::new_text(Role::User, text)]
    }
}

#[prompt_handler(router = self.router)]
impl ServerHandler for Catalog {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder()
            .enable_prompts()
            .enable_completions();
        ServerConfig::new(capabilities.build())
    }

    async fn complete(
        &self,
        request: CompleteRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CompleteResult, ErrorData> {
        let Reference::Prompt(prompt) = &request.r#ref else {
            return Ok(CompleteResult::default());
        };
        let typed = &request.argument.value;
        let (values, total) = match (prompt.name.as_str(), request.argument.name.as_str()) {
            ("code_review", "language") => common::languages(typed),
            ("open", argument) if self.ranks => ranked(argument, typed),
            ("open", argument) => common::starting_with(paths_of(argument), typed),
            _ => return Ok(CompleteResult::default()),
        };
        CompletionInfo::with_pagination(values, Some(total), total > 100)
            .map(CompleteResult::new)
            .map_err(|e| ErrorData::internal_error(e, None))
    }
}

#[derive(Deserialize, schemars::JsonSchema)]
struct BriefingArgs {
    topic: String,
    audience: String,
    tone: String,
}

fn briefing(_: &Catalog, Parameters(args): Parameters<BriefingArgs>) -> Vec<PromptMessage> {
    let text = common::files::briefing(&args.topic, &args.audience, &args.tone);
    vec![PromptMessage::new_text(Role::User, text)]
}

fn catalog() -> Arc<Catalog> {
    // With `--briefings`, the catalog is that of a folder of prompt files.
    let has_briefings = common::flag("--briefings");
    let mut router = match has_briefings {
        true => PromptRouter::new(),
        false => Catalog::prompt_router(),
    };
    if common::flag("--wide") {
        router += Catalog::wide_router();
    }
    for name in common::filler_names() {
        let args = common::FILLER_ARGS.map(|(name, about)| {
            PromptArgument::new(name)
                .with_description(about)
                .with_required(true)
        });
        let prompt = Prompt::new(name, Some(common::FILLER_DESCRIPTION), Some(args.into()));
        router.add_route(match has_briefings {
            true => PromptRoute::new(prompt, briefing),
            false => PromptRoute::new_dyn(prompt, |_| {
                let messages = vec![PromptMessage::new_text(Role::User, "filler")];
                Box::pin(async { Ok(GetPromptResult::new(messages).into()) })
            }),
        });
    }
    Arc::new(Catalog {
        router,
        ranks: common::flag("--ranks"),
    })
}

async fn serve_stdio(handler: impl ServerHandler) {
    let running = handler.serve(rmcp::transport::io::stdio_pipes()).await;
    running.expect("start").waiting().await.expect("serve");
}

fn main() {
    if let Some(folder) = common::option("--skills") {
        let skills = SkillCatalog::from_dir(folder).expect("a folder of skills");
        return common::run(serve_stdio(skills::Skills(skills)));
    }
    if common::flag("--constant") {
        return common::run(serve_stdio(constant::Constant));
    }
    let catalog = catalog();
    common::run(async {
        if let Some(addr) = common::http_addr() {
            use rmcp::transport::streamable_http_server::{
                StreamableHttpServerConfig, StreamableHttpService,
                session::{local::LocalSessionManager, never::NeverSessionManager},
            };
            let config = StreamableHttpServerConfig::default()
                .with_legacy_session_mode(false)
                .with_max_request_body_bytes(16 << 20)
                .with_json_response(true);
            let (router, handler) = (axum::Router::new(), move || Ok(catalog.clone()));
            let router = if common::flag("--sessions") {
                let sessions = Arc::new(LocalSessionManager::default());
                let config = config.with_legacy_session_mode(true);
                router.route_service(
                    "/mcp",
                    StreamableHttpService::new(handler, sessions, config),
                )
            } else {
                let sessions = Arc::new(NeverSessionManager::default());
                router.route_service(
                    "/mcp",
                    StreamableHttpService::new(handler, sessions, config),
                )
            };
            return common::serve_axum!(addr, router);
        }
        serve_stdio(catalog).await;
    })
}
