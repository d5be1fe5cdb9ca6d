import subprocess
import sys

import pytest

from tests.processes import ROOT, Service

pytestmark = pytest.mark.slow


def test_an_installed_wheel_serves_with_its_own_rulesets_and_scripts(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    site = tmp_path / "site"
    install = ["install", "--quiet", "--no-index", "--no-deps", "--no-compile", "--target", site]
    subprocess.run([sys.executable, "-m", "pip", *install, *tmp_path.glob("*.whl")], check=True)

    service = Service(tmp_path, program=[site / "bin" / "hudserver"], cwd=tmp_path)
    service.env["PYTHONPATH"] = str(site)
    where = [sys.executable, "-c", "from hudserver.shipped import LSL_DIR; print(LSL_DIR)"]
    assert subprocess.check_output(where, env=service.env, cwd=tmp_path, text=True).startswith(str(site))
    with service:
        assert service.api("GET", "/api/v1/communities/main/characters")[0] == 200
        assert service.hud_secret()
