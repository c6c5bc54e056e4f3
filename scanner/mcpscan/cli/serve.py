"""`mcpscan serve`"""

import argparse
import ipaddress
import logging
import os
import socket
from contextlib import closing
from dataclasses import replace

from mcpscan.cli.arguments import Parser, positive
from mcpscan.cli.extras import needs_extra
from mcpscan.cli.guard import DONE
from mcpscan.cli.lookup_flags import add_lookup_flags, lookups_of_flags
from mcpscan.cli.streams import say, warn
from mcpscan.extract.clients.user_rules import checked_rules
from mcpscan.model.errors import McpscanError
from mcpscan.registry.access import MACHINE_METHODS, Access
from mcpscan.scanning.api import default_jobs
from mcpscan.scanning.settings import Settings, read_named_files, settings_of_file

_SHUTDOWN_SECONDS = 5
_VARIABLES = """environment:
  MCPSCAN_TOKEN           an admin's token (default: one is made and shown at the first start)
  MCPSCAN_DATABASE        in place of --database, which other users can see
  MCPSCAN_WEBHOOK         in place of --webhook
  MCPSCAN_WEBHOOK_SECRET  signs the webhooks"""


def main(argv: list[str]) -> int:
    args = _parser().parse_args(argv)
    access = Access(args.allow_root, args.allow_host, args.allow_method)
    with needs_extra("serve", "mcpscan serve"):
        import psycopg  # noqa: F401 - SQLAlchemy would only miss it later
        import uvicorn

        from mcpscan.registry.app import Options, create_app
        from mcpscan.registry.database import Database
        from mcpscan.registry.judging import Judge
        from mcpscan.registry.tokens import given_token_digest, stored_token_digest
        from mcpscan.registry.webhooks import Webhook

    token, secret = os.environ.get("MCPSCAN_TOKEN"), os.environ.get("MCPSCAN_WEBHOOK_SECRET", "")
    if token is not None and args.new_token:
        raise McpscanError("--new-token has no effect while MCPSCAN_TOKEN is set")
    given = None if token is None else given_token_digest(token)
    webhook = Webhook(args.webhook, secret) if args.webhook else None
    watched = [*args.advisories, *args.policy, *filter(None, [args.settings])]
    judge = Judge(lambda: _settings(args), watched)
    # The libraries' own log lines would quote requests, statements and exceptions.
    logging.getLogger().addHandler(logging.NullHandler())
    with _listening(args.host, args.port) as listener, closing(Database(args.database)) as database:
        options = Options(
            access=access,
            judge=judge,
            token_digest=given or stored_token_digest(database, _show, renew=args.new_token),
            webhook=webhook,
            jobs=args.jobs or default_jobs(),
            time_limit=args.timeout,
            rescan_interval=args.rescan_interval,
            max_request_megabytes=args.max_request_mb,
        )
        config = uvicorn.Config(
            create_app(database, options, warn),
            log_config=None,
            access_log=False,
            server_header=False,
            ws="none",
            lifespan="on",
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        _announce(listener, access)
        uvicorn.Server(config).run([listener])
    return DONE


def _parser() -> Parser:
    parser = Parser(
        "mcpscan serve",
        description="Runs the agent registry: an inventory that keeps itself current.",
        epilog=_VARIABLES,
    )
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="default: 127.0.0.1")
    add("--port", type=int, default=8080, help="0 takes a free one (default: 8080)")
    add(
        "--database",
        default=os.environ.get("MCPSCAN_DATABASE") or "mcpscan.db",
        metavar="URL",
        help="postgresql://USER@HOST/NAME, or an SQLite file (default: mcpscan.db)",
    )
    add("--webhook", default=os.environ.get("MCPSCAN_WEBHOOK"), metavar="URL", help="gets changes")
    add("--new-token", action="store_true", help="replace the stored token, and show the new one")
    add(
        "--rescan-interval",
        type=_interval,
        default=3600,
        metavar="SECONDS",
        help="0 is never (default: 3600)",
    )
    add = parser.add_argument_group("what callers may have scanned (repeatable)").add_argument
    add("--allow-root", action="append", default=[], metavar="DIR", help="folders under DIR")
    add("--allow-host", action="append", default=[], metavar="HOST[:PORT]", help="git URLs on it")
    add(
        "--allow-method",
        action="append",
        default=[],
        choices=MACHINE_METHODS,
        help="a method that describes this machine",
    )
    add = parser.add_argument_group("what every agent is judged by").add_argument
    add("--settings", metavar="FILE", help="approvals and labels for all, as in mcpscan.toml")
    add("--policy", action="append", default=[], metavar="PATH", help="more policies (repeatable)")
    add_lookup_flags(parser)
    add = parser.add_argument_group("limits").add_argument
    add("--jobs", type=positive(int), metavar="N", help="scans at once (default: cores, up to 8)")
    add("--timeout", type=positive(float), default=600, metavar="SECONDS", help="default: 600")
    add("--max-request-mb", type=positive(float), default=16, metavar="N", help="default: 16")
    return parser


def _settings(args: argparse.Namespace) -> Settings:
    settings = Settings(policy_files=read_named_files(args.policy))
    if args.settings is not None:
        settings = settings.over(settings_of_file(args.settings))
    if settings.rule_files:
        checked_rules(settings.rule_files)
    if settings.methods:
        warn(f"{args.settings}: methods has no effect here, since each detection chooses its own")
    # Unlike a scan, the registry can wait for a folder to be filled.
    filled = [path for path in args.advisories if not os.path.isdir(path) or os.listdir(path)]
    if len(filled) < len(args.advisories):
        warn("a folder of --advisories is empty so far")
    flags = argparse.Namespace(**{**vars(args), "advisories": filled})
    return replace(settings, lookups=lookups_of_flags(flags))


def _interval(text: str) -> float:
    return 0 if text == "0" else positive(float)(text)


def _listening(host: str, port: int) -> socket.socket:
    if not host or not 0 <= port <= 65535:
        raise McpscanError("--host takes an address, and --port a number from 0 to 65535")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=socket.SOMAXCONN)
    except (OSError, TypeError) as error:
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number) if number > 0 else "the host's name is not known"
        raise McpscanError(f"cannot listen on {host}:{port}: {cause}") from None


def _show(token: str) -> None:
    say(f"the token, shown only now: {token}")


def _announce(listener: socket.socket, access: Access) -> None:
    host, port = listener.getsockname()[:2]
    if not ipaddress.ip_address(host).is_loopback:
        warn("the token travels in plain HTTP: put a TLS proxy in front")
    if access.allows_nothing:
        warn("with no --allow-root or --allow-host, only uploaded reports are accepted")
    say(f"the registry is at http://{f'[{host}]' if ':' in host else host}:{port}")
