"""Searches for input that breaks a check in tests/support/fuzz_checks.py.

    uv pip install atheris
    python tests/fuzz/fuzz.py TARGET FOLDER -max_total_time=90

TARGET is `source` (the lowerings and the evaluator), `script`, `deployment`, `unread` (the safety
net), `jsonc`, `identity` or `seal`. FOLDER, outside this checkout, keeps the inputs between runs,
and gets a `crash-` or `timeout-` file for a find. Other flags are libFuzzer's. Once a find is
mended, copy it to tests/fuzz/finds/TARGET/, which tests/robustness/test_fuzz_finds.py replays.
"""

import sys
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[1]))

with atheris.instrument_imports(include=["mcpscan"]):
    from seeds import SEEDS, mutate_tokens

    # Loaded on first use, which would be too late to be instrumented.
    from support.fuzz_checks import CHECKS


def main() -> None:
    if len(sys.argv) < 3 or sys.argv[1] not in CHECKS:
        sys.exit(__doc__)
    program, target, folder, *flags = sys.argv
    inputs = Path(folder, target)
    inputs.mkdir(parents=True, exist_ok=True)
    seeds = SEEDS[target]()
    for number, seed in enumerate(seeds):
        (inputs / f"seed-{number}").write_bytes(seed)

    def mutate(data: bytes, max_size: int, seed: int) -> bytes:
        """Changes of single bytes rarely get past a parser, so most are of whole tokens."""
        if seed % 4 == 0:
            return atheris.Mutate(data, max_size)
        return mutate_tokens(data, seeds, seed)[:max_size]

    defaults = ["-max_len=4096", "-timeout=10", f"-artifact_prefix={inputs}-"]
    atheris.Setup([program, str(inputs), *defaults, *flags], CHECKS[target], custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
