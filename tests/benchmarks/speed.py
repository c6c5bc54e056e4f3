"""Times mcpscan beside other programs, and prints the ratios of the medians.

    uv venv PEERS && uv pip install --python PEERS ai-bom ast-grep-cli
    python tests/benchmarks/speed.py FOLDER --peers PEERS/bin

FOLDER is the one that accuracy.py uses. It needs Linux, git, uv, `unshare` and ripgrep. Each figure
is of whole processes, by the wall clock unless its title says CPU. The two sides take turns, after
one run each that fills the caches. The products, ai-bom, growth and memory are run once.
Every program has an empty home of its own, and ai-bom has no network.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import corpus
import growth
import psutil
from ast_grep_rules import client_call_rules

SDKS = ("openai+openai-agents-python", "openai+openai-agents-js", "modelcontextprotocol+go-sdk")
MONOREPO = "vercel+ai"
COPIED = "openai+openai-agents-python"
CHANGED = "HKUDS+nanobot"
WITHOUT_CLIENT = "nanobot/utils/gitstore.py"
WITH_CLIENT = "nanobot/webui/mcp_presets_api.py"
RELEASE = "71ad205"
CHECKOUT = Path(__file__).resolve().parents[2]
MANY_FILES = 100_000
SAMPLE_SECONDS = 0.05

Command = Sequence[str | Path]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float

    def __str__(self) -> str:
        return f"{self.seconds:.3f} s, {self.cpu_seconds:.3f} s of CPU"


class Bench:
    def __init__(self, args: argparse.Namespace, scratch: Path) -> None:
        self.folder, self.runs, self.scratch = args.folder.resolve(), args.runs, scratch
        self.path = os.pathsep.join([*map(os.path.abspath, args.peers), os.environ["PATH"]])

    def tree(self, name: str) -> Path:
        return corpus.tree_of(self.folder, name)

    def program(self, name: str) -> str:
        return shutil.which(name, path=self.path) or sys.exit(f"{name} is not installed")

    def copies(self, name: str, count: int) -> Path:
        root = Path(tempfile.mkdtemp(dir=self.scratch))
        for number in range(count):
            shutil.copytree(self.tree(name), root / f"copy{number}", copy_function=os.link)
        return root

    def cost(self, commands: list[Command]) -> Cost:
        """Of the commands one after another."""
        home = self.scratch / "homes" / Path(commands[0][0]).name
        home.mkdir(parents=True, exist_ok=True)
        environment = {"PATH": self.path, "HOME": str(home), "LANG": "C.UTF-8"}
        cpu_seconds, started = 0.0, time.perf_counter()
        for command in commands:
            with subprocess.Popen(
                command, cwd=home, env=environment, stdout=subprocess.DEVNULL
            ) as process:
                _, status, usage = os.wait4(process.pid, 0)
            if status:
                sys.exit(f"failed: {' '.join(map(str, command))}")
            cpu_seconds += usage.ru_utime + usage.ru_stime
        return Cost(time.perf_counter() - started, cpu_seconds)

    def ratio(self, sides: dict[str, list[Command]], clock: str = "seconds") -> float:
        """The first side's time over the second's."""
        rounds = [[self.cost(side) for side in sides.values()] for _ in range(self.runs + 1)]
        runs = zip(*rounds[1:], strict=True)
        costs = [Cost(*map(median, zip(*side, strict=True))) for side in runs]
        return ratio_of(dict(zip(sides, costs, strict=True)), clock)


def ratio_of(costs: dict[str, Cost], clock: str) -> float:
    for name, cost in costs.items():
        print(f"  {name}: {cost}")
    first, second = (getattr(cost, clock) for cost in costs.values())
    return first / second


def scans(*trees: Path, program: str | Path = corpus.MCPSCAN) -> list[Command]:
    return [[program, tree, "--format", "json", "--quiet"] for tree in trees]


def run(*command: str | Path) -> bytes:
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout


def install_release(folder: Path) -> Path:
    run("uv", "venv", "--quiet", "--python", sys.executable, folder)
    pins = folder / "constraints.txt"
    pins.write_bytes(run("git", "-C", CHECKOUT, "show", f"{RELEASE}:constraints.txt"))
    source = folder / "mcpscan.tar.gz"
    run("git", "-C", CHECKOUT, "archive", "--prefix=mcpscan/", "--output", source, RELEASE)
    run("uv", "pip", "install", "-q", "--compile-bytecode", "--python", folder, "-c", pins, source)
    return folder / "bin" / "mcpscan"


def against_release(bench: Bench) -> float:
    programs = {RELEASE: install_release(bench.scratch / "release"), "mcpscan": corpus.MCPSCAN}
    trees = [bench.tree(name) for name in corpus.names("products")]
    # Neither side should pay for reading the disk, or for compiling its modules.
    run(bench.program("rg"), "--count", "--hidden", "mcp", *trees)
    run(sys.executable, "-m", "compileall", "-q", CHECKOUT / "scanner")
    turns = [[bench.cost(scans(tree, program=p)) for p in programs.values()] for tree in trees]
    totals = [Cost(*map(sum, zip(*side, strict=True))) for side in zip(*turns, strict=True)]
    return ratio_of(dict(zip(programs, totals, strict=True)), "cpu_seconds")


def with_base(bench: Bench, edited: str) -> float:
    root = Path(tempfile.mkdtemp(dir=bench.scratch))
    shutil.copytree(bench.tree(CHANGED), root, dirs_exist_ok=True)
    git = ["git", "-C", root, "-c", "user.name=bench", "-c", "user.email=bench@example.com"]
    for step in (["init", "-q"], ["add", "--all"], ["commit", "-q", "--no-gpg-sign", "-m", "Base"]):
        run(*git, *step)
    with (root / edited).open("a") as file:
        file.write("# One more line.\n")
    print(f"  a line added to {edited}")
    (plain,) = scans(root)
    return bench.ratio({"--base": [[*plain, "--base", "HEAD"]], "plain": [plain]}, "cpu_seconds")


def generated_scan(bench: Bench, shape: str, agents: int) -> Cost:
    """Stops the benchmark unless the report has every edge and no other."""
    root = Path(tempfile.mkdtemp(dir=bench.scratch))
    expected = growth.write(growth.SHAPES[shape], agents, root)
    report = root.with_suffix(".json")
    cost = bench.cost([[corpus.MCPSCAN, root, "--quiet", "-o", report]])
    if wrong := growth.edges_of(json.loads(report.read_bytes())) ^ expected:
        sys.exit(f"{shape} {agents}: {len(wrong)} edges are missing or false, such as {min(wrong)}")
    return cost


def tenfold_growth(bench: Bench, shape: str) -> float:
    costs = {f"{agents} agents": generated_scan(bench, shape, agents) for agents in (2000, 200)}
    return ratio_of(costs, "cpu_seconds")


def factory_seconds(bench: Bench) -> float:
    return generated_scan(bench, "factory", 500).cpu_seconds


def against_ai_bom(bench: Bench) -> float:
    trees = [bench.tree(name) for name in SDKS]
    offline = [bench.program("unshare"), "-rn", bench.program("ai-bom"), "scan"]
    flags = ["--deep", "--no-telemetry", "-q", "-f", "json", "-o", bench.scratch / "bom.json"]
    theirs: list[Command] = [[*offline, tree, *flags] for tree in trees]
    bench.cost(scans(*trees))
    return ratio_of({"ai-bom": bench.cost(theirs), "mcpscan": bench.cost(scans(*trees))}, "seconds")


def against_ast_grep(bench: Bench) -> float:
    trees = [bench.tree(name) for name in SDKS]
    rules = bench.scratch / "clients.yml"
    rules.write_text(client_call_rules())
    search = [bench.program("ast-grep"), "scan", "--rule", rules, "--json", "--no-ignore", "hidden"]
    return bench.ratio({"mcpscan": scans(*trees), "ast-grep": [[*search, t] for t in trees]})


def against_ripgrep(bench: Bench) -> float:
    tree = bench.tree(MONOREPO)
    search = [bench.program("rg"), "-j1", "-il", "--hidden", "mcp|modelcontextprotocol", tree]
    return bench.ratio({"mcpscan": scans(tree), "rg": [search]})


def start_up(bench: Bench) -> float:
    empty = bench.copies(COPIED, 0)
    return bench.ratio({"mcpscan": scans(empty), "python": [[sys.executable, "-c", "pass"]]})


def ten_copies(bench: Bench) -> float:
    ten, one = bench.copies(COPIED, 10), bench.copies(COPIED, 1)
    return bench.ratio({"ten copies": scans(ten), "one copy": scans(one)})


def peak_memory(bench: Bench) -> float:
    files = sum(len(names) for _, _, names in os.walk(bench.tree(MONOREPO)))
    count = -(-MANY_FILES // files)
    (scan,) = scans(bench.copies(MONOREPO, count))
    print(f"  {count * files:,} files")
    return megabytes_with_workers(scan)


def megabytes_with_workers(command: Command) -> float:
    """Sampled, as the kernel's own peak is of one process. Shared pages count once."""
    peak = 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_full_info().pss for member in family))
            time.sleep(SAMPLE_SECONDS)
        if process.wait():
            sys.exit("the scan failed")
    return peak / 2**20


