"""One chat completion from an OpenAI-compatible server, and from nowhere else."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import httpx2
import openai
from pydantic import BaseModel, Field, ValidationError

from scoring.llm.address import allowed_addresses
from scoring.llm.failures import Failure, ReadingError
from scoring.types import Options

RETRIES = 2
"""The client backs off between them, and heeds Retry-After."""
CONNECT_SECONDS = 5
HEADERS = ("Host", "Accept", "Content-Type", "Content-Length")
"""The client's others describe this machine, or come from OPENAI_* variables that were meant for another server."""
# llama.cpp, vLLM, LM Studio and Ollama each word it in their own way.
OVERFLOW = re.compile(r"context[ _](?:size|length|window)|max_model_len|maximum model length|prompt is too long", re.I)
SMALLEST_CONTEXT = 500
"""A server that reports fewer tokens than this is not counting them."""


class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class PinnedTransport(httpx2.HTTPTransport):
    """Connects only to the addresses that were checked, so a name cannot resolve to another in between."""

    def __init__(self, addresses: Sequence[str], key: str) -> None:
        super().__init__()
        self._addresses = addresses
        self._credentials = {"Authorization": f"Bearer {key}"} if key else {}

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        for address in self._addresses[:-1]:
            with suppress(httpx2.ConnectError, httpx2.ConnectTimeout):
                return self._send(request, address)
        return self._send(request, self._addresses[-1])

    def _send(self, request: httpx2.Request, address: str) -> httpx2.Response:
        pinned = httpx2.Request(
            request.method,
            request.url.copy_with(host=address),
            headers={name: request.headers[name] for name in HEADERS} | self._credentials,
            stream=request.stream,
            extensions={**request.extensions, "sni_hostname": request.url.raw_host.decode()},
        )
        return super().handle_request(pinned)


class Client:
    """Threads may share it."""

    def __init__(self, options: Options) -> None:
        if not options.llm_model:
            raise ReadingError(Failure.FORBIDDEN, "The language model has no name. Set ESSAYGRADER_LLM_MODEL.")
        if not (options.llm_key.isascii() and options.llm_key.isprintable()):
            raise ReadingError(Failure.FORBIDDEN, "ESSAYGRADER_LLM_KEY has a character that no key can have.")
        if options.llm_parallel < 1 or options.llm_timeout <= 0:
            raise ReadingError(Failure.FORBIDDEN, "llm_parallel and llm_timeout must be above 0.")
        transport = PinnedTransport(allowed_addresses(options.llm_url or "", options.llm_remote), options.llm_key)
        self._model = options.llm_model
        self._api = openai.OpenAI(
            base_url=options.llm_url,
            api_key="set by the transport",
            timeout=httpx2.Timeout(options.llm_timeout, connect=CONNECT_SECONDS),
            max_retries=RETRIES,
            http_client=httpx2.Client(transport=transport, trust_env=False, follow_redirects=False),
        )

    def close(self) -> None:
        self._api.close()

    def complete(self, system: str, user: str, schema: dict[str, Any], most_tokens: int) -> str:
        try:
            response = self._api.chat.completions.with_raw_response.create(
                model=self._model,
                messages=[{"role": "system", "content": system}, {"role": "user", "content": user}],
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": "reading", "strict": True, "schema": schema},
                },
                temperature=0,
                max_tokens=most_tokens,
            )
            completion = _Completion.model_validate_json(response.content)
        except openai.APITimeoutError:
            raise ReadingError(Failure.TIMEOUT, "The server did not answer in time.") from None
        except openai.APIConnectionError:
            raise ReadingError(Failure.UNREACHABLE, "The server cannot be reached.") from None
        except openai.APIStatusError as error:
            raise _refusal(error.status_code, error.response.text) from None
        except ValidationError:
            raise ReadingError(Failure.MALFORMED, "The reply is not a chat completion.") from None
        choice, counted = completion.choices[0], (completion.usage and completion.usage.prompt_tokens) or 0
        if choice.finish_reason == "length" or SMALLEST_CONTEXT <= counted < _fewest_tokens(system + user):
            raise ReadingError(Failure.TOO_LONG, "The request or the reply was cut short.")
        return choice.message.content or ""


def _fewest_tokens(text: str) -> float:
    """Fewer than a tokeniser makes of prose. Ollama drops the start of a long request, and only its count shows it."""
    letters = "".join(text.split())
    latin = len(letters.encode("ascii", "ignore"))
    return latin / 6 + (len(letters) - latin) / 2.5


def _refusal(status: int, body: str) -> ReadingError:
    if status == 413 or (status != 429 and OVERFLOW.search(body)):
        return ReadingError(Failure.TOO_LONG, "The model's context is too short.")
    if status == 429 or status >= 500:
        return ReadingError(Failure.BUSY, f"The server is busy or failing (HTTP {status}).")
    if status < 400:
        hint = "It redirects, and essays follow no redirect."
    elif status in (401, 403):
        hint = "Check ESSAYGRADER_LLM_KEY."
    else:
        hint = "Check the model's name, and that the address ends in /v1."
    return ReadingError(Failure.REFUSED, f"The server answered HTTP {status}. {hint}")
