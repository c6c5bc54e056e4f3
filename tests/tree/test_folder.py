import os
import random

import pytest

from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.errors import McpscanError
from mcpscan.tree.base import MEGABYTE
from mcpscan.tree.folder import FolderTree
from support.repositories import Repository, write


def is_config(path):
    return path.endswith(".cursor/mcp.json")


def listed(root, **options):
    paths = FolderTree(root, always=is_config, **options).paths
    return [path for path in paths if not path.endswith("ignore")]


def problems(tree):
    return {found.path: found.code for found in tree.diagnostics}


def test_hidden_files_are_listed_and_installed_packages_are_not(tmp_path):
    kept = [".github/x.yml", "env/settings.py", "src/a b.py", "src/é.py"]
    skipped = ["node_modules/x/i.js", "a/node_modules/.cursor/mcp.json", "v/pyvenv.cfg", "v/l/x.py"]
    write(tmp_path, dict.fromkeys(kept + skipped, ""))
    assert listed(tmp_path) == kept


def test_build_output_is_left_out_only_beside_its_manifest(tmp_path):
    kept = ["a/pom.xml", "b/B.csproj", "bin/run.py", "c/build.gradle.kts", "c/target/x.yml"]
    built = [
        "a/target/classes/application.yml",
        "b/bin/appsettings.json",
        "b/obj/a.cs",
        "c/build/a",
    ]
    write(tmp_path, dict.fromkeys(kept + built, ""))
    assert listed(tmp_path) == kept


def test_a_root_that_looks_like_an_environment_is_still_scanned(tmp_path):
    write(tmp_path, {"pyvenv.cfg": "", "a.py": ""})
    assert "a.py" in listed(tmp_path)


def test_env_files_are_never_listed_even_through_a_link(tmp_path):
    write(tmp_path, dict.fromkeys([".env", ".env.local", "a/prod.env", ".env.js"], "K=fake"))
    (tmp_path / "mcp.json").symlink_to(".env")
    tree = FolderTree(tmp_path)
    assert tree.paths == [".env.js"]
    with pytest.raises(Unreadable):
        tree.read(".env", MEGABYTE)


def test_known_configs_and_tracked_files_outrank_ignore_files(tmp_path):
    tracked = ["dist/kept.js", "node_modules/x/kept.js", "v/kept.py", "v/pyvenv.cfg"]
    Repository(tmp_path, {".gitignore": "dist\n.cursor/\n", **dict.fromkeys(tracked, "")})
    untracked = ["dist/a.js", "node_modules/x/a.js", "v/a.py", ".cursor/a.py", ".cursor/mcp.json"]
    write(tmp_path, dict.fromkeys(untracked, ""))
    assert listed(tmp_path) == [".cursor/mcp.json", *tracked]


def test_tracked_files_count_in_a_subfolder_of_the_repository(tmp_path):
    Repository(tmp_path, {"app/.gitignore": "*.js", "app/kept.js": ""})
    write(tmp_path, {"app/built.js": ""})
    assert listed(tmp_path / "app") == ["kept.js"]


def test_only_ignore_files_inside_the_root_apply(tmp_path, monkeypatch):
    write(tmp_path, {"home/.config/git/ignore": "a.py", "outside": "d.py"})
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "home/.config"))
    root = Repository(tmp_path / "repo", {".gitignore": "b.py"}).root
    names = ["a.py", "b.py", "c.py", "d.py"]
    write(root, {".git/info/exclude": "c.py", "app/.ignore": "e.py"})
    write(root / "app", dict.fromkeys([*names, "e.py"], ""))
    (root / "app/.gitignore").symlink_to(tmp_path / "outside")
    assert listed(root / "app") == names


