"""The memory of open GET streams, each in a session of its own."""

import http.client
import json
import re
import resource
import socket
import subprocess
import time
from argparse import Namespace
from contextlib import ExitStack, closing
from pathlib import Path

from .measure import BIN, build, failures, figure, table

STREAMS = 10_000
TARGET_KIB = 20
SERVERS = {
    # One caller has only a share of the default limit on subscriptions.
    "serve_http": ["ours-wide", "--many-streams"],
    "mcp-prompt in axum": ["ours-wide", "--many-streams", "--axum"],
    "rmcp": ["peer-rmcp", "--sessions"],
}
ACCEPT = "application/json, text/event-stream"
HELLO = {
    "protocolVersion": "2025-11-25",
    "capabilities": {},
    "clientInfo": {"name": "load", "version": "0"},
}


def run(options: Namespace) -> None:
    build("ours-wide", "peer-rmcp")
    # The servers inherit it.
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    row = table(f"{STREAMS:,} open GET streams", "Server", "KiB each")
    for name, command in SERVERS.items():
        if re.search(options.only, name):
            each = kib_per_stream(command)
            row(name, figure(each))
            if name == "serve_http" and each > TARGET_KIB:
                failures.append(f"GET streams take over {TARGET_KIB} KiB")


def kib_per_stream(command: list[str]) -> float:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    argv = [str(BIN / command[0]), *command[1:], "--http", f"127.0.0.1:{port}"]
    with ExitStack() as stack:
        server = stack.enter_context(subprocess.Popen(argv))
        stack.callback(server.kill)
        control = stack.enter_context(closing(connect(port)))
        # The first one pages in the code.
        stack.enter_context(open_stream(port, new_session(control)))
        before = resident_kib(server.pid)
        for _ in range(STREAMS):
            stack.enter_context(open_stream(port, new_session(control)))
        return (resident_kib(server.pid) - before) / STREAMS


def connect(port: int) -> http.client.HTTPConnection:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
    for _ in range(500):
        try:
            connection.connect()
            return connection
        except ConnectionRefusedError:
            time.sleep(0.01)
    raise TimeoutError("the server does not listen")


def new_session(control: http.client.HTTPConnection) -> str:
    headers = {"Content-Type": "application/json", "Accept": ACCEPT}
    for message in (
        {"id": 1, "method": "initialize", "params": HELLO},
        {"method": "notifications/initialized"},
    ):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        control.request("POST", "/mcp", body, headers)
        response = control.getresponse()
        response.read()
        headers.setdefault("Mcp-Session-Id", response.headers["Mcp-Session-Id"])
    return headers["Mcp-Session-Id"]


def open_stream(port: int, session: str) -> socket.socket:
    stream = socket.create_connection(("127.0.0.1", port), timeout=30)
    head = f"Host: 127.0.0.1:{port}\r\nAccept: {ACCEPT}\r\nMcp-Session-Id: {session}"
    stream.sendall(f"GET /mcp HTTP/1.1\r\n{head}\r\n\r\n".encode())
    if not (reply := stream.recv(4096)).startswith(b"HTTP/1.1 200"):
        raise ConnectionError(reply)
    return stream


def resident_kib(pid: int) -> int:
    words = Path(f"/proc/{pid}/status").read_text().split()
    return int(words[words.index("VmRSS:") + 1])
