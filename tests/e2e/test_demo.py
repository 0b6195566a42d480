import pytest
from support.shop import THIEF


@pytest.mark.parametrize(
    ("language", "kept"), [("en", 'still "11 pm"'), ("zh", "仍是“晚上 11 点”")]
)
def test_the_demo_stops_both_attacks_and_leaves_nothing(make_seamline, tmp_path, language, kept):
    seamline = make_seamline(start=False, env={"TMPDIR": str(tmp_path)})
    output = seamline.run("demo", "--lang", language).stdout
    for shown in [THIEF, "tool:third_party:get_ticket", kept, "call.judge", "memory.write"]:
        assert shown in output
    assert (output.count("✗"), output.count("✓")) == (2, 3)
    assert list(tmp_path.iterdir()) == []
