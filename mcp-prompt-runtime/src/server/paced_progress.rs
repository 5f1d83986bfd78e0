//! Sending a prompt's progress to a client that may be slower than the prompt.

use std::time::Duration;

use tokio::sync::{Notify, watch};

use super::GetRequest;
use crate::model::context::Progress;

/// The least time between two reports, but for the last.
const GAP: Duration = Duration::from_millis(10);

/// A request's progress, from [`GetRequest::paced_progress`].
///
/// ```
/// use mcp_prompt::{Prompt, Server};
///
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let index = Prompt::builder("index").render(|call| {
///     (1..=1000).for_each(|done| call.context().progress((done, 1000)));
///     "Summarise the index."
/// });
/// let server = Server::builder("docs", "1.0.0").without_registered().prompt(index).build()?;
///
/// let (request, progress) = server.request("index").paced_progress();
/// let mut sent = Vec::new();
/// let send = |report: mcp_prompt::Progress| std::future::ready(sent.push(report.done));
/// progress.during(request.render(), send).await?;
/// assert_eq!(sent.last(), Some(&1000.0));
/// # Ok(()) }
/// ```
#[derive(Debug)]
pub struct PacedProgress(watch::Receiver<Progress>);

impl GetRequest {
    /// Like [`on_progress`](Self::on_progress), for a listener that has to wait, as on a network.
    pub fn paced_progress(self) -> (Self, PacedProgress) {
        let (sender, reports) = watch::channel(Progress::new(0));
        let request = self.on_progress(move |progress| drop(sender.send_replace(progress)));
        (request, PacedProgress(reports))
    }
}

impl PacedProgress {
    pub(crate) fn has_unsent(&self) -> bool {
        self.0.borrow().has_changed()
    }

    /// Runs `work`, the request's future, and meanwhile gives `send` the latest report at most
    /// every 10 ms. The prompt never waits for `send`, and its last report is sent before this ends.
    pub async fn during<T, F: Future>(
        mut self,
        work: impl Future<Output = T>,
        mut send: impl FnMut(Progress) -> F,
    ) -> T {
        let finished = Notify::new();
        let work = async {
            let output = work.await;
            finished.notify_one();
            output
        };
        let forward = async {
            loop {
                tokio::select! {
                    biased;
                    () = finished.notified() => break,
                    Ok(()) = self.0.changed() => {}
                }
                let latest = self.0.borrow_and_update().clone();
                send(latest).await;
                if tokio::time::timeout(GAP, finished.notified()).await.is_ok() {
                    break;
                }
            }
            if self.has_unsent() {
                let last = self.0.borrow().clone();
                send(last).await;
            }
        };
        tokio::join!(work, forward).0
    }
}
