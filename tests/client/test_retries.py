import time
from email.utils import formatdate
from types import SimpleNamespace

import pytest

from tests.client.relay import HANG, LOSE_ANSWER, answer, problem
from tests.support.postgres import free_port
from treecast import errors
from treecast.client import Client, OutcomeUnknown, Unreachable, session


def test_a_read_is_tried_again_when_the_server_says(relayed, relay, pauses):
    in_half_a_minute = formatdate(time.time() + 30, usegmt=True)
    relay.faults += [problem(503, Retry_After=7), answer(429, Retry_After=in_half_a_minute)]
    relay.faults += [LOSE_ANSWER]
    assert relayed.forecast("sp500").model == "sp500"
    assert pauses == [7, pytest.approx(25, abs=5), pytest.approx(0.75, abs=0.25)]


def test_retries_run_out(relayed, relay, pauses):
    relay.faults += [problem(503, Retry_After=2)] * 9
    with pytest.raises(errors.Unavailable, match="Not now") as refusal:
        relayed.list_series()
    assert (refusal.value.retry_after, pauses) == (2, [2, 2, 2])


@pytest.mark.parametrize("fault", [problem(500), problem(409), problem(429, Retry_After=3600)])
def test_what_a_short_pause_cannot_mend_is_raised_at_once(client, relay, fault):
    relay.faults += [fault]
    with pytest.raises(errors.TreecastError, match="Not now"):
        Client(relay.url, trust_env=False).list_series()
    assert len(relay.requests) == 1


def test_an_upload_whose_answer_is_lost_is_stored_once(relayed, relay, unique, pauses):
    relay.faults += [LOSE_ANSWER]
    result = relayed.upload(f"date,{unique('x')}\n2020-01,1\n2020-02,2\n".encode())
    assert (result.unchanged, len(relay.requests)) == (2, 2)
    assert len(relayed.list_observations(unique("x"), vintages="audit")) == 2


def test_a_key_whose_answer_is_lost_is_not_made_twice(relayed, relay, unique):
    relay.faults += [LOSE_ANSWER]
    with pytest.raises(OutcomeUnknown, match="POST /keys may have taken effect"):
        relayed.create_key(unique("key"))
    assert [key.name for key in relayed.list_keys()].count(unique("key")) == 1


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        (LOSE_ANSWER, OutcomeUnknown),
        (answer(504), OutcomeUnknown),
        (problem(503), errors.Unavailable),
    ],
)
def test_what_may_have_taken_effect_is_sent_once(relayed, relay, fault, error):
    calls = [relayed.start_backtest, relayed.delete_backtest, lambda x: relayed.start_search(x, x)]
    for call in calls:
        relay.faults += [fault]
        with pytest.raises(error):
            call("nothing")
    assert len(relay.requests) == len(calls)


def test_anything_is_sent_again_after_a_429(relayed, relay, pauses):
    relay.faults += [problem(429, Retry_After=10)]
    assert relayed.create_key("patient").name == "patient"
    assert pauses == [10]


def test_no_server_is_unreachable_and_the_password_stays_out(either_client, pauses):
    with either_client(f"http://me:secret@127.0.0.1:{free_port()}", trust_env=False) as client:
        assert not client.is_live()
        with pytest.raises(Unreachable, match="No answer from http://127") as refusal:
            client.create_key("never sent")
    assert len(pauses) == 3
    assert "secret" not in refusal.value.detail


def test_a_timeout_is_not_waited_for_twice(either_client, relay):
    relay.faults += [HANG]
    with (
        either_client(relay.url, timeout=0.05, trust_env=False) as client,
        pytest.raises(Unreachable),
    ):
        client.list_series()
    assert len(relay.requests) == 1


@pytest.mark.parametrize("fault", [answer(200, b"<html>"), answer(302, Location="/login")])
def test_another_server_is_named_as_such(relay, fault):
    client = Client(relay.url, trust_env=False)
    for call in (client.forecast, client.values, lambda x: next(client.stream(x, after="f"))):
        relay.faults += [fault]
        with pytest.raises(errors.TreecastError, match="not as treecast does"):
            call("sp500")


def test_a_wait_outlasts_the_timeout_and_one_request(relay, monkeypatch, pauses):
    held = []

    def hold(request):
        held.append(float(request.url.params["wait"]))
        assert request.extensions["timeout"]["read"] == held[-1] + 5

    monkeypatch.setattr(session, "time", SimpleNamespace(monotonic=lambda: sum(held + pauses)))
    relay.faults += [problem(503, Retry_After=1)] * 9
    client = Client(
        relay.url, timeout=5, retries=0, event_hooks={"request": [hold]}, trust_env=False
    )
    with pytest.raises(errors.Unavailable):
        client.forecast("sp500", wait=150)
    assert held == [60, 60, 28]
