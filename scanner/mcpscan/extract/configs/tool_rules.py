"""Permissions written as globs over `server_tool`, of which the last that matches counts."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from mcpscan.extract.configs.found import Mention
from mcpscan.extract.configs.walking import Hit
from mcpscan.model.records import Place
from mcpscan.rulebook.dialects import Effect

_EFFECTS: dict[str, Effect] = {"allow": "approve", "ask": "ask", "deny": "deny"}


def rule_mentions(rules: Iterable[Hit], server: str, path: str) -> list[Mention]:
    """Each rule is a glob with its verdict. A verdict with no glob is for everything."""
    by_tool: dict[str | None, Mention] = {}
    for rule in rules:
        effect = _EFFECTS.get(rule.value) if isinstance(rule.value, str) else None
        glob = rule.wild_keys[-1] if rule.wild_keys else "*"
        place = Place(path, rule.line)
        if effect and glob.endswith("*") and fnmatchcase(f"{server}_", glob):
            by_tool = {None: Mention(effect, server, None, place)}
        elif effect and glob.startswith(f"{server}_"):
            tool = glob.removeprefix(f"{server}_")
            by_tool[tool] = Mention(effect, server, tool, place)
    whole = by_tool.pop(None, None)
    return _with_exceptions(whole, list(by_tool.values()))


def _with_exceptions(whole: Mention | None, exceptions: Sequence[Mention]) -> list[Mention]:
    usable = [mention for mention in exceptions if mention.effect != "deny"]
    if whole is None or (whole.effect == "ask" and any(m.effect == "approve" for m in usable)):
        return list(exceptions)
    if whole.effect == "deny" and usable:
        return [*usable, *(mention._replace(effect="allow_tool") for mention in usable)]
    return [whole, *exceptions]
