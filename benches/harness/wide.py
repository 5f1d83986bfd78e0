"""Other interfaces, inputs and sizes, beside rmcp wherever it can do the same work."""
import re
import statistics
import subprocess
import time

from .cells import ways
from .measure import BIN, build, figure, once, side_by_side, table

NO_PEER = None
BY_PREFIX = "--wide -- --by-prefix"
GEMINI = "--legacy --client gemini-cli-mcp-client"
# Label, mode, the driver's workload and flags, our server, and rmcp's flags.
ROWS = [
    ("2025-11-25, small get", "stdio:64", "get-small --legacy", "ours", ""),
    ("2025-11-25, small get", "http:32", "get-small --legacy", "ours", ""),
    ("2025-11-25, small get, rmcp's sessions on", "http:32", "get-small --legacy", "ours", "--sessions"),
    ("The same, from a client that takes questions", "http:32", "capable-client --legacy", "ours-wide", "--sessions"),
    ("2025-11-25, list", "http:32", "list --legacy", "ours", ""),
    ("In axum, small get", "http:32", "get-small", "ours-wide --axum", ""),
    ("In axum, small get, one thread", "http:32", "get-small", "ours-wide --axum --current-thread", ""),
    ("In axum, 256 KiB get", "http:32", "get-256k", "ours-wide --axum", ""),
    ("rmcp adapter, small get", "stdio:64", "get-small", "ours-in-rmcp --multi", ""),
    ("rmcp adapter, small get, one thread", "stdio:64", "get-small", "ours-in-rmcp", ""),
    ("rmcp adapter, list", "stdio:64", "list", "ours-in-rmcp", ""),
    ("Small get with a `traceparent`", "stdio:64", "traced", "ours", ""),
    ("Small get with a `progressToken`", "stdio:64", "progress", "ours", ""),
    ("Small get with a `progressToken`", "http:32", "progress", "ours", ""),
    ("256 KiB get, with `\\u` escapes", "stdio:64", "ascii-256k", "ours", ""),
    ("256 KiB get, with `\\u` escapes", "http:32", "ascii-256k", "ours", ""),
    ("64 KiB, not ASCII", "stdio:64", "multilingual-64k", "ours", ""),
    ("64 KiB, mostly escapes", "stdio:64", "escapes-64k", "ours", ""),
    ("4 MiB argument", "stdio:1", "get-4m", "ours", ""),
    ("4 MiB argument", "http:1", "get-4m", "ours", ""),
    ("100 KiB image", "stdio:1", "image-100k", "ours-wide --wide", "--wide"),
    ("10 MiB image", "stdio:1", "image-10m", "ours-wide --wide", "--wide"),
    ("Template (rmcp: `format!`)", "stdio:64", "template", "ours-wide --wide", "--wide"),
    ("Async prompt that waits 1 ms", "stdio:1", "waits", "ours-wide --wide", "--wide"),
    ("Async prompt that waits 1 ms", "stdio:64", "waits", "ours-wide --wide", "--wide"),
    ("Async prompt that waits 1 ms", "http:32", "waits", "ours-wide --wide", "--wide"),
    ("The same wait, on one thread", "stdio:64", "waits", "ours-wide --wide --current-thread", "--wide"),
    ("The same wait, on one thread", "http:32", "waits", "ours-wide --wide --current-thread", "--wide"),
    ("Small get, every feature compiled in", "stdio:64", "get-small", "ours-wide", ""),
    ("The same, from a client that takes questions", "stdio:64", "capable-client", "ours-wide", ""),
    ("Small get, audit on (rmcp: none)", "stdio:64", "get-small", "ours-wide --audit", ""),
    ("Small get as a tool", "stdio:64", "tool", "ours-wide --wide", NO_PEER),
    ("Two-round get, the question", "stdio:64", "question", "ours-wide --wide", NO_PEER),
    ("Two-round get, the answer", "stdio:64", "answer", "ours-wide --wide", NO_PEER),
    ("List, 52 of 102 visible (rmcp: 52)", "stdio:64", "list --prompts 52", "ours-wide --scoped", "--fillers 50"),
    ("Complete 100, prefix", "stdio:64", "prefix-100", "ours-wide --indexed", "--wide --ranks"),
    ("Complete 100, fuzzy", "stdio:64", "fuzzy-100", "ours-wide --indexed", "--wide --ranks"),
    ("Complete 100, no match", "stdio:64", "missing-100", "ours-wide --indexed", "--wide --ranks"),
    ("Complete 100,000, prefix", "stdio:1", "prefix-100k", "ours-wide --indexed", "--wide --ranks"),
    ("Complete 100,000, fuzzy", "stdio:1", "fuzzy-100k", "ours-wide --indexed", "--wide --ranks"),
    ("Complete 100,000, no match", "stdio:1", "missing-100k", "ours-wide --indexed", "--wide --ranks"),
    ("Complete 100,000, not ASCII", "stdio:1", "foreign-100k", "ours-wide --indexed", "--wide --ranks"),
    ("Complete 100 (rmcp: by prefix alone)", "stdio:64", "prefix-100", "ours-wide --indexed", BY_PREFIX),
    ("Complete 100,000, prefix (rmcp: by prefix alone)", "stdio:1", "prefix-100k", "ours-wide --indexed", BY_PREFIX),
    ("Complete 100,000, fuzzy (rmcp: by prefix alone)", "stdio:1", "fuzzy-100k", "ours-wide --indexed", BY_PREFIX),
    ("Complete 100,000, word start (rmcp: by prefix alone)", "stdio:1", "word-100k", "ours-wide --indexed", BY_PREFIX),
    ("Complete 100,000, substring (rmcp: by prefix alone)", "stdio:1", "substring-100k", "ours-wide --indexed", BY_PREFIX),
    ("Complete 100,000, no match (rmcp: by prefix alone)", "stdio:1", "missing-100k", "ours-wide --indexed", BY_PREFIX),
    ("Complete 100,000, not ASCII (rmcp: by prefix alone)", "stdio:1", "foreign-100k", "ours-wide --indexed", BY_PREFIX),
    ("Complete 100,000 with no index, fuzzy", "stdio:1", "fuzzy-100k", "ours-wide --unindexed", "--wide --ranks"),
    ("A method", "stdio:64", "method", "ours-wide --wide", "--wide"),
    ("A method", "http:32", "method", "ours-wide --wide", "--wide"),
    ("`template!` (rmcp: `format!`)", "stdio:64", "template-macro", "ours-wide --wide", "--wide"),
    ("A plain function's first 32 gets", "stdio:1", "get-small --requests 32", "ours", ""),
    ("A plain function's first 32 gets", "http:1", "get-small --requests 32", "ours", ""),
    ("A plain function's first 1,000 gets", "http:1", "get-small --requests 1000", "ours", ""),
    ("A `blocking` function (rmcp: `spawn_blocking`)", "stdio:1", "pooled", "ours-wide --wide", "--wide"),
    ("A `blocking` function (rmcp: `spawn_blocking`)", "stdio:64", "pooled", "ours-wide --wide", "--wide"),
    ("Fitted for Gemini, 4 KiB", "stdio:64", f"merged-4k {GEMINI}", "ours", "-- --workload get-4k"),
    ("Fitted for Gemini, 4 KiB in a session", "http:32", f"merged-4k {GEMINI}", "ours", "-- --workload get-4k"),
    ("Fitted for Gemini, 256 KiB", "stdio:64", f"merged-256k {GEMINI}", "ours", "-- --workload get-256k"),
    ("Fitted for opencode, small get", "stdio:64", "get-small --legacy --client opencode", "ours", ""),
]
# By label: a server that does only what the row forces on any other, on the same runtime as ours.
FLOORS: dict[str, str] = {
    "In axum, small get": "floor --axum --multi",
    "In axum, small get, one thread": "floor --axum",
    "rmcp adapter, small get": "peer-rmcp --constant --multi",
    "rmcp adapter, small get, one thread": "peer-rmcp --constant",
    "Async prompt that waits 1 ms": "floor --waits --multi",
    "The same wait, on one thread": "floor --waits",
}
CATALOGS = [10, 1000, 10000]


