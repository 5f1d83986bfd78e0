//! Running the fixture binary, and reading what it uses from `/proc`.

use std::{fs, net::SocketAddr, process::Stdio};

use tokio::{
    io::AsyncReadExt,
    process::{Child, Command},
};

use crate::{soon, stream::Client};

/// A server process, which is killed when this is dropped.
pub struct Process(pub Child);

impl Process {
    pub fn spawn(command: &mut Command) -> Self {
        Self(command.kill_on_drop(true).spawn().unwrap())
    }

    pub fn on_pipes(command: &mut Command) -> (Self, Client) {
        let mut process = Self::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()));
        let pipes = process.0.stdin.take().zip(process.0.stdout.take());
        let (input, output) = pipes.unwrap();
        (process, Client::new(input, output))
    }

    pub async fn on_http(command: &mut Command) -> (Self, SocketAddr) {
        let (process, mut client) = Self::on_pipes(command.arg("http"));
        let address = String::from_utf8(client.output.line().await.unwrap()).unwrap();
        (process, address.parse().unwrap())
    }

    pub async fn assert_exits_cleanly(&mut self) {
        assert_eq!(soon(self.0.wait()).await.unwrap().code(), Some(0));
    }

    /// Everything written to a piped stderr, once the process has ended.
    pub async fn log(&mut self) -> String {
        let (mut stderr, mut log) = (self.0.stderr.take().unwrap(), String::new());
        soon(stderr.read_to_string(&mut log)).await.unwrap();
        log
    }

    pub fn resident_kib(&self) -> usize {
        self.status("VmRSS:")
    }

    pub fn peak_kib(&self) -> usize {
        self.status("VmHWM:")
    }

    pub fn descriptors(&self) -> usize {
        fs::read_dir(self.proc("fd")).unwrap().count()
    }

    fn status(&self, field: &str) -> usize {
        let status = fs::read_to_string(self.proc("status")).unwrap();
        let mut words = status.split_whitespace().skip_while(|word| *word != field);
        words.nth(1).unwrap().parse().unwrap()
    }

    fn proc(&self, entry: &str) -> String {
        format!("/proc/{}/{entry}", self.0.id().unwrap())
    }
}