PATTERNS = [
    *["*.log", "!keep.log", "build/", "/top.py", "a/b", "a/*", "!a/b/", "**/b/x.py", "a/**", "*"],
    *["!*/", "!*.py", "[ab]", "x.p?", "k*.l*", "\\#h", "# x.py", "s p", "{a,b}", "b/**/x.py"],
    *[
        "[!a]",
        "build  ",
        "\\[x\\]",
        "/a/",
        "!build",
        "**",
        "a/**/",
        "!**/",
        "/*",
        "!/a",
        "a",
        "!a/**",
    ],
]


@pytest.mark.parametrize("seed", range(25))
def test_ignore_files_mean_what_they_mean_to_git(tmp_path, seed):
    chance = random.Random(seed)
    repository = Repository(tmp_path)
    repository.git("init", "--template=")
    folders = ["", "a/", "a/b/", "b/", "build/", "a/build/", "[x]/", "[x]/s p/"]
    names = ["x.py", "top.py", "keep.log", "z.log", "#h", "{a,b}"]
    write(tmp_path, {folder + name: "" for folder in folders for name in names})
    for folder in ["", *chance.sample(folders, 2)]:
        write(tmp_path, {f"{folder}.gitignore": "\n".join(chance.sample(PATTERNS, 4))})
    expected = repository.git("ls-files", "-z", "--others", "--exclude-standard").split("\0")
    assert FolderTree(tmp_path).paths == sorted(filter(None, expected))


def test_a_bad_ignore_pattern_loses_no_other(tmp_path):
    patterns = f"[z-a]\nbad\\\n{'*a' * 150}b\n{'x' * 100_000}\n*.log\r\n"
    write(tmp_path, {".gitignore": patterns, "a.log": "", "a" * 200: ""})
    assert listed(tmp_path) == ["a" * 200]


@pytest.mark.parametrize(
    ("glob", "left"),
    [
        ("docs", ["a.py", "src/b.py"]),
        ("./docs/", ["a.py", "src/b.py", "src/docs/d.py"]),
        ("docs/**", ["a.py", "src/b.py", "src/docs/d.py"]),
        ("src/*.py", ["a.py", "docs/c.py", "src/docs/d.py"]),
        ("*.py", []),
    ],
)
def test_exclusions_are_counted(tmp_path, glob, left):
    write(tmp_path, dict.fromkeys(["a.py", "src/b.py", "docs/c.py", "src/docs/d.py"], ""))
    tree = FolderTree(tmp_path, exclude=[glob])
    assert (tree.paths, tree.excluded_count) == (left, 4 - len(left))


def test_an_exclusion_can_spare_a_file_of_an_excluded_folder(tmp_path):
    write(tmp_path, dict.fromkeys(["docs/a.py", "docs/b.py"], ""))
    assert FolderTree(tmp_path, exclude=["docs", "!docs/a.py"]).paths == ["docs/a.py"]


def test_an_ignore_file_that_cannot_be_applied_is_a_diagnostic(tmp_path, monkeypatch):
    monkeypatch.setattr("mcpscan.tree.ignoring._MAX_MATCHER_BYTES", 1000)
    tree = FolderTree(write(tmp_path, {".gitignore": "*.py\n" + "x" * 999, "a.py": ""}))
    assert (tree.paths, problems(tree)) == (
        [".gitignore", "a.py"],
        {".gitignore": "unused-ignore-file"},
    )


def test_a_bad_exclusion_is_a_clear_error(tmp_path):
    with pytest.raises(McpscanError, match="not a valid glob"):
        FolderTree(tmp_path, exclude=["a\\"])


