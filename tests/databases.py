"""A pytest plugin: `--database postgresql` runs the tests that use a database on a PostgreSQL of their own."""

import os

import pytest

from tests.services import PostgreSQL


def pytest_addoption(parser):
    parser.addoption("--database", choices=["sqlite", "postgresql"], default="sqlite", help="The tests' database.")


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(early_config):
    """Wraps the moment at which pytest-django reads the settings."""
    # A developer's own installation is never touched.
    for name in ("DATABASE_URL", "REDIS_URL"):
        os.environ.pop(name, None)
    if early_config.known_args_namespace.database == "postgresql":
        try:
            server = PostgreSQL()
        except (pytest.skip.Exception, pytest.fail.Exception) as missing:
            raise pytest.UsageError(f"--database postgresql: {missing}") from None
        early_config.add_cleanup(server.remove)
        server.start()
        os.environ["DATABASE_URL"] = server.url()
    try:
        return (yield)
    finally:
        os.environ.pop("DATABASE_URL", None)  # Commands that tests run have data folders of their own.


def pytest_collection_modifyitems(config, items):
    """The others give the same result on either, or start both kinds themselves."""
    if config.getoption("database") == "postgresql":
        config.hook.pytest_deselected(items=[item for item in items if not uses_database(item)])
        items[:] = filter(uses_database, items)


def uses_database(item):
    return bool(
        item.get_closest_marker("django_db") or {"db", "transactional_db", "live_server"} & {*item.fixturenames}
    )
