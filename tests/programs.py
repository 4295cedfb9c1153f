"""Real servers of other makers, on loopback and in temporary folders."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.support import unavailable


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def until(happened, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := happened()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def postgres():
    """Gives its URL. PostgreSQL refuses to run as root, so then it runs as nobody."""
    found = shutil.which("pg_ctl") or max(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), default=None)
    if found is None:
        unavailable("PostgreSQL is not installed.")
    user = {"user": "nobody"} if hasattr(os, "geteuid") and os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory(prefix="gaintree-postgres-") as folder:
        if user:
            shutil.chown(folder, **user)

        def control(*arguments):
            command = [found, "--silent", "--pgdata", Path(folder, "data"), *arguments]
            subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL, **user)

        port = free_port()
        control("init", "-o", "--username=gaintree --auth=trust --encoding=UTF8 --locale=C --no-sync")
        options = f"-h 127.0.0.1 -p {port} -c unix_socket_directories= -c fsync=off"
        control("start", "--wait", "--log", Path(folder, "log"), "-o", options)
        try:
            yield f"postgresql://gaintree@127.0.0.1:{port}/postgres"
        finally:
            control("stop", "--mode", "immediate")
