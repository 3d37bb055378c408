from pathlib import Path

import pytest
from django.db import connection

from essaygrader.marking.lifecycle import delete_exam
from tests.factories import add_essays, run_jobs

SECRET = "この答案は試験とともに消える。"


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL's files are its administrator's")
def test_a_deleted_exams_essays_leave_the_files_at_once(transactional_db, prompt, teacher):
    def files_that_hold_it():
        database = Path(connection.settings_dict["NAME"])
        files = [database, database.with_name(f"{database.name}-wal")]
        return [file for file in files if SECRET.encode() in file.read_bytes()]

    add_essays(prompt, [SECRET])
    run_jobs()
    connection.cursor().execute("PRAGMA wal_checkpoint")
    assert len(files_that_hold_it()) == 2
    delete_exam(prompt.exam, teacher)
    assert files_that_hold_it() == []
