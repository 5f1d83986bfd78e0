"""Runs a real MCP host once against a prompt server, and gives the text that reached the model.

The host starts from the settings that the server's `config` command prints. Each run has a bare
environment, a new home folder, dummy keys, and no network but loopback.

    python3 tests/hosts/rig.py gemini-cli greet --words Ada -- target/debug/hosts-fixture
"""

import argparse
import fcntl
import json
import os
import re
import socket
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

from model import Json, Model, user_text

KEY = "dummy"
# Generous, since a host takes many times its usual few seconds on a busy machine.
SECONDS = 240
# Linux's SIOCSIFFLAGS and IFF_UP. Loopback starts down in a new network namespace.
SET_INTERFACE_FLAGS, INTERFACE_UP = 0x8914, 1
# A host's command line, and its environment variables.
Launch = tuple[list[str], dict[str, str]]


@dataclass
class Job:
    """One run of a host. For Codex, `prompt` is a tool and `words` are its arguments as JSON."""

    host: str
    server: list[str]
    transport: str
    prompt: str
    words: str = ""
    # Whether the settings keep their `--for`. Without it the server must know the host by itself.
    names_host: bool = True


@dataclass
class Visit:
    """What the model received from the user's side, and all that the host printed."""

    text: str
    output: str


def visit(job: Job) -> Visit:
    """Runs the job in namespaces of its own. `HOSTS_DIR` is the folder that `.ci/hosts` filled."""
    installed = Path(os.environ["HOSTS_DIR"]).resolve()
    sent = asdict(job) | {"server": [os.path.abspath(job.server[0]), *job.server[1:]]}
    with tempfile.TemporaryDirectory(prefix="hosts-rig-") as name:
        folder = Path(name)
        for part in ("home", "project", "tmp"):
            (folder / part).mkdir()
        (folder / "model.jsonl").touch()
        (folder / "project/secret.txt").write_text("SECRET-FILE")
        programs = f"{installed}/node_modules/.bin:{installed}/node/bin"
        environment = {
            "HOME": f"{folder}/home",
            "TMPDIR": f"{folder}/tmp",
            "LANG": "C.UTF-8",
            "NO_COLOR": "1",
            "PATH": f"{programs}:/usr/bin:/bin:/usr/sbin:/sbin",
        }
        # In a PID namespace, whatever the host leaves running ends with the run.
        isolate = ["unshare", "--map-root-user", "--net", "--pid", "--kill-child", "--mount-proc"]
        done = subprocess.run(
            [*isolate, sys.executable, "-B", os.path.abspath(__file__), "--isolated"],
            input=json.dumps(sent),
            text=True,
            stdout=subprocess.PIPE,
            env=environment,
            cwd=folder / "project",
            timeout=SECONDS,
            check=True,
        )
        bodies = map(json.loads, (folder / "model.jsonl").read_bytes().splitlines())
        texts = dict.fromkeys(text for body in bodies for text in user_text(body))
    return Visit("\n".join(texts), done.stdout)


def write(path: str, text: str) -> None:
    file = Path.home() / path
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


def gemini_settings(config: str, auth: str) -> str:
    own = {
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False},
        "security": {"auth": {"selectedType": auth}, "folderTrust": {"enabled": False}},
    }
    return json.dumps(json.loads(config) | own)


def gemini(job: Job, config: str, model: str) -> Launch:
    write(".gemini/settings.json", gemini_settings(config, "gemini-api-key"))
    typed = f"/{job.prompt} {job.words}".strip()
    return (
        ["gemini", "--model", "gemini-2.5-flash", "--prompt", typed],
        {"GEMINI_API_KEY": KEY, "GOOGLE_GEMINI_BASE_URL": model},
    )


def qwen(job: Job, config: str, model: str) -> Launch:
    write(".qwen/settings.json", gemini_settings(config, "openai"))
    return (
        ["qwen", "--prompt", f"/{job.prompt} {job.words}".strip()],
        {"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": f"{model}/v1", "OPENAI_MODEL": "mock"},
    )


def opencode(job: Job, config: str, model: str) -> Launch:
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{model}/v1", "apiKey": KEY},
        "models": {"mock": {}},
    }
    own = {
        "provider": {"mock": provider},
        "model": "mock/mock",
        "autoupdate": False,
        "share": "disabled",
    }
    settings = json.loads(config)
    write(".config/opencode/opencode.json", json.dumps(settings | own))
    # It looks for an `@path` from the repository's root.
    subprocess.run(["git", "init", "--quiet"], check=True)
    [server] = settings["mcp"]
    command = f"{server}:{job.prompt}"
    return (
        ["opencode", "run", "--title", "rig", "--command", command, *job.words.split()],
        {"OPENCODE_DISABLE_MODELS_FETCH": "1", "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1"},
    )


def codex(_: Job, config: str, model: str) -> Launch:
    own: Json = {
        "model": "mock",
        "model_provider": "mock",
        "check_for_update_on_startup": False,
        "analytics.enabled": False,
        "model_providers.mock.name": "mock",
        "model_providers.mock.base_url": f"{model}/v1",
        "model_providers.mock.env_key": "MOCK_KEY",
    }
    lines = "".join(f"{key} = {json.dumps(value)}\n" for key, value in own.items())
    # `required` makes it wait for the server before its first turn.
    write(".codex/config.toml", f"{lines}{config}required = true\n")
    return ["codex", "exec", "--skip-git-repo-check", "Use the tool."], {"MOCK_KEY": KEY}


# Each writes a host's settings, given what `config` printed and the model's URL.
HOSTS: dict[str, Callable[[Job, str, str], Launch]] = {
    "gemini-cli": gemini,
    "qwen-code": qwen,
    "opencode": opencode,
    "codex": codex,
}


def serve_http(server: list[str]) -> str:
    """Starts the server, and gives its URL once it listens."""
    process = subprocess.Popen(
        [*server, "--http", "0"], stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
    for line in process.stderr or []:
        if line.startswith("Listening on "):
            return str(line.split()[-1])
    raise RuntimeError("the server did not listen")


def isolated(job: Job) -> None:
    """The half of `visit` that runs inside the namespaces."""
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        raise RuntimeError("there is a network besides loopback")
    with socket.socket() as control:
        fcntl.ioctl(control, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", INTERFACE_UP))
    command = [*job.server, "config", job.host]
    if job.transport == "http":
        command += ["--url", serve_http(job.server)]
    config = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    if not job.names_host:
        config = re.sub(rf'(,\s*)?"--for",\s*"{job.host}"', "", config)
    arguments = json.loads(job.words or "{}") if job.host == "codex" else {}
    model = Model(Path.home().parent / "model.jsonl", job.prompt, arguments)
    argv, variables = HOSTS[job.host](job, config, model.url)
    subprocess.run(
        argv,
        env=os.environ | variables,
        stdin=subprocess.DEVNULL,
        stderr=subprocess.STDOUT,
        check=False,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Prints what a host's model receives.")
    parser.add_argument("host", choices=HOSTS)
    parser.add_argument("prompt")
    parser.add_argument("server", nargs="+", help="the server's command, after --")
    parser.add_argument("--words", default="", help="what the user types; for codex, JSON")
    parser.add_argument("--transport", choices=["stdio", "http"], default="stdio")
    given = parser.parse_args()
    seen = visit(Job(given.host, given.server, given.transport, given.prompt, given.words))
    print(seen.output, file=sys.stderr)
    print(seen.text)


if __name__ == "__main__":
    if sys.argv[1:] == ["--isolated"]:
        isolated(Job(**json.load(sys.stdin)))
    else:
        main()
