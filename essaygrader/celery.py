"""The Celery application."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "essaygrader.settings")


def build_app() -> Celery:
    app = Celery("essaygrader", include=["essaygrader.autoscore.tasks"], set_as_current=False)
    app.config_from_object("django.conf:settings", namespace="CELERY")
    app.steps["worker"].add("essaygrader.autoscore.pulse:Pulse")
    return app


app = build_app()
