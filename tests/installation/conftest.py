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

    def build(database, **environment):
        if database == "postgresql":
            environment["DATABASE_URL"] = request.getfixturevalue("postgresql").create_database(f"site{next(numbers)}")
        site = Site(tmp_path_factory.mktemp("site"), **environment)
        request.addfinalizer(site.close)
        return site

    return build


@contextmanager
def looking_into(site, django_db_blocker):
    """Point this thread's models at the installation's own database."""
    site.data.mkdir(exist_ok=True)
    options = "transaction_mode=IMMEDIATE&timeout=60"
    url = site.environment.get("DATABASE_URL", f"sqlite:///{site.data}/essaygrader.sqlite3?{options}")
    original = connections["default"]
    with django_db_blocker.unblock():
        connections["default"] = ConnectionHandler({"default": dj_database_url.parse(url)})["default"]
        try:
            call_command("migrate", verbosity=0)
            yield site
        finally:
            connections["default"].close()
            connections["default"] = original


@pytest.fixture
def laptop(new_site, django_db_blocker):
    """SQLite, and the workers inside the server."""
    with looking_into(new_site("sqlite", ESSAYGRADER_SECRET_KEY=settings.SECRET_KEY), django_db_blocker) as site:
        yield site


@pytest.fixture
def university(new_site, redis, django_db_blocker):
    """PostgreSQL, Redis, and workers of their own."""
    site = new_site("postgresql", ESSAYGRADER_SECRET_KEY=settings.SECRET_KEY, REDIS_URL=redis.url)
    with looking_into(site, django_db_blocker):
        yield site


@pytest.fixture(params=["laptop", "university"])
def site(request):
    return request.getfixturevalue(request.param)
