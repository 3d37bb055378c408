import shutil
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from essaygrader.autoscore.inputs import cache_name
from essaygrader.autoscore.llm.reading import request_reading
from essaygrader.autoscore.queueing import request_learning, request_scoring, request_scoring_soon
from essaygrader.autoscore.signals import prompt_scored
from essaygrader.environment import cache_folder
from essaygrader.exams.models import Exam, Prompt
from essaygrader.exams.signals import prompt_changed


@receiver(prompt_changed)
def rescore(prompt: Prompt, more_may_follow: bool = False, marks: bool = False, **kwargs: Any) -> None:
    if more_may_follow:
        request_scoring_soon(prompt)
    elif marks:
        request_learning(prompt)
    else:
        request_scoring(prompt)


@receiver(prompt_scored)
def consult_llm(prompt: Prompt, **kwargs: Any) -> None:
    request_reading(prompt)


@receiver(post_delete, sender=Exam)
def forget_model_outputs(instance: Exam, **kwargs: Any) -> None:
    transaction.on_commit(partial(shutil.rmtree, cache_folder(cache_name(instance.pk)), ignore_errors=True))
