"""Changing the tables from one version's to another's, all or nothing, on either database."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from essaygrader.operations.tables import LEFT_OUT_APPS, continue_ids_after, last_ids

MigrationKey = tuple[str, str]
"""An app's label, and the name of one of its migrations."""


@contextmanager
def changing_tables() -> Iterator[None]:
    """A transaction in which tables may be made, altered and dropped."""
    # SQLite alters a table by copying it, and its foreign keys can be paused only outside a transaction.
    with connection.constraint_checks_disabled(), transaction.atomic():
        yield


def migrate(targets: Sequence[MigrationKey] | None = None) -> None:
    """Apply these migrations, or all that are due. Call it inside `changing_tables`."""
    executor = MigrationExecutor(connection)
    targets = executor.loader.graph.leaf_nodes() if targets is None else targets
    # Not the executor's own plan, which goes back to a target that an earlier one has already passed.
    wanted = {key for target in targets for key in executor.loader.graph.forwards_plan(target)}
    plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
    executor.recorder.ensure_schema()
    with _keeping_ids() if connection.vendor == "sqlite" else _checking_at_once():
        executor.migrate(targets, [step for step in plan if (step[0].app_label, step[0].name) in wanted])


@contextmanager
def _keeping_ids() -> Iterator[None]:
    """A table that SQLite has copied forgets the ids of its deleted rows."""
    before = last_ids()
    yield
    after = last_ids()
    for table in before.keys() & connection.introspection.table_names():
        continue_ids_after(table, max(before[table], after.get(table, 0)))


@contextmanager
def _checking_at_once() -> Iterator[None]:
    """PostgreSQL alters no table whose rows are waiting for a check at the end of the transaction."""
    with connection.cursor() as cursor:
        cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
        yield
        cursor.execute("SET CONSTRAINTS ALL DEFERRED")


def drop_tables() -> None:
    """Drop essaygrader's own tables, as if none of its migrations had run. Call it inside `changing_tables`."""
    executor = MigrationExecutor(connection)
    applied = list(executor.loader.applied_migrations)
    connection.check_constraints()
    with connection.schema_editor() as editor:
        for model in executor.loader.project_state(applied).apps.get_models():
            if model._meta.app_label not in LEFT_OUT_APPS:
                editor.delete_model(model)
    executor.recorder.migration_qs.exclude(app__in=LEFT_OUT_APPS).delete()