class Row(NamedTuple):
    title: str
    measure: Callable[[Bench], float]
    goal: float | None = None
    at_least: bool = False

    def described(self, figure: float) -> str:
        if self.goal is None:
            return f"{figure:.2f}"
        met = figure >= self.goal if self.at_least else figure <= self.goal
        goal = f"{'at least' if self.at_least else 'at most'} {self.goal}"
        return f"{figure:.2f} ({goal}: {'met' if met else 'missed'})"


ROWS = {
    "products": Row(
        f"{RELEASE}'s CPU over ours, on the products", against_release, 1.5, at_least=True
    ),
    "base": Row(
        f"--base's CPU over a plain scan's, on {CHANGED}",
        partial(with_base, edited=WITHOUT_CLIENT),
        1.25,
    ),
    "base-client": Row(
        "the same, where the changed file has a client",
        partial(with_base, edited=WITH_CLIENT),
        1.25,
    ),
    "wrapper": Row(
        "CPU for 2,000 callers of a wrapper over 200", partial(tenfold_growth, shape="wrapper"), 12
    ),
    "shared": Row(
        "CPU for 2,000 users of one server over 200", partial(tenfold_growth, shape="shared"), 12
    ),
    "factory": Row("CPU seconds for 500 agents from one factory", factory_seconds),
    "ai-bom": Row("ai-bom's time over ours, on three SDKs", against_ai_bom, 25, at_least=True),
    "ast-grep": Row("our time over ast-grep's, on three SDKs", against_ast_grep, 1),
    "rg": Row(f"our time over ripgrep's, on {MONOREPO}", against_ripgrep, 8),
    "empty": Row("an empty folder's time over `python -c pass`", start_up, 8),
    "copies": Row(f"ten copies' time over one's, of {COPIED}", ten_copies, 11),
    "memory": Row(f"peak MB, on copies of {MONOREPO}", peak_memory, 500),
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("folder", type=Path, help="holds each repository as <owner>+<name>")
    add("--peers", action="append", default=[], metavar="BIN", help="look here before PATH")
    add("--only", action="append", choices=ROWS, metavar="ROW", help=", ".join(ROWS))
    add("--skip", action="append", default=[], choices=ROWS, metavar="ROW", help="leave a row out")
    add("--runs", type=int, default=5, metavar="N", help="timed runs of each side (default: 5)")
    args = parser.parse_args()
    if args.runs < 1:
        parser.error("--runs must be at least 1")
    args.folder.mkdir(parents=True, exist_ok=True)
    # Beside the trees, so that copies can be hard links.
    with tempfile.TemporaryDirectory(dir=args.folder) as scratch:
        bench = Bench(args, Path(scratch).resolve())
        for name in (name for name in args.only or ROWS if name not in args.skip):
            row = ROWS[name]
            print(f"{name}: {row.title}", flush=True)
            print(f"  {row.described(row.measure(bench))}", flush=True)


if __name__ == "__main__":
    main()
