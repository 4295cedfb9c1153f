"""Workers behind a Dask scheduler. They are sent ids, and read all else from the database."""

from collections.abc import Callable, Sequence
from typing import Any

from gaintree.engine.progress import Progress
from gaintree.errors import Refusal, missing_extra
from gaintree.i18n import _

CONNECT_SECONDS = 5


class Cluster:
    def __init__(self, address: str) -> None:
        self._address = address
        self._client = self._connect()

    def _connect(self) -> Any:
        try:
            from distributed import Client
        except ImportError as error:
            raise missing_extra("dask", "scheduler") from error
        try:
            return Client(self._address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            message = _("Cannot reach the Dask scheduler ({cause}).")
            raise Refusal(message.format(cause=error), "scheduler") from error

    def start(self, function: Callable[..., None], *args: object) -> Any:
        """Cancelling the future does not stop a running task: that stops when it next looks at its row."""
        if self._client.status == "closed":
            self._client = self._connect()
        return self._client.submit(function, *args, pure=False)

    def failure(self, future: Any) -> BaseException | None:
        """Dask itself starts a killed worker's task again."""
        error: BaseException | None = future.exception() if future.status == "error" else None
        return error

    def close(self) -> None:
        self._client.close()


def map_on_cluster(function: Callable[[Any], bytes], parts: Sequence[Any], progress: Progress) -> list[bytes]:
    """From within a job, have all the workers do its parts. The job gives up its own place meanwhile."""
    from distributed import as_completed, worker_client

    with worker_client() as client:
        futures = [client.submit(function, part, pure=False) for part in parts]
        try:
            for done, future in enumerate(as_completed(futures), 1):
                future.result()
                progress.report(done / len(parts))
            return [future.result() for future in futures]
        finally:
            client.cancel(futures)
