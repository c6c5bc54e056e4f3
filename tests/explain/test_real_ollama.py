"""Opt-in, since it takes minutes. It starts its own server on loopback, with OLLAMA_NO_CLOUD=1.

micromamba create -y -p /tmp/ollama -c conda-forge 'ollama=*=cpu*'
hf download HuggingFaceTB/SmolLM2-135M-Instruct --local-dir /tmp/smol \\
  --include '*.json' --include model.safetensors --include merges.txt
MCPSCAN_TEST_OLLAMA=/tmp/ollama/bin/ollama MCPSCAN_TEST_OLLAMA_WEIGHTS=/tmp/smol \\
  pytest tests/explain/test_real_ollama.py
"""

import json
import os
import socket
import subprocess
import time
from pathlib import Path

import jsonschema
import pytest

from support.explanations import ONE

PROGRAM = os.environ.get("MCPSCAN_TEST_OLLAMA")
WEIGHTS = os.environ.get("MCPSCAN_TEST_OLLAMA_WEIGHTS")
SCHEMA = json.loads((Path(__file__).parents[2] / "docs/report.schema.json").read_text())
pytestmark = pytest.mark.skipif(not (PROGRAM and WEIGHTS), reason="MCPSCAN_TEST_OLLAMA is not set")


@pytest.fixture
def ollama(tmp_path):
    """The address of a server of our own, whose one model is named `small`."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{probe.getsockname()[1]}"
    environment = {
        "HOME": str(tmp_path),
        "PATH": os.path.dirname(PROGRAM),
        "OLLAMA_HOST": host,
        "OLLAMA_NO_CLOUD": "1",
    }
    (tmp_path / "Modelfile").write_text(f"FROM {WEIGHTS}\n")
    with subprocess.Popen([PROGRAM, "serve"], env=environment) as server:
        try:
            deadline = time.monotonic() + 60
            while subprocess.run([PROGRAM, "list"], env=environment).returncode:
                assert time.monotonic() < deadline, "Ollama did not start"
                time.sleep(0.5)
            subprocess.run([PROGRAM, "create", "small"], env=environment, cwd=tmp_path, check=True)
            yield f"http://{host}"
        finally:
            server.terminate()


def test_a_real_model_writes_a_valid_explanation(ollama, mcpscan, configure, shop, monkeypatch):
    monkeypatch.setenv("OLLAMA_BASE_URL", ollama)
    configure(provider="ollama", model="small")
    assert mcpscan("explain", "--check") == (0, "ollama small: ok\n", "")

    run = mcpscan(shop, "--explain", *ONE, "--format", "json")
    jsonschema.validate(run.report, SCHEMA)
    (finding,) = [item for item in run.report["findings"] if item["rule"] == ONE[1]]
    assert "explanation" in finding, run.err
    metadata = finding["explanation"]["metadata"]
    assert (metadata["provider"], metadata["model"]) == ("ollama", "small")
    assert metadata["tokens_used"] > 300
    assert "0 calls; 1 explanation from the cache" in mcpscan("explain", shop, *ONE).err
