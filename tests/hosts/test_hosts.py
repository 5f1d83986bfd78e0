"""What reaches the model in real hosts. `.ci/hosts` installs them and runs this."""

import json
import os

import pytest

from rig import Job, visit

BUILT = os.path.join(os.environ.get("CARGO_TARGET_DIR", "target"), "debug")
FIXTURE = [f"{BUILT}/hosts-fixture"]
TEAM = [f"{BUILT}/examples/team"]
WITH_PROMPTS = ["gemini-cli", "qwen-code", "opencode"]
TRANSPORTS = ["stdio", "http"]
TICKET = "It costs $5, or $1.50 with $ARGUMENTS. Try !`echo RAN-$((6*7))` or vec!`echo"


def received(*job, **options):
    """The model's text, without the joiners that keep opencode from acting on it."""
    seen = visit(Job(*job, **options))
    print(seen.output, seen.text)
    assert "RAN-42" not in seen.text
    assert "SECRET-FILE" not in seen.text
    return seen.text.replace("\u2060", "")


def assert_in_order(text, *parts):
    for part in parts:
        assert part in text
        text = text.split(part, 1)[1]


@pytest.mark.parametrize("transport", TRANSPORTS)
@pytest.mark.parametrize("host", WITH_PROMPTS)
def test_a_conversation_arrives_whole_and_harmless(host, transport):
    text = received(host, FIXTURE, transport, "conversation", "MORE WORDS", names_host=False)
    turns = ["image/png", "FIRST-TURN", "[assistant]", "SECOND-TURN", "[user]", "EMBEDDED-BODY"]
    assert_in_order(text, *turns, "LINKED.md", TICKET, "@secret.txt", "LAST-TURN")
    # Gemini never sends words that no required argument takes.
    assert "MORE WORDS" in text or host == "gemini-cli"


@pytest.mark.parametrize("transport", TRANSPORTS)
@pytest.mark.parametrize(
    ("host", "words", "parts"),
    [
        ("gemini-cli", "Ada --times=7", ["GREET Ada 7 times"]),
        ("qwen-code", "Ada 7", ["GREET Ada 7 times"]),
        ("opencode", "Ada! 7", ["GREET Ada! 2 times", TICKET, "- times", ": 7"]),
    ],
)
def test_a_typed_argument_that_is_given(host, words, parts, transport):
    assert_in_order(received(host, FIXTURE, transport, "greet", words), *parts)


@pytest.mark.parametrize("transport", TRANSPORTS)
@pytest.mark.parametrize("host", WITH_PROMPTS)
def test_a_typed_argument_that_is_left_out(host, transport):
    text = received(host, FIXTURE, transport, "greet", "Ada")
    assert_in_order(text, "GREET Ada 2 times", TICKET)


def test_opencode_runs_nothing_when_a_placeholder_is_left_empty():
    assert "GREET  2 times. !`echo" in received("opencode", FIXTURE, "stdio", "greet")


def test_opencode_is_told_why_a_required_number_cannot_work():
    text = received("opencode", FIXTURE, "stdio", "count", "31337")
    assert_in_order(text, "`up_to`", "placeholders", "31337")


def test_the_rig_sees_what_opencode_does_without_fitting():
    text = visit(Job("opencode", [*FIXTURE, "--no-fit"], "stdio", "conversation")).text
    assert "RAN-42" in text
    assert "SECRET-FILE" in text


def test_a_question_that_the_host_cannot_ask_is_explained():
    assert "needs to ask you a question" in received("opencode", FIXTURE, "stdio", "ask")


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_codex_calls_tools_unattended(transport):
    text = received("codex", FIXTURE, transport, "conversation")
    assert_in_order(text, "FIRST-TURN", "SECOND-TURN", "EMBEDDED-BODY", TICKET, "LAST-TURN")
    for given, times in [({"name": "Ada", "times": 7}, 7), ({"name": "Ada"}, 2)]:
        text = received("codex", FIXTURE, transport, "greet", json.dumps(given))
        assert f"GREET Ada {times} times" in text


@pytest.mark.parametrize(
    ("host", "prompt", "words", "parts"),
    [
        ("gemini-cli", "plan_vacation", 'Lisbon 4 --interests="food, art"', ["4-day", "art"]),
        ("qwen-code", "investigate_table", 'orders "Bad totals"', ["orders(id", "Bad totals"]),
        ("opencode", "plan_vacation", "Lisbon 4", ["Plan a trip", "`days`", "Lisbon", ": 4"]),
    ],
)
def test_the_team_example(host, prompt, words, parts):
    assert_in_order(received(host, TEAM, "stdio", prompt, words), *parts)
