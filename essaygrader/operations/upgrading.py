"""Creating and upgrading the database."""

from collections.abc import Iterator
from contextlib import contextmanager

import click
from django.conf import settings
from django.contrib.auth import get_user_model
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from essaygrader.operations.backup import backup_name, backups_folder, save_backup
from essaygrader.operations.migrating import changing_tables, migrate
from essaygrader.operations.models import Backup
from scoring import InputError

MIGRATION_LOCK = 0x6573736179  # Any number that other programs are unlikely to lock.


def upgrade_database() -> None:
    """Apply the migrations that are due, after a backup if there is anything to lose."""
    with _one_process_at_a_time():
        executor = MigrationExecutor(connection)
        if executor.loader.applied_migrations.keys() - executor.loader.disk_migrations.keys():
            raise InputError("The database was upgraded by a newer essaygrader. Use that version, or restore a backup.")
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return
        is_in_use = _has_accounts()
        if is_in_use:
            path = backups_folder() / backup_name()
            path.parent.mkdir(mode=0o700, exist_ok=True)
            save_backup(path)
            click.echo(f"Upgrading the database. A backup is in {path}", err=True)
        with changing_tables():
            migrate()
        if is_in_use:
            Backup.objects.create(occasion=Backup.Occasion.UPGRADE)


def _has_accounts() -> bool:
    users = get_user_model()
    return users._meta.db_table in connection.introspection.table_names() and users.objects.exists()


@contextmanager
def _one_process_at_a_time() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA / "upgrade.lock", mode=0o600):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])
