"""What every command that needs the database does first."""

import os

import django
from django.core.management import call_command


def open_installation() -> None:
    """Start Django, and create or upgrade the database."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "essaygrader.settings")
    django.setup()
    call_command("migrate", verbosity=0, interactive=False)
