"""Challenges to battles and spars, with allies and wagers."""

import re

from hudserver.commands.call import Call, announce
from hudserver.commands.handlers.offers import on_accept
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.commands.words import Words
from hudserver.errors import Refusal
from hudserver.features.battles.rules.mechanic import BATTLE, SPAR, Battles
from hudserver.features.battles.service import battles
from hudserver.features.battles.service.battles import BattleTerms
from hudserver.features.gear.commands.item_arguments import purse
from hudserver.features.gear.rules.mechanic import Gear
from hudserver.features.scenes.commands.scenes import my_scene, read_refereed
from hudserver.features.scenes.commands.turn_menu import advice_for, remind
from hudserver.features.scenes.service import scene_keeping
from hudserver.features.scenes.service.scenes import need_scene
from hudserver.features.trades.commands import ask_for_more, read_goods
from hudserver.rules.actions import Action
from hudserver.rules.sheet import Sheet
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.services.offers import Offer
from hudserver.services.sheets import roster

_WAGER, _NO_FLEEING, _SEND = ("wager", "bet"), "noflee", "send"
_LOOKS_LIKE_TERMS = re.compile(r"\b(?:(?:wager|bet) (?:\$?\d|.* (?:for|against) )|noflee\b)", re.IGNORECASE)


def _free(game: Game) -> bool:
    scene = my_scene(game)
    return game.playing_id is not None and not (scene and scene.fight)


@command(
    "battle WHO REASON",
    'Challenges someone to a battle. Terms follow a quoted reason: battle Ann "revenge" noflee wager 50 for rifle.',
    needs=Battles,
    confirm=True,
    menu="Scene/Battle",
    when=_free,
    order=25,
)
def battle(call: Call) -> None:
    sheet, terms = call.game.own_sheet(), BattleTerms(BATTLE)
    rival = call.who("Battle whom?")
    battles.check(call.game, sheet, rival, terms)
    ahead = Words(call.words.text)
    if ahead.quoted() is not None and ahead.peek().lower() in (*_WAGER, _NO_FLEEING, _SEND, ""):
        terms.reason = call.words.take()
    elif _LOOKS_LIKE_TERMS.search(call.words.text):
        raise Refusal('Put the reason in quotes, and any terms after it: battle Ann "revenge" wager 50.')
    else:
        terms.reason = call.text("What is the reason for this battle?", sheet.rules.need(Battles).reasons)
        return _send(call, sheet, rival, terms)
    return _agree_terms(call, sheet, rival, terms)


@command(
    "spar WHO [wager GOODS [for GOODS]]",
    "Challenges someone to a spar. If you name one stake, both put it up.",
    needs=Battles,
    confirm=True,
    menu="Scene/Spar",
    when=_free,
    order=25,
)
def spar(call: Call) -> None:
    sheet, terms = call.game.own_sheet(), BattleTerms(SPAR)
    rival = call.who("Spar with whom?")
    battles.check(call.game, sheet, rival, terms)
    _agree_terms(call, sheet, rival, terms)


@command("fight WHO", "Asks whether you mean a spar or a battle.", needs=Battles)
def either(call: Call) -> None:
    rival = call.who("Fight whom?")
    call.done()
    options = [
        Option(kind.title(), f"{kind} {roster.reference(rival)}", battles.how_it_ends(call.game.rules, kind))
        for kind in (SPAR, BATTLE)
    ]
    call.ask(f"What kind of fight with {rival.name}?", options)


@command("fight start", needs=Battles)
def start(call: Call) -> None:
    raise Refusal(f"In {call.game.rules.name} a fight begins with a challenge. {Battles.how_to_start}")


@on_accept(battles.CHALLENGE, advice_for)
def accept(call: Call, offer: Offer) -> None:
    call.done()
    announce(call, battles.accept(call.game, offer))


@command(
    "ally WHO",
    "Agrees to fight beside someone in your scene's next battle or spar. “yield” takes that back.",
    needs=Battles,
    confirm=True,
    menu="Scene/Ally with",
    when=lambda game: _free(game) and my_scene(game) is not None,
    order=26,
)
def ally(call: Call) -> None:
    game = call.game
    sheet = game.own_sheet()
    others = [] if call.words else scene_keeping.members(game, need_scene(game, sheet))
    leader = call.who(
        "Fight beside whom?", [e for e in others if e.id != sheet.id and not e.barred(Action.FIGHT)]
    )
    call.done()
    call.reply.announce(battles.ally(game, sheet, leader))
    remind(call, sheet)


@command(
    "fleeing YES|NO [WHO]",
    "Rules whether a fight can be fled: your scene's, or the one that WHO is in.",
    role=Role.GM,
    needs=Battles,
    menu="GM/Table/Fleeing",
    order=76,
)
def fleeing(call: Call) -> None:
    answer = call.choose("Can the fight be fled?", {"yes": "Yes", "no": "No"}, "answer")
    scene = read_refereed(call)
    call.done()
    call.reply.announce(battles.rule_on_fleeing(call.game, scene, allowed=answer == "yes"))


def _agree_terms(call: Call, sheet: Sheet, rival: Sheet, terms: BattleTerms) -> None:
    terms.no_fleeing = bool(call.flag(_NO_FLEEING))
    send = Option("Challenge", f"{call.step.text} {_SEND}", confirms=True)
    if call.flag(*_WAGER):
        _read_wager(call, sheet, rival, terms, send)
    elif not call.words and call.step.clicked and not call.step.confirmed:
        options = [send, *([call.option("Wager…", _WAGER[0])] if sheet.rules.find(Gear) else [])]
        options += [] if terms.no_fleeing else [call.option("No fleeing", _NO_FLEEING)]
        cornered = ", with no fleeing" if terms.no_fleeing else ""
        call.ask(f"Challenge {rival.name} to a {terms.kind}{cornered}?", options)
    call.flag(_SEND)
    call.done()
    _send(call, sheet, rival, terms)


def _read_wager(call: Call, sheet: Sheet, rival: Sheet, terms: BattleTerms, send: Option) -> None:
    words, rules = call.words, sheet.rules
    words.text = re.sub(r"\$(?=\d)", "", re.sub(r"(?i) (?:against|vs\.?) ", " for ", words.text))
    typed, in_full = words.text, not call.step.clicked or call.step.confirmed
    terms.mine = read_goods(call, sheet)
    if not call.flag("for"):
        call.done()
        battles.check(call.game, sheet, rival, terms)
        if not (in_full and terms.mine):
            prompt = [f"What do you stake? So far: {terms.mine.text(rules)}.", purse(sheet)]
            ask_for_more(call, prompt, sheet, terms.mine, call.option("Done", "for"))
        words.text = typed
    named = bool(words)
    terms.theirs = read_goods(call, rival)
    if not words and not (in_full and named):
        asked = f"What should {rival.name} stake? So far: {terms.theirs.text(rules)}."
        ask_for_more(call, [asked, f"You stake {terms.mine.text(rules)}."], rival, terms.theirs, send)


def _send(call: Call, sheet: Sheet, rival: Sheet, terms: BattleTerms) -> None:
    offer = battles.challenge(call.game, sheet, rival, terms)
    call.reply.tell(f"Waiting for an answer: {offer.text}")
    remind(call, sheet)
    if call.step.typed:
        call.confirm("Send this challenge?", offer.text)
