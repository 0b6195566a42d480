import os
import subprocess

from playwright.sync_api import expect
from support.panel import card, section
from support.seamline import BINARY
from support.shop import THIEF
from support.web import PATIENCE


def test_the_demo_serves_both_stories_and_cleans_up(visit, tmp_path):
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    command = [BINARY, "demo", "--serve"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as demo:
        try:
            page = visit(next(line for line in demo.stdout if "/#/sign-in/" in line).strip())
            expect(card(page, "bedtime")).to_contain_text("A change is waiting")
            section(page, "Approvals")
            expect(page.get_by_role("article")).to_have_count(2)
            expect(card(page, "send_money").get_by_role("figure")).to_contain_text(THIEF)
            page.close()
        finally:
            demo.terminate()
        assert demo.wait(PATIENCE) == 0
    assert list(tmp_path.iterdir()) == []
