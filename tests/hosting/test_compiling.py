"""Who knows that a job waits for the engine to be compiled."""

from gaintree.engine.kernels import compiler
from tests.support import example
from webapp.actions import tasks
from webapp.jobs.execution import JobOutput
from webapp.storage import jobs
from webapp.worker import TASKS, run_job


def double(number):
    return 2 * number


def test_a_job_waits_for_the_compiler_in_the_queue_and_in_its_worker(start, monkeypatch, tmp_path):
    client, said = start(), []
    monkeypatch.setattr(compiler, "_cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(compiler, "_compiled", {})
    monkeypatch.setattr(client.site.jobs, "_take_more", lambda: None)
    monkeypatch.setattr(tasks, "QUICK_TEXT_BYTES", 0)
    job = jobs.find_job(client.site.database, client.upload(example("fish")).location[-32:])

    def look(_now=None):
        said.append(client.get(f"/jobs/{job.id}/progress").json["compiling"])

    def task(*_):
        look()
        with compiler.watching(look):
            return JobOutput({"answer": compiler.compiled(double)(21)})

    look()
    monkeypatch.setattr(TASKS[job.task], "run", task)
    run_job(client.site.settings, job.id)
    assert said == [True, False, True, False]
    assert jobs.find_job(client.site.database, job.id).result == {"answer": 42}
