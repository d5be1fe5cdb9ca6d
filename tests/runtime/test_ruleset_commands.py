import pytest
from click.testing import CliRunner

from hudserver.cli import main
from tests.processes import ThrowawayRedis

pytestmark = pytest.mark.slow


def test_a_file_is_applied_shown_and_rolled_back_and_founds_a_community(tmp_path):
    file = tmp_path / "house.toml"
    file.write_bytes(b'\xef\xbb\xbfextends = "insilico"\r\nitems.pistol.price.credits = 450\r\n')
    with ThrowawayRedis() as store:

        def run(line, status=0):
            result = CliRunner().invoke(main, line, env={"HUDSERVER_REDIS_URL": store.url})
            assert result.exit_code == status, result.output
            return result

        assert "items.pistol.price.credits: 300 → 450" in run(f"ruleset apply {file} --dry-run").output
        assert "Revision 2 is in force" in run(f"ruleset apply {file} --note Scarcity").output
        assert "in force already" in run(f"ruleset apply {file}").output
        assert run("ruleset show").stdout_bytes == file.read_bytes()
        assert "Revision 3 is in force" in run("ruleset rollback 1").output
        assert "The latest is 3" in run("ruleset rollback 7", 1).output
        assert "Scarcity" in run("ruleset history").output
        assert run("ruleset show --full").output == run("ruleset show Insilico").output
        assert "insilico" in run("ruleset list").output
        run(f"community create docks --file {file}")
        assert run("ruleset show -c docks").stdout_bytes == file.read_bytes()
