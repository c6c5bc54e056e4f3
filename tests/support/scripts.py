"""Scans files that are held in memory."""

from mcpscan.scanning.pipeline import scan_tree
from mcpscan.scanning.settings import Settings
from mcpscan.tree.base import MemoryTree


def scanned(files):
    return scan_tree(MemoryTree(files), Settings())


def identities(files):
    return sorted(server.identity for server in scanned(files).servers)
