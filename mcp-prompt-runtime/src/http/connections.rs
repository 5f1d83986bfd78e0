//! The open connections of our own listener: how many there may be, and which one makes way.

use std::{
    collections::HashMap,
    io::Write,
    net::IpAddr,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use tokio::{
    net::TcpStream,
    runtime::Handle,
    task::{self, AbortHandle, JoinSet},
    time::Instant,
};

use super::refusal::RefusalLog;
use crate::{
    rpc::RpcError,
    server::{
        CallError, Ticket,
        load::{Load, RESERVE_PART, Resource},
        rate::CallerKey,
    },
};

/// A connection that has sent no request is spared for this long, since one may be on its way.
const GRACE: Duration = Duration::from_secs(1);
/// When more than this many have sent none, it is a flood, and they are the first to be closed.
const MOST_SILENT: usize = 8;

pub(super) struct Connections {
    load: Arc<Load>,
    log: Arc<RefusalLog>,
    runtime: Handle,
    tasks: JoinSet<()>,
    open: HashMap<task::Id, Connection>,
}

struct Connection {
    caller: CallerKey,
    activity: Activity,
    task: AbortHandle,
    _ticket: Ticket,
}

/// What a connection is doing. Its task writes this, and the listener reads it.
#[derive(Clone)]
pub(super) struct Activity(Arc<Mutex<State>>);

#[derive(Clone, Copy)]
enum State {
    /// It has sent no request since it was accepted, at this time.
    Silent(Instant),
    Busy,
    /// It has been between requests since this time.
    Idle(Instant),
}

/// Marks a connection as busy until dropped.
pub(super) struct InUse(Activity);

impl Activity {
    pub(super) fn begin_request(&self) -> InUse {
        self.set(State::Busy);
        InUse(self.clone())
    }

    fn set(&self, state: State) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = state;
    }

    fn get(&self) -> State {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for InUse {
    fn drop(&mut self) {
        self.0.set(State::Idle(Instant::now()));
    }
}

impl Connections {
    /// Lowers the server's limits to what the process's descriptors allow. Nothing that keeps a
    /// connection busy can have them all: an answer, a cancellation and another principal behind
    /// the same proxy each need one.
    pub(super) fn new(load: Arc<Load>, log: Arc<RefusalLog>, runtime: Handle) -> Self {
        load.lower_limit(Resource::Connections, spare_descriptors());
        let connections = load.limit(Resource::Connections);
        for resource in [
            Resource::Requests,
            Resource::Subscriptions,
            Resource::Questions,
        ] {
            load.lower_limit(resource, connections - connections / RESERVE_PART);
        }
        Self {
            load,
            log,
            runtime,
            tasks: JoinSet::new(),
            open: HashMap::default(),
        }
    }

    /// Spawns `serve` for a new connection. At the limit it closes an unused connection to make
    /// room, or else refuses the new one.
    pub(super) async fn admit<F: Future<Output = ()> + Send + 'static>(
        &mut self,
        socket: TcpStream,
        peer: IpAddr,
        serve: impl FnOnce(TcpStream, Activity) -> F,
    ) {
        let caller = CallerKey::of_address(peer);
        let mut ticket = self.load.ticket_for(Some(caller));
        if let Err(error) = ticket.try_add(Resource::Connections, 1) {
            let Some(unused) = self.unused(caller).map(|unused| unused.task.clone()) else {
                return self.refuse(socket, peer, error);
            };
            unused.abort();
            // Its descriptor is free only when its task has ended.
            while self.open.contains_key(&unused.id()) {
                self.next_closed().await;
            }
            ticket.force(Resource::Connections, 1);
        }
        let activity = Activity(Arc::new(Mutex::new(State::Silent(Instant::now()))));
        let task = (self.tasks).spawn_on(serve(socket, activity.clone()), &self.runtime);
        let connection = Connection {
            caller,
            activity,
            task,
            _ticket: ticket,
        };
        self.open.insert(connection.task.id(), connection);
    }

    /// Waits for a connection to end. `None` if there are none.
    pub(super) async fn next_closed(&mut self) -> Option<()> {
        let ended = self.tasks.join_next_with_id().await?;
        let id = ended.map_or_else(|error| error.id(), |(id, ())| id);
        self.open.remove(&id).map(drop)
    }

    /// The connection that can best be closed for this caller. One who has many gives up its own.
    fn unused(&self, caller: CallerKey) -> Option<&Connection> {
        let own = self.open.values().filter(|open| open.caller == caller);
        let has_many = own.count() > self.load.limit(Resource::Connections) / RESERVE_PART.pow(2);
        let (mut silent, mut idle) = (Vec::new(), Vec::new());
        for open in self.open.values() {
            match open.activity.get() {
                _ if has_many && open.caller != caller => {}
                State::Silent(since) => silent.push((since, open)),
                State::Idle(since) => idle.push((since, open)),
                State::Busy => {}
            }
        }
        if silent.len() <= MOST_SILENT {
            silent.retain(|(since, _)| since.elapsed() > GRACE);
        }
        let candidates = if silent.is_empty() { idle } else { silent };
        let (_, oldest) = candidates.into_iter().min_by_key(|&(since, _)| since)?;
        Some(oldest)
    }

    /// Answers without reading the request, since waiting for it would hold a descriptor.
    fn refuse(&self, socket: TcpStream, peer: IpAddr, error: CallError) {
        let line = format!(
            "a connection was refused at the limit of {}; raise `ulimit -n` or the limit `connections`",
            self.load.limit(Resource::Connections)
        );
        self.log.write("refused_connection", Some(peer), &line);
        let mut body = Vec::new();
        RpcError::from(error).write(None, &mut body);
        let head = format!(
            "HTTP/1.1 503 Service Unavailable\r\ncontent-type: application/json\r\n\
             retry-after: 1\r\nconnection: close\r\ncontent-length: {}\r\n\r\n",
            body.len()
        );
        // A new socket takes this much without waiting. If it fails, the client has left.
        if let Ok(mut socket) = socket.into_std() {
            let _ = socket.write_all(&[head.as_bytes(), &body].concat());
        }
    }
}

/// The descriptors that connections may use. The rest are for the program's files and sockets.
#[cfg(unix)]
fn spare_descriptors() -> usize {
    let limit = rustix::process::getrlimit(rustix::process::Resource::Nofile).current;
    let limit = limit.and_then(|limit| limit.try_into().ok());
    limit.map_or(usize::MAX, |limit: usize| limit - (limit / 8).min(256))
}

#[cfg(not(unix))]
fn spare_descriptors() -> usize {
    usize::MAX
}
