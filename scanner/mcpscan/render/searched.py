"""Says what a question was asked of, so that "no match" is not taken for more than it is."""

import difflib
from collections.abc import Sequence

from mcpscan.identity.spec import Spec
from mcpscan.model.records import DYNAMIC, Evidence
from mcpscan.render.outline import distinct
from mcpscan.render.text import count
from mcpscan.report.package_uses import package_uses
from mcpscan.report.report import Report

_SIMILAR_NAMED = 5
_OLD_REPORT = " An older mcpscan wrote this one, with no targets, presets or deployed values."


def what_was_searched(report: Report, missed: Sequence[Spec] = ()) -> str:
    """`missed` are the queries that matched nothing: names like theirs are suggested."""
    identities = {use.named.identity for use in package_uses(report)}
    names = {identity.partition(":")[2].casefold(): identity for identity in sorted(identities)}
    similar = [
        names[name]
        for wanted in (spec.name.casefold() for spec in missed)
        for name in (
            *(n for n in names if wanted in n),
            *difflib.get_close_matches(wanted, names, cutoff=0.8),
        )
    ]
    shown = ", ".join(distinct(similar)[:_SIMILAR_NAMED])
    return (
        f"Searched {count(len(identities), 'name')} of servers, bridges, launcher targets, presets,"
        " deployed values and SDKs. A report holds no other dependencies."
        + ("" if report.records(Evidence, "target") else _OLD_REPORT)
        + (f" Similar names: {shown}." if shown else "")
    )


def no_match(report: Report, asked: Sequence[Spec]) -> str:
    among = f"{count(len(report.agents), 'agent')} and {count(len(report.edges), 'connection')}"
    dynamic = sum(server.identity == DYNAMIC for server in report.servers)
    doubt = f" {count(dynamic, 'dynamic server')} could be anything." if dynamic else ""
    return f"Nothing matches among {among}. {what_was_searched(report, asked)}{doubt}"
