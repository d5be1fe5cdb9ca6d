"""Openings for random play. They reach what chance alone seldom would, and play goes on at random from each.

A step is “WHO: COMMAND”. A menu that opens is answered at random, and # stands for the latest receipt. With “any”
for WHO, each player tries until one is not refused. After a closing “?”, the menu is left unanswered. The other
steps are:

    WHO: touches OBJECT      WHO: links      WHO: claims      desk      wait SECONDS      set SETTING
"""

SCENE = "ann: scene start Bar; bob: scene join ann; cy: scene join ann"
FIGHT = "ann: fight bob; bob: accept"
BLOWS = "any: turn; any: onturn attack; any: attack; any: attack; any: again; any: attack"

FACTIONS = """
    gail: faction create Watch; gail: faction ranks watch Recruit, Guard, Captain;
    gail: faction add watch ann; gail: officer appoint ann; ann: faction invite bob; bob: accept;
    gail: promote ann; gail: promote ann; gail: promote bob; gail: faction demote bob;
    gail: faction rank bob Guard; ann: faction roster ?; ann: faction ?; gail: faction open watch;
    cy: faction join watch; gail: faction expel cy; gail: faction close watch; gail: award watch 3 Duty;
    gail: officer dismiss ann; bob: faction leave; gail: faction manage ann ?; gail: faction create Guild;
    gail: faction rename guild Hall; gail: faction disband hall
"""
EFFECTS = f"""
    {FIGHT}; gail: effect ann dizzy for 2 rounds; gail: effect bob marked for the scene; {BLOWS}; desk;
    desk; gail: effect cy cursed for 1h; gail: effect end cy cursed; gail: effect cy tired for 90s;
    wait 100; cy: sheet
"""
STAFF = """
    gail: announce The bar is open; ann: sync; gail: staff note ann Kind;
    gail: staff notes bob; gail: staff unnote ann; gail: suspend cy 1h Rude; gail: reinstate cy;
    gail: rename bob Robert Married; gail: hurt bob 1; gail: undo #; ann: roll; ann: verify #;
    ann: shout Hey; ann: whisper Psst; ann: shout roll; ann: whisper roll; gail: narrate Rain;
    gail: call ann 2d6; ann: sync; ann: rolloff bob; bob: offer; ann: rolloff cy; ann: withdraw;
    ann: rolloff dee; dee: decline; bob: rolloff cy; cy: accept; ann: links; ann: roll; ann: links
"""
SAFETY = """
    ann: rolloff bob; bob: block ann; bob: blocks; bob: report ann Pestering; gail: reports; gail: reports close;
    bob: unblock ann; gail: patterns
"""
LONG_REPLY = "; ".join([f"gail: staff note cy {'影' * 290}"] * 4 + ["gail: staff notes cy"])
PAY = "; ".join(
    [
        "gail: event add today 12:10pm 60 5 once region Fair; gail: event add friday 8pm 60 5 weekly region Ball"
    ]
    + ["wait 230; ann: roll; bob: roll; ann: sync; bob: sync"] * 20
    + ["ann: earnings; ann: events; gail: event cancel Ball; gail: payroll ?"]
)
OBJECTS = """
    gail: object new door Vault; gail: object set Vault fail_damage 1d4; ann: touches Vault;
    gail: object new hazard Pit; gail: object set Pit damage 1d4; gail: object new bed Cot;
    bob: touches Cot; gail: claims; gail: object claim terminal Old; gail: object edit Old ?;
    gail: object revoke Old; gail: object list
"""
CHARACTERS = """
    dee: create fighter Dora; dee: character share anyone; dee: character new fighter Edna;
    dee: character list ?; dee: character switch Dora; dee: character retire Edna
"""
NPCS = f"""
    {SCENE}; gail: npc new; gail: npc list ?; gail: npc name; gail: as ?; gail: npc join all ann;
    gail: npc auto all yes; gail: npc fight all; gail: npc add ann 1; gail: npc remove all;
    gail: encounter near 1; ann: accept; gail: encounter start ann; desk; ann: attack; desk; ann: attack
"""
ACTIONS = f"""
    ann: consent cy; cy: accept; ann: act; ann: action attack cy; ann: peace cy; {FIGHT}; {BLOWS}; any: act;
    any: act; any: edged adv
"""

_STARTER = [ACTIONS, f"{FACTIONS}; {OBJECTS}; {EFFECTS}"]

