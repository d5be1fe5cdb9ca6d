from tests.menus import click
from tests.shared import standing

ann, gm = standing.ann, standing.gm


def test_an_achievement_is_granted_once_and_can_be_removed(ann, gm):
    click(gm, "GM…", "Rewards…", "Achievement", "Grant", "Mojo")
    assert gm.answer("Riot survivor").said
    assert "already held" in gm.do("achievement grant near riot SURVIVOR").refused
    assert "Achievements: Riot survivor" in ann.do("sheet").told
    click(gm, "GM…", "Rewards…", "Achievement", "Remove", "Mojo", "Riot survivor")
    assert "Riot" not in ann.do("sheet").told
