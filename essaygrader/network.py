"""The addresses at which people reach this computer."""

from ipaddress import ip_address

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
