"""A small simulated market that ends today, stored and modelled over HTTP."""

from datetime import UTC, datetime

import numpy as np
import pandas as pd


class Market:
    """A daily `target` of returns, and the signals `a`, `b` and `c`, under ids from `name`."""

    def __init__(self, api, name=str, rows=420, seed=0, held_back=0, end=None):
        self.api = api
        self.model, self.target = name("model"), name("target")
        self.signals = [name(letter) for letter in "abc"]
        random = np.random.default_rng(seed)
        days = pd.date_range(end=end or datetime.now(UTC).date(), periods=rows, name="date")
        self.frame = pd.DataFrame(random.normal(size=(rows, 3)).cumsum(0), days, self.signals)
        self.frame[self.target] = random.normal(0, 0.01, rows)
        self.stored = rows - held_back

    def day(self, row):
        return self.frame.index[row].date().isoformat()

    def store(self):
        past = self.frame[: self.stored]
        for columns, kind in (([self.target], "return"), (self.signals, "indicator")):
            self.api.post(
                "/observations", params={"kind": kind}, content=past[columns].to_csv()
            ).raise_for_status()
        return self

    def post(self, series, row, value, **more):
        observation = {"series": series, "date": self.day(row), "value": value, **more}
        return self.api.post("/observations", json={"observations": [observation]})

    def post_next_day(self):
        body = self.frame[self.stored : self.stored + 1].to_csv()
        self.api.post("/observations", content=body).raise_for_status()
        self.stored += 1

    def define(self, **fields):
        definition = {"target": self.target, "signals": self.signals, "horizons": [1, 5], **fields}
        return self.api.put(f"/models/{self.model}", json=definition)

    def fitted(self, **fields):
        self.store().define(**fields).raise_for_status()
        self.forecast(wait=60)
        return self

    def get(self, path="/forecast", **parameters):
        return self.api.get(path, params={"model": self.model, **parameters})

    def forecast(self, **parameters):
        answer = self.get(**parameters)
        assert answer.status_code == 200, answer.text
        return answer.json()
