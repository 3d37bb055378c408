import json
import socket
import threading
import time
from dataclasses import replace

import pytest

from benchmarks.chat_server import Raw, completion, serving
from scoring import Prompt
from scoring.llm.failures import Failure
from scoring.llm.reader import read
from scoring.llm.request import Task

TASK = Task.of(Prompt("Why does ice float?", ["It is less dense than water."], language="en"))
SOUND = json.dumps({"scores": {"logic": 5}})


def attempts(options, answers=("It is light.",), task=TASK):
    return [attempt for batch in read(task, answers, options) for attempt in batch]


@pytest.mark.parametrize(
    ("response", "failure", "requests"),
    [
        (Raw(429), Failure.BUSY, 3),
        (Raw(503), Failure.BUSY, 3),
        (Raw(401), Failure.REFUSED, 1),
        (Raw(404, '{"error": "no model for: It is light."}'), Failure.REFUSED, 1),
        (Raw(400, '{"error": {"type": "exceed_context_size_error"}}'), Failure.TOO_LONG, 1),
        (Raw(400, '{"message": "This model\'s maximum context length is 4096 tokens"}'), Failure.TOO_LONG, 1),
        (completion(SOUND, "length"), Failure.TOO_LONG, 1),
        (Raw(200, "<html>"), Failure.MALFORMED, 1),
        (Raw(200, '{"choices": []}'), Failure.MALFORMED, 1),
        (completion(None), Failure.MALFORMED, 1),
        ("It deserves a five.", Failure.MALFORMED, 1),
    ],
)
def test_each_failure_is_named_and_quotes_nothing(llm_server, options, response, failure, requests):
    llm_server.reply = lambda asked: response
    [error] = attempts(options)
    assert (error.failure, len(llm_server.asked)) == (failure, requests)
    assert "light" not in str(error)


def test_a_busy_server_is_asked_again(llm_server, options):
    llm_server.reply = lambda asked: Raw(429) if len(llm_server.asked) < 3 else SOUND
    assert attempts(options)[0]["shares"] == {"logic": 1}


def test_a_request_that_the_server_silently_shortened_is_not_believed(llm_server, options):
    task = replace(TASK, reference_text="氷は水より密度が小さい。" * 1000)
    llm_server.reply = lambda asked: completion(SOUND, usage={"prompt_tokens": 2048})
    assert attempts(options, task=task)[0].failure is Failure.TOO_LONG
    llm_server.reply = lambda asked: completion(SOUND, usage={"prompt_tokens": 8000})
    assert attempts(options, task=task)[0]["shares"]


def test_a_silent_server_times_out(llm_server, options, monkeypatch):
    monkeypatch.setattr("scoring.llm.client.RETRIES", 0)
    released = threading.Event()
    llm_server.reply = lambda asked: released.wait(30) and SOUND
    assert attempts(replace(options, llm_timeout=0.05))[0].failure is Failure.TIMEOUT
    released.set()


def test_a_server_that_fails_on_a_whole_batch_is_spared_the_rest(llm_server, options):
    llm_server.reply = lambda asked: Raw(401)
    errors = attempts(options, [f"Answer {number}" for number in range(50)])
    assert [error.was_sent for error in errors] == [True] * 4 + [False] * 46
    assert len(llm_server.asked) == 4


def test_requests_in_flight_are_limited(llm_server, options):
    flying, counts, together = [], [], threading.Barrier(3, timeout=30)

    def reply(asked):
        flying.append(asked)
        counts.append(len(flying))
        together.wait()
        time.sleep(0.01)
        flying.remove(asked)
        return SOUND

    llm_server.reply = reply
    attempts(replace(options, llm_parallel=3), [f"Answer {number}" for number in range(12)])
    assert max(counts) == 3


def test_essays_go_through_no_proxy_and_follow_no_redirect(llm_server, options, monkeypatch):
    with serving(lambda asked: SOUND) as elsewhere:
        for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY", "OPENAI_BASE_URL"):
            monkeypatch.setenv(name, elsewhere.url)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        llm_server.reply = lambda asked: Raw(307, headers={"Location": f"{elsewhere.url}/chat/completions"})
        assert attempts(options)[0].failure is Failure.REFUSED
    assert (len(llm_server.asked), elsewhere.asked) == (1, [])


def test_only_its_own_key_is_sent(llm_server, options, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "foreign")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: foreign\nAuthorization: Bearer foreign")
    attempts(options)
    attempts(keyed := replace(options, llm_key="hush"))
    assert "foreign" not in str([each.headers for each in llm_server.asked])
    assert llm_server.asked[1].headers["authorization"] == "Bearer hush"
    assert "hush" not in repr(keyed)


def test_a_name_is_resolved_once_and_that_address_is_used(llm_server, options, monkeypatch):
    names = []

    def resolve(host, port, *arguments, **more):
        names.append(host)
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", ("127.0.0.1", port or 0))]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    attempts(replace(options, llm_url=llm_server.url.replace("127.0.0.1", "model.invalid")), ["One", "Two"])
    assert names == ["model.invalid", "127.0.0.1", "127.0.0.1"]
    assert llm_server.asked[0].headers["host"].startswith("model.invalid:")
