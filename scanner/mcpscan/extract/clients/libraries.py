"""Imports of MCP libraries: which a project uses, and which files use a client's module."""

from collections.abc import Iterable

from mcpscan.evaluate.core import Evaluator
from mcpscan.extract.clients.outcome import Outcome
from mcpscan.languages import ir
from mcpscan.languages.module import Module
from mcpscan.model.records import Sdk
from mcpscan.rulebook.code_rules import Rulebook, listed
from mcpscan.tree.layout import is_test


def note_imports(ev: Evaluator, rules: Rulebook, paths: Iterable[str], outcome: Outcome) -> None:
    """One record for each library and project, so that few files are parsed for this alone."""
    seen: set[tuple[str, str]] = set()
    for path in sorted(paths, key=lambda path: (is_test(path), not ev.modules.is_parsed(path))):
        project = ev.tree.project_of(path)
        unexplained = (
            path not in outcome.reached and path not in outcome.clients and not is_test(path)
        )
        for written in ev.index.written_imports(path):
            for rule in rules.sdks_at(written):
                sdk = rule.data["sdk"]
                is_client = unexplained and rules.is_under(written, listed(sdk.get("clients")))
                if ((project, rule.id) in seen and not is_client) or ev.index.resolve(
                    written, path
                ):
                    continue
                module = ev.modules.module(path)
                at = (
                    next((at for _, at in module.imports_naming(written)), None) if module else None
                )
                if module is None or at is None:
                    continue
                if (project, rule.id) not in seen:
                    seen.add((project, rule.id))
                    identity = f"{ev.language.ecosystem}:{sdk['name']}"
                    outcome.sdks.append(
                        Sdk(sdk["name"], None, sdk["role"], *module.place(at), identity)
                    )
                if is_client and _calls_what_it_imports(module, written):
                    outcome.clients.setdefault(path, module.place(at).line)


def _calls_what_it_imports(module: Module, written: str) -> bool:
    return any(
        isinstance(binding.value, ir.Import)
        and binding.value.module == written
        and module.calls_named(name)
        for name, bindings in list(module.scope.filled().bindings.items())
        for binding in bindings
    )
