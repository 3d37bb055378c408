"""The Japanese catalogue is complete, and compiled from its source. docs/architecture.md says how to update it."""

import gettext
import os
import re
import shutil
import subprocess
import sys

import polib
from django.conf import settings

from tests.programs import require_program

CATALOGUE = settings.PACKAGE / "locale/ja/LC_MESSAGES/django.po"


def entries(path):
    return {(entry.msgctxt, entry.msgid): entry for entry in polib.pofile(str(path)) if not entry.obsolete}


def japanese(entry):
    return entry.msgstr_plural[0] if entry.msgid_plural else entry.msgstr


def test_the_catalogue_has_exactly_the_strings_of_the_source(tmp_path):
    require_program("xgettext")
    for folder in (settings.PACKAGE, settings.ASSETS / "templates", settings.ASSETS / "scoring"):
        shutil.copytree(folder, tmp_path / folder.name, ignore=shutil.ignore_patterns("locale", "__pycache__"))
    (tmp_path / "locale").mkdir()
    environment = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    subprocess.run(
        [sys.executable, "-m", "django", "makemessages", "-l", "ja"], cwd=tmp_path, env=environment, check=True
    )
    assert entries(tmp_path / "locale/ja/LC_MESSAGES/django.po").keys() == entries(CATALOGUE).keys()


def test_every_string_is_translated_with_no_unknown_placeholder():
    def placeholders(text):
        return set(re.findall(r"%\(\w+\)", text))

    faulty = [
        entry.msgid
        for entry in entries(CATALOGUE).values()
        if not entry.translated() or placeholders(japanese(entry)) - placeholders(entry.msgid + entry.msgid_plural)
    ]
    assert faulty == []


def test_the_compiled_catalogue_is_up_to_date():
    with CATALOGUE.with_suffix(".mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)
    for (context, source), entry in entries(CATALOGUE).items():
        key = f"{context}\x04{source}" if context else source
        found = compiled.ngettext(key, "", 1) if entry.msgid_plural else compiled.gettext(key)
        assert found == japanese(entry)


def test_only_a_formal_exam_has_candidates():
    """A class has 学生. Take the word from `Exam.words`, or do without one."""
    having = [key for key, entry in entries(CATALOGUE).items() if "受験者" in japanese(entry)]
    assert having == [("of a formal exam", "Students")]
