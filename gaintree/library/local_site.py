"""The private site that `Tree.browse` starts: a child process, which ends with this one."""

import atexit
import os
import re
import subprocess
import sys
import threading
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.library.options import LIMITS

START_SECONDS, STOP_SECONDS, POLL_SECONDS = 120, 5, 0.05
ADDRESS = re.compile(r"http://127\.0\.0\.1:\d+/")
_lock = threading.Lock()
_started: list["LocalSite"] = []


def address() -> str:
    """Start the site, unless it is running."""
    with _lock:
        if not _started or _started[-1].process.poll() is not None:
            _started.append(LocalSite())
        return _started[-1].wait_for_address()


class LocalSite:
    def __init__(self) -> None:
        self.folder = TemporaryDirectory(prefix="gaintree-", ignore_cleanup_errors=True)
        self.log = Path(self.folder.name, "log")
        # -P keeps a folder of the user's named webapp from being run.
        command = [sys.executable, "-P", "-m", "webapp", "serve", "--no-browser"]
        command += ["--host", "127.0.0.1", "--port", "0", "--home", str(Path(self.folder.name, "home"))]
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=_environment(),
                # A Ctrl+C that is meant for a cell must not reach it.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        atexit.register(self.stop)

    def wait_for_address(self) -> str:
        deadline = time.monotonic() + START_SECONDS
        while not (found := ADDRESS.search(said := self.log.read_text("utf-8", "replace"))):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                raise Refusal(_("The local site did not start. {cause}").format(cause=said.strip()[-300:]))
            time.sleep(POLL_SECONDS)
        return found[0]

    def stop(self) -> None:
        self.process.terminate()
        try:
            self.process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
        self.folder.cleanup()


def _environment() -> dict[str, str]:
    """Without the settings of a site that the user hosts, which may name a database or a cluster."""
    kept = {name: value for name, value in os.environ.items() if not name.upper().startswith("GAINTREE_")}
    limits = {f"GAINTREE_{name.upper()}": str(value) for name, value in LIMITS}
    return kept | limits | {"GAINTREE_PARENT_PID": str(os.getpid())}
