"""Which pipes join two processes. Only Linux tells, through /proc."""

import os
import stat
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

CAN_BE_SEEN = sys.platform == "linux"


class OpenFile(NamedTuple):
    number: int
    is_socket: bool
    inode: int
    is_readable: bool


def open_files(pid: int) -> list[OpenFile]:
    """Its pipes and sockets. Raises OSError."""
    found = []
    for name in os.listdir(f"/proc/{pid}/fd"):
        link = f"/proc/{pid}/fd/{name}"
        with suppress(FileNotFoundError):
            kind, _, inode = os.readlink(link).partition(":")
            if kind in ("pipe", "socket"):
                is_readable = bool(os.lstat(link).st_mode & stat.S_IRUSR)
                found.append(OpenFile(int(name), kind == "socket", int(inode[1:-1]), is_readable))
    return found


def inputs_from(parent: Sequence[OpenFile], child: Sequence[OpenFile]) -> set[int]:
    """The inodes from which the child reads the parent, if it also writes to it.

    A server may have moved them off its standard streams, to keep stray prints out.
    """
    inherited = {file.inode for file in parent if file.number <= 2}
    held = {(f.inode, f.is_readable) for f in parent if f.inode not in inherited}
    own = [file for file in child if file.inode not in inherited]
    # Node uses socket pairs, whose two ends are made together and so get adjacent inodes.
    far_ends = {f.inode + step for f in parent if f.is_socket for step in (-1, 1)}
    sockets = {f.inode for f in own if f.is_socket and (f.number <= 1 or f.inode in far_ends)}
    pipes = [f for f in own if not f.is_socket and (f.inode, not f.is_readable) in held]
    inputs = sockets | {file.inode for file in pipes if file.is_readable}
    outputs = sockets | {file.inode for file in pipes if not file.is_readable}
    is_joined = pipes or not far_ends.isdisjoint(sockets)
    return inputs if is_joined and outputs and len(inputs | outputs) > 1 else set()
