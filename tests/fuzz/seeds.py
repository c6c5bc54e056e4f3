"""Where each fuzz target starts, and how it varies an input."""

import ast
import random
import re
import runpy
from pathlib import Path

from support.fuzz_checks import DEPLOYMENT_FILES, SCRIPT_FILES, SUFFIXES, UNREAD_SUFFIXES

CHECKOUT = Path(__file__).parents[2]
_CASE_FILES = {
    "py": ("test_python_values.py", "test_attribution.py"),
    "ts": ("test_javascript_values.py",),
    "go": ("test_go_values.py",),
    "java": ("test_java_values.py",),
    "cs": ("test_csharp_values.py",),
}
_TOKEN = re.compile(rb"\"[^\"\n]*\"|\w+|\s+|.", re.DOTALL)


def _strings_in_tests(folder: str) -> list[str]:
    files = sorted((CHECKOUT / "tests" / folder).glob("*.py"))
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_bytes())))
    values = (node.value for node in nodes if isinstance(node, ast.Constant))
    return sorted({value for value in values if isinstance(value, str) and len(value) > 10})


def _fixtures(suffix: str) -> list[bytes]:
    return [file.read_bytes() for file in sorted((CHECKOUT / "fixtures").rglob(f"*.{suffix}"))]


def _cases(suffix: str) -> list[bytes]:
    files = _CASE_FILES.get(suffix, ())
    tests = [runpy.run_path(str(CHECKOUT / "tests" / "code" / name)) for name in files]
    return [f"{t['HEAD']}{case[0]}\n".encode() for t in tests for case in t["CASES"].values()]


def _sources() -> list[bytes]:
    return [
        bytes([at]) + data
        for at, suffix in enumerate(SUFFIXES)
        for data in _fixtures(suffix) + _cases(suffix)
    ]


def _launches() -> list[bytes]:
    texts = _strings_in_tests("identity")
    forms = ("{0}\n{0}\n", "\n\n{0}", "\n\n{1}", "url:{0}")
    seeds = (form.format(text, text.replace(" ", "\n")) for text in texts for form in forms)
    return [seed.encode("utf-8", "replace") for seed in seeds]


def _deployments() -> list[bytes]:
    tests = runpy.run_path(str(CHECKOUT / "tests" / "deployments" / "test_deployed_values.py"))
    texts = {text for files in tests["DEPLOYMENTS"] for text in files.values()}
    return [bytes([at]) + text.encode() for at in range(len(DEPLOYMENT_FILES)) for text in texts]


def _for_each_kind(folder: str, kinds: tuple[str, ...]) -> list[bytes]:
    texts = _strings_in_tests(folder)
    return [bytes([at]) + text.encode() for at in range(len(kinds)) for text in texts]


SEEDS = {
    "script": lambda: _for_each_kind("scripts", SCRIPT_FILES),
    "deployment": _deployments,
    "unread": lambda: _for_each_kind("unresolved", UNREAD_SUFFIXES),
    "source": _sources,
    "jsonc": lambda: _fixtures("json") + _fixtures("jsonc"),
    "identity": _launches,
    "seal": _launches,
}


def mutate_tokens(data: bytes, seeds: list[bytes], seed: int) -> bytes:
    """Replaces a few tokens with a few from the same input or from a seed. The first one stays."""
    source = random.Random(seed)
    tokens = _TOKEN.findall(data)
    donor = _TOKEN.findall(source.choice([data, source.choice(seeds)])) or [b""]
    at, start = source.randint(1, max(1, len(tokens))), source.randrange(len(donor))
    lengths = (0, 1, 1, 1, 2, 3, 8)
    tokens[at : at + source.choice(lengths)] = donor[start : start + source.choice(lengths)]
    return b"".join(tokens)
