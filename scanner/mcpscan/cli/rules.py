"""`mcpscan rules`"""

import sys
from collections.abc import Iterator

from mcpscan.cli.arguments import Parser
from mcpscan.cli.guard import DONE
from mcpscan.cli.streams import say, write
from mcpscan.extract.clients.user_rules import builtin_ids, checked_rules, read_rules
from mcpscan.model.errors import McpscanError
from mcpscan.rulebook.code_rules import Rule, builtin_files, builtin_rules
from mcpscan.rulebook.data import data_folder
from mcpscan.rulebook.packages import LANGUAGES
from mcpscan.scanning.settings.choices import read_named_files


def main(argv: list[str]) -> int:
    parser = Parser(
        "mcpscan rules",
        description="Lists the rules for code, or checks rules and config dialects.",
    )
    parser.add_argument("action", choices=("list", "check"))
    parser.add_argument(
        "paths", nargs="*", default=[], metavar="PATH", help="your own rule files or folders"
    )
    parser.add_argument("--rules", action="append", default=[], metavar="PATH", help="as PATH")
    args = parser.parse_intermixed_args(argv)
    own = read_named_files([*args.paths, *args.rules])
    if args.action == "list":
        rules = [rule for language in LANGUAGES for rule in builtin_rules(language)]
        write(sys.stdout, "".join(_rows([*rules, *map(Rule, checked_rules(own))])))
        return DONE
    names = [name for language in LANGUAGES for name in builtin_files(language)]
    files = own or [(name, (data_folder("rules") / name).read_bytes()) for name in names]
    rules, mistakes, idle, dialects = read_rules(files, builtin_ids() if own else set())
    found = [*rules, *dialects]
    mistakes += [f"{name}:{line}: {text}" for name, line, text in idle]
    for mistake in mistakes[:-1]:
        say(mistake)
    if mistakes:
        raise McpscanError(mistakes[-1])
    write(sys.stdout, f"{len(found)} {'rule is' if len(found) == 1 else 'rules are'} valid\n")
    return DONE


def _rows(rules: list[Rule]) -> Iterator[str]:
    width = max(len(rule.id) for rule in rules)
    for rule in rules:
        calls = [".".join(call) for call in rule.calls] + [f".{name}" for name in rule.methods]
        shape = [key if text is None else f"{key}: {text}" for key, text in rule.shape.items()]
        matched = ", ".join(calls) or ("{" + ", ".join(shape) + "}" if shape else "")
        yield f"{rule.id:{width}}  {matched or 'import ' + ', '.join(rule.packages)}\n"
