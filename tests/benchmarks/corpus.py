"""The labelled repositories, and their files at the labelled commits."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

GROUPS = ("labels", "products", "java-csharp")
_FILES = {
    file.stem: file for group in GROUPS for file in Path(__file__).parent.glob(f"{group}/*.json")
}
MCPSCAN = str(Path(sys.executable).with_name("mcpscan"))
GITHUB = "https://github.com"


def names(group: str) -> list[str]:
    return sorted(name for name, file in _FILES.items() if file.parent.name == group)


def labels_of(name: str) -> dict:
    return json.loads(_FILES[name].read_text("utf-8"))


def tree_of(folder: Path, name: str, remote: str = GITHUB) -> Path:
    """Fetches the repository unless the folder has it. Raises CalledProcessError."""
    tree = folder / name
    if not tree.is_dir():
        labels = labels_of(name)
        print(f"fetching {labels['repo']}", file=sys.stderr)
        fetch(f"{remote}/{labels['repo']}", labels["commit"], tree)
    return tree.resolve()


def fetch(url: str, commit: str, tree: Path) -> None:
    """The tree appears whole or not at all, so that a broken download is never scored."""
    tree.parent.mkdir(parents=True, exist_ok=True)
    environment = {**os.environ, "GIT_TERMINAL_PROMPT": "0", "GIT_LFS_SKIP_SMUDGE": "1"}
    with tempfile.TemporaryDirectory(dir=tree.parent) as scratch:
        clone = Path(scratch, "clone")
        clone.mkdir()
        for step in (["init"], ["fetch", "--depth=1", url, commit], ["checkout", commit]):
            command = ["git", step[0], "--quiet", *step[1:]]
            subprocess.run(command, cwd=clone, env=environment, check=True)
        shutil.rmtree(clone / ".git")
        # The labels were made on regular files. A link would repeat its target's connections.
        for link in [path for path in clone.rglob("*") if path.is_symlink()]:
            link.unlink()
        clone.rename(tree)
