"""mapcheck serve"""

import signal
from argparse import ArgumentParser, Namespace

from mapcheck.app.server.access import Access
from mapcheck.app.server.dashboard import Dashboard
from mapcheck.app.server.logs import start_logging
from mapcheck.app.state.map_settings import panels_text
from mapcheck.cli._flags import (
    add_file_flags,
    add_method_flags,
    flag_of,
    methods_from,
    reference_from,
)
from mapcheck.cli._server_flags import add_server_flags
from mapcheck.cli._terminal import print_embedding
from mapcheck.compute.data.load_options import OPTIONS
from mapcheck.compute.errors import InputError
from mapcheck.compute.jobs.cluster import Remote
from mapcheck.compute.maps.method import SHARED_PARAMETERS
from mapcheck.compute.maps.registry import page_settings


def add_arguments(parser: ArgumentParser) -> None:
    add_file_flags(parser, optional=True)
    add_method_flags(parser, "the panels to open with, beside any --map: any of {methods}")
    add_server_flags(parser)


def run(options: Namespace) -> None:
    start_logging(options.log_level)
    access = Access.of(
        options.host, options.allowed_hosts, options.user_header, options.trusted_proxy
    )
    if not options.scheduler and (options.tls_ca or options.tls_cert or options.tls_key):
        raise InputError("The TLS files are for a --scheduler. For the page's TLS, use a proxy.")
    remote = options.scheduler and Remote(
        options.scheduler, options.tls_ca, options.tls_cert, options.tls_key
    )
    opening = _opening(options)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    reference = None if options.file is None else reference_from(options, for_the_page=True)
    if reference:
        print_embedding(reference)
    if options.method:
        own = [spec.name for spec in reference.chosen_maps] if reference and options.map else []
        opening["panels"] = panels_text([*own, *methods_from(options)])
    dashboard = Dashboard(
        reference,
        access=access,
        port=options.port,
        url_prefix=options.url_prefix,
        remote=remote or None,
        opening=opening,
        exact=options.exact,
    )
    dashboard.announce(browser=not options.no_browser)
    dashboard.wait()


def _opening(options: Namespace) -> dict[str, str]:
    """The first view's settings, as a link would have them."""
    flags = {setting: one.name for setting, one in page_settings().items()}
    flags |= {name: name for name in SHARED_PARAMETERS}
    for name in OPTIONS if options.file is None else ():
        if OPTIONS[name].needs_file and getattr(options, name) is not None:
            raise InputError(f"{flag_of(name)} says how to read a FILE, but none was given.")
        flags[name] = name
    given = {setting: getattr(options, flag) for setting, flag in flags.items()}
    return {setting: str(value) for setting, value in given.items() if value is not None}
