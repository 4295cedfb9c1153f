"""Ids are 128 bits that nobody can guess: knowing one is the permission to see what it names."""

import hashlib
import json
import re
import secrets

PATTERN = re.compile(r"[0-9a-f]{32}")


def random_id() -> str:
    return secrets.token_hex(16)


def derived_id(*parts: object) -> str:
    """The same for the same parts, of which it gives away nothing. At least one of them must be secret."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def masked(some_id: str, *key: object) -> str:
    """An id that is of use only with the key, which must be secret. Masking it again gives the id back."""
    if not PATTERN.fullmatch(some_id):
        return ""
    return f"{int(some_id, 16) ^ int(derived_id('mask', *key), 16):032x}"
