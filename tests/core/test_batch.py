import csv
from pathlib import Path

import pytest

import texturist as tx
from texturist.core.batch import run_batch
from texturist.core.files import replacing
from texturist.core.jobs import Job

TABLE = Path("table.csv")


@pytest.fixture
def calls():
    return []


@pytest.fixture
def jobs(calls):
    """Makes jobs that copy a file in capitals; "bad" is refused and "stop" interrupts."""

    def make(*names):
        def job(name):
            source, output = Path(f"{name}.in"), Path(f"{name}.out")
            if not source.exists():
                source.write_text(name)

            def work(progress):
                calls.append(name)
                if (text := source.read_text()) == "bad":
                    raise tx.TexturistError("It is bad.")
                if text == "stop":
                    raise KeyboardInterrupt
                with replacing(output) as temporary:
                    temporary.write_text(text.upper())
                return {"length": len(text)}

            return Job({"name": name}, work, [source], output)

        return [job(name) for name in names]

    return make


def table():
    with TABLE.open(newline="") as file:
        return [tuple(row.values()) for row in csv.DictReader(file)]


def test_one_bad_file_is_reported_and_the_rest_finish(jobs):
    reached = []
    batch = run_batch(jobs("a", "bad", "cc"), TABLE, progress=reached.append)
    assert table() == [("a", "1", ""), ("bad", "", "bad.in: It is bad."), ("cc", "2", "")]
    assert batch.problems == ["bad.in: It is bad."]
    assert reached == sorted(reached)
    assert reached[-1] == 1


def test_only_what_is_missing_or_changed_is_done_again(jobs, calls):
    run_batch(jobs("a", "b", "c", "bad"), TABLE)
    Path("a.out").unlink()
    Path("b.in").write_text("longer")
    calls.clear()
    assert run_batch(jobs("a", "b", "c", "bad"), TABLE).resumed == 1
    assert sorted(calls) == ["a", "b", "bad"]
    assert run_batch(jobs("a", "b", "c"), TABLE, {"setting": 2}).resumed == 0


def test_an_interrupted_batch_keeps_its_rows_and_goes_on(jobs, calls):
    with tx.threads(1), pytest.raises(KeyboardInterrupt):
        run_batch(jobs("a", "stop"), TABLE)
    assert table() == [("a", "1", "")]
    with open(".table.csv.journal", "a") as journal:
        journal.write('{"name": "cut sho')
    Path("stop.in").write_text("go")
    assert run_batch(jobs("a", "stop"), TABLE).resumed == 1
    assert run_batch(jobs("a", "stop"), TABLE).resumed == 2


def test_the_table_keeps_the_rows_of_earlier_outputs(jobs):
    run_batch(jobs("a", "b"), TABLE)
    Path("b.out").unlink()
    run_batch(jobs("c"), TABLE)
    assert [row[0] for row in table()] == ["a", "c"]


def test_an_output_never_replaces_another_jobs_input(jobs):
    first, second = jobs("a", "b")
    with pytest.raises(tx.TexturistError, match="is an input"):
        run_batch([first, Job({"name": "b"}, second.work, second.inputs, Path("a.in"))])


def test_a_journal_from_a_later_release_is_left_alone(jobs):
    Path(".table.csv.journal").write_text('{"format": 99}\n')
    with pytest.raises(tx.TexturistError, match="newer"):
        run_batch(jobs("a"), TABLE)
    assert Path(".table.csv.journal").read_text() == '{"format": 99}\n'
