from contextlib import closing

import pytest

from tests.client.relay import answer, problem
from tests.support.postgres import free_port
from treecast import errors
from treecast.client import Client, Unreachable


@pytest.fixture
def publish(client, prices, unique):
    """Each call adds a day to the model's target, and gives the id of the forecast it makes."""
    client.upload(prices[:-5], kind="price")
    client.put_model(unique("m"), {"target": unique("a"), "horizons": [1, 5]})
    days = iter(prices.index[-5:])

    def add_day():
        client.upload(prices.loc[[next(days)]])
        return client.forecast(unique("m"), horizon=5, wait=60).id

    return add_day


def test_nothing_is_missed_or_repeated_across_outages(relayed, relay, publish, unique, pauses):
    first = publish()
    with closing(relayed.stream(unique("m"), horizon=5)) as stream:
        assert next(stream).id == first
        before_it_connects = publish()
        assert next(stream).id == before_it_connects

        relay.cut()
        half_an_event = answer(
            200, b'event: forecast\ndata: {"id', Content_Type="text/event-stream"
        )
        relay.faults += [half_an_event, answer(502), *[problem(503, Retry_After=2)] * 5]
        missed = [publish(), publish()]
        assert [next(stream).id, next(stream).id] == missed
        assert pauses[-5:] == [2] * 5
        assert publish() == next(stream).id


def test_it_resumes_after_an_id_and_ends_with_its_model(client, publish, unique, pauses):
    seen, missed = publish(), publish()
    stream = client.stream(unique("m"), horizon=5, after=seen)
    assert next(stream).id == missed
    client.delete_model(unique("m"))
    with pytest.raises(errors.NotFound):
        next(stream)


def test_a_wrong_address_is_not_waited_on(pauses):
    client = Client(f"http://127.0.0.1:{free_port()}", trust_env=False)
    for after in (None, "f_1"):
        with pytest.raises(Unreachable):
            next(client.stream("sp500", after=after))
