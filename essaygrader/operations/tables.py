"""The database as backups see it, and the little that SQLite and PostgreSQL do differently."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

# What matters only for the moment, and Django's own bookkeeping. Older backups are read by these names too, so a
# model that moves keeps its old name here beside the new one.
LEFT_OUT_APPS = {"auth", "axes", "contenttypes", "pages", "sessions"}
LEFT_OUT_MODELS = {
    "accounts.User_groups",
    "accounts.User_user_permissions",
    "autoscore.Worker",
    "exams.Upload",
    "operations.Backup",
}


class Schema(NamedTuple):
    migrations: list[str]
    tables: dict[str, type[Model]]
    """By table name. The models are private copies, built from the migrations."""

    @classmethod
    def of_database(cls) -> "Schema":
        """The tables as they are now, which just before an upgrade is not how the code describes them."""
        loader = MigrationLoader(connection)
        applied = sorted(key for key in loader.applied_migrations if key in loader.graph.nodes)
        models = loader.project_state(applied).apps.get_models(include_auto_created=True)
        return cls(
            migrations=[f"{app}.{name}" for app, name in applied if app not in LEFT_OUT_APPS],
            tables={model._meta.db_table: model for model in models if _is_backed_up(model)},
        )


def _is_backed_up(model: type[Model]) -> bool:
    is_one_time_link = hasattr(model, "token_digest")  # Restored, a used link would work a second time.
    return not (model._meta.app_label in LEFT_OUT_APPS or model._meta.label in LEFT_OUT_MODELS or is_one_time_link)


def columns(model: type[Model]) -> list[str]:
    return sorted(field.attname for field in model._meta.concrete_fields)


@contextmanager
def one_moment() -> Iterator[None]:
    """Read the database as it stood at the first query, while others go on writing."""
    if connection.in_atomic_block:
        yield
        return
    # By hand, because on SQLite `atomic` takes the write lock.
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def last_ids() -> dict[str, int]:
    """The highest id that each table has ever given. The history names deleted rows, so none may be given again."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT name, seq FROM sqlite_sequence")
        else:
            cursor.execute("SELECT sequencename, last_value FROM pg_sequences WHERE schemaname = current_schema()")
        return {name.removesuffix("_id_seq"): last for name, last in cursor.fetchall() if last}


def continue_ids_after(table: str, last: int) -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last])
        else:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, last])
