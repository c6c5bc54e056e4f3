"""Finds the user's own programs."""

import os
import shutil


def installed_program(name: str) -> str | None:
    """Never from a relative PATH entry, which may lead into the scanned repository."""
    folders = os.pathsep.join(filter(os.path.isabs, os.get_exec_path()))
    program = shutil.which(name, path=folders)
    return program if program and os.path.isabs(program) else None