STORIES = {
    "insilico": [
        f"{FACTIONS}; gail: reputation ann agis 5 Helped",
        f"{STAFF}; {LONG_REPLY}; {EFFECTS}",
        f"""
        {PAY}; {OBJECTS}; gail: object set Vault test hacking; gail: object new vendor Stall;
        gail: object set Stall sells knife; gail: object set Stall stock 2; ann: touches Stall;
        gail: object restock Stall; gail: object new crate Box; gail: object set Box gives 5 credits;
        bob: touches Box; gail: object set Vault price 3 credits; cy: touches Vault
        """,
        f"{SAFETY}; {NPCS}",
        f"""
        {SCENE}; ann: scene ?; gail: scenes ?; ann: cancel; ann: scene setup ?; ann: scene name Inn;
        ann: scene lock yes; ann: scene facility yes; ann: scene time 5; ann: scene remove cy;
        ann: scene invite cy; cy: accept; ann: fight join Red; bob: fight join Blue; ann: fight start;
        any: extend; any: pass; gail: skipping ?; gail: skip ann; any: escape; gail: fight stop ann;
        cy: scene leave; ann: scene style; ann: scene end; {FIGHT}; ann: truce; bob: truce; {FIGHT};
        bob: yield
        """,
        """
        ann: buy pistol; ann: equip pistol; ann: unequip pistol; ann: shop buy medkit 3; ann: damage 9;
        wait 3700; ann: recover; ann: damage 5; ann: use medkit; ann: discard medkit; ann: pay bob 5;
        ann: trade bob pistol for 9 credits; bob: accept; gail: grant ann 1 knife Found;
        gail: take ann 1 knife Seized; gail: item add Coin 5; gail: item edit coin price 6;
        gail: item edit pistol price 6; gail: item reset pistol; gail: item remove coin;
        gail: seller approve ann all; ann: install bob second heart; bob: accept;
        bob: uninstall second heart; gail: seller revoke ann all; ann: buy health 1; ann: give bob 2 Thanks;
        gail: fund ann 5 Host; gail: inspire bob 1 Good
        """,
        """
        gail: mission new Heist 30 prestige; ann: mission claim Heist; gail: mission close Heist;
        ann: perk request A dock; gail: perk review ann ?; gail: perk approve ann; bob: perk request A ship;
        gail: perk reject bob No; cy: perk request A cat; cy: perk cancel; gail: achievement ?;
        gail: supplies ?; gail: cataloguing ?; gail: effecting ?; gail: achievement grant ann Hero;
        gail: achievement remove ann Hero; gail: certify ann Medic; gail: decertify ann Medic;
        gail: background ann "A dock" dodge 2; gail: difficulty set vault -10;
        gail: difficulty remove vault; ann: team hacking with bob; bob: accept; ann: team ask cy;
        ann: team status ?; ann: team roll; bob: team hacking with cy; bob: team cancel;
        ann: contest cy hacking; cy: accept; ann: dossier Born here; gail: adjust ann hacking +1 Study
        """,
        f"""
        {SCENE}; ann: scene facility yes; gail: hurt bob 999; ann: operate bob; bob: accept;
        gail: hurt cy 999; cy: die; gail: revive cy; gail: npc new guard; gail: npc join all ann;
        gail: as guard roll; gail: hurt guard 999; ann: loot; gail: slay guard
        """,
        f"""
        ann: buy pistol; ann: buy machine gun; ann: equip machine gun; bob: buy armoured vest;
        bob: equip armoured vest; ann: shop ?; gail: adjust ann ranged_weapons =80 Drill;
        gail: adjust bob health_max +200 Tough; {FIGHT}; any: modified +5; {BLOWS}; {BLOWS};
        gail: grant bob 1 pistol Spare; any: readying pistol; gail: fight stop ann;
        ann: reload machine gun; bob: repair armoured vest
        """,
        """
        dee: draft preset hacker ?; dee: draft sheet ?; dee: draft discard; set approval;
        dee: create medic Dora; gail: character review Dora ?; gail: character reject Dora No;
        dee: draft revise ?; dee: draft finish; gail: character approve Dora
        """,
    ],
    "fsrpg": [
        f"""
        gail: ability grant ann mend; ann: damage 1; ann: ability use mend;
        gail: ability grant ann footwork; gail: ability grant bob footwork; ann: spar bob; bob: accept;
        any: invoke footwork; {BLOWS}; desk; gail: effect ann dizzy for 2 rounds; any: transform;
        any: revert
        """,
        f"""
        {SCENE}; cy: ally ann; ann: battle bob Revenge; bob: accept; gail: fleeing yes ann; any: flee;
        {BLOWS}; gail: fight stop ann; cy: fight gail; cy: buy knife; cy: buy whetstone 5;
        gail: ability grant cy smithing; cy: modify knife honed edge
        """,
        f"""
        ann: ability design Poke physical d4 str a poke; gail: ability review ann ?;
        gail: ability approve ann; bob: ability design Prod physical d4 str a prod;
        gail: ability reject bob No; gail: ability grant cy mend; gail: ability remove cy mend;
        gail: trait give ann quality Tough; gail: trait effect ann Tough str 1;
        gail: trait remove ann Tough; gail: shift ann -5 Anger; ann: profile add Older; cy: learn;
        cy: learn stop; {OBJECTS}; {PAY}
        """,
    ],
    "cyno": [
        f"""
        {SCENE}; ann: fight join; bob: fight join; ann: fight start; desk; ann: damage 2; ann: mend 1;
        gail: alter ann luck 3 Mirror; gail: clock advance 2 hours; gail: object 20 Oak door;
        dee: create thief Dora; gail: reroll dee
        """,
        f"""
        dee: create conjurer Dora; dee: cast; dee: train; dee: profession; gail: award dee 50 Quest;
        dee: allocate evenly; dee: character edit; gail: adjust bob damage_points =-1 Fall;
        gail: adjust ann first_aid =30 Study; ann: treat bob; gail: adjust cy damage_points =-1 Fall;
        gail: stabilise cy; gail: revive bob; {FACTIONS}; {OBJECTS}
        """,
    ],
    "d20": [*_STARTER, f"{STAFF}; {NPCS}"],
    "duel": [*_STARTER, CHARACTERS],
    "fudge": _STARTER,
    "moves": _STARTER,
    "pool": _STARTER,
}

# (command, feature)
NOT_PLAYED = {
    # These only refuse, and say what the game has in their place.
    ("attack", "action_turns"),
    ("fight start", "battles"),
    # This needs a notecard to have been imported.
    ("character accept", "creation"),
}
# Only an admin's pages, the API and the command line record these.
NOT_RECORDED = {"adapted", "discord", "erasure", "look", "secret", "token"}
