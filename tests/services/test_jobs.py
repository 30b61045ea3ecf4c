import pytest

from treecast.contract.base import PageQuery
from treecast.errors import Conflict
from treecast.services import jobs
from treecast.services.upkeep import prune, reconcile


@pytest.fixture
def run_as(database, monkeypatch):
    """Runs a job with this function as its work, and gives the job afterwards."""
    monkeypatch.setattr(jobs, "PROGRESS_EVERY_SECONDS", 0)

    def run(job_id, work):
        monkeypatch.setattr(jobs, "resolve_name", lambda _: lambda _, __, progress: work(progress))
        jobs.run_job(database, job_id)
        return jobs.get_job(database, "search", job_id)

    return run


def start(database):
    return jobs.start_job(database, "search", {}, max_queued=10)["id"]


def test_a_cancelled_job_stops_at_its_next_report(database, run_as):
    job_id = start(database)

    def work(progress):
        progress(0.25)
        jobs.delete_job(database, "search", job_id)
        progress(0.5)
        pytest.fail("it went on")

    ended = run_as(job_id, work)
    assert (ended["status"], ended["progress"]) == ("cancelled", 0.25)


def test_a_refusal_fails_the_job_with_its_reason(database, run_as):
    def work(_):
        raise Conflict("Too few rows.")

    ended = run_as(start(database), work)
    assert (ended["status"], ended["error"]) == ("failed", "Too few rows.")


def test_a_job_that_keeps_dying_is_run_again_and_then_given_up(database, run_as):
    def die(_):
        raise SystemExit

    job_id = start(database)
    for _ in range(jobs.MAX_ATTEMPTS):
        assert reconcile(database)["job"] == [job_id]
        with pytest.raises(SystemExit):
            run_as(job_id, die)
    assert run_as(job_id, die)["status"] == "failed"
    assert reconcile(database) == {}


def test_only_the_newest_finished_jobs_are_kept_and_all_open_ones(database, run_as):
    waiting, *finished = [start(database) for _ in range(5)]
    for job_id in finished:
        run_as(job_id, lambda _: jobs.JobOutput({}))

    def kept():
        return [job["id"] for job in jobs.list_jobs(database, "search", PageQuery())[0]]

    prune(database, keep_jobs=2, keep_jobs_days=1)
    assert kept() == [finished[3], finished[2], waiting]
    prune(database, keep_jobs=2, keep_jobs_days=0)
    assert kept() == [waiting]
