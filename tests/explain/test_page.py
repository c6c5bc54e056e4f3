"""Explanations in a browser. Its event loop holds the main thread for this whole module."""

import json
from concurrent.futures import ThreadPoolExecutor

from support import explanations
from support.explanations import ONE
from support.hostile_names import NAMES
from support.providers import Says


def test_the_page_shows_a_reply_as_text(browser, mcpscan, shop, anthropic, tmp_path):
    anthropic.default = Says(json.dumps(explanations.everywhere("\n\n".join(NAMES))))
    with ThreadPoolExecutor(1) as thread:
        thread.submit(mcpscan, shop, "--explain", *ONE, "-o", "r.html").result()
    page = browser.new_page(offline=True)
    surprises = []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda surprise: surprises.append(surprise))
    page.goto((tmp_path / "r.html").as_uri() + "#tab=findings")
    page.get_by_role("button", name="Explained by a model").click()
    page.get_by_text("Explanation, written by a model").click()
    assert NAMES[0] in page.locator("aside .explanation").inner_text()
    assert page.locator("a, img, b").count() == 0
    assert surprises == []
