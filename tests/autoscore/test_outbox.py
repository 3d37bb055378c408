import threading

from essaygrader.autoscore.models import Job
from essaygrader.autoscore.outbox import MOST_WAITING, send
from essaygrader.celery import app
from tests.services import wait_until


def test_no_one_waits_for_a_broker_that_hangs_and_sending_goes_on_afterwards(monkeypatch):
    sent, timed_out = [], threading.Event()

    def send_task(name, arguments, queue):
        if not timed_out.is_set():
            assert threading.current_thread() is not threading.main_thread()
            timed_out.wait()
            raise TimeoutError
        sent.extend(arguments)

    monkeypatch.setattr(app, "send_task", send_task)
    for _ in range(2 * MOST_WAITING):
        send([Job(pk=1, queue="quick")])
    assert not sent

    timed_out.set()
    wait_until(lambda: send([Job(pk=2, queue="quick")]) or 2 in sent)
