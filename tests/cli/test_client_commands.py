import csv
import inspect
import json
import signal
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.client.relay import Relay, problem
from tests.support.postgres import free_port
from tests.support.server import TREECAST, Server, environment, eventually
from treecast.cli import transfer
from treecast.cli.commands import forecasts
from treecast.cli.commands.ingest import ingest
from treecast.cli.commands.jobs import backtest
from treecast.cli.main import main
from treecast.client import session
from treecast.contract.backtests import BacktestRequest
from treecast.contract.observations import UploadQuery


class Run(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def treecast(demo_server, monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NO_PROXY", "*")
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.setenv("TREECAST_URL", demo_server.url)
    monkeypatch.setenv("TREECAST_API_KEY", demo_server.key)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["treecast", *line.split(" ")])
        with pytest.raises(SystemExit) as ended:
            main()
        return Run(ended.value.code, *capsys.readouterr())

    return run


def rows(run):
    assert run.code == 0, run.err
    return [line.split() for line in run.out.splitlines()]


@pytest.mark.parametrize(
    ("command", "route", "shown"),
    [
        (
            "forecast sp500 --horizon 5 --coverage 0.8",
            "/forecast?model=sp500&horizon=5&coverage=0.8",
            "80% interval",
        ),
        (
            "forecast sp500 --quantiles 0.025,0.5",
            "/forecast?model=sp500&quantiles=0.025,0.5",
            "0.025: -",
        ),
        (
            "forecast sp500 --as-of 2000-06-30",
            "/forecast?model=sp500&as_of=2000-06-30",
            "2000-06-30  replay",
        ),
        ("tree sp500", "/models/sp500/tree", "level 0, where the target is attached"),
        ("series", "/series", "core_cpi"),
        ("series show vix", "/series/vix", "2019-01-03  late"),
        ("series values aaa --from 2018-12-01", "/observations?series=aaa&from=2018-12-01", "4.02"),
        ("models list", "/models", "1, 5, 21"),
        ("models show sp500", "/models/sp500", "baa | minus aaa | change 3"),
        ("models versions sp500", "/models/sp500/versions", "calibrated"),
        ("record sp500 --latest", "/forecasts?model=sp500&latest=true", "STALE"),
    ],
)
def test_a_command_shows_the_apis_reply(treecast, demo_server, command, route, shown):
    assert shown in treecast(command).out
    # Another test's model may be refreshing meanwhile.
    eventually(
        lambda: json.loads(treecast(f"{command} --json").out) == demo_server.api.get(route).json(),
        10,
    )


def test_json_may_come_before_the_subcommand(treecast):
    assert json.loads(treecast("series --json show vix").out)["id"] == "vix"


def test_the_version_is_the_packages(treecast):
    assert treecast("--version") == (0, f"treecast {version('treecast')}\n", "")


def test_exit_codes(treecast, monkeypatch):
    assert treecast("forecast sp500").code == 0
    assert treecast("forecast sp500 --coverage 2")[::2] == (
        1,
        "treecast: coverage: Input should be less than 1\n",
    )
    assert treecast("forecast sp500 --quantiles x").code == 2
    stale = treecast("forecast sp500 --require-fresh --json")
    assert (stale.code, json.loads(stale.out)["stale"]) == (3, True)
    assert treecast("forecast sp500 --require-fresh --as-of 2000-06-30").code == 0
    missing = treecast("models show nowhere --json")
    assert (missing.code, json.loads(missing.out)["status"]) == (5, 404)
    monkeypatch.setenv("TREECAST_API_KEY", "wrong")
    assert treecast("series").code == 4
    monkeypatch.setenv("TREECAST_URL", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setattr(session, "FIRST_BACKOFF", 0)
    assert treecast("series").code == 6


@pytest.mark.parametrize("command", ["forecast sp500", "tree sp500"])
def test_with_no_worker_the_last_result_is_shown_unless_a_wait_was_asked(
    treecast, demo_server, monkeypatch, command
):
    relay = Relay(demo_server.port)
    monkeypatch.setenv("TREECAST_URL", relay.url)
    relay.faults += [problem(503, Retry_After=forecasts.SHORT_WAIT)] * 2
    asked, unasked = treecast(f"{command} --wait 5"), treecast(command)
    relay.close()
    assert (asked.code, asked.out, unasked.code) == (6, "", 0)
    assert "STALE" in unasked.out
    assert "Is one running?" in unasked.err
    assert [line.partition("wait=")[2] for line in relay.requests] == ["5.0", "10", ""]


@pytest.mark.parametrize(
    ("command", "label"),
    [("tree sp500", "replay"), ("forecast sp500 --what-if momentum=1", "scenario")],
)
def test_only_the_current_forecast_is_called_fresh(treecast, command, label):
    assert rows(treecast(f"{command} --as-of 2000-06-30"))[0][-1] == label


def test_commands_take_every_parameter_of_their_route():
    assert set(UploadQuery.model_fields) <= set(inspect.signature(ingest).parameters)
    assert set(BacktestRequest.model_fields) <= set(inspect.signature(backtest).parameters)


def test_a_refused_file_does_not_stop_the_others(treecast, unique):
    for name, cell in [("a", 2), ("b", "oops"), ("c", 4)]:
        Path(f"{name}.csv").write_text(
            f"date,{unique(name)}\n2020-01,1\n2020-02,{cell}\n2020-03,3\n"
        )
    assert "3 inserted" in treecast("ingest a.csv --dry-run").out
    assert treecast(f"series show {unique('a')}").code == 5
    assert treecast("ingest a.csv c.csv --series one").code == 2

    run = treecast("ingest a.csv b.csv c.csv --json")
    assert run.code == 1
    assert run.err.startswith("b.csv: Row 3")
    assert [json.loads(line).get("inserted") for line in run.out.splitlines()] == [3, None, 3]


def test_the_life_of_a_series(treecast, unique):
    name = unique("x")
    Path("x.csv").write_text(
        "Day;Low;Close\n01/02/2020;1;1,500\n01/03/2020;1;gone\n01/04/2020;1;2,250\n"
    )
    options = "--column close --day-first --decimal comma --missing gone --frequency monthly"
    shown = rows(treecast(f"ingest x.csv --series {name} {options}"))
    assert ["Columns", "left", "Low"] in shown
    assert [
        name,
        "indicator",
        "monthly",
        "45",
        "2",
        "2020-02-29",
        "1.5",
        "2020-04-30",
        "2.25",
    ] in shown
    assert rows(treecast(f"series set {name} --publication-lag-days 1"))[1][3] == "1"
    assert treecast(f"series retract {name} 2020-04-30") == (0, "", "")
    assert treecast(f"series values {name} --csv").out.splitlines()[1:] == [
        f"{name},2020-02-29,1.5,2020-03-01T23:59:59Z"
    ]
    assert "retracted" in treecast(f"series values {name} --vintages all").out
    assert [treecast(f"series delete {name}").code for _ in range(2)] == [0, 5]


def test_the_life_of_a_model(treecast, unique):
    name = unique("m")
    Path(f"{name}.toml").write_text('target = "nasdaq"\nhorizons = [1]\n[settings]\nmax_levels = 2')
    assert "max_levels=2" in treecast(f"models apply {name}.toml").out
    shown = json.loads(treecast(f"models show {name} --json").out)
    Path("edited.json").write_text(json.dumps(shown | {"signals": ["vix"]}))
    assert f"{name}, version 2" in treecast("models apply edited.json").out
    assert ["0", "vix", "45"] in [
        row[:3] for row in rows(treecast(f"forecast {name} --what-if vix=45"))
    ]
    assert "It has no signals" in treecast(f"models restore {name} 1").out
    assert "It rests on no signal" in treecast(f"forecast {name}").out
    assert "No signal is usable" in treecast(f"tree {name}").out
    assert treecast(f"models delete {name}").code == 0


@pytest.mark.parametrize("content", [b"{", b"[]", b"\xff", b"[" * 10**5])
def test_a_broken_definition_is_named(treecast, content):
    Path("m.json").write_bytes(content)
    for command in ("models apply", "backtest", "alphas"):
        run = treecast(f"{command} m.json")
        assert run.code == 1
        assert run.err.startswith("treecast: m.json")
    assert "absent.toml" in treecast("backtest absent.toml").err


def test_a_backtest_of_a_file_writes_its_rows(treecast):
    Path("m.toml").write_text('target = "sp500"\nsignals = ["oil", "baa"]')
    options = "--horizons 1 --from 2002-01-01 --as-of 2003-12-31 --shuffles 1 --delay-check"
    run = treecast(f"backtest m.toml {options} --paper-protocol --rows rows.csv")
    with Path("rows.csv").open() as written:
        scored = sum(bool(row["realized"]) for row in csv.DictReader(written))
    assert ["Horizon", "1:", str(scored), "forecasts"] in rows(run)
    for part in (
        "historical",
        "a row later",
        "shuffled ×1",
        "On shuffled returns",
        "values of baa",
    ):
        assert part in run.out


def test_a_search_lists_its_candidates(treecast):
    shown = rows(treecast("search sp500 oil --generations 1 --population 4"))
    assert (shown[2][0], shown[3][7]) == ("Verdict", "oil")


def test_alphas_of_each_form(treecast):
    forms = {
        "+2.000%": {
            "assets": [{"id": "x", "volatility": 0.2}],
            "sources": [{"name": "tip", "ic": "great", "scores": {"x": 1}}],
        },
        "+0.1467": {
            "forecasts": [0, 0],
            "expected_forecasts": [0, 0],
            "forecast_covariance": [[16, 5], [5, 25]],
            "cross_covariance": [[3, 4]],
        },
        "vix:lag1": {"target": "sp500", "signals": ["vix"], "lags": 1},
    }
    for shown, request in forms.items():
        Path("views.json").write_text(json.dumps(request))
        assert shown in treecast("alphas views.json").out


def test_names_stay_text_on_a_terminal(treecast, monkeypatch, unique):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("COLUMNS", "300")
    name, spelt = "[bold]:smile:\x1b[2J\x9b\u202e", r"[bold]:smile:\x1b[2J\x9b\u202e"
    views = {
        "assets": [{"id": name, "volatility": 1}],
        "sources": [{"name": name, "ic": 0, "scores": {name: 1}}],
    }
    Path("views.json").write_text(json.dumps(views))
    Path("model.json").write_text(json.dumps({"target": "sp500", f"x{name}": 1}))
    Path(name).write_text(f"date,{unique('x')},{name}\n2020-01,1,2\n2020-02,1,2\n")
    for command in (
        "alphas views.json",
        "models apply model.json",
        f"ingest {name} --column {unique('x')} --dry-run",
    ):
        assert spelt in "".join(treecast(command)[1:])
        for run in (treecast(command), treecast(f"{command} --json")):
            assert not any(each in run.out + run.err for each in ("\x1b[2J", "\x9b", "\u202e"))


def test_an_export_gives_the_same_forecasts_on_postgres(
    treecast, demo_server, postgres, monkeypatch, unique
):
    source, revised = demo_server.api, f"-{unique('revised')}"
    vintages = f"date,{revised},available_at\n2020-01,1.234,2020-02-15\n2020-01,2,2020-03-15\n"
    source.post("/observations?publication_lag_days=3", content=vintages).raise_for_status()
    source.delete("/observations", params={"series": revised, "date": "2020-01-31"})
    source.put(f"/series/{unique('empty')}", json={"kind": "return", "unit": "percent"})
    monkeypatch.setattr(transfer, "DATES_PER_FILE", 10_000)
    assert treecast("export store").code == 0
    assert "not empty" in treecast("export store").err
    assert "already has" in treecast("load store").err
    assert "no finished export" in treecast("load .").err

    def contents(api):
        series = [each | {"version": 0} for each in api.get("/series").json()["series"]]
        values = api.get(f"/observations?series={revised},core_cpi&vintages=all").json()
        forecast = api.get("/forecast?model=sp500&horizon=21&wait=60").json()
        return series, values, {key: forecast[key] for key in ("estimate", "levels", "skill")}

    with Server(postgres.new_database()) as copy:
        monkeypatch.setenv("TREECAST_URL", copy.url)
        whole = (first := Path("store/observations-0001.csv")).read_text()
        first.write_text("\n".join(whole.splitlines()[:50]))
        assert "copied whole" in treecast("load store").err
        first.write_text(whole)
        assert treecast("load store --resume").code == 0
        assert contents(copy.api) == contents(source)


def start(demo_server, *arguments):
    variables = environment(url=demo_server.url, api_key=demo_server.key) | {"NO_PROXY": "*"}
    return subprocess.Popen(
        [TREECAST, *arguments],
        env=variables,
        stdout=subprocess.PIPE,
        # A test run in the background would pass on its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )


def test_ctrl_c_cancels_a_backtest(demo_server):
    def status():
        jobs = demo_server.api.get("/backtests").json()["backtests"]
        under_way = [job for job in jobs if job["progress"] > 0]
        return [job["status"] for job in under_way if job["request"]["shuffles"] == 199]

    with start(demo_server, "backtest", "sp500", "--shuffles", "199") as process:
        eventually(lambda: status() == ["running"])
        process.send_signal(signal.SIGINT)
    assert (process.returncode, status()) == (130, ["cancelled"])


def test_watch_writes_each_forecast_at_once(demo_server):
    with start(demo_server, "watch", "sp500") as process:
        line = process.stdout.readline()
        process.terminate()
    assert line.split()[0].decode() == demo_server.api.get("/forecast?model=sp500").json()["id"]


def test_help_loads_nothing_slow():
    program = "import sys, treecast.cli.main; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert not loaded & {"httpx", "pydantic", "numpy", "sqlalchemy", "fastapi"}
