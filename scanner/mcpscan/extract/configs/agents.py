"""The names of a config's agents, and the wires that lead to them in a flow."""

import posixpath
from collections import defaultdict

from mcpscan.documents import LinedDict
from mcpscan.extract.configs.found import Mention
from mcpscan.extract.configs.walking import Hit, Walker
from mcpscan.model.records import Place
from mcpscan.rulebook.dialects import AgentRule, Wires


def agent_name(walker: Walker, hit: Hit, rule: AgentRule, path: str) -> str | None:
    if not isinstance(hit.value, LinedDict):
        return None
    folder, file = posixpath.split(path)
    if hit.wild_keys and hit.key == hit.wild_keys[-1]:
        return hit.wild_keys[-1]
    if names := walker.texts(hit, rule.name):
        return names[0]
    if rule.named_by_folder and folder:
        return posixpath.basename(folder)
    return file.partition(".")[0] if rule.named_by_file or rule.named_by_folder else None


def wired_mentions(walker: Walker, root: Hit, wires: Wires, path: str) -> dict[str, list[Mention]]:
    """By the id of the agent at each wire's end. Its source is a server, an agent or neither."""
    mentions: dict[str, list[Mention]] = defaultdict(list)
    for hit in walker.follow(root, wires.route):
        place = Place(path, hit.line)
        sources = hit.wild_keys if wires.source is None else walker.texts(hit, [wires.source])
        for target in walker.texts(hit, [wires.target]):
            for source in sources[:1]:
                mentions[target].append(Mention("use", source, None, place))
                mentions[target].append(Mention("delegate", source, None, place))
    return mentions
