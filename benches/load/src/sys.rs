//! What the driver asks of the operating system. Linux only.

use std::os::fd::AsFd;

use nix::{
    fcntl::{FcntlArg, OFlag, fcntl},
    poll::{PollFd, poll},
    time::clock_getcpuclockid,
    unistd::Pid,
};

const STALL_MS: u16 = 30_000;

/// False if nothing became ready in time.
pub fn wait(fds: &mut [PollFd<'_>]) -> bool {
    poll(fds, STALL_MS) != Ok(0)
}

pub fn set_nonblocking(fd: impl AsFd) {
    fcntl(fd, FcntlArg::F_SETFL(OFlag::O_NONBLOCK)).expect("a live descriptor");
}

pub fn newline(bytes: &[u8]) -> Option<usize> {
    memchr::memchr(b'\n', bytes)
}

/// User plus system CPU of all of a process's threads, ended ones too.
pub fn cpu_us(pid: u32) -> f64 {
    let time = clock_getcpuclockid(Pid::from_raw(pid as i32)).and_then(|clock| clock.now());
    time.map_or(f64::NAN, |time| {
        std::time::Duration::from(time).as_secs_f64() * 1e6
    })
}

pub fn peak_rss_kb(pid: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let line = status.lines().find_map(|l| l.strip_prefix("VmHWM:"))?;
    line.split_whitespace().next()?.parse().ok()
}