def test_links_are_followed_only_to_files_inside_the_root(tmp_path):
    root = write(tmp_path / "root", {"shared/mcp.json": "inside", ".git/config": "private"})
    write(tmp_path, {"outside/secret.py": "outside"})
    links = {
        "relative.json": "shared/mcp.json",
        "absolute.json": root / "shared/mcp.json",
        ".cursor": "shared",
        "chained.json": ".cursor/../relative.json",
        "out.py": "../outside/secret.py",
        "out_absolute.py": tmp_path / "outside/secret.py",
        "out_folder": "../outside",
        "through.py": "out_folder/secret.py",
        "git.toml": ".git/config",
        "loop.py": "loop.py",
        "shared/up": "..",
        "picture.png": "missing",
    }
    for link, target in links.items():
        (root / link).symlink_to(target)
    tree = FolderTree(root, always=is_config)
    inside = [".cursor/mcp.json", "absolute.json", "chained.json", "relative.json"]
    assert tree.paths == [*inside, "shared/mcp.json"]
    assert {tree.read(path, MEGABYTE) for path in tree.paths} == {b"inside"}
    refused = ["git.toml", "loop.py", "out.py", "out_absolute.py", "through.py"]
    assert problems(tree) == dict.fromkeys(refused, "unreadable")


def test_a_file_swapped_for_a_link_after_listing_is_not_read(tmp_path):
    write(tmp_path, {"root/a.py": "", "secret": "outside"})
    tree = FolderTree(tmp_path / "root")
    (tmp_path / "root/a.py").unlink()
    (tmp_path / "root/a.py").symlink_to(tmp_path / "secret")
    with pytest.raises(Unreadable):
        tree.read("a.py", MEGABYTE)


def test_fifos_block_nothing(tmp_path):
    write(tmp_path, {".ignore": "*.log", "a.log": "", "a.py": ""})
    for name in ("mcp.json", ".gitignore", "socket"):
        os.mkfifo(tmp_path / name)
    tree = FolderTree(tmp_path)
    assert (tree.paths, problems(tree)) == ([".ignore", "a.py"], {"mcp.json": "unreadable"})


def test_an_unreadable_folder_is_a_diagnostic(tmp_path, monkeypatch):
    write(tmp_path, {"locked/a.py": "", "b.py": ""})
    scandir = os.scandir

    def refusing(path):  # chmod does not stop root
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    tree = FolderTree(tmp_path)
    assert (tree.paths, problems(tree)) == (["b.py"], {"locked": "unreadable"})
    assert FolderTree(tmp_path, exclude=["locked/"]).diagnostics == []
    assert FolderTree(write(tmp_path, {".gitignore": "locked/"})).diagnostics == []


def test_undecodable_names_are_listed_as_valid_text(tmp_path):
    try:
        write(tmp_path, {os.fsdecode(b"caf\xe9/\xff.py"): "odd", "caf\\xe9/\\xff.py": "twin"})
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    write(tmp_path, {".gitignore": "*.log", os.fsdecode(b"caf\xe9/a.log"): "odd"})
    tree = FolderTree(tmp_path)
    contents = {tree.read(path, MEGABYTE) for path in tree.paths if path.endswith(".py")}
    assert contents == {b"odd", b"twin"}
    assert "".join(tree.paths).isascii()


@pytest.mark.parametrize("size", [0, 65_535, 65_536, 65_537, MEGABYTE])
def test_a_file_is_read_whole_up_to_its_limit(tmp_path, size):
    data = random.Random(size).randbytes(size)
    write(tmp_path, {"a": data, "b": bytes(MEGABYTE + 1)})
    tree = FolderTree(tmp_path)
    assert tree.read("a", MEGABYTE) == data
    with pytest.raises(Unreadable, match="limit of 1 MB"):
        tree.read("b", MEGABYTE)


def test_it_says_so_when_git_cannot_tell_what_is_tracked(tmp_path):
    Repository(tmp_path, {".gitignore": "dist", "dist/a.js": ""})
    write(tmp_path, {".git/index": "damaged"})
    assert problems(FolderTree(tmp_path)) == {".git": "unreadable"}
    write(tmp_path, {".git/HEAD": None})
    assert problems(FolderTree(tmp_path)) == {}


def test_the_line_that_ignores_a_go_program_spares_its_source(tmp_path):
    files = ["cmd/orders/main.go", "orders", "build/orders/main.go"]
    write(tmp_path, {".gitignore": "orders\n", **dict.fromkeys(files, "")})
    assert listed(tmp_path) == ["cmd/orders/main.go"]
