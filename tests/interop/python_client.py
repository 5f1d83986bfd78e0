"""The official Python client. Usage: python_client.py MODE REVIEW_URL FIXTURE_URL"""

import sys

import anyio
from mcp import Client, MCPError, types


async def review(mode: str, url: str) -> str:
    async with Client(url, mode=mode) as client:
        prompts = {prompt.name: prompt for prompt in (await client.list_prompts()).prompts}
        assert prompts["code_review"].arguments[0].required

        result = await client.get_prompt("code_review", {"code": "é = 1", "max_findings": "5"})
        text = result.messages[0].content.text
        assert "é = 1" in text and "at most 5 findings" in text, text

        try:
            await client.get_prompt("code_review")
        except MCPError as error:
            assert error.code == -32602, error
        else:
            raise AssertionError("a missing argument was accepted")

        completed = await client.complete(
            types.PromptReference(name="code_review"),
            {"name": "framework", "value": "fla"},
            {"language": "python"},
        )
        assert completed.completion.values == ["flask"], completed
        return client.protocol_version


async def fill_in(_context, question) -> types.ElicitResult:
    is_city = "city" in question.requested_schema["properties"]
    return types.ElicitResult(action="accept", content={"city": "Oslo"} if is_city else {"name": "Ada"})


async def fixture(mode: str, url: str) -> None:
    async with Client(url, mode=mode, elicitation_callback=fill_in) as client:
        messages = (await client.get_prompt("everything")).messages
        assert len({message.content.type for message in messages}) == 5, messages
        trip = await client.get_prompt("trip")
        assert trip.messages[0].content.text == "Ada goes to Oslo.", trip


async def session(url: str) -> None:
    """What a handshake revision needs a session for, besides questions."""
    notices = []

    async def take(message) -> None:
        notices.append(message)

    async with Client(url, mode="legacy", message_handler=take) as client:

        async def until_stalled(count: str) -> None:
            while (await client.get_prompt("stalled")).messages[0].content.text != count:
                await anyio.sleep(0.01)

        # The client opens its GET stream in the background.
        while not any(isinstance(notice, types.PromptListChangedNotification) for notice in notices):
            await client.get_prompt("publish")
            await anyio.sleep(0.01)

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(client.get_prompt, "stall")
            await until_stalled("1")
            tasks.cancel_scope.cancel()
        await until_stalled("0")


async def main(mode: str, review_url: str, fixture_url: str) -> None:
    revision = await review(mode, review_url)
    await fixture(mode, fixture_url)
    if mode == "legacy":
        with anyio.fail_after(60):
            await session(fixture_url)
    print(revision)


anyio.run(main, *sys.argv[1:])
