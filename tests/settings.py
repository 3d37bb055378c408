"""The real settings, on a scratch data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["ESSAYGRADER_DATA"] = tempfile.mkdtemp(prefix="essaygrader-tests-")
atexit.register(shutil.rmtree, os.environ["ESSAYGRADER_DATA"], ignore_errors=True)

from essaygrader.settings import *  # noqa: E402, F403
from essaygrader.settings import DATA, DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, as in use: a database in memory locks differently between threads.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA / "test.sqlite3")}
