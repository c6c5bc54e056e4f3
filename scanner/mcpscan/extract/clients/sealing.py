"""Turns the launches that code makes into sealed sightings, each once."""

import re
from dataclasses import replace

from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.values import NOT_FOLLOWED
from mcpscan.identity.launch import Launch
from mcpscan.identity.sighting import each_server, seal_launch
from mcpscan.model.extraction import Sighting
from mcpscan.model.records import DYNAMIC, Place
from mcpscan.model.text import hole
from mcpscan.rulebook.runners import runners
from mcpscan.tree.layout import folders_above

_SEAL_STEPS, _CHARACTERS_PER_STEP = 25, 40
_BEFORE_A_SCRIPT = ("/c", "-c")
# The folder and suffix that a runner has where it is installed.
_INSTALLED = re.compile(r"^/(?:usr|opt)/\S*bin/|\.(?:exe|cmd)$")


class Sealer:
    def __init__(self, ev: Evaluator) -> None:
        self._ev = ev
        # Many routes lead to the same launch, and sealing one costs more than evaluating it.
        self._sealed: dict[tuple[object, ...], list[Sighting]] = {}

    def sightings(self, launch: Launch, rule: str, place: Place, site: Place) -> list[Sighting]:
        """One for each server. `place` is the entry's, `site` that of the call that takes it."""
        key = rule, place, site.path, *(str(getattr(launch, name)) for name in launch.__slots__)
        if key not in self._sealed:
            self._sealed[key] = [self._seal(one, rule, place, site) for one in each_server(launch)]
        self._ev.step()
        is_unknown = any(sighting.identity == DYNAMIC for sighting in self._sealed[key])
        if any(
            NOT_FOLLOWED in word
            for word in (
                launch.url or "",
                launch.command or "",
                launch.unknown or "",
                *(launch.args if is_unknown else ()),
            )
        ):
            self._ev.cut_results()
        return self._sealed[key]

    def _seal(self, launch: Launch, rule: str, place: Place, site: Place) -> Sighting:
        ev, words = self._ev, [launch.url or "", launch.command or "", *launch.args]
        ev.step(_SEAL_STEPS + sum(map(len, words)) // _CHARACTERS_PER_STEP)
        if is_bare_runner(launch):
            launch = replace(launch, command=hole(f"the arguments of {launch.command}"), args=())
        return seal_launch(
            launch,
            tree=ev.tree,
            folders=[*dict.fromkeys([*folders_above(place.path), *folders_above(site.path)])],
            method="code_scan",
            rule=rule,
            place=place,
            project=ev.tree.project_of(place.path),
            test=ev.index.is_test(place.path),
        )


def is_bare_runner(launch: Launch) -> bool:
    """`npx` or `python` alone is no server. Its arguments are set where they could not be seen."""
    *before, last = launch.command or "", *filter(None, launch.args)
    if before and last.lower() in _BEFORE_A_SCRIPT:
        # A shell that is left with no script.
        before, last = [], before[0]
    is_program = not before or before[-1].lower() in _BEFORE_A_SCRIPT
    return is_program and _INSTALLED.sub("", last) in runners().by_command
