"""Building servers, and running the load driver over several of them in turn."""
import json
import os
import pathlib
import statistics
import subprocess
import sys
import time

ROOT = pathlib.Path(__file__).resolve().parents[1]
TARGET = pathlib.Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
BIN = TARGET / "release"
# A run is repeated if other processes used more than this many cores during it.
QUIET = 0.25
WARM_UP = 0.1

failures = []


def build(*packages):
    # One call each: a single build would unify features and change what the others measure.
    for package in packages:
        subprocess.run(["cargo", "build", "--quiet", "--release", "-p", package], cwd=ROOT, check=True)


def others_cpu_seconds():
    with open("/proc/stat") as stat:
        user, nice, system, _, _, irq, softirq, steal = map(int, stat.readline().split()[1:9])
    return (user + nice + system + irq + softirq + steal) / os.sysconf("SC_CLK_TCK") - sum(os.times()[:4])


def once(command, mode, flags, seconds, one_core):
    # What follows ` -- ` in a command is for the driver, and overrides `flags`.
    command, _, own_flags = command.partition(" -- ")
    transport, depth = mode.split(":")
    argv = ["taskset", "-c", str(min(os.sched_getaffinity(0)))] * one_core
    argv += [BIN / "load", "--server", os.path.join(BIN, command), *own_flags.split()]
    argv += ["--transport", transport, "--depth", depth]
    argv += ["--seconds", str(seconds), "--warmup", str(min(seconds, WARM_UP)), "--workload", *flags.split()]
    before, start = others_cpu_seconds(), time.monotonic()
    row = json.loads(subprocess.run(argv, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL).stdout)
    row["other_cores"] = (others_cpu_seconds() - before) / (time.monotonic() - start)
    return row


def side_by_side(servers, mode, flags, options):
    """Each server's figures, or None for one that gave a wrong reply.

    `servers` maps a name to the ways of starting it. Each figure is the median of the way that does best
    by it. The runs are interleaved, so that drift in the machine touches all alike.
    """

    def quiet_run(command):
        for _ in range(3):
            row = once(command, mode, flags, options.seconds, options.one_core)
            if row["other_cores"] <= QUIET:
                break
        return row

    def best(ways):
        results = [medians(f"{way} {mode} {flags}", [each[way] for each in rounds]) for way in ways]
        if None in results:
            return None
        return {key: (max if key == "rps" else min)(result[key] for result in results) for key in results[0]}

    rounds = [{way: quiet_run(way) for ways in servers.values() for way in ways} for _ in range(options.runs)]
    return {name: best(ways) for name, ways in servers.items()}


def medians(label, rows):
    for row in rows:
        if row.get("errors") != 0:
            failures.append(label)
            print(f"FAILED {label}: {row.get('failed') or row['first_error']}", file=sys.stderr)
            return None
    keys = ["server_cpu_us", "rps", "p99_us", "peak_rss_kb", "first_reply_ms"]
    return {key: statistics.median(row[key] for row in rows) for key in keys}


def table(title, *columns):
    """Prints a table's head, and returns the function that prints a row."""
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n|---{'|--:' * (len(columns) - 1)}|")
    return lambda *cells: print(f"| {' | '.join(map(str, cells))} |", flush=True)


def figure(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 2 else f"{value:.2f}"
