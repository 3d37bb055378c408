import threading

from essaygrader.celery import app
from essaygrader.jobs.outbox import MOST_WAITING, wake
from tests.services import wait_until


def test_no_one_waits_for_a_broker_that_hangs_and_sending_goes_on_afterwards(monkeypatch):
    sent, timed_out = [], threading.Event()

    def send_task(name, arguments, queue):
        if not timed_out.is_set():
            assert threading.current_thread() is not threading.main_thread()
            timed_out.wait()
            raise TimeoutError
        sent.append(queue)

    monkeypatch.setattr(app, "send_task", send_task)
    for _ in range(2 * MOST_WAITING):
        wake("quick")
    assert not sent

    timed_out.set()
    wait_until(lambda: wake("models") or "models" in sent)
