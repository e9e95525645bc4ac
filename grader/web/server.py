"""Sets the server up and runs it: waitress, in several processes that share one socket."""

import gc
import multiprocessing
import os
import signal
import socket
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Thread
from typing import Any, NamedTuple

from grader.errors import GraderError
from grader.web import starting

MOST_DEFAULT_WORKERS = 2
THREADS = 12
# Windows can watch only 512 sockets in one process.
CONNECTIONS = 500 if sys.platform == "win32" else 900
IDLE_SECONDS = 30
FORWARDED = {"x-forwarded-for", "x-forwarded-proto"}


class Serving(NamedTuple):
    url: str
    notes: Sequence[str]


def serve(
    folders: Iterable[Path | str] = (),
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    workers: int | None = None,
    own_data: bool | None = None,
    ready: Callable[[Serving], None] = print,
) -> None:
    """Serve practice, and graded work from these assignment folders and from any LMS, until interrupted.

    Call it once. Port 0 takes any free port; `ready` is told which. `own_data` turns the page for pasted data
    on or off: by default it is on only with no folders and no graded work open. Extra `workers` are spawned
    processes, so a script needs the usual `if __name__ == "__main__":`.
    """
    starting.require_extra()
    if paths := [str(Path(folder).resolve()) for folder in folders]:
        quoted = ('"' + path.replace('"', '""') + '"' for path in dict.fromkeys(paths))
        os.environ["GRADER_FOLDERS"] = os.pathsep.join(quoted)
    if own_data is not None:
        os.environ["GRADER_OWN_DATA"] = "on" if own_data else "off"
    is_everywhere = host in ("0.0.0.0", "::")
    shown = f"[{host}]" if ":" in host else host
    os.environ.setdefault("GRADER_HOSTS", "*" if is_everywhere else shown)
    with _listen(host, port) as listener, suppress(KeyboardInterrupt):
        notes = _set_up()
        if extra := (workers or min(os.cpu_count() or 1, MOST_DEFAULT_WORKERS)) - 1:
            # All start warm and together. Otherwise the first would take a whole class's connections.
            pipes = [_spawn(listener) for _ in range(extra)]
            _warm_up()
            for pipe in pipes:
                pipe.poll(None)
        ready(
            Serving(f"http://{'localhost' if is_everywhere else shown}:{listener.getsockname()[1]}/", notes)
        )
        _work(listener)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise GraderError(
            f"Cannot listen on {host}, port {port}: {reason}. Choose another with --port or --host."
        ) from error


def _set_up() -> list[str]:
    """Make the secrets and the database, and read the folders. Returns what the instructor should know."""
    starting.prepare()
    from django.conf import settings

    from grader.web import home, site

    notes = list(site.catalogue().refused.values())
    if settings.GRADER_FOLDERS:
        notes.append(
            "For graded work, `grader admin links DIR` gives the students' links, "
            "and `grader admin login NAME DIR` a login for /instructor/."
        )
        place = "the PostgreSQL database" if os.environ.get("DATABASE_URL") else home.home()
        notes.append(f"Students' work is kept in {place}, and not in the assignment folder.")
    if settings.GRADER_FOLDERS and not settings.GRADER_OWN_DATA:
        notes.append(
            "The page for pasted data is off, as it would check graded answers. --own-data opens it."
        )
    return notes


def _warm_up() -> None:
    from grader.web import site

    import_module("grader.web.urls")
    for drill in site.catalogue().drills:
        with suppress(GraderError):
            drill.prepare()
    # What is loaded by now stays for good, and collections that walked it would stall replies.
    gc.freeze()


def _spawn(listener: socket.socket) -> Connection:
    """Start a worker. It writes to the pipe when it is ready."""
    spawning = multiprocessing.get_context("spawn")
    ours, theirs = spawning.Pipe(duplex=False)
    with theirs:
        spawning.Process(target=_extra_worker, args=(listener, theirs), daemon=True).start()
    return ours


def _extra_worker(listener: socket.socket, ready: Connection) -> None:
    def end_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(0)

    # However the first process ends, even if it is killed, the others go too and free the port.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=end_with_parent, daemon=True).start()
    starting.load_django()
    _warm_up()
    ready.send(True)
    _work(listener)


def _work(listener: socket.socket) -> None:
    from django.conf import settings
    from django.core.wsgi import get_wsgi_application
    from waitress.channel import HTTPChannel
    from waitress.server import create_server

    from grader.web.lti import outbox

    class PatientChannel(HTTPChannel):
        def writable(self) -> bool:
            # While a thread is sending, waitress's loop would spin on this socket and take the GIL from it.
            # The thread wakes the loop when it ends, and blocks only above the watermark.
            is_in_hand = self.requests and self.total_outbufs_len < self.adj.outbuf_high_watermark
            return not is_in_hand and bool(super().writable())

    outbox.start()
    forwarding: dict[str, Any] = {"trusted_proxy": settings.GRADER_PROXY, "trusted_proxy_headers": FORWARDED}
    server: Any = create_server(
        get_wsgi_application(),
        sockets=[listener],
        threads=THREADS,
        connection_limit=CONNECTIONS,
        channel_timeout=IDLE_SECONDS,
        asyncore_use_poll=True,
        max_request_body_size=settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
        max_request_header_size=32 * 1024,
        ident="grader",
        **(forwarding if settings.GRADER_PROXY else {}),
    )
    server.channel_class = PatientChannel
    server.run()
