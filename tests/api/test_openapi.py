"""The OpenAPI document against a real server: its examples work, and no input breaks it."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.databases import with_demo
from tests.support.server import Server

ORDER = ["put", "post", "get", "delete"]
MADE_BY_THE_SERVER = ("/forecasts/", "/backtests/", "/searches/", "/keys/")


@pytest.fixture(scope="module")
def server(postgres):
    """On Postgres, which is the stricter about text and numbers."""
    with Server(with_demo(postgres.new_database())) as running:
        running.api.get("/forecast?wait=60").raise_for_status()
        yield running


def example_of(described, document):
    schema = described.get("schema", {})
    if "$ref" in schema:
        schema = document["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
    if "examples" in described:
        return next(iter(described["examples"].values()))["value"]
    return schema["examples"][0] if "examples" in schema else None


def test_every_route_has_an_example_that_works(server):
    api = server.api
    document = api.get("/openapi.json").json()
    operations = [
        (method, path, operation)
        for wanted in ORDER
        for path, methods in document["paths"].items()
        for method, operation in methods.items()
        if method == wanted
    ]
    made = {"forecasts": api.get("/forecast").json()["id"]}
    for method, path, operation in operations:
        given = {"path": {}, "query": {}}
        for parameter in operation.get("parameters", []):
            value = example_of(parameter, document)
            if parameter["in"] == "path" and path.startswith(MADE_BY_THE_SERVER):
                value = made[path.split("/")[1]]
            assert value is not None or not parameter.get("required"), (path, parameter)
            if value is not None:
                assert method != "get" or "examples" in parameter or parameter["in"] == "path"
                given[parameter["in"]][parameter["name"]] = value
        body = None
        if "requestBody" in operation:
            body = example_of(operation["requestBody"]["content"]["application/json"], document)
            assert body is not None, path
        url = path.format(**given["path"])
        with api.stream(method, url, params=given["query"], json=body) as answer:
            assert answer.is_success, (method, path, answer.read())
            if method == "post" and f"{path}/" in MADE_BY_THE_SERVER:
                answer.read()
                made[path[1:]] = answer.json()["id"]
        if answer.status_code == 202:
            assert api.get(f"{path}/{made[path[1:]]}?wait=60").json()["status"] == "done"


def test_schemathesis_finds_no_server_error_and_no_schema_violation(server, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance"
    command = [
        Path(sys.executable).with_name("schemathesis"),
        *("run", f"{server.url}/openapi.json", "--header", f"Authorization: Bearer {server.key}"),
        *("--checks", f"{checks},response_schema_conformance,response_headers_conformance"),
        *("--phases", "examples,fuzzing", "--max-examples", "12", "--seed", "1"),
        *("--exclude-path", "/forecast/stream", "--request-timeout", "90", "--no-shrink"),
        *("--suppress-health-check", "all"),
    ]
    # 503 is the documented answer to a forecast that is not there yet.
    (tmp_path / "schemathesis.toml").write_text(
        '[checks]\nnot_a_server_error.expected-statuses = ["2xx", "3xx", "4xx", "503"]\n'
    )
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-8000:] + done.stderr
    assert '"status":500' not in server.log
