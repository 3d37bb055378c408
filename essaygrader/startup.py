"""What every command that needs the database does first."""

import gc
import os

import django
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError

from essaygrader.environment import llm_options
from scoring.types import InputError, ResourceError


def open_installation() -> None:
    """Start Django, and create or upgrade the database."""
    # A large exam is read as many small objects, and looking for cycles every 700 of them adds a third to a page.
    gc.set_threshold(200_000)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "essaygrader.settings")
    try:
        django.setup()
        llm_options()  # A bad number is better found now than by a page.
    except ImproperlyConfigured as error:
        raise InputError(str(error)) from error
    except ValueError as error:
        raise InputError(f"A setting cannot be read: {error}") from error
    except OSError as error:
        raise ResourceError(f"The data folder cannot be used: {error}") from error

    from essaygrader.database import is_disk_full
    from essaygrader.operations.upgrading import upgrade_database

    try:
        upgrade_database()
    except (DatabaseError, OSError) as error:
        if is_disk_full(error):
            raise ResourceError("The disk is full. Free some space, and try again. Nothing was changed.") from error
        if isinstance(error, OSError):
            raise ResourceError(f"The database was not upgraded, because it could not be backed up: {error}") from error
        raise ResourceError(f"The database cannot be opened: {str(error).strip().splitlines()[0]}") from error
