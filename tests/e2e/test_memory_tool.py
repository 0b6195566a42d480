"""The backend for Anthropic's memory tool."""

import asyncio
import re

import anthropic
import pytest
from anthropic.lib.tools import ToolError
from anthropic.tools.memory import BetaLocalFilesystemMemoryTool
from seamline import MemoryStore
from seamline.anthropic import AsyncMemoryTool, MemoryTool
from support import ToolCall
from support.shop import user

NOTES = "/memories/ann/notes.md"
CREATE = {"command": "create", "path": NOTES, "file_text": "Likes tea\n住在 Oslo\nLikes chess\n"}
REPLACE = {"command": "str_replace", "path": NOTES, "old_str": "Oslo", "new_str": "Lima"}


@pytest.fixture
def store(tmp_path):
    return MemoryStore(tmp_path / "data")


@pytest.fixture
def tool(store):
    tool = MemoryTool(store.for_agent("ann"))
    tool.call(CREATE)
    return tool


def view(tool, path, **options):
    return tool.call({"command": "view", "path": path, **options})


def test_it_agrees_with_the_sdks_own_backend_where_nothing_waits(store, tmp_path):
    ours = MemoryTool(store.for_agent("ann"), namespace="temp")
    theirs = BetaLocalFilesystemMemoryTool(str(tmp_path / "files"))
    moved = "/memories/old/notes.md"
    for command in [
        CREATE,
        {"command": "create", "path": "/memories/empty", "file_text": ""},
        {"command": "create", "path": "/memories/.hidden", "file_text": "x"},
        {"command": "create", "path": "/memories/a/b/c/deep.md", "file_text": "x"},
        {"command": "view", "path": "/memories/empty"},
        {"command": "insert", "path": "/memories/empty", "insert_line": 0, "insert_text": "One"},
        {"command": "insert", "path": NOTES, "insert_line": 3, "insert_text": "Has a cat\n"},
        {"command": "view", "path": NOTES, "view_range": [2, -1]},
        {"command": "rename", "old_path": "/memories/ann", "new_path": "/memories/old"},
        {"command": "view", "path": moved},
        {"command": "delete", "path": "/memories/empty"},
    ]:
        assert ours.call(command) == theirs.call(command)
    edits = [tool.call(REPLACE | {"path": moved}).split("\n")[1:] for tool in (ours, theirs)]
    assert edits[0] == edits[1]
    # A directory's size on disk means nothing here.
    listings = [re.findall(r"\t(.*)", view(tool, "/memories")) for tool in (ours, theirs)]
    assert listings[0] == listings[1]


@pytest.mark.parametrize(
    "command",
    [
        REPLACE,
        {"command": "insert", "path": NOTES, "insert_line": 0, "insert_text": "Has a cat"},
        {"command": "delete", "path": "/memories/ann"},
        {"command": "rename", "old_path": NOTES, "new_path": "/memories/new.md"},
    ],
    ids=lambda command: command["command"],
)
def test_the_model_is_told_that_a_change_waits(tool, store, command):
    before = view(tool, NOTES)
    with pytest.raises(ToolError, match="waits for the user"):
        tool.call(command)
    assert view(tool, NOTES) == before
    ann = store.for_user("ann")
    [proposal] = ann.pending()
    assert ann.approve(proposal.approval_id).version == 2


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (CREATE, "already exists"),
        (CREATE | {"path": "/memories/ann"}, "already exists"),
        (CREATE | {"path": f"{NOTES}/below"}, "not a directory"),
        (CREATE | {"path": "/memories/../etc/passwd"}, "lie below"),
        (CREATE | {"path": "/memories2/x"}, "lie below"),
        (CREATE | {"path": "/memories/x", "file_text": "x" * 100_000}, "the limit is"),
        (CREATE | {"path": "/memories/x", "file_text": "4111 1111 1111 1111"}, "blocked"),
        (REPLACE | {"old_str": "Likes"}, "lines 1, 3"),
        (REPLACE | {"old_str": "Pune"}, "No replacement"),
        ({"command": "insert", "path": NOTES, "insert_line": 4, "insert_text": "x"}, "0 to 3"),
        ({"command": "view", "path": "/memories/an"}, "does not exist"),
        ({"command": "delete", "path": "/memories/"}, "itself"),
    ],
)
def test_a_bad_command_is_refused(tool, command, words):
    with pytest.raises(ToolError, match=words):
        tool.call(command)


@pytest.mark.parametrize("is_async", [False, True], ids=["sync", "async"])
def test_the_tool_runner_uses_it_through_the_gateway(seamline, provider, store, is_async):
    provider.queue(ToolCall("memory", CREATE), "Noted.")
    memories = store.for_agent("ann")
    settings = {"base_url": seamline.url, "api_key": "provider-key"}
    request = {"model": "scripted", "max_tokens": 100, "messages": [user("I like tea.")]}

    async def run():
        async with anthropic.AsyncAnthropic(**settings) as client:
            tools = [AsyncMemoryTool(memories)]
            return await client.beta.messages.tool_runner(tools=tools, **request).until_done()

    if is_async:
        answer = asyncio.run(run())
    else:
        with anthropic.Anthropic(**settings) as client:
            tools = [MemoryTool(memories)]
            answer = client.beta.messages.tool_runner(tools=tools, **request).until_done()
    assert answer.content[0].text == "Noted."
    assert memories.find("ann/notes.md", "files").value == CREATE["file_text"]
