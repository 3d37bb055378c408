"""Loading a backup into an empty installation."""

import json
from collections.abc import Iterator
from itertools import groupby, islice
from typing import IO, Any

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, connection
from django.db.models import DateField, Model

from essaygrader.accounts.models import Invitation
from essaygrader.operations.backup import FORMAT, ROWS_AT_ONCE, UNREADABLE, open_backup
from essaygrader.operations.migrating import changing_tables, drop_tables, migrate
from essaygrader.operations.tables import Schema, columns, continue_ids_after
from scoring import InputError

DAMAGED = "The backup is damaged or incomplete. Nothing was changed."


def restore_backup(file: IO[bytes]) -> None:
    """All or nothing. An older version's backup goes into that version's tables, which are then upgraded."""
    schema = Schema.of_database()
    header, lines = open_backup(file)
    if not header:
        raise InputError("The file is not an essaygrader backup, or it is damaged. Nothing was changed.")
    if header["format"] != FORMAT or any(name not in schema.migrations for name in header["migrations"]):
        _require_undamaged(lines)
        raise InputError(
            f"The backup is from essaygrader {header['version']}, which is newer than this installation. "
            "Upgrade it, and restore again. Nothing was changed."
        )
    with changing_tables():
        if any(model._base_manager.exists() for model in schema.tables.values()):
            raise InputError(
                "This installation already holds data, which a restore never overwrites. "
                "Point ESSAYGRADER_DATA at a new folder, or DATABASE_URL at a new database."
            )
        Invitation.objects.all().delete()  # The link for a first admin would now open the restored exams.
        is_older = header["migrations"] != schema.migrations
        if is_older:
            drop_tables()
            migrate([tuple(name.split(".")) for name in header["migrations"]])
            schema = Schema.of_database()
        try:
            _load(schema, map(json.loads, lines))
        except DataError as error:
            _require_undamaged(lines)
            raise InputError("The backup holds a value that this database refuses. Nothing was changed.") from error
        except (*UNREADABLE, ValidationError, IntegrityError) as error:
            raise InputError(DAMAGED) from error
        if is_older:
            migrate()


def _require_undamaged(lines: Iterator[str]) -> None:
    """Damage can pass for another fault, and the checksum that tells them apart is at the file's end."""
    try:
        for _line in lines:
            pass
    except UNREADABLE as error:
        raise InputError(DAMAGED) from error


def _load(schema: Schema, lines: Iterator[Any]) -> None:
    headings: list[dict[str, Any]] = []
    count = 0
    for are_rows, group in groupby(lines, key=lambda line: isinstance(line, list)):
        if are_rows:
            count += _insert(schema.tables[headings[-1]["table"]], group)
        else:
            headings += group
    *tables, end = headings
    expected = {table: columns(model) for table, model in schema.tables.items()}
    if end != {"rows": count} or {each["table"]: each["columns"] for each in tables} != expected:
        raise ValueError("Rows, tables or columns are missing.")
    connection.check_constraints()
    for each in tables:  # Last, because PostgreSQL does not roll a sequence back.
        if each["last_id"]:
            continue_ids_after(each["table"], int(each["last_id"]))


def _insert(model: type[Model], rows: Iterator[list[Any]]) -> int:
    fields = sorted(model._meta.concrete_fields, key=lambda field: field.attname)
    for field in fields:
        if isinstance(field, DateField):
            field.auto_now = field.auto_now_add = False  # Rows keep their own times.
    objects = (
        model(**{field.attname: field.to_python(value) for field, value in zip(fields, row, strict=True)})
        for row in rows
    )
    count = 0
    while batch := list(islice(objects, ROWS_AT_ONCE)):
        count += len(model._base_manager.bulk_create(batch))
    return count
