"""The commands of the operations guide, on a database that is in use."""

import subprocess
import sys

from tests.support.market import Market
from tests.support.server import Server

SQLITE_BACKUP = (
    "import sqlite3, sys; sqlite3.connect(sys.argv[1]).execute('VACUUM INTO ?', sys.argv[2:])"
)


def copy_of(url, request, folder):
    if url.startswith("sqlite"):
        source = url.removeprefix("sqlite:///")
        subprocess.run(
            [sys.executable, "-c", SQLITE_BACKUP, source, folder / "copy.db"], check=True
        )
        return f"sqlite:///{folder}/copy.db"
    postgres = request.getfixturevalue("postgres")
    empty, dump = postgres.new_database(), folder / "treecast.dump"
    for program, *arguments in (
        ("pg_dump", "--format=custom", f"--file={dump}", url),
        ("pg_restore", "--no-owner", "--single-transaction", f"--dbname={empty}", dump),
    ):
        subprocess.run([postgres.binaries / program, *arguments], check=True)
    return empty


def test_a_restored_backup_serves_the_same_and_goes_on(server, unique, request, tmp_path):
    market = Market(server.api, unique, held_back=1).fitted()
    market.post(market.signals[0], -2, 9.5).raise_for_status()
    served = market.forecast(wait=60)
    key = server.api.post("/keys", json={"name": "kept", "scope": "write"}).json()["key"]
    vintages = f"/observations?series={market.signals[0]}&vintages=all"

    with Server(copy_of(server.settings["database_url"], request, tmp_path)) as restored:
        market.api = restored.client(key)
        assert market.forecast() == served
        assert market.api.get(vintages).json() == server.api.get(vintages).json()
        market.post_next_day()
        assert market.forecast(wait=60)["origin"] == market.day(-1)
