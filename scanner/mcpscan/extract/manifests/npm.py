"""package.json."""

from mcpscan.documents import parse_text
from mcpscan.extract.manifests.dependency import Dependency, Manifest, matters, table, text_at
from mcpscan.identity.packages import npm_package
from mcpscan.identity.tokens import MAX_WORD

_SECTIONS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
_IN_WORKSPACE = ("workspace:", "portal:")


def read_package_json(text: str) -> Manifest:
    document = table(next(iter(parse_text(text, "json")), None))
    dependencies, invalid = [], []
    for section in _SECTIONS:
        declared = table(document, section)
        for name, spec in declared.items():
            line, identity = declared.key_lines[name], f"npm:{name[:MAX_WORD]}"
            if not isinstance(spec, str):
                invalid += [line] * matters(identity)
            elif spec.startswith("npm:") or matters(identity):
                dependencies += _dependency(name[:MAX_WORD], spec[:MAX_WORD], line)
    return Manifest(dependencies, text_at(document, "name"), tuple(invalid))


def _dependency(name: str, spec: str, line: int) -> list[Dependency]:
    target = npm_package(f"{name}@{spec}")
    if spec.startswith(_IN_WORKSPACE) or target.kind == "local":
        return []
    if target.kind == "git":
        return [Dependency(f"npm:{name}", line, target.version, target.shown)]
    if target.kind != "npm" or not (matters(target.identity) or matters(f"npm:{name}")):
        return []
    alias = name if target.name != name else None
    registry = None if spec.startswith("npm:") and alias is None else target.registry
    return [Dependency(target.identity, line, target.version, registry, alias)]
