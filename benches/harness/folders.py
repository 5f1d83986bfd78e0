"""Folders of prompt files and skills, served by the `mcp-prompt` binary, rmcp and FastMCP."""

import re
import subprocess
import sys
import tempfile
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from .cells import ways
from .measure import ROOT, TARGET, build, figure, medians, once, side_by_side, table

BRIEFING = (ROOT / "servers/common/src/briefing.md").read_text()
FASTMCP = ROOT / "fastmcp-peer"
DESCRIPTION = "A filler prompt that pads the catalog to a realistic size"
ARGUMENTS = {
    "topic": "What to write about",
    "audience": "Who will read it",
    "tone": "How it should sound",
}
COUNT = 1000
UNREAD_BYTES = 256 << 10
IDLE_SECONDS = 5

# Each server's name, and the ways of starting it.
Servers = dict[str, list[str]]
Row = Callable[..., None]


def write_prompts(folder: Path, count: int) -> Path:
    arguments = "".join(
        f"  - name: {name}\n    description: {about}\n" for name, about in ARGUMENTS.items()
    )
    body = BRIEFING.replace("{", "{{").replace("}", "}}")
    folder.mkdir()
    for n in range(count):
        (folder / f"filler_{n:03}.md").write_text(
            f"---\ndescription: {DESCRIPTION}\narguments:\n{arguments}---\n{body}"
        )
    return folder


def write_skills(folder: Path, attachment_bytes: int) -> Path:
    for n in range(COUNT):
        skill = folder / f"filler-{n:03}"
        skill.mkdir(parents=True)
        (skill / "SKILL.md").write_text(
            f"---\nname: {skill.name}\ndescription: {DESCRIPTION}\n---\n{BRIEFING}"
        )
        (skill / "notes.txt").write_text(skill.name.ljust(attachment_bytes, "."))
    return folder


def fastmcp_command() -> str:
    """Installs FastMCP, unless this version of it is there already."""
    home, requirements = TARGET / "fastmcp", FASTMCP / "requirements.txt"
    installed = home / requirements.name
    if not installed.exists() or installed.read_text() != requirements.read_text():
        subprocess.run([sys.executable, "-m", "venv", "--clear", home], check=True)
        subprocess.run([home / "bin/pip", "install", "--quiet", "-r", requirements], check=True)
        installed.write_text(requirements.read_text())
    return f"{home}/bin/python {FASTMCP}/serve_folder.py"


def build_servers() -> None:
    build("load", "peer-rmcp")
    # ours-wide turns on the features that the binary needs.
    subprocess.run(
        ["cargo", "build", "--quiet", "--release", "-p", "ours-wide", "-p", "mcp-prompt"],
        cwd=ROOT,
        check=True,
    )


def start(command: str, flags: str, options: Namespace) -> tuple[float, float]:
    """Milliseconds from starting a server to its first reply, and its peak memory in MiB."""
    runs = [once(command, "stdio:1", flags, 0, options.one_core) for _ in range(options.runs)]
    result = medians(f"{command} {flags}", runs)
    return (
        (result["first_reply_ms"], result["peak_rss_kb"] / 1024) if result else (float("nan"),) * 2
    )


def idle_percent(command: str, flags: str) -> float:
    run = once(command, "stdio:1", f"{flags} --idle {IDLE_SECONDS}", 0, False)
    return float(run["idle_cpu_percent"]) if medians(f"{command} idle", [run]) else float("nan")


def comparison(title: str) -> Row:
    """Prints a table's head, and returns the function that prints our figure and the peers'."""
    row = table(title, "Measure", "mcp-prompt", "rmcp", "FastMCP", "rmcp ÷ ours", "FastMCP ÷ ours")
    return lambda label, ours, *peers: row(
        label, *map(figure, (ours, *peers)), *(f"{peer / ours:.1f}" for peer in peers)
    )


def start_rows(row: Row, servers: Servers, flags: str, options: Namespace, note: str = "") -> None:
    if re.search(options.only, f"Start Memory{note}"):
        times, sizes = zip(
            *(start(commands[0], flags, options) for commands in servers.values()), strict=True
        )
        row(f"Start to first list{note}, ms", *times)
        row(f"Memory{note}, MiB", *sizes)


def cpu_row(
    row: Row, label: str, servers: Servers, mode: str, flags: str, options: Namespace
) -> None:
    if re.search(options.only, f"{label} {mode}"):
        results = side_by_side(servers, mode, flags, options).values()
        if None not in results:
            row(f"{label} on {mode}, µs of CPU", *(result["server_cpu_us"] for result in results))


def files(options: Namespace) -> None:
    build_servers()
    with tempfile.TemporaryDirectory() as temporary:
        folders = {
            count: write_prompts(Path(temporary, str(count)), count)
            for count in (COUNT, 10 * COUNT)
        }
        servers = {
            "ours": [f"mcp-prompt --directory {folders[COUNT]}"],
            "rmcp": ways("rmcp", "stdio", f"--briefings --fillers {COUNT}"),
            "fastmcp": [f"{fastmcp_command()} prompts {folders[COUNT]}"],
        }
        row = comparison(f"{COUNT:,} prompt files (rmcp: compiled in)")
        start_rows(row, servers, f"list --prompts {COUNT}", options)
        for mode in ("stdio:1", "stdio:64"):
            cpu_row(row, "Get", servers, mode, "get-file", options)

        if re.search(options.only, "Growth"):
            row = table(
                "Growth of mcp-prompt",
                "Files",
                "Start to first list, ms",
                "Memory, MiB",
                "Idle, % of a core",
            )
            for count, folder in folders.items():
                command, flags = f"mcp-prompt --directory {folder}", f"list --prompts {count}"
                row(
                    f"{count:,}",
                    *map(figure, (*start(command, flags, options), idle_percent(command, flags))),
                )


def skills(options: Namespace) -> None:
    def serving(folder: Path) -> Servers:
        return {
            "ours": [f"mcp-prompt --directory {folder}"],
            "rmcp": ways("rmcp", "stdio", f"--skills {folder}"),
            "fastmcp": [f"{fastmcp_command()} skills {folder}"],
        }

    build_servers()
    with tempfile.TemporaryDirectory() as temporary:
        servers, listing = (
            serving(write_skills(Path(temporary, "small"), 1 << 10)),
            f"list-skills --prompts {COUNT}",
        )
        row = comparison(f"{COUNT:,} skills, each with one other file")
        start_rows(row, servers, listing, options)
        cpu_row(row, "List", servers, "stdio:1", listing, options)
        for mode in ("stdio:1", "stdio:64"):
            cpu_row(row, "Read", servers, mode, "read-skill", options)
        if re.search(options.only, "unread"):
            servers = serving(write_skills(Path(temporary, "large"), UNREAD_BYTES))
            start_rows(
                row, servers, listing, options, f" with {UNREAD_BYTES >> 10} KiB unread in each"
            )
