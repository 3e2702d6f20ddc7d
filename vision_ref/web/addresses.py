"""Where to listen, and the address at which a phone can reach this computer."""

import socket
import sys
from contextlib import suppress

from vision_ref.domain.errors import InputError

_EVERY_ADDRESS = ("0.0.0.0", "::")
# Linux's request for an interface's address, and where the address lies in the answer.
_SIOCGIFADDR, _ADDRESS_BYTES = 0x8915, slice(20, 24)
_VIRTUAL_INTERFACES = ("lo", "docker", "br-", "veth", "virbr")


def url_of(host: str, port: int) -> str:
    if host in _EVERY_ADDRESS:
        host = (host == "0.0.0.0" and _interface_address()) or socket.gethostname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise InputError(f"Cannot listen on {host} port {port} ({reason}): choose another --host or --port.") from error
    # Connections inherit this; without it a small push can wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def is_free(host: str, port: int) -> bool:
    with suppress(InputError), listen(host, port):
        return True
    return False


def _interface_address() -> str | None:
    if sys.platform != "linux":
        return None
    import fcntl

    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        for _, name in socket.if_nameindex():
            if not name.startswith(_VIRTUAL_INTERFACES):
                with suppress(OSError):
                    return socket.inet_ntoa(
                        fcntl.ioctl(probe, _SIOCGIFADDR, name.encode().ljust(256, b"\0"))[_ADDRESS_BYTES]
                    )
    return None
