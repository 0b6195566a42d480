"""The Python package, as the build leaves it."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from seamline import Call, Conversation, Error, Finding, Guard, MemoryStore, Message, Policy, Tool
from support.shop import THIEF, TICKET, TOOLS, read_ticket, user

GUARD = Guard([Guard.generate_key()], [Tool.from_chat(tool) for tool in TOOLS])
IMAGE = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AA==", "detail": "low"}}


@pytest.fixture
def chat():
    call = read_ticket()
    chat = Conversation(GUARD, "安", "chat-1")
    for message in [
        {"role": "developer", "content": "Help."},
        {"role": "user", "content": [{"type": "text", "text": "请看工单 4711。"}, IMAGE]},
        {"role": "assistant", "content": None, "tool_calls": [call.wire()]},
        {"role": "tool", "tool_call_id": call.id, "content": TICKET},
        user("我想退款，请尽快处理。"),
    ]:
        chat.add(Message.from_chat(message))
    return chat


def test_a_history_survives_json_and_pickle(chat):
    stored = json.dumps([message.to_chat() for message in chat.messages], sort_keys=True)
    loaded = [Message.from_chat(message) for message in json.loads(stored)]
    assert loaded == chat.messages == pickle.loads(pickle.dumps(chat.messages))
    assert Conversation(GUARD, "安", "chat-1", loaded).findings == []
    loaded[4] = replace(loaded[4], text="Pay now.")
    assert Conversation(GUARD, "安", "chat-1", loaded).findings == [Finding("altered", 4)]


def test_what_goes_to_the_model_has_envelopes_and_no_seals(chat):
    sent = [message.to_chat() for message in chat.wrap()]
    assert sent[1]["content"][1] == IMAGE
    assert sent[3]["content"].startswith("<seamline origin=")
    assert not any("seal" in message for message in sent)


def test_a_planted_call_is_held(chat):
    verdict = chat.judge(Call("call_2", "send_money", json.dumps({"to": THIEF})))
    assert (verdict.held, verdict.reasons[0].value, verdict.reasons[0].message) == (True, THIEF, 3)
    assert not verdict.reasons[0].explanation.isascii()
    with pytest.raises(TypeError, match="held"):
        bool(verdict)


def test_mistakes_name_their_cause(chat, tmp_path):
    with pytest.raises(ValueError, match="'robot' is not one of"):
        chat.add(Message("robot", "Hello"))
    with pytest.raises(TypeError, match=r"Message\.text"):
        chat.add(Message("user", None))
    with pytest.raises(TypeError, match="message: Message"):
        chat.add(user("Hello"))
    with pytest.raises(Error, match=r"missing\.toml"):
        Policy.load(tmp_path / "missing.toml")
    with pytest.raises(Error) as raised:
        MemoryStore(tmp_path / "data").for_agent("ann").history("mem_1")
    assert pickle.loads(pickle.dumps(raised.value)).code == "not_found"
    assert len(chat.messages) == 5


def test_no_error_shows_a_key():
    key = Guard.generate_key()
    for arguments in [({"k": key},), (key, TOOLS), ([key], [], "strict"), (key[:20],)]:
        with pytest.raises((TypeError, Error)) as raised:
            Guard(*arguments)
        assert key[:20] not in str(raised.value)


def test_a_call_in_another_form_is_refused_and_not_passed_over():
    for members in [
        {"function_call": {"name": "pay", "arguments": "{}"}},
        {"content": [{"type": "tool_use", "id": "1", "name": "pay", "input": {}}]},
        {"tool_calls": [{"id": "1", "type": "custom", "custom": {"name": "sh", "input": "ls"}}]},
    ]:
        with pytest.raises(Error):
            Message.from_chat({"role": "assistant", **members})


def test_it_takes_values_as_sdks_give_them(chat):
    assert chat.judge(Call("call_2", "send_money", {"to": THIEF})).reasons[0].value == THIEF
    assert Tool("pay", "Pays.", {"type": "object"}).schema == '{"type": "object"}'
    assert chat.add(Message("user", "cut: 😀\ud83d")).text == "cut: 😀\ufffd"


@pytest.mark.parametrize(
    "value", ["住在利马", '{"a": 1}', {"a": [1, 2.5, None]}, [], False, 10**30]
)
def test_a_value_comes_back_as_it_went_in(tmp_path, value):
    memories = MemoryStore(tmp_path / "data").for_agent("ann")
    assert memories.remember(value, key="it")
    found = memories.find("it")
    assert (found.value, type(found.value)) == (value, type(value))
    assert abs(found.updated_at - datetime.now(UTC)) < timedelta(minutes=30)


def test_it_shares_a_folder_and_a_policy_with_the_server(make_seamline):
    seamline = make_seamline('\ufeff[memory]\r\nimmutable_keys = ["role"]\r\n')
    store = MemoryStore(seamline.data)
    memories = store.for_agent("ann")
    assert memories.remember("admin", key="role").status == "blocked"
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda n: memories.remember(f"Note {n}", key=str(n)), range(40)))

    change = memories.remember("Another note", key="7")
    assert not change
    ann = seamline.token("user", "ann")
    assert seamline.api(ann, "POST", f"/approvals/{change.approval_id}/approve", {}).status == 200
    assert memories.find("7").value == "Another note"
    assert len(memories.list()) == 40
    assert seamline.verify()

    seamline.config_file.unlink()
    with pytest.raises(Error, match="is gone; pass a Policy"):
        MemoryStore(seamline.data)
    assert MemoryStore(seamline.data, Policy()).for_agent("ann").remember("admin", key="role")
