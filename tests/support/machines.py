"""A made-up machine: its home, PATH, system folders and processes are all the test's own."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from functools import partial

import psutil

from mcpscan.machine.installed import places
from mcpscan.machine.processes import addresses, table
from support.command_line import run

SECRET = "FAKE-SECRET-7f3a9c1e5b2d4f60"


def servers(key="mcpServers", **entries):
    """An entry that is a string is a command line."""
    return {key: {n: {"command": e} if isinstance(e, str) else e for n, e in entries.items()}}


def put(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str | bytes) else json.dumps(content, indent=1)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def program(path, script):
    put(path.parent, {path.name: f"#!/bin/sh\n{script}\n"})
    path.chmod(0o755)
    return path


class MadeUpMachine:
    def __init__(self, folder, monkeypatch, capsys):
        self.system, self.names = "linux", {}
        self.home, self.root, self.project, self.bin = (
            folder.resolve() / name for name in ("home", "root", "shop", "bin")
        )
        for made in (self.home, self.root, self.project, self.bin):
            made.mkdir()
        self.mcpscan = partial(run, capsys)
        self._started = []
        for name in list(os.environ):
            monkeypatch.delenv(name)
        monkeypatch.setenv("HOME", str(self.home))
        monkeypatch.setenv("PATH", str(self.bin))
        monkeypatch.chdir(self.project)
        real = places.this_machine
        monkeypatch.setattr(
            places,
            "this_machine",
            lambda *args: replace(real(*args), system=self.system, root=str(self.root)),
        )
        monkeypatch.setattr(table, "all_pids", lambda: [p.pid for p in self.processes()])
        monkeypatch.setattr(addresses, "look_up", lambda host: self.names.get(host, set()))

    def discover(self, *flags):
        outcome = self.mcpscan("discover", "--report-json", "/dev/stdout", *flags)
        assert outcome.code == 0, outcome
        assert SECRET not in outcome.out + outcome.err
        return outcome.report

    def tools(self, kind, *flags):
        return [tool for tool in self.discover(*flags)["tools"] if tool["type"] == kind]

    def named(self, *flags):
        return {tool["name"]: tool for tool in self.discover(*flags)["tools"]}

    def scan(self, *flags):
        outcome = self.mcpscan(self.project, "--format", "json", "--jobs", 1, *flags)
        assert outcome.code == 0, outcome
        assert SECRET not in outcome.out + outcome.err
        return outcome.report

    def start(self, *arguments, cwd=None, python=sys.executable, **variables):
        """A Python program, once it has printed a line, which becomes its `greeting`."""
        process = subprocess.Popen(
            [python, *map(str, arguments)],
            cwd=cwd or self.project,
            env={**os.environ, **variables},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self._started.append(process)
        process.greeting = process.stdout.readline().strip()
        assert process.greeting, "the program ended early"
        return process

    def processes(self):
        found = []
        for process in self._started:
            with suppress(psutil.NoSuchProcess):
                if process.returncode is None:
                    own = psutil.Process(process.pid)
                    found += [own, *own.children(recursive=True)]
        return found

    def stop(self):
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        for process in self._started:
            process.wait()
            process.stdin.close()
            process.stdout.close()
