"""Second Life gives a script 64 KB. The region fails any test in which code and data together pass the limit."""

import pytest

from tests.lsl.stand_in import hud_script, sent
from tests.region import LSL_FOLDER, OPENSIM, Delay, memory, script


@pytest.mark.parametrize("name", sorted(path.name for path in LSL_FOLDER.glob("*.lsl")))
def test_a_scripts_code_is_within_the_limit(name):
    assert memory.code_bytes(script(name)) <= memory.MOST_CODE_BYTES


def test_the_estimate_counts_tokens_functions_and_distinct_text():
    source = 'f(string a) { llSay(0, "ab" + "ab"); } // no tokens here'
    assert memory.code_bytes(source) == 3_900 + 10 * 8 + 570 + 2 * 2


@pytest.mark.slow
def test_a_full_crowd_a_full_queue_and_a_full_reply_fit_in_memory(region, ann, server):
    region.measure_every_call = True
    server.answers["sync"] = [("status", "s" * 254), ("voice", "2", "v" * 64)]
    hud = ann.wear(hud_script(), boxes=13)
    crowd = [region.avatar(f"Extra {n}", key=f"00000000-0000-4000-8000-{n + 1:012}") for n in range(100)]
    longest = "影" * 222
    server.answers["pair"] = [("key", "ab" * 32)]
    server.answers["award"] = [("look", "t1")]
    server.answers[longest] = [("say", "x" * 1000), ("prompt", "p" * 511), ("dialog", "t2", *["l" * 24] * 12)]
    server.answers["y" * 1023] = [("tell", "x" * 10)] * 120
    server.answers["emote"] = [("speak", "v" * 64, "/me " + "w" * 1000), ("tell", "x" * 900)]
    ann.type(11, "pair")
    region.inject(Delay(5))
    with region.at_once():
        for command in ["award", *[longest] * 6, "y" * 1023, "emote"]:
            ann.type(11, command)
        ann.type(2, "/o " + "z" * 1020)
    region.run(60)
    pages = " ".join(command for command in server.acted if command.startswith("around t1"))
    assert all(extra.key in pages for extra in crowd)
    assert server.acted[-8:] == [*[longest] * 6, "y" * 1023, "emote"]
    assert hud.peak_data_bytes > 10_000


def test_the_hud_reports_the_least_memory_that_it_has_had_free(region, ann, hud, server):
    hud.click("Tech")
    calm = int(region.requests[-1].form["free"])
    for n in range(100):
        region.avatar(f"Extra {n}")
    server.answers["sheet"] = [("look", "t1")]
    hud.click("Sheet")
    region.run(400)
    crowded = int(sent(region, "sync")[-1].form["free"])
    if region.platform is OPENSIM:
        assert calm == crowded == memory.MONO_BYTES
    else:
        assert 0 < crowded < calm - 9_000
