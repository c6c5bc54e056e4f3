"""What a path's name says about the file."""

import posixpath
from collections.abc import Iterator

from mcpscan.model.patterns import lazy_pattern

_MANIFESTS = frozenset(
    {"package.json", "pyproject.toml", "Pipfile", "setup.cfg", "setup.py", "go.mod"}
    | {"pom.xml", "build.gradle", "build.gradle.kts"}
)
# Each match of the next two patterns has one of these, and they are slow to rule a path out.
_TEST_WORD = lazy_pattern("est|spec|mocks|fixtures|e2e")
_TEST_FILE = lazy_pattern(
    r"(?:^|/)(?:test_[^/]*|tests|conftest)\.py$"
    r"|_test\.(?:py|go)$"
    r"|\.(?:test|spec|test-d)\.[cm]?[jt]sx?$"
)
_TEST_FOLDER = lazy_pattern(
    r"(?:^|/)(?:tests?|__tests__|__mocks__|(?:__)?fixtures(?:__)?|testdata|e2e"
    r"|(?:unit|integration|e2e)[-_]tests?"
    # Gradle's other source sets, and .NET's test projects.
    r"|src/(?:[a-z]+Test|testFixtures)|(?:Unit|Integration)?Tests|[^/]+\.(?:\w*Tests|Test))/"
)
# Below these folders, a name is part of a URL or of a Java package, and says nothing of tests.
_SERVED_BY_PATH = lazy_pattern(
    r"(?:^|/)(?:app/(?:[^/]+/)*(?:route|page|layout)"
    r"|routes/(?:[^/]+/)*(?:\+[\w.]+|route)"
    r"|(?:pages/api|server/(?:api|routes))/(?:(?!__)[^/]+/)*[^/]+)\.[cm]?[jt]sx?$"
    r"|(?:^|/)src/main/(?:java|kotlin|resources)/"
)


def is_manifest(path: str) -> bool:
    """Whether the file makes its folder a project."""
    name = path.rpartition("/")[2]
    is_requirements = name.startswith("requirements") and name.endswith(".txt")
    return name in _MANIFESTS or is_requirements or name.endswith(".csproj")


def is_test(path: str) -> bool:
    if not _TEST_WORD.search(path):
        return False
    if _TEST_FILE.search(path):
        return True
    folder = _TEST_FOLDER.search(path)
    if folder is None:
        return False
    served = _SERVED_BY_PATH.search(path)
    return served is None or folder.start() < served.start()


def folders_above(path: str) -> Iterator[str]:
    """The file's folder and each one above it, ending with the root, ""."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def join_inside(folder: str, relative: str) -> str | None:
    """The normalised path, or None if it is absolute or leaves the root."""
    path = posixpath.normpath(posixpath.join(folder, relative))
    if path == ".." or path.startswith(("/", "../")):
        return None
    return "" if path == "." else path
