"""The twenty cells: four ways of connecting by five workloads, beside every peer and the floor."""
import re
import statistics

from . import chart
from .measure import build, figure, side_by_side, table

MODES = ["stdio:1", "stdio:64", "http:1", "http:32"]
WORKLOADS = ["get-small", "get-4k", "get-256k", "list", "complete"]
RUNTIMES = ["", "--multi"]
# The ways of setting each peer up on stdio; over HTTP, the choice is only of runtime.
PEERS = {
    "rmcp": RUNTIMES,
    "tower-mcp": RUNTIMES + ["--sync"],
    "turbomcp": RUNTIMES + ["--pipes", "--pipes --multi"],
}


def ways(peer, mode, flags=""):
    return [f"peer-{peer} {way} {flags}" for way in (PEERS[peer] if "stdio" in mode else RUNTIMES)]


def run(options):
    peers = options.peers.split(",")
    build("load", "floor", "ours", *(f"peer-{peer}" for peer in peers))
    row = table(
        "Server CPU per request, µs",
        *["Cell", "Floor", "mcp-prompt", *peers, "Best peer ÷ ours", "Best peer ÷ floor"],
        *["Requests/s, ours ÷ best", "p99, best ÷ ours"],
    )
    ratios, memory = [], {}
    for mode, workload in ((mode, workload) for mode in MODES for workload in WORKLOADS):
        label = f"{mode} {workload}"
        if not re.search(options.only, label):
            continue
        servers = {"floor": ["floor"], "ours": ["ours"]} | {peer: ways(peer, mode) for peer in peers}
        results = side_by_side(servers, mode, workload, options)
        if None in results.values():
            continue
        floor, ours, *theirs = results.values()
        best_cpu = min(peer["server_cpu_us"] for peer in theirs)
        ratios.append((label, best_cpu / ours["server_cpu_us"], best_cpu / floor["server_cpu_us"]))
        row(
            label,
            *(figure(result["server_cpu_us"]) for result in results.values()),
            f"**{ratios[-1][1]:.1f}**",
            f"{ratios[-1][2]:.1f}",
            f"{ours['rps'] / max(peer['rps'] for peer in theirs):.1f}",
            f"{min(peer['p99_us'] for peer in theirs) / ours['p99_us']:.1f}",
        )
        if label in ("stdio:1 get-small", "http:32 get-256k"):
            memory[label] = [result["peak_rss_kb"] / 1024 for result in results.values()]
    if ratios:
        print(f"\nGeometric mean, best peer ÷ ours: **{statistics.geometric_mean(r[1] for r in ratios):.1f}**")
    if memory:
        row = table("Peak resident memory, MiB", "Cell", "Floor", "mcp-prompt", *peers)
        for label, sizes in memory.items():
            row(label, *map(figure, sizes))
    if options.chart:
        chart.draw(options.chart, ratios)
