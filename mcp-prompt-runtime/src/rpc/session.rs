//! What the protocol remembers about one byte stream.

use std::collections::HashMap;

use tokio::sync::{oneshot, watch};

use super::{Later, Outbox, last_meta::LastMeta, listen, revision::Revision};
use crate::server::{Change, Changes, Server};

/// Dropping it says that the client will send no more.
#[derive(Default)]
pub(crate) struct Session {
    handshake: Option<Revision>,
    /// From the handshake until the transport takes it.
    changes: Option<Changes>,
    running: HashMap<String, oneshot::Sender<()>>,
    open: watch::Sender<()>,
    pub(super) last_meta: LastMeta,
    #[cfg(feature = "input")]
    pub(super) input_support: crate::model::input::InputSupport,
    #[cfg(feature = "input")]
    pub(super) questions: std::sync::Arc<super::questions::OpenQuestions>,
}

/// The end of a stream's input, or the server's shutdown.
pub(super) struct Ending {
    open: watch::Receiver<()>,
    server: Server,
}

impl Ending {
    pub(super) async fn wait(&self) {
        let mut open = self.open.clone();
        tokio::select! {
            _ = open.changed() => {}
            () = self.server.stopping() => {}
        }
    }
}

impl Session {
    pub(super) fn revision(&self) -> Option<Revision> {
        self.handshake
    }

    #[cfg_attr(not(feature = "input"), expect(unused_variables))]
    pub(super) fn shake_hands(
        &mut self,
        server: &Server,
        revision: Revision,
        capabilities: Option<&str>,
    ) {
        if self.handshake.replace(revision).is_none() {
            self.changes = Some(server.uncounted_changes());
        }
        #[cfg(feature = "input")]
        {
            self.input_support = super::questions::support(capabilities, revision);
        }
    }

    pub(super) fn ending(&self, server: &Server) -> Ending {
        Ending {
            open: self.open.subscribe(),
            server: server.clone(),
        }
    }

    /// Once, after a handshake: the work of telling the client of changes. Start it only when the
    /// handshake's reply has been written.
    pub(crate) fn take_notifier(
        &mut self,
        server: &Server,
        outbox: &Outbox,
    ) -> Option<impl Future<Output = ()> + Send + use<>> {
        let changes = self.changes.take()?;
        let (outbox, ending) = (outbox.clone(), self.ending(server));
        let wanted = Change {
            prompts: true,
            tools: true,
        };
        Some(async move { listen::forward(changes, wanted, None, &outbox, Some(ending)).await })
    }

    pub(super) fn cancellable(&mut self, id: &str, later: Later) -> Later {
        // Finished requests are swept out just before the table would grow.
        if self.running.len() == self.running.capacity() {
            self.running.retain(|_, cancel| !cancel.is_closed());
            self.running.reserve(self.running.len());
        }
        let (cancel, cancelled) = oneshot::channel();
        self.running.insert(canonical(id), cancel);
        let future = Box::pin(async {
            tokio::select! {
                biased;
                Ok(()) = cancelled => None,
                reply = later.future => reply,
            }
        });
        Later { future, ..later }
    }

    pub(super) fn cancel(&mut self, id: &str) {
        if let Some(cancel) = self.running.remove(&canonical(id)) {
            let _ = cancel.send(());
        }
    }
}

/// One spelling for a string id, however it was escaped.
fn canonical(id: &str) -> String {
    let unescaped = id
        .contains('\\')
        .then(|| serde_json::from_str::<String>(id).ok())
        .flatten();
    unescaped.map_or_else(|| id.to_owned(), |text| format!("\"{text}\""))
}