def run(options):
    build("load", "floor", "ours", "ours-wide", "ours-in-rmcp", "in-process", "peer-rmcp")
    for label, part in [("catalogs", catalogs), ("in process", in_process)]:
        if re.search(options.only, label):
            part(options)
    row = table("Server CPU per request, µs", "Work", "Mode", "mcp-prompt", "rmcp", "rmcp ÷ ours", "rmcp ÷ floor")
    for label, mode, flags, ours, theirs in ROWS:
        if re.search(options.only, f"{label} {mode}"):
            row(label, mode, *compare(mode, flags, ours, theirs, options, FLOORS.get(label)))


def compare(mode, flags, ours, theirs, options, floor: str | None = None):
    servers = {"ours": [ours]} | ({} if theirs is NO_PEER else {"rmcp": ways("rmcp", mode, theirs)})
    results = side_by_side(servers | ({"floor": [floor]} if floor else {}), mode, flags, options)
    if None in results.values():
        return ["failed"] * 4
    cpu = {name: result["server_cpu_us"] for name, result in results.items()}
    figures = [figure(cpu[name]) if name in cpu else "" for name in ("ours", "rmcp")]
    return figures + [f"{cpu['rmcp'] / cpu[name]:.1f}" if {"rmcp", name} <= set(cpu) else "" for name in ("ours", "floor")]


def catalogs(options):
    row = table("Catalog size, mcp-prompt / rmcp", "Prompts", "Start to first reply, ms", "Get, µs", "Whole list, µs")
    for size in CATALOGS:
        flag = f"--fillers {size - 2}"
        starts = [
            statistics.median(once(f"{server} {flag}", "stdio:1", "get-small", 0, False)["first_reply_ms"] for _ in range(15))
            for server in ("ours", "peer-rmcp")
        ]
        get = compare("stdio:64", "get-small", f"ours {flag}", flag, options)
        whole = compare("stdio:1", f"list --prompts {size}", f"ours-wide --one-page {flag}", flag, options)
        row(f"{size:,}", *(" / ".join(pair[:2]) for pair in ([*map(figure, starts)], get, whole)))


def in_process(_):
    def command_line():
        start = time.perf_counter()
        done = subprocess.run([BIN / "ours-wide", "get", "greet", "name=World"], capture_output=True, check=True)
        assert b"Hello, World!" in done.stdout
        return (time.perf_counter() - start) * 1e6

    row = table("Without a transport", "Call", "Wall time, µs")
    for line in subprocess.run([BIN / "in-process"], capture_output=True, text=True, check=True).stdout.splitlines():
        name, micros = line.split()
        row(f"In process, {name}", figure(float(micros)))
    row("Command line, `get`, whole process", figure(statistics.median(command_line() for _ in range(101))))
