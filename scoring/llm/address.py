"""Where essays may be sent. Nothing here connects to anything."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import SplitResult, urlsplit

from scoring.llm.failures import Failure, ReadingError

Address = IPv4Address | IPv6Address

# `is_private` would also pass ranges that are merely reserved, and tunnels to the public internet.
NEARBY = [
    ip_network(each) for each in ("127.0.0.0/8", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "::1", "fc00::/7")
]
# Clouds hand out their credentials on link-local addresses, and on these.
METADATA = {ip_address("fd00:ec2::254"), ip_address("fd20:ce::254"), ip_address("100.100.100.200")}
CARRY_IPV4 = [ip_network("64:ff9b::/96"), ip_network("::/96")]


def parse(url: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        is_sound = parts.scheme in ("http", "https") and parts.port != 0 and bool((parts.hostname or "").encode("idna"))
    except ValueError:
        is_sound = False
    if not is_sound or not url.isprintable() or " " in url or parts.query or parts.fragment:
        raise _forbidden("The language model's address must look like http://127.0.0.1:11434/v1.")
    if "@" in parts.netloc:
        raise _forbidden("The language model's address may not hold a password. Set ESSAYGRADER_LLM_KEY instead.")
    return parts


def allowed_addresses(url: str, allow_remote: bool) -> list[str]:
    """All that the URL's host resolves to. One address that is not allowed refuses them all."""
    host = parse(url).hostname
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except OSError as error:
        raise ReadingError(Failure.UNREACHABLE, f"The name {host} cannot be resolved.") from error
    addresses = list(dict.fromkeys(str(each[4][0]) for each in found))
    for address in map(ip_address, addresses):
        if _is_never_allowed(address):
            raise _forbidden(f"Essays are never sent to {address}: it is link-local, or not the address of a server.")
        if not (allow_remote or _is_nearby(address)):
            raise _forbidden(
                f"The language model at {host} ({address}) is outside this machine and private networks. "
                "To send essays there, set ESSAYGRADER_LLM_REMOTE=1."
            )
    return addresses


def _is_nearby(address: Address) -> bool:
    plain = (isinstance(address, IPv6Address) and address.ipv4_mapped) or address
    return any(plain in network for network in NEARBY)


def _is_never_allowed(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        carried = IPv4Address(address.packed[-4:]) if any(address in each for each in CARRY_IPV4) else None
        if (inner := address.ipv4_mapped or address.sixtofour or carried) and _is_never_allowed(inner):
            return True
    is_metadata = ip_address(address.packed) in METADATA  # Without its zone.
    return address.is_link_local or address.is_multicast or address.is_unspecified or is_metadata


def _forbidden(message: str) -> ReadingError:
    return ReadingError(Failure.FORBIDDEN, message)
