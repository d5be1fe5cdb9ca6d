import json
import re
import subprocess

import pytest

from hudserver.web.api.parsing import BODY_BYTES
from tests.processes import ROOT, Service

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("api"), workers=1) as running:
        yield running


def test_the_manuals_examples_all_succeed(service, tmp_path):
    examples = re.search(
        "```sh\n(.+?)```", (ROOT / "docs/developers/api.md").read_text(encoding="utf-8"), re.DOTALL
    )[1]
    script = 'curl() { command curl --fail --noproxy "*" "$@"; }\n' + examples
    env = service.env | {"URL": service.url, "TOKEN": service.admin_token}
    done = subprocess.run(["sh", "-ec", script], env=env, cwd=tmp_path, capture_output=True, timeout=60)
    assert done.returncode == 0, done.stderr
    *_, found, events = map(json.loads, done.stdout.splitlines())
    assert events["items"][0]["characters"] == [found["items"][0]["id"]]
    assert b"Vesper Kade" in (tmp_path / "roster.csv").read_bytes()


def test_a_chunked_body_over_the_limit_is_refused_rather_than_cut(service):
    chunks = iter([b'{"channel": 7}', b" " * BODY_BYTES])
    headers = {"Authorization": f"Bearer {service.admin_token}"}
    assert service.request("PATCH", "/api/v1/communities/main/settings", chunks, headers)[0] == 413
