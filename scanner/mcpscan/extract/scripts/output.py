"""What a script's commands print, and the files that it ends up in."""

from typing import NamedTuple

from mcpscan.extract.scripts.expansion import Texts


class Printed(NamedTuple):
    """What one command prints, in each of the forms that it may take."""

    forms: Texts
    line: int


Output = list[Printed]


def joined(output: Output) -> list[str]:
    """The whole text: first with each part's first form, then with its second, and so on."""
    count = max((len(printed.forms) for printed in output), default=1)
    return [
        "".join(printed.forms[min(index, len(printed.forms) - 1)].value for printed in output)
        for index in range(count)
    ]


class Files:
    def __init__(self) -> None:
        # Each path with what it is given. A path that is written anew occurs again.
        self.written: list[tuple[str, Output]] = []
        self._latest: dict[str, Output] = {}

    def __contains__(self, path: str) -> bool:
        return path in self._latest

    def write(self, path: str, output: Output, *, appends: bool) -> None:
        if appends and path in self._latest:
            self._latest[path] += output
        elif not path.startswith("/dev/"):
            self._latest[path] = list(output)
            self.written.append((path, self._latest[path]))
