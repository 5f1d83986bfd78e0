//! What the targets share.

use std::sync::LazyLock;

use mcp_prompt::{Server, ServerBuilder};
use tokio::runtime::{Builder, Runtime};

/// Runs on a paused clock, so that prompts which sleep cost no time.
pub fn run<T>(work: impl Future<Output = T>) -> T {
    static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
        let mut builder = Builder::new_current_thread();
        builder.enable_time().start_paused(true).build().unwrap()
    });
    RUNTIME.block_on(work)
}

/// Limits are small, so that short inputs reach them.
pub fn builder() -> ServerBuilder {
    let builder = mcp_prompt_wire::well_behaved().tools("tool");
    let builder = builder.state_key(&[7; 32]).completions_per_second(u32::MAX);
    builder.limits(|limits| {
        limits.arguments = 6;
        limits.batch_messages = 4;
        limits.json_depth = 8;
        limits.page_size = 3;
        limits.requests_in_flight = 3;
        limits.subscriptions = 2;
    })
}

pub static SERVER: LazyLock<Server> = LazyLock::new(|| builder().build().unwrap());
