"""The Celery application."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "essaygrader.settings")


def build_app() -> Celery:
    app = Celery("essaygrader", include=["essaygrader.workers.tasks"], set_as_current=False)
    app.config_from_object("django.conf:settings", namespace="CELERY")
    return app


app = build_app()
