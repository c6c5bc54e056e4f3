import os
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from support.repositories import write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="workers are forked on Linux only")

# In a process of its own, as pytest's has other threads.
SHARING = """
import os, time
from functools import partial
from mcpscan.tree.workers import shared_out

parent = os.getpid()

def task(number):
    if os.getpid() != parent and os.environ["WORKERS_DIE"]:
        os._exit(1)
    time.sleep(0.01)
    return number, os.getpid()

results = shared_out([partial(task, number) for number in range(20)], 3, None)
print([number for number, _ in results], len({pid for _, pid in results}))
"""


@pytest.mark.parametrize(("workers_die", "processes"), [("", 3), ("yes", 1)])
def test_every_task_is_done_and_in_order_even_if_its_worker_dies(workers_die, processes):
    environment = {**os.environ, "WORKERS_DIE": workers_die}
    printed = subprocess.check_output([sys.executable, "-c", SHARING], env=environment, text=True)
    assert printed == f"{list(range(20))} {processes}\n"


# The regular expression never returns to Python, as a parser may not.
STUCK = """
import os, re
from mcpscan.tree.workers import shared_out

def task():
    os.write(1, b"%d\\n" % os.getpid())
    re.match("(a+)+b", "a" * 99)

shared_out([task, task], 2, None)
"""


@pytest.mark.parametrize("ending", ["kill", "terminate"])
def test_no_worker_outlives_a_killed_scan(ending):
    with subprocess.Popen([sys.executable, "-c", STUCK], stdout=subprocess.PIPE) as scan:
        (pid,) = {int(scan.stdout.readline()) for _ in range(2)} - {scan.pid}
        worker = psutil.Process(pid)
        getattr(scan, ending)()
        try:
            # The pipe ends only when its last holder has.
            assert scan.communicate(timeout=10)[0] == b""
        finally:
            with suppress(psutil.NoSuchProcess):
                worker.kill()


CALLER = """
import multiprocessing, os, sys
print("main ran", flush=True)
multiprocessing.set_start_method(sys.argv[1])
os.register_at_fork(after_in_parent=lambda: print("forked", flush=True))
import mcpscan
print(len(mcpscan.scan(".", jobs=2).edges))
"""


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_workers_run_neither_the_working_folder_nor_the_callers_main(method, tmp_path):
    planted = "open('ran', 'w')"
    files = {f"{name}.py": planted for name in ("struct", "pickle", "ctypes", "signal", "mmap")}
    files |= {f"src/file{number}.py": "" for number in range(150)}
    root = write(tmp_path / "repo", {**files, ".mcp.json": '{"mcpServers":{"a":{"command":"a"}}}'})
    caller = write(tmp_path, {"caller.py": CALLER}) / "caller.py"
    printed = subprocess.check_output([sys.executable, caller, method], cwd=root, text=True)
    lines = printed.splitlines()
    assert (lines.count("main ran"), "forked" in lines, lines[-1]) == (1, True, "1")
    assert not (root / "ran").exists()
