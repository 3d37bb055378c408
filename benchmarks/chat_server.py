"""A stand-in for a language model's server, on loopback. It speaks the protocol, and replies as it is told."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import Any, NamedTuple

from scoring import LANGUAGES
from scoring.llm.trust import sample

SAMPLE = {answer.text: answer for language in LANGUAGES for _, answers in sample(language) for answer in answers}


class Asked(NamedTuple):
    body: dict[str, Any]
    headers: dict[str, str]

    @property
    def message(self) -> str:
        return self.body["messages"][-1]["content"]

    @property
    def answer(self) -> str:
        return re.findall(r"<(answer-\w+)>\n(.*)\n</\1>$", self.message, re.DOTALL)[0][1]

    @property
    def fields(self) -> dict[str, Any]:
        return self.body["response_format"]["json_schema"]["schema"]["properties"]

    def scoring(self, share: float) -> dict[str, Any]:
        """A reply that gives this share of every axis."""
        axes = self.fields.get("scores", {}).get("properties", {}).items()
        return {"scores": {key: round(a["minimum"] + share * (a["maximum"] - a["minimum"])) for key, a in axes}}

    def by_labels(self) -> dict[str, Any]:
        """The right reply to an answer of the built-in sample."""
        labelled = SAMPLE[self.answer]
        points = {str(n): {"quotation": self.answer, "verdict": each} for n, each in enumerate(labelled.verdicts, 1)}
        return self.scoring((labelled.score - 1) / 4) | {"points": points}


class Raw(NamedTuple):
    status: int
    body: str = "{}"
    headers: dict[str, str] = {"Retry-After-Ms": "1"}


Reply = dict[str, Any] | str | Raw
"""What the model says, or else the whole response."""


def completion(content: str, finish_reason: str = "stop", **more: Any) -> Raw:
    choice = {"index": 0, "message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}
    return Raw(200, json.dumps({"choices": [choice], **more}))


@dataclass
class ChatServer:
    reply: Callable[[Asked], Reply]
    reply_to_sample: Callable[[Asked], Reply] = Asked.by_labels
    url: str = ""
    asked: list[Asked] = field(default_factory=list)

    @property
    def essays(self) -> list[str]:
        return [each.answer for each in self.asked if each.answer not in SAMPLE]

    def respond(self, asked: Asked) -> Raw:
        self.asked.append(asked)
        reply = (self.reply_to_sample if asked.answer in SAMPLE else self.reply)(asked)
        return reply if isinstance(reply, Raw) else completion(reply if isinstance(reply, str) else json.dumps(reply))


@contextmanager
def serving(reply: Callable[[Asked], Reply]) -> Iterator[ChatServer]:
    chat = ChatServer(reply)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            response = chat.respond(Asked(body, {name.lower(): value for name, value in self.headers.items()}))
            with suppress(ConnectionError):  # The client has given up.
                self.send_response(response.status)
                for name, value in ({"Content-Type": "application/json"} | response.headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(response.body.encode())

        def log_message(self, *arguments: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        chat.url = f"http://127.0.0.1:{server.server_port}/v1"
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield chat
        finally:
            server.shutdown()
