"""Call the API of a gaintree site, and wait for its long work."""

import json
import time
from collections.abc import Mapping
from http import HTTPStatus
from http.client import HTTPException
from secrets import token_hex
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urljoin, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

from gaintree.errors import Refusal
from gaintree.i18n import _, language
from gaintree.library.files import File

TIMEOUT_SECONDS, POLL_SECONDS = 300, 0.2
LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Client:
    def __init__(self, site: str) -> None:
        self.site = f"{str(site).rstrip('/')}/"
        try:
            parts = urlsplit(self.site)
        except ValueError:
            parts = urlsplit("")
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise Refusal(_("A site's address looks like http://localhost:8000."), "site")
        self.opener = build_opener(ProxyHandler({} if parts.hostname in LOOPBACK else None))

    def send(self, path: str, body: Mapping[str, Any]) -> str:
        """The id of what this makes."""
        return self._post(path, json.dumps(body).encode(), "application/json")

    def upload(self, path: str, file: File, fields: Mapping[str, str]) -> str:
        """The id of what the file becomes."""
        boundary, name = token_hex(16), "".join(c if c.isalnum() or c in " .-" else "_" for c in file.name)
        parts = [(f'name="{field}"', value.encode()) for field, value in fields.items()]
        parts.append((f'name="file"; filename="{name}"', file.content))
        body = b"".join(
            f"--{boundary}\r\nContent-Disposition: form-data; {names}\r\n\r\n".encode() + content + b"\r\n"
            for names, content in parts
        )
        return self._post(
            path, body + f"--{boundary}--\r\n".encode(), f"multipart/form-data; boundary={boundary}"
        )

    def _post(self, path: str, body: bytes, media_type: str) -> str:
        headers = {"Accept-Language": language.get()}
        request = Request(urljoin(self.site, path), body, headers | {"Content-Type": media_type})
        try:
            while True:
                with self.opener.open(request, timeout=TIMEOUT_SECONDS) as response:
                    if response.status != HTTPStatus.ACCEPTED:
                        return str(json.load(response)["id"])
                    job = urlsplit(response.headers.get("Location", "")).path.rpartition("/")[2]
                request = Request(urljoin(self.site, f"api/jobs/{job}"), headers=headers)
                time.sleep(POLL_SECONDS)
        except HTTPError as error:
            raise self._refusal(error) from None
        except (OSError, HTTPException, ValueError, KeyError, TypeError) as error:
            raise self._no_answer(getattr(error, "reason", error)) from None

    def _refusal(self, error: HTTPError) -> Refusal:
        with error:
            try:
                body = json.load(error)
                return Refusal(str(body["message"]), body.get("field"))
            except (ValueError, KeyError, TypeError):
                return self._no_answer(error)

    def _no_answer(self, cause: object) -> Refusal:
        return Refusal(
            _("No gaintree site answers at {site}: {cause}").format(site=self.site, cause=cause), "site"
        )
