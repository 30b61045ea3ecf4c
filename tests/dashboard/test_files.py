import re

import pytest

from tests.support.answers import refused


@pytest.fixture(scope="module")
def stranger(sqlite_server):
    with sqlite_server.client() as client:
        yield client


def files_of(page):
    return set(re.findall(r'(?:href|src)="(dashboard/[^"]+)"', page.text))


def test_the_page_needs_no_key_and_allows_no_inline_code_or_framing(stranger):
    page = stranger.get("/")
    assert page.headers["content-type"] == "text/html; charset=utf-8"
    assert page.headers["cache-control"] == "no-cache"
    policy = dict(
        part.split(maxsplit=1) for part in page.headers["content-security-policy"].split(";")
    )
    assert policy["script-src"] == policy["style-src"] == policy["connect-src"] == "'self'"
    assert policy["default-src"] == policy["frame-ancestors"] == "'none'"


def test_every_file_is_compressed_and_kept_for_good(stranger):
    files = files_of(stranger.get("/"))
    assert len(files) > 20
    for file in files:
        answer = stranger.get(file)
        assert answer.status_code == 200
        assert answer.headers["content-encoding"] == "gzip"
        assert "immutable" in answer.headers["cache-control"]


def test_a_client_that_takes_no_compression_gets_none(stranger):
    page = stranger.get("/", headers={"Accept-Encoding": "identity"})
    assert "content-encoding" not in page.headers
    assert page.text.startswith("<!doctype html>")


def test_a_file_asked_for_by_another_release_is_not_kept(stranger):
    answer = stranger.get("/dashboard/older/main.js")
    assert (answer.status_code, answer.headers["cache-control"]) == (200, "no-store")


@pytest.mark.parametrize("path", ["missing.js", "index.html", "%2e%2e/settings.py", "styles"])
def test_only_the_dashboards_own_files_are_served(stranger, path):
    refused(stranger.get(f"/dashboard/any/{path}"), 404, "no such file")


def test_it_is_not_in_the_openapi_document(stranger):
    paths = stranger.get("/openapi.json").json()["paths"]
    assert [path for path in paths if path == "/" or "dashboard" in path] == []
