import re
from urllib.parse import unquote, urlsplit

from tests.docs.pages import PAGES, for_each, tokens


def links(page):
    inline = [child for token in tokens(page) for child in token.children or []]
    return [link for child in inline if (link := child.attrGet("href") or child.attrGet("src"))]


def anchors(page):
    """As GitHub makes them from headings."""
    parsed = tokens(page)
    headings = [parsed[at + 1] for at, token in enumerate(parsed) if token.type == "heading_open"]
    titles = ["".join(child.content for child in heading.children) for heading in headings]
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def broken_links(page):
    for link in links(page):
        parts = urlsplit(link)
        target = page.parent / unquote(parts.path) if parts.path else page
        if parts.scheme:
            continue
        if not target.exists() or (
            parts.fragment and target.suffix == ".md" and parts.fragment not in anchors(target)
        ):
            yield link


@for_each(PAGES)
def test_relative_links_resolve(page):
    assert list(broken_links(page)) == []


def test_a_missing_file_or_heading_is_found(tmp_path):
    (page := tmp_path / "page.md").write_text(
        "# The `wait`, again\n[a](#the-wait-again) [b](page.md#gone) ![c](gone.png) [d](page.md)"
    )
    assert list(broken_links(page)) == ["page.md#gone", "gone.png"]
