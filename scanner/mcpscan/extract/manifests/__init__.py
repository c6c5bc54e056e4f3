"""Server packages and MCP libraries among a project's declared dependencies."""

from mcpscan.model.extraction import Extraction
from mcpscan.tree.base import Tree

# In lower case, since Windows and macOS find a file whatever the case of its name.
_NAMED = frozenset(
    {"package.json", "pyproject.toml", "pipfile", "setup.cfg", "go.mod"}
    | {"pom.xml", "build.gradle", "build.gradle.kts", "directory.build.props"}
)

__all__ = ["extract_manifests"]


def extract_manifests(tree: Tree) -> Extraction:
    paths = [path for path in tree.paths if _may_declare(path.lower())]
    if not paths:
        return Extraction()
    from mcpscan.extract.manifests.collect import Collector

    return Collector(tree).read(paths)


def _may_declare(path: str) -> bool:
    if path.endswith((".txt", ".in")):
        folder, _, name = path.rpartition("/")
        return "requirements" in name or folder.rpartition("/")[2] == "requirements"
    return path.endswith((".py", ".csproj")) or path.rpartition("/")[2] in _NAMED
