"""`python -m webapp` is the `gaintree` command. `Tree.browse` starts its site this way."""

import os
import signal
import threading
from contextlib import suppress

import psutil

from webapp.cli import main


def stop_after(process_id: int) -> None:
    """A notebook's kernel may be killed, and so cannot always stop the site that it started."""
    with suppress(psutil.NoSuchProcess):
        psutil.Process(process_id).wait()
    signal.raise_signal(signal.SIGTERM)


if __name__ == "__main__":
    if parent := os.environ.get("GAINTREE_PARENT_PID"):
        threading.Thread(target=stop_after, args=[int(parent)], daemon=True).start()
    main()
