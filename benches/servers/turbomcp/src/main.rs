use turbomcp::{
    neutral::{
        CompleteParams, CompleteResult, CompletionReference, GetPromptResult, PromptMessage,
    },
    prelude::*,
};

#[derive(Clone)]
struct Catalog;

// `#[server]` must see every prompt in one impl block, so the filler loop wraps the whole block.
macro_rules! catalog {
    ($($filler:ident)*) => {
        #[server(name = "peer", version = "0")]
        impl Catalog {
            /// Review a piece of code
            #[prompt]
            async fn code_review(
                &self,
                #[description("Programming language")] language: String,
                #[description("The code to review")] code: String,
                #[description("What to look at")] focus: Option<String>,
                #[description("Most findings to report")] max_findings: Option<String>,
            ) -> McpResult<GetPromptResult> {
                let max = max_findings.map(|m| m.parse()).transpose();
                let max = max.map_err(|e| McpError::invalid_params(format!("max_findings: {e}")))?;
                let text = common::review_text(&language, &code, focus.as_deref(), max);
                Ok(GetPromptResult::new(vec![
                    PromptMessage::user_text(text),
                    PromptMessage::assistant_text("I will review it."),
                ]))
            }

            #[completion]
            async fn complete(&self, params: CompleteParams) -> McpResult<CompleteResult> {
                Ok(match &params.reference {
                    CompletionReference::Prompt { name }
                        if name == "code_review" && params.argument.name == "language" =>
                    {
                        let (values, total) = common::languages(&params.argument.value);
                        CompleteResult::new(values)
                            .with_total(total)
                            .with_has_more(total > 100)
                    }
                    _ => CompleteResult::new(vec![]),
                })
            }

            /// Greet someone
            #[prompt]
            async fn greet(&self, #[description("Who to greet")] name: String) -> String {
                format!("Hello, {name}!")
            }

            $(
                #[prompt("A filler prompt that pads the catalog to a realistic size")]
                #[allow(unused_variables)]
                async fn $filler(
                    &self,
                    #[description("What to write about")] topic: String,
                    #[description("Who will read it")] audience: String,
                    #[description("How it should sound")] tone: String,
                ) -> String {
                    "filler".into()
                }
            )*
        }
    };
}

catalog! {
    filler_000 filler_001 filler_002 filler_003 filler_004 filler_005 filler_006 filler_007
    filler_008 filler_009 filler_010 filler_011 filler_012 filler_013 filler_014 filler_015
    filler_016 filler_017 filler_018 filler_019 filler_020 filler_021 filler_022 filler_023
    filler_024 filler_025 filler_026 filler_027 filler_028 filler_029 filler_030 filler_031
    filler_032 filler_033 filler_034 filler_035 filler_036 filler_037 filler_038 filler_039
    filler_040 filler_041 filler_042 filler_043 filler_044 filler_045 filler_046 filler_047
    filler_048 filler_049 filler_050 filler_051 filler_052 filler_053 filler_054 filler_055
    filler_056 filler_057 filler_058 filler_059 filler_060 filler_061 filler_062 filler_063
    filler_064 filler_065 filler_066 filler_067 filler_068 filler_069 filler_070 filler_071
    filler_072 filler_073 filler_074 filler_075 filler_076 filler_077 filler_078 filler_079
    filler_080 filler_081 filler_082 filler_083 filler_084 filler_085 filler_086 filler_087
    filler_088 filler_089 filler_090 filler_091 filler_092 filler_093 filler_094 filler_095
    filler_096 filler_097 filler_098 filler_099
}

fn main() {
    common::run(async {
        if let Some(addr) = common::http_addr() {
            use turbomcp::http::{HttpConfig, router};
            let app = router(
                Catalog.into_server().build(),
                HttpConfig::new().path("/mcp"),
            );
            return common::serve_axum!(addr, app);
        }
        // Not the SDK's default: its line transport over non-blocking pipes (needs piped stdio).
        if common::flag("--pipes") {
            use std::os::fd::AsFd;
            use tokio::net::unix::pipe::{Receiver, Sender};
            let input = std::io::stdin()
                .as_fd()
                .try_clone_to_owned()
                .and_then(Receiver::from_owned_fd);
            let output = std::io::stdout()
                .as_fd()
                .try_clone_to_owned()
                .and_then(Sender::from_owned_fd);
            let transport = turbomcp_transport_stdio::LineTransport::new(
                tokio::io::BufReader::new(input.expect("stdin is a pipe")),
                output.expect("stdout is a pipe"),
                turbomcp::DefaultCodec::default(),
            );
            let service = turbomcp::LegacySessionAdapter::new(Catalog.into_server().build());
            return turbomcp::serve(transport, service).await.expect("serve");
        }
        Catalog.run_stdio().await.expect("serve");
    })
}
