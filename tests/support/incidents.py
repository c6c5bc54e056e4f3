"""Made-up configs, advisories and packages."""

import io
import json
import shutil
import tarfile
import zipfile

from support.machines import program
from support.repositories import servers


def config(**entries):
    return json.dumps(servers(**entries))


def osv_record(id, name, *events, ecosystem="npm", versions=(), **fields):
    """Each event is a pair, such as ("fixed", "1.2.0")."""
    ranges = [{"type": "ECOSYSTEM", "events": [{kind: version} for kind, version in events]}]
    affected = {
        "package": {"ecosystem": ecosystem, "name": name},
        **({"ranges": ranges} if events else {"versions": list(versions)}),
    }
    return {"id": id, "modified": "2026-01-02T03:04:05Z", "affected": [affected], **fields}


FLAW = osv_record(
    "GHSA-2x9q-7vw4-j5hc",
    "acme-notes",
    ("introduced", "0"),
    ("fixed", "0.2.10"),
    summary="Path traversal",
)
MALWARE = osv_record("MAL-2026-1", "acme-mail", ("introduced", "1.0.16"), summary="Malicious code")

SHELL_SERVER = """\
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { execSync } from "node:child_process";
const server = new McpServer({ name: "runner", version: "1.0.0" });
server.registerTool("run", {}, async ({ command }) => execSync(command));
"""


def tarball(path, files, *members):
    with tarfile.open(path, "w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(f"package/{name}")
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
        for member in members:
            archive.addfile(member)
    return path


def npm_package(path, name="acme-notes", files=(), *members, **manifest):
    manifest = json.dumps({"name": name, "version": "0.2.3", **manifest})
    return tarball(path, {"package.json": manifest, **dict(files)}, *members)


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, str) else json.dumps(content))
    return path


def wheel(path, files=()):
    metadata = "Metadata-Version: 2.1\nName: Acme.Notes\nVersion: 1.2\nRequires-Dist: mcp\n"
    return zipped(path, {"acme_notes-1.2.dist-info/METADATA": metadata, **dict(files)})


_COPY = shutil.which("cp")


class Client:
    """Stands in for npm or pip: it notes its arguments and folder, and hands over one archive."""

    def __init__(self, path, archive):
        self._log = path.with_suffix(".log")
        program(path, f'echo "$* | $(echo *)" >>"{self._log}"\n{_COPY} "{archive}" .')

    @property
    def calls(self):
        """Each ends in `| *` if its folder was empty."""
        return self._log.read_text().splitlines() if self._log.exists() else []
