import re
from collections.abc import Iterable

from mcpscan.languages.imports import inside
from mcpscan.languages.namespaced.imports import NamespaceImports, decoded
from mcpscan.model.records import ROOT_PROJECT
from mcpscan.rulebook.frameworks import java_frameworks

_IMPORT = re.compile(rb"import\s++(?:static\s++)?(\w++(?:\.\w++)*+)")

_ARTIFACT = re.compile(rb"<artifactId>([\w.-]++)</artifactId>")


class JavaImports(NamespaceImports):
    SUFFIXES = (".java",)
    NAMESPACE = re.compile(rb"package\s++([\w.]++)\s*+;")

    def search(self, data: bytes) -> Iterable[bytes]:
        return _IMPORT.findall(data)

    def published_name(self, project: str) -> str | None:
        """Gradle knows a module by its folder."""
        pom = inside("" if project == ROOT_PROJECT else project, "pom.xml")
        data = self.sources.searchable(pom) if self.tree.has_file(pom) else b""
        named = _ARTIFACT.search(data.rpartition(b"</parent>")[2])
        if named:
            return decoded(named[1])
        return None if project == ROOT_PROJECT else project.rpartition("/")[2]

    def may_provide(self, data: bytes) -> bool:
        return any(f"@{word}".encode() in data for word in providing_words())


def providing_words() -> tuple[str, ...]:
    return (*java_frameworks().providing, *java_frameworks().setting_classes)
