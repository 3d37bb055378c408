"""What each release stored opens whole with today's code: as a database of its own, and as a backup."""

import gzip
import io
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.urls import reverse

from benchmarks.crawl import crawl
from essaygrader.accounts.models import User
from essaygrader.autoscore.models import Trial
from essaygrader.autoscore.reasons import essay_reasons
from essaygrader.autoscore.scores import load_machine_scores
from essaygrader.exams.models import Essay, Exam, Prompt
from essaygrader.jobs.models import Job
from essaygrader.marking.trusted import load_trusted_outcomes
from essaygrader.operations.backup import write_backup
from essaygrader.operations.restore import restore_backup
from essaygrader.operations.upgrading import upgrade_database
from essaygrader.results.key_points import load_confirmed, load_key_points
from scoring import InputError, Options, score
from scoring import Prompt as LibraryPrompt
from tests.factories import run_jobs

RELEASE = Path(__file__).parent / "released" / "0.1.0"
BACKUP = (RELEASE / "exams.backup").read_bytes()

MOVED = {
    ("exams_prompt", name): lambda row, name=name: row["method_parameters"][name]
    for name in ("correct_sentences", "recall_floor", "precision_threshold", "right_from")
}
"""By table and column of the release, a function that finds the value in today's row. All others stay as they were."""


def tables_of(backup):
    """Each table's rows by id, and the highest id that each has given."""
    rows, last_ids = {}, {}
    for line in map(json.loads, gzip.decompress(backup).splitlines()[1:-1]):
        if isinstance(line, dict):
            heading, last_ids[line["table"]] = line, line["last_id"] or 0
            rows[line["table"]] = {}
        else:
            row = dict(zip(heading["columns"], line, strict=True))
            rows[heading["table"]][row["id"]] = row
    return rows, last_ids


def upgrade_its_database(folder):
    if connection.vendor == "sqlite":
        (folder / "old").write_bytes(gzip.decompress((RELEASE / "essaygrader.sqlite3.gz").read_bytes()))
        connection.ensure_connection()
        with closing(sqlite3.connect(folder / "old")) as old:
            old.backup(connection.connection)
    else:
        with connection.cursor() as cursor:
            cursor.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
            cursor.execute(gzip.decompress((RELEASE / "postgresql.sql.gz").read_bytes()).decode())
    connection.close()
    upgrade_database()


def restore_its_backup(folder):
    restore_backup(io.BytesIO(BACKUP))


def assert_every_value_is_kept():
    file = io.BytesIO()
    write_backup(file)
    (then, last_ids_then), (now, last_ids_now) = tables_of(BACKUP), tables_of(file.getvalue())
    for table, rows in then.items():
        assert rows.keys() <= now[table].keys(), table
        assert last_ids_now[table] >= last_ids_then[table], table
        for pk, row in rows.items():
            today = now[table][pk]
            found = {name: MOVED[table, name](today) if (table, name) in MOVED else today[name] for name in row}
            assert found == row, table


def assert_every_outcome_is_the_same():
    prompts = list(Prompt.objects.select_related("exam"))
    outcomes = load_trusted_outcomes(prompts)
    machine, confirmed = load_machine_scores(outcomes), load_confirmed(outcomes, load_key_points(prompts))
    found = {
        each.essay_id: {
            "essay": each.essay_id,
            "status": each.status,
            "final": each.final,
            "points": pytest.approx(each.points),
            "machine": machine[each.essay_id].scores if each.essay_id in machine else None,
            "key_points": confirmed.get(each.essay_id),
        }
        for each in outcomes
    }
    expected = map(json.loads, (RELEASE / "outcomes.jsonl").read_bytes().splitlines())
    assert {each["essay"]: each for each in expected} == found


@pytest.mark.parametrize("bring_in", [upgrade_its_database, restore_its_backup])
def test_every_mark_point_and_history_entry_comes_through(transactional_db, tmp_path, bring_in):
    bring_in(tmp_path)
    executor = MigrationExecutor(connection)
    assert not executor.migration_plan(executor.loader.graph.leaf_nodes())
    assert_every_value_is_kept()
    assert_every_outcome_is_the_same()


def test_its_pages_open_and_its_waiting_work_is_done(transactional_db, client_of, monkeypatch):
    monkeypatch.setenv("ESSAYGRADER_BERT", "off")
    restore_backup(io.BytesIO(BACKUP))
    for user in User.objects.filter(is_active=True):
        assert [page.url for page in crawl(client_of(user)) if page.status >= 400] == []
    admin = client_of(User.objects.get(username="admin"))
    for essay in Essay.objects.all():
        assert admin.get(reverse("teacher:essay", args=[essay.pk])).status_code == 200
    for exam in Exam.objects.all():
        for page in (1, 2):
            assert admin.get(reverse("teacher:history", args=[exam.pk]), {"page": page}).status_code == 200
    run_jobs()
    assert not Job.objects.filter(failure=Job.Failure.UNEXPECTED).values_list("error")


def test_a_locked_exam_and_a_trial_answer_keep_the_machines_reasons(transactional_db, client_of):
    restore_backup(io.BytesIO(BACKUP))
    outcomes = load_trusted_outcomes(Prompt.objects.filter(exam__locked_at__isnull=False).select_related("exam"))
    scores = load_machine_scores(outcomes)
    assert scores
    for essay in Essay.objects.filter(pk__in=scores):
        reasons = essay_reasons(essay, scores[essay.pk])
        assert [point.coverage for point in reasons.points] == scores[essay.pk].coverage
        assert all(point.sentence for point in reasons.points if point.coverage != "missing")
        assert reasons.evidence.reference in essay.prompt.model_answers
    trial = Trial.objects.get(measurement__isnull=False)
    Prompt.objects.filter(pk=trial.prompt_id).update(revision=trial.prompt_revision)
    page = client_of(trial.author).get(reverse("teacher:trial", args=[trial.prompt_id]))
    assert [point.coverage for point in page.context["reasons"].points] == trial.score["coverage"]


def test_a_damaged_older_backup_leaves_todays_empty_tables(transactional_db):
    with pytest.raises(InputError, match="damaged"):
        restore_backup(io.BytesIO(BACKUP[: len(BACKUP) // 2]))
    executor = MigrationExecutor(connection)
    assert not executor.migration_plan(executor.loader.graph.leaf_nodes())
    assert not User.objects.exists()


@pytest.mark.parametrize("method", ["wdmidf", "lsi", "lda", "wdvec"])
def test_its_corpus_is_still_read(method):
    options = Options(corpus=RELEASE / "corpus", encoder=None)
    near, far = score(
        LibraryPrompt(model_answers=["都市の舗装"]), ["都市の排熱と気温", "投手と球場"], method, options=options
    )
    assert near.similarity > far.similarity
    assert near.notes == ()
