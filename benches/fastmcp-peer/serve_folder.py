"""FastMCP on stdio, serving a folder: `serve_folder.py prompts|skills FOLDER`."""

import re
import sys
from pathlib import Path
from typing import Any

import yaml
from fastmcp import FastMCP
from fastmcp.prompts import Prompt, PromptArgument
from fastmcp.skills.provider import SkillsDirectoryProvider

PLACEHOLDER = re.compile(r"\{\{(\w+)\}\}")


class FilePrompt(Prompt):
    """A Markdown file. Subclassing starts much sooner than making a function for each file."""

    body: str

    async def render(self, arguments: dict[str, Any] | None = None) -> str:
        values = arguments or {}
        return PLACEHOLDER.sub(lambda found: str(values[found[1]]), self.body)


def load(path: Path) -> FilePrompt:
    _, front_matter, body = path.read_text().split("---\n", 2)
    fields = yaml.load(front_matter, yaml.CSafeLoader)
    arguments = [PromptArgument(**argument, required=True) for argument in fields["arguments"]]
    return FilePrompt(
        name=path.stem, description=fields["description"], arguments=arguments, body=body
    )


def main(kind: str, folder: str) -> None:
    server = FastMCP("fastmcp")
    if kind == "skills":
        server.add_provider(SkillsDirectoryProvider(folder))
    else:
        for path in sorted(Path(folder).glob("*.md")):
            server.add_prompt(load(path))
    server.run(show_banner=False, log_level="ERROR")


if __name__ == "__main__":
    main(*sys.argv[1:])
