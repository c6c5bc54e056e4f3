"""Adds to a report the owners of the files that it points to."""

from dataclasses import replace

from mcpscan.extract.owners import owners_of
from mcpscan.report.ordering import in_order
from mcpscan.report.report import Report
from mcpscan.tree.base import Tree


def with_owners(report: Report, tree: Tree) -> Report:
    paths = [item.path for edge in report.edges for item in edge.evidence]
    paths += [agent.path for agent in report.agents] + [sdk.path for sdk in report.sdks]
    paths += [definition.path for definition in report.definitions]
    owners, problems = owners_of(tree, filter(tree.has_file, paths))
    if not (owners or problems):
        return report
    diagnostics = (*report.diagnostics, *problems)
    return in_order(replace(report, owners=tuple(owners), diagnostics=diagnostics))
