//! Closed-loop load driver for an MCP prompt server that it starts and stops itself, on loopback.
//! It prints one JSON object. Wrong replies never count, and make the exit status 1.

mod checker;
mod driver;
mod http;
mod link;
mod request;
mod sys;
mod workload;

use std::{
    error::Error,
    net::TcpListener,
    process::{Command, ExitCode, Stdio},
    time::{Duration, Instant},
};

use checker::Checker;
use driver::Driver;
use link::{Link, Server};
use memchr::memmem::find;
use serde_json::{Value, json};
use workload::Workload;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const USAGE: &str = "usage: load --server 'CMD' --transport stdio|http --workload NAME \
[--seconds 2] [--warmup 0.2] [--depth 1] [--prompts 102] [--legacy] [--client NAME] \
[--by-prefix] [--requests N] [--idle SECONDS]
CMD is split on spaces (no shell). For http, `--http 127.0.0.1:PORT` is appended and --depth is
the number of connections; for stdio it is the number of requests in flight.
--requests measures the N requests after the first, one at a time, in place of a timed run.
--idle also measures the server's CPU while nothing is sent.";
const FIRST_ID: u64 = 1_000_000_000;
const ID_DIGITS: usize = 10;

fn measure() -> Result<Value> {
    let args: Vec<String> = std::env::args().collect();
    let option = |name: &str| {
        args.iter()
            .skip_while(|a| *a != name)
            .nth(1)
            .map(String::as_str)
    };
    let seconds = |name, default| -> Result<Duration> {
        Ok(Duration::try_from_secs_f64(
            option(name).unwrap_or(default).parse::<f64>()?.min(60.0),
        )?)
    };
    let (time, warmup) = (seconds("--seconds", "2")?, seconds("--warmup", "0.2")?);
    let depth = option("--depth")
        .unwrap_or("1")
        .parse::<usize>()?
        .clamp(1, 1024);
    let legacy = args.iter().any(|a| a == "--legacy");
    let prompts = option("--prompts").unwrap_or("102").parse()?;
    let workload = option("--workload")
        .and_then(|name| Workload::named(name, prompts))
        .ok_or(USAGE)?;
    let addr = match option("--transport") {
        Some("stdio") => None,
        Some("http") => Some(TcpListener::bind("127.0.0.1:0")?.local_addr()?),
        _ => return Err(USAGE.into()),
    };

    let mut words = option("--server").ok_or(USAGE)?.split_whitespace();
    let mut command = Command::new(words.next().ok_or(USAGE)?);
    command.args(words);
    match addr {
        Some(addr) => command
            .args(["--http", &addr.to_string()])
            .stdin(Stdio::null())
            .stdout(Stdio::null()),
        None => command.stdin(Stdio::piped()).stdout(Stdio::piped()),
    };
    let spawned = Instant::now();
    let mut server = Server(command.spawn()?);
    let mut link = match (addr, server.0.stdout.take(), server.0.stdin.take()) {
        (Some(addr), ..) => Link::connect(addr, &mut server)?,
        (None, Some(stdout), Some(stdin)) => Link::new(stdout.into(), stdin.into()),
        _ => unreachable!("stdio is piped"),
    };
    let request = request::prepare(&mut link, addr, &workload, legacy)?;
    let id_at = find(&request, format!(":{FIRST_ID},").as_bytes()).expect("the id") + 1;
    let checker = Checker {
        workload,
        known: None,
        full_checks: 0,
        prompts: None,
        errors: 0,
        first_error: None,
    };
    let mut driver = Driver {
        links: vec![link],
        is_http: addr.is_some(),
        request,
        id_at,
        next_id: FIRST_ID,
        checker,
    };
    driver.run(1, Duration::ZERO)?;
    let first_reply = spawned.elapsed();
    if let Some(error) = driver.checker.first_error {
        return Err(error.into());
    }

    if let Some(addr) = addr {
        for _ in 1..depth {
            driver.links.push(Link::connect(addr, &mut server)?);
        }
    }
    let per_link = if addr.is_some() { 1 } else { depth };
    let requests: Option<u16> = option("--requests").map(str::parse).transpose()?;
    if requests.is_none() {
        driver.run(per_link, warmup)?;
    }
    let (pid, me) = (server.0.id(), std::process::id());
    let (server_cpu, my_cpu, start) = (sys::cpu_us(pid), sys::cpu_us(me), Instant::now());
    let mut latencies = match requests {
        None => driver.run(per_link, time)?,
        Some(count) => (0..count)
            .map(|_| driver.run(1, Duration::ZERO))
            .collect::<Result<Vec<_>>>()?
            .concat(),
    };
    let elapsed = start.elapsed().as_secs_f64();
    let (server_cpu, my_cpu) = (sys::cpu_us(pid) - server_cpu, sys::cpu_us(me) - my_cpu);

    let (idle, busy_cpu) = (seconds("--idle", "0")?, sys::cpu_us(pid));
    std::thread::sleep(idle);
    let idle_cpu_percent =
        (!idle.is_zero()).then(|| (sys::cpu_us(pid) - busy_cpu) / idle.as_micros() as f64 * 100.0);

    latencies.sort_unstable();
    let count = latencies.len() as f64;
    let round = |x: f64| (x * 100.0).round() / 100.0;
    let percentile = |p: usize| {
        latencies
            .get(latencies.len() * p / 100)
            .map(|ns| round(*ns as f64 / 1e3))
    };
    let checker = driver.checker;
    Ok(json!({
        "transport": option("--transport"), "workload": option("--workload"), "depth": depth, "legacy": legacy,
        "requests": latencies.len(), "rps": (count / elapsed).round(),
        "p50_us": percentile(50), "p99_us": percentile(99),
        "server_cpu_us": round(server_cpu / count), "driver_cpu_us": round(my_cpu / count),
        "peak_rss_kb": sys::peak_rss_kb(pid), "first_reply_ms": round(first_reply.as_secs_f64() * 1e3),
        "idle_cpu_percent": idle_cpu_percent,
        "reply_bytes": checker.known.map(|k| k.0.len()), "prompts": checker.prompts,
        "full_checks": checker.full_checks, "errors": checker.errors, "first_error": checker.first_error,
    }))
}

fn main() -> ExitCode {
    let report = measure().unwrap_or_else(|e| json!({"failed": e.to_string()}));
    println!("{report}");
    ExitCode::from(u8::from(report["errors"] != 0))
}
