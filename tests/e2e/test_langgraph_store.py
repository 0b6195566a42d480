"""The LangGraph store, against LangGraph's own where they should agree."""

import asyncio

import pytest
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.store.base import PutOp
from langgraph.store.memory import InMemoryStore
from seamline import MemoryStore, NotApplied
from seamline.langgraph import Store

ITEMS = [
    (("users", "ann"), "drink", {"text": "Likes green tea", "score": 3, "tags": {"kind": "food"}}),
    (("users", "ann", "work"), "employer", {"text": "Works at the depot", "score": 5}),
    (("users", "Ann"), "drink", {"text": "Likes coffee", "score": 1}),
    (("users", "anna"), "drink", {"text": "喜欢绿茶", "score": 4}),
    (("文档", " 100% ｘ"), "empty", {"score": 0}),
]


@pytest.fixture
def folder(tmp_path):
    return MemoryStore(tmp_path / "data")


@pytest.fixture
def store(folder):
    return filled(Store(folder.for_agent("ann")))


def filled(store):
    for item in ITEMS:
        store.put(*item)
    return store


def contents(items):
    return sorted(((item.namespace, item.key, item.value) for item in items), key=repr)


def test_reads_agree_with_langgraphs_own_store(store):
    reference = filled(InMemoryStore())
    for namespace, key, value in ITEMS:
        assert store.get(namespace, key).value == value
    assert store.get(("users",), "drink") is None
    filters = [None, {"score": 3}, {"score": {"$gte": 3, "$lt": 5}}, {"score": {"$ne": 3}}]
    for prefix in (), ("users",), ("users", "ann"), ("user",):
        for filter in [*filters, {"tags": {"kind": "food"}}]:
            found = store.search(prefix, filter=filter)
            assert contents(found) == contents(reference.search(prefix, filter=filter))
    for options in [
        {},
        {"prefix": ("users", "*")},
        {"suffix": ("*", "work")},
        {"max_depth": 1},
        {"limit": 2, "offset": 1},
    ]:
        assert store.list_namespaces(**options) == reference.list_namespaces(**options)


def test_a_query_finds_by_words_within_the_prefix(store):
    for number in range(60):
        store.put(("other",), str(number), {"text": f"tea tea {number}"})
    assert [item.key for item in store.search(("users", "ann"), query="tea")] == ["drink"]
    assert store.search((), query="绿茶")[0].namespace == ("users", "anna")
    pages = [store.search(("other",), query="tea", limit=40, offset=start) for start in (0, 40)]
    assert len({item.key for page in pages for item in page}) == 60


def test_a_write_that_waits_raises_and_loses_nothing(store, folder):
    namespace, key, value = ITEMS[0]
    store.put(namespace, key, value)
    with pytest.raises(NotApplied, match="waits for the user") as raised:
        store.batch([PutOp(namespace, key, {"text": "Likes mate"}), PutOp(namespace, "new", {})])
    assert store.get(namespace, key).value == value
    assert store.get(namespace, "new").value == {}

    folder.for_user("ann").approve(raised.value.outcomes[0].approval_id)
    assert store.get(namespace, key).value == {"text": "Likes mate"}
    store.delete(namespace, "missing")
    with pytest.raises(NotApplied, match="waits"):
        store.delete(namespace, key)
    with pytest.raises(NotApplied, match="blocked"):
        store.put(namespace, "card", {"number": "4111 1111 1111 1111"})


def test_a_graph_serves_many_users_and_hears_what_waits(folder):
    heard = []
    store = Store(
        lambda namespace: folder.for_agent(namespace[0]),
        on_not_applied=lambda op, outcome: heard.append((op.namespace, outcome.status)),
    )

    async def note(state, config, *, store):
        name = config["configurable"]["user"]
        await store.aput((name,), "city", {"text": state["messages"][-1].content})

    graph = StateGraph(MessagesState).add_node(note).add_edge(START, "note").compile(store=store)
    for name, city in ("ann", "Oslo"), ("bob", "Pune"), ("ann", "Lima"):
        asyncio.run(graph.ainvoke({"messages": [city]}, {"configurable": {"user": name}}))
    assert heard == [(("ann",), "pending")]
    assert [memory.value for memory in folder.for_user("ann").list()] == [{"text": "Oslo"}]
    assert [memory.value for memory in folder.for_user("bob").list()] == [{"text": "Pune"}]
