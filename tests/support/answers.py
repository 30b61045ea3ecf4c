"""Reading and checking the API's answers."""


def codes(forecast):
    return [warning["code"] for warning in forecast["warnings"]]


def numbers(forecast):
    """A forecast less what tells one publication of it from another."""
    own = ("id", "as_of", "stale", "warnings", "model_version")
    return {field: value for field, value in forecast.items() if field not in own}


def refused(answer, status, *words):
    """Checks that it is a problem of this status whose detail has these words."""
    assert answer.status_code == status, answer.text
    assert answer.headers["content-type"] == "application/problem+json"
    for word in words:
        assert word in answer.json()["detail"]
    return answer.json()
