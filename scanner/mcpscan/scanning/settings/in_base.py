"""Swaps the rule and policy files that flags name inside the repository for the base's."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.errors import McpscanError
from mcpscan.scanning.settings.choices import NamedFile, Settings
from mcpscan.scanning.settings.sources import TreeSource
from mcpscan.tree.revision import RevisionTree, open_revision, top_of


def as_in_base(flags: Settings, root: Path, commit: str) -> Settings:
    """A policy that the base lacks is kept, since it can only add findings.

    A rule that the base lacks is dropped, since it can change what a call is taken for.
    """
    if not (flags.rule_files or flags.policy_files):
        return flags
    top = top_of(root)
    with open_revision(top, commit) as revision:
        source = TreeSource(RevisionTree(revision))
        rules = dict(_from_base(flags.rule_paths, top, source))
        policies = dict(_from_base(flags.policy_paths, top, source))
    for name, content in flags.rule_files:
        if _inside(name, top) is None:
            rules[name] = content
    for name, content in flags.policy_files:
        policies.setdefault(_inside(name, top) or name, content)
    return replace(flags, rule_files=tuple(rules.items()), policy_files=tuple(policies.items()))


def _from_base(given: Sequence[str], top: Path, source: TreeSource) -> Iterator[NamedFile]:
    for path in (_inside(name, top) for name in given):
        if path is None:
            continue
        for name in source.yaml_under(path) or [path]:
            try:
                content = source.read(name)
            except Unreadable as error:
                raise McpscanError(f"{name}: {error.message}") from None
            if content is not None:
                yield name, content


def _inside(name: str, top: Path) -> str | None:
    """The path from the top. No link below it is followed: a change could have made that."""
    path = Path(os.path.abspath(name))
    for folder in (*reversed(path.parents), path):
        real = Path(os.path.realpath(folder))
        if real.is_relative_to(top):
            return "/".join((*real.relative_to(top).parts, *path.relative_to(folder).parts))
    return None
