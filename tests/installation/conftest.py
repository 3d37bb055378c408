import shutil
from contextlib import contextmanager
from itertools import count

import dj_database_url
import pytest
from django.conf import settings
from django.core.management import call_command
from django.db import connections
from django.db.utils import ConnectionHandler

from tests.installation.site import Site
from tests.services import PostgreSQL, Redis

numbers = count()


@pytest.fixture(scope="package")
def running_postgresql():
    with PostgreSQL() as server:
        yield server


@pytest.fixture(scope="package")
def running_redis():
    with Redis() as server:
        yield server


@pytest.fixture
def postgresql(running_postgresql):
    running_postgresql.start()
    return running_postgresql


@pytest.fixture
def redis(running_redis):
    running_redis.start()
    running_redis.client.flushall()
    return running_redis


@pytest.fixture
def new_site(request, tmp_path_factory):
    """Gives an installation on "sqlite" or "postgresql" that has never been started."""

    def build(database, template="template1", **environment):
        if database == "postgresql":
            server = request.getfixturevalue("postgresql")
            environment["DATABASE_URL"] = server.create_database(f"site{next(numbers)}", template)
        site = Site(tmp_path_factory.mktemp("site"), **environment)
        request.addfinalizer(site.close)
        return site

    return build


@contextmanager
def looking_into(url, django_db_blocker):
    """Point this thread's models at another database."""
    original = connections["default"]
    with django_db_blocker.unblock():
        connections["default"] = ConnectionHandler({"default": dj_database_url.parse(url)})["default"]
        try:
            yield
        finally:
            connections["default"].close()
            connections["default"] = original


@pytest.fixture(scope="session")
def migrated_sqlite(tmp_path_factory, django_db_blocker):
    """A file to copy, since migrating takes seconds."""
    file = tmp_path_factory.mktemp("migrated") / "essaygrader.sqlite3"
    with looking_into(f"sqlite:///{file}", django_db_blocker):
        call_command("migrate", verbosity=0)
    return file


@pytest.fixture(scope="package")
def migrated_postgresql(running_postgresql, django_db_blocker):
    """The name of a database to copy."""
    running_postgresql.start()
    with looking_into(running_postgresql.create_database("migrated"), django_db_blocker):
        call_command("migrate", verbosity=0)
    return "migrated"


@pytest.fixture
def laptop(new_site, migrated_sqlite, django_db_blocker):
    """SQLite, and the workers inside the server."""
    site = new_site("sqlite", ESSAYGRADER_SECRET_KEY=settings.SECRET_KEY)
    site.data.mkdir()
    file = shutil.copy(migrated_sqlite, site.data)
    with looking_into(f"sqlite:///{file}?transaction_mode=IMMEDIATE&timeout=60", django_db_blocker):
        yield site


@pytest.fixture
def university(new_site, migrated_postgresql, redis, django_db_blocker):
    """PostgreSQL, Redis, and workers of their own."""
    site = new_site("postgresql", migrated_postgresql, ESSAYGRADER_SECRET_KEY=settings.SECRET_KEY, REDIS_URL=redis.url)
    with looking_into(site.environment["DATABASE_URL"], django_db_blocker):
        yield site


@pytest.fixture(params=["laptop", "university"])
def site(request):
    return request.getfixturevalue(request.param)
