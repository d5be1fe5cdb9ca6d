"""Contests, and roll-offs for those who play without sheets."""

from hudserver.commands.arguments import has_character, has_tests, read_test
from hudserver.commands.call import OTHER, Call
from hudserver.commands.handlers.offers import on_accept
from hudserver.commands.handlers.rolls import D100
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.dice.notation import leading_dice
from hudserver.errors import Refusal
from hudserver.features.contests import service as contests
from hudserver.rules.terms import Plan
from hudserver.services import offers
from hudserver.services.avatars import find_avatar
from hudserver.services.documents import AVATAR
from hudserver.services.offers import Offer


@command(
    "contest WHO NAME [DIFFICULTY] [COMMENT]",
    "Challenges a character, whose player accepts and picks a skill (contest Bob sneaking).",
    aliases=["challenge"],
    needs=has_tests,
    menu="Together/Contest",
    when=has_character,
    order=16,
)
def contest(call: Call) -> None:
    sheet = call.game.own_sheet()
    opponent = call.who("Contest against whom?")
    key, terms = read_test(call, f"What do you roll against {opponent.name}?", sheet)
    offer = contests.challenge(call.game, sheet, opponent, Plan(key, terms, call.words.rest()))
    call.reply.tell(f"{offer.text} Both dice are rolled when it is accepted.")


@on_accept(contests.CONTEST)
def answer(call: Call, offer: Offer) -> None:
    challenger, sheet = offers.parties(call.game, offer)
    key, terms = read_test(call, f"What do you roll against {challenger.name}?", sheet)
    call.done()
    attempt = terms.attempt(sheet, key)
    if call.step.typed:
        call.confirm("Accept this?", offer.text, f"You roll {attempt.title}.")
    call.reply.announce(contests.settle(call.game, offer, key, terms))


@command(
    "rolloff WHO [DICE] [COMMENT]",
    "Challenges a player to roll higher than you. Neither needs a character, and ties are rerolled.",
    aliases=["highroll", "roll off"],
    menu="Together/Roll-off",
    order=17,
    personal=True,
)
def roll_off(call: Call) -> None:
    avatar = _read_player(call)
    dice, call.words.text = leading_dice(call.words.text) or (D100, call.words.text)
    offer = contests.propose_roll_off(call.game, avatar, dice, call.words.rest())
    call.reply.tell(f"{offer.text} Both are rolled when it is accepted.")


@on_accept(contests.ROLL_OFF)
def accept_roll_off(call: Call, offer: Offer) -> None:
    call.done()
    if call.step.typed:
        call.confirm("Accept this?", offer.text)
    call.reply.announce(contests.roll_off(call.game, offer))


def _read_player(call: Call) -> str:
    """As WHO, but an avatar will do without a character."""
    game = call.game
    if not call.words:
        prompt, typing = "Roll off against whom?", "Type a username or a character's name."
        near = game.tx.browse(AVATAR, [key for key in game.near if key != game.me.key])
        if not near:
            call.ask_for_words([prompt, typing])
        options = [call.option(each.label, each.key) for each in near]
        call.ask(prompt, [*options, Option(OTHER, call.step.text, asks=f"{prompt} {typing}")])
    for phrase, left in call.words.phrases(2):
        if avatar := find_avatar(game, phrase):
            call.words.text = left
            return avatar.key
    player = game.player_of(call.who("Roll off against whom?"))
    if player is None:
        raise Refusal("Nobody is playing that character.")
    return player
