"""What `discover` and `report` share: the audit of an inventory, and its delivery."""

import argparse
from dataclasses import replace
from typing import TextIO

from mcpscan.cli.files import write_files
from mcpscan.cli.guard import DONE, GATE_FAILED
from mcpscan.cli.lookup_flags import lookups_of_flags
from mcpscan.cli.output import for_terminal, warn
from mcpscan.cli.streams import say, write
from mcpscan.model.findings import Severity, at_least
from mcpscan.model.inventory import Inventory
from mcpscan.policy.approval import Approvals
from mcpscan.policy.inventory import Audit
from mcpscan.policy.policies import load_policies
from mcpscan.policy.tags import Tags
from mcpscan.render import inventory as renderers
from mcpscan.render.text import View
from mcpscan.scanning.settings.choices import read_named_files
from mcpscan.scanning.settings.user import read_user_settings, user_settings_path

RENDERERS = {
    "table": renderers.render_table,
    "json": renderers.render_json,
    "markdown": renderers.render_markdown,
}


class InventoryOutput:
    """Approvals and tags are the user's own, so that no project can excuse itself."""

    def __init__(self, args: argparse.Namespace, *, verbose: bool, quiet: bool) -> None:
        settings, source = read_user_settings(), str(user_settings_path())
        policies = load_policies(read_named_files(args.policy))
        self._audit = Audit(policies, Approvals(settings, source), args.filter)
        self._tags = Tags(settings.get("tags", {}), source)
        self._fail_on: Severity | None = args.fail_on
        self._view = View(verbose=verbose).listing(self._fail_on)
        self._quiet, self._lookups = quiet, lookups_of_flags(args, classify=False)

    def deliver(
        self, found: Inventory, files: dict[str, str], stream: TextIO | None, name: str = "table"
    ) -> int:
        """`files` has a format for each path, and `name` is that of the stream."""
        found = self._lookups.added_to_inventory(found) if self._lookups else found
        tagged = replace(found, tools=tuple(map(self._tags.on, found.tools)))
        inventory = self._audit.of(tagged)
        view = self._view._replace(filtered_out=len(tagged.tools) - len(inventory.tools))
        write_files({path: RENDERERS[f](inventory, view).encode() for path, f in files.items()})
        warn(inventory.diagnostics, verbose=view.verbose, quiet=self._quiet)
        shown = RENDERERS[name](inventory, for_terminal(view, stream))
        write(stream, shown if name == "table" else shown.encode())
        threshold = self._fail_on
        if threshold and any(
            f.counts and at_least(f.severity, threshold) for f in inventory.findings
        ):
            say(f"failed: there are findings at {threshold} or above")
            return GATE_FAILED
        return DONE
