"""The server's public URL: its address on a classroom's network, or behind a reverse proxy."""

import io
import re
import socket
from collections.abc import Iterable
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import segno
from apiflask import APIFlask
from flask import Request
from werkzeug.routing import MapAdapter

from webapp.settings import Settings

EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}  # and how this computer itself gets there
VIRTUAL = re.compile(
    r"docker|br-|bridge|veth|virbr|vmnet|vbox|u?tun|tap|wg|tailscale|zt|.*(virtual|vmware)", re.I
)


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def name_of(host: str) -> str:
    """A Host header without its port."""
    return re.sub(r":\d+$", "", host).strip("[]").lower()


def with_port(host: str, port: int | str) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def room_hosts(host: str) -> list[str]:
    """This computer's addresses for others, the likeliest first."""
    if host not in EVERY_ADDRESS:
        return [] if is_loopback(host) else [host]
    import psutil

    family, states = socket.AF_INET6 if ":" in host else socket.AF_INET, psutil.net_if_stats()
    found = [
        (bool(VIRTUAL.match(card)), entry.address)
        for card, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == family and card in states and states[card].isup
        if not ((address := ip_address(entry.address)).is_loopback or address.is_link_local)
    ]
    return [address for _virtual, address in sorted(found, key=lambda pair: pair[0])]


class PublicUrlApp(APIFlask):
    """Its links to share hold an address that works for others, whichever one the request came to."""

    settings: Settings

    def __call__(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        """Behind a proxy, the address comes from the settings, and from no header that a client could set."""
        if self.settings.public_url:
            public, path = urlsplit(self.settings.public_url), environ["PATH_INFO"]
            if f"{path}/".startswith(f"{public.path}/"):
                environ["PATH_INFO"] = path.removeprefix(public.path) or "/"
            environ.update({"SCRIPT_NAME": public.path, "wsgi.url_scheme": public.scheme})
            named = name_of(environ.get("HTTP_HOST", ""))
            if is_loopback(named) or named == public.hostname or not is_loopback(self.settings.host):
                environ["HTTP_HOST"] = public.netloc
        return super().__call__(environ, start_response)

    def create_url_adapter(self, request: Request | None) -> MapAdapter | None:
        """The teacher's browser is at localhost, which is no link to hand to a student."""
        adapter = super().create_url_adapter(request)
        hosts = self.config.get("ROOM_HOSTS")
        if adapter and request and hosts and is_loopback(name_of(adapter.server_name)):
            adapter.server_name = with_port(hosts[0], request.environ["SERVER_PORT"])
        return adapter


def qr_svg(text: str) -> bytes:
    """Black on white, with the margin that readers need. It has no size of its own, and fills its box."""
    picture = io.BytesIO()
    segno.make_qr(text, error="m").save(picture, kind="svg", light="#fff", omitsize=True, xmldecl=False)
    return picture.getvalue()
