"""Editing one of 1,000 prompts and checking, for each way of writing a prompt."""

import re
import statistics
import tempfile
from argparse import Namespace
from pathlib import Path

from . import builds
from .measure import ROOT, figure, table

COUNT = 1000


def as_methods(count: int, edit: str) -> str:
    source: str = builds.ours(count, edit)
    imports, rest = source.split("\n", 1)
    prompts, main = rest.split("#[tokio::main]")
    prompts = re.sub(r"(fn write_\d+\()", r"\1&self,", prompts)
    main = main.replace(".build()", ".state(Catalog).build()")
    methods = f"struct Catalog;\n#[mcp_prompt::prompts]\nimpl Catalog {{{prompts}}}"
    return f"{imports}\n{methods}\n#[tokio::main]{main}"


def with_templates(count: int, edit: str) -> str:
    source: str = builds.ours(count, edit)
    source = source.replace("-> String", "-> Result<mcp_prompt::Rendered, mcp_prompt::PromptError>")
    text = r"\1: {{ topic }} {{ audience }} {{ words }}"
    template = f'mcp_prompt::template!(source = "{text}", topic, audience, words)'
    return re.sub(r'format!\("([^:]*):.*', template, source)


def edit_seconds(project: builds.Project, runs: int) -> float:
    project.edit_and_check(COUNT)
    return float(statistics.median(project.edit_and_check(COUNT) for _ in range(runs)))


def run(options: Namespace) -> None:
    forms = {
        "Functions": builds.ours,
        "Methods": as_methods,
        "Functions with `template!`": with_templates,
    }
    needs = f'mcp-prompt = {{ path = "{ROOT.parent}", features = ["templates"] }}'
    with tempfile.TemporaryDirectory() as folder:
        ours = builds.Project(Path(folder, "ours"), builds.ours, needs)
        theirs = edit_seconds(
            builds.Project(Path(folder, "rmcp"), *builds.LIBRARIES[1]), options.runs
        )
        row = table(
            f"Edit one of {COUNT:,} and check, s", "Written as", "mcp-prompt", "rmcp", "Ours ÷ rmcp"
        )
        for label, source in forms.items():
            if re.search(options.only, label):
                ours.source = source
                seconds = edit_seconds(ours, options.runs)
                row(label, figure(seconds), figure(theirs), f"{seconds / theirs:.2f}")
