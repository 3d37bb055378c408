"""A pytest plugin: `--database postgresql` runs the tests on a PostgreSQL that lives as long as they do."""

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
