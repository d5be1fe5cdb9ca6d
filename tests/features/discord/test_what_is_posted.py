from hudserver.features.discord.service.kinds import CHOICES
from hudserver.services.actor import OPERATOR
from hudserver.services.event_kinds import every_event_kind
from hudserver.services.records import audit, erasure
from tests.features.discord.stand_in import ID, TOKEN, Link
from tests.table import Table


def test_an_award_is_posted_as_plain_text_with_mentions_and_previews_off(award, link, discord):
    receipt = award("@everyone **look** https://a.example")
    link.drain()
    [(path, message)] = discord.requests
    assert path == f"/api/v10/webhooks/{ID}/{TOKEN}?wait=true"
    assert (message["allowed_mentions"], message["flags"]) == ({"parse": []}, 4)
    assert "@\u200beveryone \\*\\*look\\*\\* https:\u200b//a.\u200bexample" in message["content"]
    assert discord.receipts == [receipt]


def test_every_kind_that_can_be_picked_exists():
    assert {kind for each in CHOICES.values() for kind in each.event_kinds} <= every_event_kind().keys()


def test_a_kind_is_posted_only_from_when_it_is_picked(table, award, discord):
    award()
    link, gm = Link(table, discord, "awards"), table.gm("Gus")
    wanted = [award()]
    gm.ok("announce Too early")
    gm.ok("roll")
    link.save(kinds=["awards", "announcements"])
    wanted.append(gm.ok("announce The docks are open").receipt)
    link.drain()
    assert discord.receipts == wanted


def test_hidden_rolls_and_private_events_are_not_posted_whatever_is_picked(table, discord):
    ann, gm = table.player("Ann", "Mojo", prestige=1000), table.gm()
    link = Link(table, discord, *CHOICES)
    for command in ("private d6", "gmroll d6", "private hacking", "gmroll hacking", "buy health 1"):
        ann.ok(command)
    gm.ok("undo " + gm.ok("adjust Ann hacking +5 trained").receipt)
    public = ann.ok("roll hacking").receipt
    gm.ok("suspend Ann griefing")
    link.drain()
    assert discord.receipts == [public]


def test_an_approval_gives_the_name_and_nothing_from_the_sheet(table, discord):
    table.avatar("Cy").ok("create hacker Needless")
    link, gm = Link(table, discord, "approvals"), table.gm()
    table.avatar("Di").ok("create hacker Unasked")
    table.set(approval=True)
    ann = table.avatar("Ann")
    ann.ok("create hacker Vesper")
    gm.ok("character reject Vesper Needs a surname")
    table.player("Bob", "Vera", prestige=1000).ok("buy perk Secret twin")
    link.drain()
    assert [line.rpartition(" `")[0] for line in discord.lines] == [
        "**Waiting** “Vesper” awaits a GM's approval",
        "**Waiting** “Vera” asks a GM for a perk",
    ]


def test_a_designed_ability_is_an_approval_and_needs_that_to_be_picked(server, discord):
    table = Table(server, "fsrpg")
    ann, link = table.player("Ann"), Link(table, discord, *CHOICES.keys() - {"approvals"})
    ann.ok("ability design Poke physical d4 str a poke")
    link.save(kinds=["approvals"])
    receipt = ann.ok("ability design Prod physical d4 str a prod").receipt
    link.drain()
    assert discord.receipts == [receipt]
    assert "Prod" not in discord.lines[0]


def test_an_undo_follows_only_a_kind_that_is_posted(table, award, link, discord):
    gm = table.gm("Gus")
    gm.ok(f"undo {table.players[0].ok('damage 1').receipt}")
    gm.ok(f"undo {award()}")
    link.drain()
    assert [line.split()[0] for line in discord.lines] == ["**Award**", "**Undone**"]


def test_missions_deaths_and_revivals(table, discord):
    ann, gm = table.player("Ann", "Mojo"), table.gm()
    link = Link(table, discord, "missions", "deaths")
    gm.ok("mission new Errand 5 prestige")
    wanted = [ann.ok("mission claim Errand").receipt]
    ann.ok("damage 1")

    def kill(game):
        game.sheet_of(ann.key).character.status = "dead"
        return game.record("damage", "Mojo dies").receipt

    wanted += [table.run(kill), gm.ok("revive Ann").receipt]
    link.drain()
    assert discord.receipts == wanted


def test_an_erasure_reaches_what_is_still_waiting_and_the_audit_stays_clean(table, discord):
    ann, gm = table.player("Ann", "Mojo", prestige=1000), table.gm()
    link = Link(table, discord, "awards", "approvals")
    gm.ok("award Ann 1 fine")
    ann.ok("buy perk Rich")
    erasure.erase(table.server, "main", OPERATOR, ann.key)
    link.drain()
    assert discord.lines
    assert "Mojo" not in str(discord.lines)
    assert list(audit.begin(table.server, "main", OPERATOR)) == []
