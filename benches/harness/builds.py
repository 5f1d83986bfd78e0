"""What the compiler takes for the same stdio server in mcp-prompt and in rmcp."""
import os
import pathlib
import re
import shutil
import statistics
import subprocess
import tempfile
import time

from .measure import ROOT, figure, table

TOKIO = 'tokio = { version = "1", features = ["macros", "rt-multi-thread"] }'


FORMATTED = """String {
    format!("NUMBER: {topic} {audience:?} {words:?}")"""
TEMPLATED = """Result<mcp_prompt::Rendered, mcp_prompt::PromptError> {
    mcp_prompt::template!(source = "NUMBER: {{ topic }} {{ audience }} {{ words }}", topic, audience, words)"""


def our_prompts(count, edit, receiver="", body=FORMATTED):
    return "".join(
        f"""
/// Write about a topic.
#[prompt]
fn write_{n}({receiver}
    /// What to write about.
    topic: &str,
    /// Who will read it.
    audience: Option<&str>,
    /// How long it may be.
    words: Option<u32>,
) -> {body.replace("NUMBER", edit if n == 0 else str(n))}
}}
"""
        for n in range(count)
    )


def ours(count, edit, body=FORMATTED):
    return f"""use mcp_prompt::{{Server, prompt}};
{our_prompts(count, edit, body=body)}
#[tokio::main]
async fn main() -> Result<(), mcp_prompt::Error> {{
    Server::builder("catalog", "1").build()?.serve_stdio().await
}}
"""


def methods(count, edit):
    return f"""use mcp_prompt::{{Server, prompt, prompts}};

struct Catalog;

#[prompts]
impl Catalog {{{our_prompts(count, edit, "&self,")}}}

#[tokio::main]
async fn main() -> Result<(), mcp_prompt::Error> {{
    Server::builder("catalog", "1").state(Catalog).build()?.serve_stdio().await
}}
"""


def templates(count, edit):
    return ours(count, edit, TEMPLATED)


def rmcp(count, edit):
    structs = "".join(
        f"""
#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Args{n} {{
    /// What to write about.
    topic: String,
    /// Who will read it.
    audience: Option<String>,
    /// How long it may be.
    words: Option<String>,
}}
"""
        for n in range(count)
    )
    prompts = "".join(
        f"""
    /// Write about a topic.
    #[prompt]
    async fn write_{n}(&self, Parameters(a): Parameters<Args{n}>) -> Vec<PromptMessage> {{
        let text = format!("{edit if n == 0 else n}: {{}} {{:?}} {{:?}}", a.topic, a.audience, a.words);
        vec![PromptMessage::new_text(Role::User, text)]
    }}
"""
        for n in range(count)
    )
    return f"""use rmcp::{{handler::server::wrapper::Parameters, model::*, *}};
{structs}
struct Catalog;

#[prompt_router]
impl Catalog {{{prompts}}}

#[prompt_handler]
impl ServerHandler for Catalog {{}}

#[tokio::main]
async fn main() {{
    Catalog.serve(transport::stdio()).await.unwrap().waiting().await.unwrap();
}}
"""


LIBRARIES = [
    (ours, f'mcp-prompt = {{ path = "{ROOT.parent}" }}'),
    (methods, f'mcp-prompt = {{ path = "{ROOT.parent}" }}'),
    (templates, f'mcp-prompt = {{ path = "{ROOT.parent}", features = ["templates"] }}'),
    (
        rmcp,
        'rmcp = { version = "=3.17.1", default-features = false, features = ["server", "macros", "transport-io"] }\n'
        'serde = { version = "1", features = ["derive"] }',
    ),
]


class Project:
    def __init__(self, folder, source, dependencies):
        self.folder, self.source, self.edits = folder, source, 0
        (folder / "src").mkdir(parents=True)
        # A path dependency is otherwise built incrementally, which is slower; one from a registry never is.
        profile = '[profile.dev.package."*"]\nincremental = false\n'
        package = '[package]\nname = "catalog"\nedition = "2024"\n\n[workspace]\n'
        (folder / "Cargo.toml").write_text(f"{package}\n{profile}\n[dependencies]\n{dependencies}\n{TOKIO}\n")
        shutil.copy(ROOT / "Cargo.lock", folder)
        self.write(1)
        self.cargo("fetch")

    def write(self, count):
        self.edits += 1
        (self.folder / "src/main.rs").write_text(self.source(count, f"edit {self.edits}"))

    def cargo(self, *arguments):
        environment = os.environ | {"CARGO_TARGET_DIR": str(self.folder / "target")}
        argv = ["cargo", "--quiet", *arguments]
        return subprocess.run(argv, cwd=self.folder, env=environment, check=True, stdout=subprocess.PIPE, text=True)

    def seconds(self, *arguments):
        start = time.monotonic()
        self.cargo(*arguments)
        return time.monotonic() - start

    def crates(self):
        lines = self.cargo("tree", "--edges", "normal", "--prefix", "none").stdout.splitlines()
        return len({tuple(line.split()[:2]) for line in lines}) - 1

    def stripped_megabytes(self):
        subprocess.run(["strip", "-o", "stripped", "target/release/catalog"], cwd=self.folder, check=True)
        return (self.folder / "stripped").stat().st_size / 1e6

    def first_check(self, count):
        self.cargo("check")
        shutil.rmtree(self.folder / "target/debug/incremental")
        return self.edit_and_check(count)

    def edit_and_check(self, count):
        self.write(count)
        return self.seconds("check")


def run(options):
    measures = [
        ("Crates", Project.crates),
        ("Clean debug build, s", lambda project: project.seconds("build")),
        ("Clean release build, s", lambda project: project.seconds("build", "--release")),
        ("Stripped release binary, MB", Project.stripped_megabytes),
    ]
    for count in (100, 1000):
        measures += [
            (f"First `cargo check` of {count:,} prompts, s", lambda project, n=count: project.first_check(n)),
            (
                f"Edit one of {count:,} and check, s",
                lambda project, n=count: statistics.median(project.edit_and_check(n) for _ in range(options.runs)),
            ),
        ]
    with tempfile.TemporaryDirectory() as folder:
        projects = [Project(pathlib.Path(folder, source.__name__), source, needs) for source, needs in LIBRARIES]
        forms = ["Functions", "Methods", "`template!`"]
        row = table("A stdio server", "Measure", *forms, "rmcp", *(f"{form} ÷ rmcp" for form in forms))
        for label, measure in measures:
            if re.search(options.only, label):
                values = [measure(project) for project in projects]
                shown = (value if isinstance(value, int) else figure(value) for value in values)
                row(label, *shown, *(f"{value / values[-1]:.2f}" for value in values[:-1]))
