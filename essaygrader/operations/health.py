"""How the workers, the queues and the broker are doing."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.db.models import Count, Min, Q
from django.utils.translation import gettext as _
from redis import Redis, RedisError

from essaygrader.environment import llm_options
from essaygrader.jobs.models import Job, Queue, Worker

PING_SECONDS = 0.25


@dataclass(frozen=True)
class QueueState:
    name: str
    purpose: str
    workers: int
    waiting: int
    running: int
    waiting_since: datetime | None


def queue_states(workers: Sequence[Worker]) -> list[QueueState]:
    purposes = {
        Queue.QUICK: _("Words, and learning from ratings"),
        Queue.BULK: _("The same, for large classes"),
        Queue.MODELS: _("Language models"),
    }
    if llm_options():
        purposes[Queue.LLM] = _("The school's language model")
    is_waiting = Q(state=Job.State.QUEUED)
    return [
        QueueState(
            name=queue.value,
            purpose=purpose,
            workers=sum(queue in worker.queues for worker in workers),
            **Job.objects.unfinished()
            .filter(queue=queue)
            .aggregate(
                waiting=Count("pk", filter=is_waiting),
                running=Count("pk", filter=~is_waiting),
                waiting_since=Min("created_at", filter=is_waiting),
            ),
        )
        for queue, purpose in purposes.items()
    ]


def broker_answers() -> bool:
    if not settings.REDIS_URL:
        return True
    try:
        with Redis.from_url(
            settings.REDIS_URL, socket_connect_timeout=PING_SECONDS, socket_timeout=PING_SECONDS
        ) as redis:
            return bool(redis.ping())
    except RedisError:
        return False
