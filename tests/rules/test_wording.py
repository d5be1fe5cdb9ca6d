import ast
import subprocess
import sys
from collections import Counter

import pytest

from hudserver.rules.wording import every_phrase, rewording_faults
from tests.processes import ROOT


def declared_keys():
    return [
        node.args[0].value
        for path in (ROOT / "hudserver").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] == "Phrase"
    ]


def test_no_two_phrases_share_a_key():
    assert [key for key, count in Counter(declared_keys()).items() if count > 1] == []


@pytest.mark.slow
def test_every_phrase_can_be_reworded_in_a_process_that_has_imported_only_the_loader():
    program = (
        "import sys; from hudserver.rules.loading import examine\n"
        "found = examine({'name': 'x', 'wording': dict.fromkeys([*sys.argv[1:], 'zzz'], 'x')})\n"
        "print(*(each.key for each in found.mistakes if 'no such phrase' in each.problem))"
    )
    command = [sys.executable, "-c", program, *declared_keys()]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "wording.zzz\n"


def test_a_phrases_own_wording_is_allowed():
    assert [
        fault for each in every_phrase().values() for fault in rewording_faults(each, each.template)
    ] == []
