from typing import Any

from django.apps import AppConfig
from django.db import transaction
from django.db.backends.signals import connection_created
from django.db.models.signals import post_delete

from essaygrader.database import erase_deleted, lift_variable_limit


def erase_on_commit(**kwargs: Any) -> None:
    transaction.on_commit(erase_deleted, robust=True)


class OperationsConfig(AppConfig):
    name = "essaygrader.operations"

    def ready(self) -> None:
        connection_created.connect(lift_variable_limit)
        post_delete.connect(erase_on_commit, sender="exams.Exam")
