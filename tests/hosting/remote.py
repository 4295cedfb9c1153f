"""Calls to a real server."""

import io
import json
import random
from urllib.request import Request

from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from tests.programs import until
from tests.support import fetch


def noise(rows, seed=1):
    """A table whose tree is large."""
    dice = random.Random(seed)
    lines = ("\t".join([*(f"{dice.random():.3f}" for _ in range(4)), dice.choice("ab")]) for _ in range(rows))
    return "\n".join(["A\tB\tC\tD\ty", *lines]).encode()


def call(url, body=None, kind="application/json"):
    """The status, the Location and the body."""
    data = json.dumps(body).encode() if isinstance(body, dict) else body
    with fetch(Request(url, data, {"Content-Type": kind}), timeout=60) as reply:
        return reply.status, reply.headers["Location"], json.load(reply)


def upload(address, content):
    edge, body = encode_multipart({"file": FileStorage(io.BytesIO(content), "table.tsv")})
    return call(f"{address}/api/tables", body, f"multipart/form-data; boundary={edge}")


def settle(address, reply):
    status, location, body = reply
    if status != 202:
        return body
    return until(lambda: (again := call(address + location))[0] != 202 and again[2], 240)
