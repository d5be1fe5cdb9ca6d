"""The feature in docs/developers/architecture.md works as written, with no change outside its own folders."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.slow
def test_the_walkthroughs_feature_passes_its_own_test_in_a_copy_of_the_project(tmp_path):
    for folder in ("hudserver", "rulesets", "lsl", "tests"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    guide = (ROOT / "docs/developers/architecture.md").read_text()
    files = dict(re.findall(r"```python\n# (\S+)\n(.*?)```", guide, re.DOTALL))
    assert {str(Path(name).parent) for name in files} == {
        "hudserver/features/second_wind",
        "tests/features/second_wind",
    }
    for name, source in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(source)
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "tests/features/second_wind",
        "tests/test_registrations.py",
        "tests/test_permissions.py::test_every_command_has_a_row",
        "tests/test_permissions.py::test_the_hud_lets_each_avatar_do_what_the_table_says_and_no_more[second_wind-1]",
        "tests/play/test_shared_rules.py::test_no_staff_command_changes_someone_whom_the_gm_is_fighting[second_wind-1]",
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout


def test_each_feature_opens_with_what_it_is_and_which_games_use_it():
    openings = {path.parent.name: path.read_text() for path in ROOT.glob("hudserver/features/*/__init__.py")}
    assert len(openings) > 30
    vague = [name for name, text in openings.items() if not re.search(r"\n\n.*(game|books|uses? it)", text)]
    assert vague == []
