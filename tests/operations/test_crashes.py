import pytest

from tests.support.server import Server
from tests.support.soak import Soak, soak_postgres


def test_a_few_faults_on_sqlite(tmp_path):
    with (
        Server(f"sqlite:///{tmp_path}/a.db") as server,
        Server(f"sqlite:///{tmp_path}/b.db") as calm,
    ):
        tally = Soak(server).run(4, calm.api)
    assert tally["uploads cut short"] > 0


@pytest.mark.usefixtures("postgres")
def test_a_few_faults_on_postgres():
    assert soak_postgres(faults=4)["uploads cut short"] > 0
