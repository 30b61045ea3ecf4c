"""The figures of Grinold and Kahn's chapter 10, and bad input, through the API."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from tests.support.answers import codes, refused

# Tables 10.1 and 10.3: volatility, score and its alpha, view and its alpha. All in percent.
MAJOR_MARKET_INDEX = {
    "American Express": (23.26, 0.35, 0.73, "Sell", -2.09),
    "AT&T": (15.89, 0.71, 1.01, "Buy", 1.43),
    "Chevron": (20.44, -0.25, -0.45, "Buy", 1.84),
    "Coca-Cola": (18.92, -0.48, -0.82, "Sell", -1.70),
    "Disney": (19.17, 0.36, 0.62, "Sell", -1.73),
    "Dow Chemical": (16.93, -0.77, -1.17, "Buy", 1.52),
    "DuPont": (17.29, 1.58, 2.47, "Buy", 1.56),
    "Exxon": (21.13, 0.00, -0.01, "Sell", -1.90),
    "General Electric": (14.42, 0.77, 1.01, "Sell", -1.30),
    "General Motors": (23.46, 1.98, 4.17, "Buy", 2.11),
    "IBM": (30.32, -0.67, -1.84, "Buy", 2.73),
    "International Paper": (19.83, -0.03, -0.05, "Sell", -1.78),
    "Johnson & Johnson": (18.97, -1.77, -3.02, "Buy", 1.71),
    "Kodak": (19.20, -0.06, -0.10, "Buy", 1.73),
    "McDonalds": (20.54, -0.45, -0.82, "Buy", 1.85),
    "Merck": (20.43, 0.74, 1.36, "Sell", -1.84),
    "3M": (13.41, 0.35, 0.42, "Sell", -1.21),
    "Procter & Gamble": (16.29, -2.32, -3.40, "Sell", -1.47),
    "Philip Morris": (20.17, -0.89, -1.62, "Buy", 1.82),
    "Sears": (22.33, 0.85, 1.70, "Sell", -2.01),
}
ONES = [[1, 1], [1, 1]]
BINARY_MODEL = {
    "forecasts": [6, 5.5],
    "expected_forecasts": [2, 0.5],
    "forecast_covariance": [[16, 5], [5, 25]],
    "cross_covariance": [[3, 4]],
    "return_covariance": [[81]],
}


@pytest.fixture
def post(sqlite_api):
    def answer(path, **body):
        reply = sqlite_api.post(path, json=body)
        assert reply.status_code == 200, reply.text
        return reply.json()

    return answer


def assets(ids="a", volatility=0.2, **fields):
    return [{"id": id_, "volatility": volatility, **fields} for id_ in ids]


def source(ic=0.1, name="s", **scores):
    return {"name": name, "ic": ic, "scores": scores or {"a": 1}}


def each(answer, field, of="assets"):
    return [item[field] for item in answer[of]]


def test_tables_10_1_and_10_3(post):
    volatilities, scores, from_scores, views, from_views = zip(
        *MAJOR_MARKET_INDEX.values(), strict=True
    )
    ids = list(MAJOR_MARKET_INDEX)
    stocks = [{"id": id_, "volatility": v / 100} for id_, v in zip(ids, volatilities, strict=True)]

    def percent(**views):
        answer = post("/alphas", assets=stocks, sources=[{"name": "s", "ic": 0.09, **views}])
        assert each(answer, "id") == ids
        return 100 * np.array(each(answer, "alpha"))

    # The printed scores are rounded too.
    rounding = 0.005 + 0.005 * 0.09 * np.array(volatilities)
    assert (
        abs(percent(scores=dict(zip(ids, scores, strict=True))) - from_scores) <= rounding
    ).all()
    listed = percent(kind="buy_sell", values=dict(zip(ids, views, strict=True)))
    assert tuple(listed.round(2)) == from_views


@pytest.mark.parametrize(
    ("ic", "alphas"), [("great", [0.02, 0.04]), ("good", [0.01, 0.02]), (0, [0, 0])]
)
def test_table_10_2(post, ic, alphas):
    tips = {
        "name": "tip",
        "ic": ic,
        "kind": "tip",
        "values": {"a": "positive", "b": "very_positive"},
    }
    assert each(post("/alphas", assets=assets("ab"), sources=[tips]), "alpha") == approx(alphas)


def test_table_10_4_and_the_warning_above_20_percent(post):
    table = {0: 18, 0.05: 17.98, 0.1: 17.91, 0.15: 17.80, 0.25: 17.43, 0.95: 5.62, 1: 0}
    for ic, volatility in table.items():
        answer = post("/alphas", assets=assets(volatility=0.18), sources=[source(ic)])
        assert round(100 * answer["assets"][0]["posterior_volatility"], 2) == volatility
        assert codes(answer) == ["implausible_ic"] * (ic > 0.2)


def test_the_rule_of_thumb_over_a_consensus_from_beta(post):
    stocks = [*assets("a", 0.09, beta=1.5), *assets("b", beta=2, benchmark_return=0.03)]
    answer = post("/alphas", assets=stocks, sources=[source(3 / 36)], benchmark_return=0.01)
    assert each(answer, "alpha") == approx([0.0075, 0])
    assert each(answer, "expected_return") == approx([0.0225, 0.06])


def test_up_and_down_calls(post):
    calls = {"kind": "up_down", "up_share": 2 / 3, "values": {"a": "up", "b": "down"}}
    answer = post(
        "/alphas",
        assets=assets("ab", 0.052, naive=0.005),
        sources=[{"name": "charlie", "ic": 0.075, **calls}],
    )
    assert np.round(each(answer, "expected_return"), 4).tolist() == [0.0078, -0.0005]


def test_two_correlated_forecasts_by_both_routes(post):
    general = post("/alphas/general", **BINARY_MODEL)
    assert np.round(general["weights"], 4).tolist() == [[0.1467, 0.1307]]
    assert general["posterior_covariance"] == [[approx(81 * (1 - 0.1090**2), abs=1e-3)]]
    sources = [source(3 / 36), source(4 / 45, "t")]
    answer = post(
        "/alphas", assets=assets("a", 9), sources=sources, correlation=[[1, 0.25], [0.25, 1]]
    )
    assert round(answer["combined_ic"], 4) == 0.1090
    assert each(answer, "adjusted_ic", "sources") == approx([0.1467 * 4 / 9, 0.1307 * 5 / 9], 1e-3)
    assert each(answer, "alpha") == approx(general["alphas"]) == [1.24]


def test_an_asset_combines_only_the_sources_that_it_has(post):
    sources = [source(0.1, a=1, B=1, c=None), source(0.1, "t", a=1)]
    answer = post(
        "/alphas", assets=assets("abc"), sources=sources, correlation=[[1, 0.5], [0.5, 1]]
    )
    assert each(answer, "alpha") == approx([0.02 * 2 / 1.5, 0.02, 0])
    assert each(answer, "combined_ic") == approx([0.1 * (2 / 1.5) ** 0.5, 0.1, 0])


def test_many_analysts_with_a_stock_each_are_not_one_perfect_forecaster(post):
    ids = [f"s{number}" for number in range(50)]
    sources = [source("world_class", id_, **{id_: 1}) for id_ in ids]
    answer = post("/alphas", assets=assets(ids), sources=sources)
    assert each(answer, "alpha") == approx([0.03] * 50)
    assert (answer["combined_ic"], answer["warnings"]) == (None, [])


@pytest.mark.parametrize(
    ("sources", "correlation", "times"),
    [
        ([source(), source(name="t")], ONES, 1),
        ([source(), source()], None, 1),
        ([source(a=1, b=2, c=0), source(name="t", c=0, b=2, a=1)], None, 1),
        ([source(), source(name="t")], None, 2),
        ([source(), source()], [[1, 0], [0, 1]], 2),
    ],
)
def test_identical_sources_count_once_and_independent_ones_add(post, sources, correlation, times):
    answer = post("/alphas", assets=assets("abc"), sources=sources, correlation=correlation)
    assert answer["assets"][0]["alpha"] == approx(0.02 * times)
    assert answer["combined_ic"] == approx(0.1 * times**0.5)
    assert codes(answer) == ["duplicate_source"] * (correlation is None and times == 1)


def test_equal_ics_leave_a_correlation_alone_and_unequal_ones_nearly(post):
    def posterior(*sources):
        prior = [[1, 0.95], [0.95, 1]]
        answer = post("/alphas", assets=assets("ab"), sources=sources, asset_correlation=prior)
        return answer["posterior_correlation"]

    assert posterior(source(a=1, b=-2)) == [[1, approx(0.95)], [approx(0.95), 1]]
    assert posterior(source(a=1), source(name="t", b=1))[0][1] == approx(0.95)
    assert posterior(source(a=1), source(0.05, "t", b=1))[0][1] == approx(0.9488, abs=1e-4)
    assert posterior(source(1, a=1)) == [[None, None], [None, 1]]


@pytest.mark.parametrize(
    ("body", "scores"),
    [
        (
            {"kind": "tip", "values": ["very_negative", "negative", None, "Very positive"]},
            [-2, -1, None, 2],
        ),
        ({"kind": "buy_sell", "values": ["buy", "hold", "sell"]}, [1, 0, -1]),
        (
            {"kind": "up_down", "values": ["up", "down", None, "up"]},
            [0.7071, -1.4142, None, 0.7071],
        ),
        ({"kind": "rank", "best": "lowest", "values": [1, 2, 3]}, [1.2247, 0, -1.2247]),
        ({"kind": "fractile", "best": "highest", "values": [1, 1, 5, 5]}, [-1, -1, 1, 1]),
        ({"kind": "numeric", "values": [0, 10, 4], "weights": [4, 1, 0]}, [-0.5, 2, 0.5]),
        ({"kind": "numeric", "values": [-1.7e308, 1.7e308]}, [-1, 1]),
        ({"kind": "numeric", "values": [1e-320, 2e-320]}, [-1, 1]),
        (
            {"kind": "rank", "best": "lowest", "method": "normal", "values": [1, 2, None, 3, 99]},
            [1.3629, 0.3775, None, -0.3775, -1.3629],
        ),
        ({"kind": "numeric", "method": "normal", "values": [1, 2, 2, 4]}, [-1.4142, 0, 0, 1.4142]),
    ],
)
def test_scores(post, body, scores):
    assert post("/scores", **body)["scores"] == approx(scores, abs=1e-4)


def test_a_sources_weights_go_by_asset(post):
    views = {"kind": "numeric", "values": {"b": 10, "a": 0}, "weights": {"a": 4, "c": 7, "b": 1}}
    answer = post("/alphas", assets=assets("abc"), sources=[{"name": "s", "ic": 0.1, **views}])
    assert each(answer, "alpha") == approx([-0.01, 0.04, 0])


def test_a_large_body_is_answered_and_refused_as_a_small_one_is(sqlite_api, post):
    ids = [f"asset{number}" for number in range(2000)]
    answer = post("/alphas", assets=assets(ids), sources=[source(**dict.fromkeys(ids, 1))])
    assert each(answer, "alpha") == approx([0.02] * 2000)
    for fault, named in ((source(x=1), "sources.0.scores"), (source(2), "sources.0.ic")):
        body = {"assets": assets(ids), "sources": [fault]}
        refused(sqlite_api.post("/alphas", json=body), 422, named)


def raw(kind, **fields):
    return {
        "sources": [{"name": "s", "ic": 0.1, "kind": kind, "values": {"a": 1, "b": 2}, **fields}]
    }


TWO = {"sources": [source(), source(name="t")]}
THREE = {"sources": [source(name=name) for name in "stu"]}
BAD_ALPHAS = [
    ({"assets": assets("ab", -0.1)}, "assets.0.volatility", "greater than or equal to 0"),
    ({"assets": assets("ab", vol=1)}, "assets.0.vol", "unknown field"),
    ({"assets": assets("aA")}, "assets", "more than once"),
    ({"assets": assets(beta=1)}, "assets.0.beta", "benchmark_return"),
    ({"assets": assets(beta=1, naive=0)}, "assets.0.beta", "not both"),
    ({"sources": [source(1.01)]}, "sources.0.ic", "less than or equal to 1"),
    ({"sources": [source("superb")]}, "sources.0.ic", "world_class"),
    ({"sources": [source(zz=1)]}, "sources.0.scores", "'zz' is not among"),
    ({"sources": [source(a=1, A=2)]}, "sources.0.scores", "twice"),
    ({"sources": [{"name": "s", "ic": 0.1}]}, "sources.0", "either"),
    ({"sources": [source() | {"best": "lowest"}]}, "sources.0", "`best`"),
    ({"sources": [source(0.8), source(0.8, "t")]}, "sources", "combined IC of 1.131"),
    ({"sources": [source(), source(0.05, "t")], "correlation": ONES}, "sources", "ICs differ"),
    ({"sources": [source(), source(name="t", a=-1)], "correlation": ONES}, "sources", "'a' differ"),
    (raw("rank"), "sources.0.best", "required"),
    (raw(None), "sources.0.kind", "required"),
    (raw("numeric", weights={"a": 1}), "sources.0.weights", "a view has none"),
    (TWO | {"correlation": [[1]]}, "correlation", "2 by 2"),
    (TWO | {"correlation": [[1, 0], [0]]}, "correlation", "2 by 2"),
    (TWO | {"correlation": [[1, 0.5], [0.4, 1]]}, "correlation", "symmetric"),
    (TWO | {"correlation": [[2, 0], [0, 2]]}, "correlation", "diagonal"),
    (THREE | {"correlation": (1.9 * np.eye(3) - 0.9).tolist()}, "correlation", "semi-definite"),
    ({"asset_correlation": [[1, 2], [2, 1]]}, "asset_correlation", "semi-definite"),
]
BAD_SCORES = [
    ({"values": [0.1, None, 0.1, 0.1]}, "values", "equal"),
    ({"kind": "up_down", "values": ["up", "up"]}, "values", "up_share"),
    ({"values": [None]}, "values", "no view"),
    ({"values": [1, "2"]}, "values", "'2'"),
    ({"kind": "tip", "values": ["buy"]}, "values", "very_positive"),
    ({"kind": "fractile"}, "best", "required"),
    ({"up_share": 0.5}, "up_share", "does not apply"),
    ({"kind": "up_down", "values": ["up"], "up_share": 1}, "up_share", "less than 1"),
    ({"weights": [1]}, "weights", "1 for 2"),
    ({"weights": [0, 0]}, "weights", "zero"),
    ({"weights": [1, -1]}, "weights.1", "greater than or equal to 0"),
]
BAD_GENERAL = [
    ({"expected_forecasts": [0]}, "expected_forecasts", "length must be 2"),
    ({"cross_covariance": [[3], [4]]}, "cross_covariance", "a row per asset"),
    ({"forecast_covariance": [[1, 2], [2, 1]]}, "forecast_covariance", "semi-definite"),
    ({"forecast_covariance": ONES}, "cross_covariance", "duplicate"),
    ({"forecast_covariance": ONES, "cross_covariance": [[1, 1]]}, "forecasts", "must agree"),
    ({"return_covariance": [[0.5]]}, "cross_covariance", "IC above 1"),
    ({"return_covariance": [[-1]]}, "return_covariance", "negative"),
]


@pytest.mark.parametrize(
    ("path", "sound", "faults"),
    [
        ("/alphas", {"assets": assets("ab"), "sources": [source()]}, BAD_ALPHAS),
        ("/scores", {"kind": "numeric", "values": [1, 2]}, BAD_SCORES),
        ("/alphas/general", BINARY_MODEL, BAD_GENERAL),
    ],
)
def test_bad_input_is_refused_with_its_field_and_reason(sqlite_api, post, path, sound, faults):
    post(path, **sound)
    for change, field, reason in faults:
        problem = refused(sqlite_api.post(path, json=sound | change), 422, reason)
        assert problem["errors"][0]["field"] == field


@pytest.mark.parametrize(
    "values", [b"[1,NaN]", b"[1,1e999]", b"[1,true]", b'["\\ud800"]', b"[" * 999, b"\xff", b""]
)
def test_a_malformed_body_is_refused(sqlite_api, values):
    refused(sqlite_api.post("/scores", content=b'{"kind":"numeric","values":%s}' % values), 422)


def test_a_read_key_is_enough(sqlite_server):
    key = sqlite_server.api.post("/keys", json={"name": "alphas", "scope": "read"}).json()["key"]
    with sqlite_server.client(key) as reader:
        for path in ("/scores", "/alphas", "/alphas/general", "/alphas/estimate"):
            refused(reader.post(path, json={}), 422, "required")
