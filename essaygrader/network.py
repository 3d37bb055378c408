"""The addresses at which people reach this computer, and at which it reaches Redis."""

from ipaddress import ip_address
from urllib.parse import parse_qsl, urlencode, urlsplit

import ifaddr

LOOPBACK = ("127.0.0.1", "localhost", "::1")
EVERY_INTERFACE = ("0.0.0.0", "::")


def shared_hosts(listen: str) -> list[str]:
    """Where other computers find a server that listens on `listen`: nowhere, if that is loopback."""
    if listen in LOOPBACK:
        return []
    if listen not in EVERY_INTERFACE:
        return [f"[{listen}]" if ":" in listen else listen]
    addresses = [ip_address(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
    return [str(address) for address in addresses if not (address.is_loopback or address.is_link_local)]


def verifying(redis_url: str) -> str:
    """Left alone, Celery's client encrypts a rediss:// connection but trusts any certificate."""
    parts = urlsplit(redis_url)
    if parts.scheme != "rediss":
        return redis_url
    options = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true", **dict(parse_qsl(parts.query))}
    return parts._replace(query=urlencode(options)).geturl()
