import shutil
from pathlib import Path

from support.capped import run_capped

FIXTURES = Path(__file__).parents[2] / "fixtures"


def test_the_report_is_the_same_at_any_number_of_jobs_and_any_hash_seed(tmp_path):
    for language in ("python", "javascript", "go", "java", "csharp"):
        shutil.copytree(FIXTURES / language, tmp_path / language)
    first, *others = [
        run_capped(tmp_path, "--jobs", jobs, environment={"PYTHONHASHSEED": seed})
        for jobs, seed in (("1", "0"), ("2", "1"), ("8", "2"))
    ]
    assert len(first.report["edges"]) > 100
    assert all(other == first for other in others)
