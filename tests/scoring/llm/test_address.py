"""The rules are tried on addresses alone. Name resolution is replaced, and no socket is opened."""

import socket

import pytest

from scoring import Options, Prompt, ResourceError, score
from scoring.llm.address import allowed_addresses, parse
from scoring.llm.failures import Failure, ReadingError

URL = "http://model.invalid:11434/v1"
NEARBY = ["127.0.0.1", "::1", "10.1.2.3", "172.31.0.9", "192.168.1.20", "fd12:3456::1", "::ffff:192.168.1.20"]
REMOTE = ["203.0.113.7", "172.32.0.1", "100.64.0.1", "2001:db8::1", "::ffff:203.0.113.7", "2002:a00:1::", "198.18.0.1"]
NEVER = ["169.254.169.254", "169.254.0.1", "fe80::1", "fe80::1%eth0", "::ffff:169.254.0.1", "64:ff9b::a9fe:1"]
NEVER += ["2002:a9fe:1::", "fd00:ec2::254", "100.100.100.200", "0.0.0.0", "::", "224.0.0.1"]


@pytest.fixture(autouse=True)
def resolves_to(monkeypatch):
    addresses = []

    def resolve(host, *arguments, **options):
        if not addresses:
            raise socket.gaierror
        return [(0, 0, 0, "", (address, 0)) for address in addresses]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(socket.socket, "connect", lambda *arguments: pytest.fail("It connected."))
    return addresses.extend


@pytest.mark.parametrize("address", NEARBY)
def test_this_machine_and_private_networks_are_allowed(resolves_to, address):
    resolves_to([address])
    assert allowed_addresses(URL, allow_remote=False) == [address]


@pytest.mark.parametrize("address", REMOTE)
def test_any_other_address_needs_the_second_setting_even_beside_a_private_one(resolves_to, address):
    resolves_to(["10.0.0.1", address])
    with pytest.raises(ReadingError, match="ESSAYGRADER_LLM_REMOTE=1"):
        allowed_addresses(URL, allow_remote=False)
    assert allowed_addresses(URL, allow_remote=True) == ["10.0.0.1", address]


@pytest.mark.parametrize("address", NEVER)
def test_a_link_local_address_is_refused_in_any_form(resolves_to, address):
    resolves_to([address])
    with pytest.raises(ReadingError, match="never sent"):
        allowed_addresses(URL, allow_remote=True)


@pytest.mark.parametrize(
    "url",
    ["", "model:11434", "ftp://m/v1", "http://", "http://m:x/v1", "http://[::1", "http://a..b/", "http://m/v1?k=secret",
     "http://me:secret@m/v1", "http://m\n/v1", "http://m /v1"],
)  # fmt: skip
def test_a_malformed_address_is_refused_without_being_repeated(url):
    with pytest.raises(ReadingError) as refusal:
        parse(url)
    assert refusal.value.failure is Failure.FORBIDDEN
    assert "secret" not in str(refusal.value)


def scored(**settings):
    options = Options(encoder=None, entailment=None, **{"llm_url": URL, "llm_model": "m", **settings})
    return score(Prompt(model_answers=["Ice floats."], language="en"), ["It floats."], options=options)


def test_scoring_says_why_it_will_not_send(resolves_to):
    resolves_to(["203.0.113.7"])
    with pytest.raises(ResourceError, match="outside this machine"):
        scored()
    with pytest.raises(ResourceError, match="ESSAYGRADER_LLM_MODEL"):
        scored(llm_model=None)


def test_a_name_that_does_not_resolve_costs_only_the_reading():
    [result] = scored()
    assert result.score and result.notes == ("llm_unreachable",)


@pytest.mark.parametrize(("value", "is_allowed"), [("1", True), ("0", False), ("", False), ("no", False)])
def test_only_a_1_allows_a_remote_server(monkeypatch, value, is_allowed):
    monkeypatch.setenv("ESSAYGRADER_LLM_REMOTE", value)
    assert Options().llm_remote is is_allowed
