"""Serve the dashboard from a background thread."""

import atexit
import ipaddress
import logging
import os
import socket
import sys
import threading
import webbrowser
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from typing import Any, cast

import numpy as np
from waitress import wasyncore
from waitress.server import BaseWSGIServer, create_server

from mapcheck.app import create_app
from mapcheck.app.runtime import Runtime
from mapcheck.app.server.access import FRAMED, Access
from mapcheck.app.server.jupyter import framed
from mapcheck.app.server.peer_account import can_tell_accounts
from mapcheck.app.server.screening import screening_channel
from mapcheck.app.state.opening import open_view
from mapcheck.compute import sampling
from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.examples import FIRST_EXAMPLE
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.size_limits import most_bytes
from mapcheck.compute.errors import InputError, quoted
from mapcheck.compute.jobs.cluster import Remote
from mapcheck.compute.storage.dataset_removal import sweep
from mapcheck.compute.studies.map_tasks import plan_map

log = logging.getLogger(__name__)

_USUAL_PORT = 8050
# Each page that waits for a fit holds one.
_THREADS = 64
# A browser keeps six open.
_CONNECTIONS = 600
_OPEN_TO_THE_MACHINE = (
    "This system does not say whose a connection is, so any account on this machine can open, "
    "download and delete your datasets. If others use it, set MAPCHECK_SECRET to a password."
)


class Dashboard:
    """A running dashboard, at `url`."""

    def __init__(
        self,
        reference: Reference | None,
        *,
        access: Access | None = None,
        port: int | None = None,
        url_prefix: str = "/",
        remote: Remote | None = None,
        opening: Mapping[str, str] | None = None,
        exact: bool = False,
    ) -> None:
        access = access or Access.of()
        with ExitStack() as stack:
            listener = stack.enter_context(_listen(access, port))
            runtime = Runtime(remote=remote, exact=exact)
            stack.callback(runtime.close)
            runtime.workspace.check_usable()
            cluster = runtime.jobs.start()
            sweep(runtime.workspace)
            data = runtime.keep(reference) if reference else FIRST_EXAMPLE
            first = {**(opening or {}), "data": data}
            opened = open_view(runtime, first)
            if opened.problems:
                raise InputError(opened.problems[0].cause)
            # The workers need not wait for the browser to start and ask.
            specs = opened.view.shown_maps(opened.reference).values()
            guesses = [plan_map(opened.reference, spec).layout for spec in specs]
            if len(opened.reference) > sampling.MOST_ROWS_WITHOUT_PREVIEW:
                guesses = [task for task in guesses if task.lane == "quick"]
            runtime.jobs.want("opening", 0, [], guesses=guesses, dataset=data)
            app = create_app(
                runtime, opening=first, url_prefix=url_prefix, access=access, resumes_claims=True
            )
            if remote:
                cluster.result()
            logging.getLogger("waitress.queue").setLevel(logging.ERROR)
            self._server: Any = create_server(
                app.server,
                sockets=[listener],
                threads=_THREADS,
                connection_limit=_CONNECTIONS,
                asyncore_use_poll=True,
                max_request_body_size=most_bytes() + 1,
            )
            checks_accounts = access.is_for_the_owner_alone and can_tell_accounts(listener)
            channel = screening_channel(app.server, access, checks_accounts)
            cast(BaseWSGIServer, self._server).channel_class = channel
            self._stack = stack.pop_all()

        host = access.address
        shown = "127.0.0.1" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        self._port, self._runtime, self._data = listener.getsockname()[1], runtime, data
        self._flask = app.server
        self._shown_in: int | None = None
        self._is_open_to_the_machine = access.is_for_the_owner_alone and not checks_accounts
        self.url = f"http://{shown}:{self._port}{app.config.url_base_pathname}"
        self._on_hub = access.hub.path_to(self._port) if access.hub and url_prefix == "/" else None
        self._thread = threading.Thread(target=self._server.run, daemon=True)
        self._thread.start()
        atexit.register(self.stop)
        log.info("started", extra={"url": self.url})

    @property
    def selection(self) -> Ints:
        """The rows last selected in the page, as positions from 0 in the data that was given.

        So they are `table.iloc[dashboard.selection]`, or `adata[dashboard.selection]`.
        """
        name, positions = self._runtime.last_selection or (self._data, np.empty(0, np.int64))
        if name != self._data and len(positions):
            given, opened = map(self._runtime.dataset, (self._data, name))
            # Annotations or an embedding make another dataset of the same rows.
            first = given.table.columns[:1]
            if not opened.table.filter(first).equals(given.table[first]):
                raise InputError(
                    f"The selection is of {quoted(opened.about.title)}, which was opened in the "
                    "page, and not of the data that it was started with."
                )
        return positions.copy()

    def announce(self, browser: bool) -> None:
        print(f"mapcheck is running at {self.url}", flush=True)
        if self._on_hub:
            print(f"On your JupyterHub, that is {self._on_hub}", flush=True)
        if self._is_open_to_the_machine:
            print(_OPEN_TO_THE_MACHINE, file=sys.stderr, flush=True)
        if browser:
            threading.Thread(target=webbrowser.open, args=(self.url,), daemon=True).start()

    def wait(self) -> None:
        """Until Ctrl-C."""
        with suppress(KeyboardInterrupt):
            while self._thread.is_alive():
                self._thread.join(1)
        self.stop()

    def stop(self) -> None:
        """End the server and its workers."""
        atexit.unregister(self.stop)
        if self._thread.is_alive():
            log.info("stopping")
            self._close_server()
        self._stack.close()

    def _close_server(self) -> None:
        server = self._server
        server.task_dispatcher.shutdown()
        # Its loop ends when it has no sockets left, and only its own thread may close them.
        server.trigger.pull_trigger(lambda: wasyncore.close_all(server._map))
        self._thread.join(5)

    def __repr__(self) -> str:
        return f"<Dashboard: {self.url if self._thread.is_alive() else 'stopped'}>"

    def _repr_html_(self) -> str:
        if not self._thread.is_alive():
            return "mapcheck has stopped."
        self._flask.config[FRAMED] = True
        warning = f"<p>{_OPEN_TO_THE_MACHINE}</p>" if self._is_open_to_the_machine else ""
        return warning + framed(self._on_hub or self.url, self._port, bool(self._on_hub))

    def _ipython_display_(self) -> None:
        """Once a cell, as `show` displays it and may also be the cell's last line."""
        from IPython.core.getipython import get_ipython
        from IPython.display import display

        shell = get_ipython()
        if shell and self._shown_in != shell.execution_count:
            self._shown_in = shell.execution_count
            display({"text/plain": repr(self), "text/html": self._repr_html_()}, raw=True)


def _listen(access: Access, port: int | None) -> socket.socket:
    host = access.address
    if port is not None and not 0 <= port <= 65535:
        raise InputError(f"The port is {port}, but it should be from 0 to 65535.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        address = socket.getaddrinfo(host, None, family)[0][4][0]
        if not ipaddress.ip_address(address).is_loopback and not access.has_sign_in:
            raise InputError(
                f"On {quoted(host)} other machines could read your data. "
                "Set MAPCHECK_SECRET to a password, or name a --user-header and a --trusted-proxy."
            )
        if port is None:
            with suppress(OSError):
                return socket.create_server((address, _USUAL_PORT), family=family)
        return socket.create_server((address, port or 0), family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise InputError(
            f"Cannot listen on {quoted(host)}, port {port or _USUAL_PORT}: {cause}. "
            "Choose another --port or --host."
        ) from None
