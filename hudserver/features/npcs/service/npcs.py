"""NPCs: characters without an avatar, which GMs make from templates and take turns to play."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from string import ascii_uppercase

from hudserver.errors import AlreadyExists, NotFound, Refusal
from hudserver.features.abilities.rules.mechanic import Abilities
from hudserver.features.careers.rules.professions import Professions
from hudserver.features.combat import service as combat
from hudserver.features.npcs.rules import Template, template_label, templates_of
from hudserver.features.scenes.rules.fights import ABSENT
from hudserver.features.scenes.service import fights, scene_keeping, turns
from hudserver.features.scenes.service.scenes import NPC_SIDE, in_fight, need_scene, scene_of
from hudserver.features.scenes.service.turns import NPC_AUTOMATIC
from hudserver.rules.actions import Action
from hudserver.rules.character import Trait
from hudserver.rules.inventory import equip_new
from hudserver.rules.names import did_you_mean, fold, key_of, label_of, listed
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet
from hudserver.rules.traits import trait_key
from hudserver.services.actor import Role
from hudserver.services.documents import NPC_PLAYER, NPCS
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.services.sheets import characters, roster
from hudserver.services.sheets.acting import require_npc, take_over, take_up
from hudserver.services.sheets.roster import MOST_NPCS, npcs_in_play
from hudserver.store.events import Event
from hudserver.text import NAME_LENGTH, checked

MOST_AT_ONCE = 20
_LETTERS_LENGTH = 3


event_kind("rename", undo=None)


def templates(game: Game) -> dict[str, Template]:
    game.require(Role.GM)
    return templates_of(game.rules)


def spawn(game: Game, template_key: str, count: int = 1, name: str = "") -> tuple[list[Sheet], Event]:
    """Several are told apart by letters, as a number after a name would be read as an amount."""
    known, key = templates(game), key_of(template_key)
    if key not in known:
        hint = did_you_mean(key, list(known))
        raise NotFound(f"There is no NPC template “{template_key[:40]}”.{hint}", field="template")
    _require_count(count)
    _require_room(game, count)
    template = known[key]
    longest = NAME_LENGTH - _LETTERS_LENGTH
    stem = checked(name or template_label(key, template)[:longest], "name", longest)
    made = []
    for each in itertools.islice(_free_names(game, stem, plain=count == 1), count):
        made.append(game.enrol(built(game.rules, template, each).character))
        take_over(game, made[-1])
    text = f"{game.actor_name} brings in {listed(each.name for each in made)}"
    if missing := [label_of(each) for each in template.items if each not in game.rules.spec.items]:
        text += f", without {listed(missing)}, which the catalogue lacks"
    return made, game.record("create", text, about=made, visibility="private", facts={"template": key})


def spawn_groups(game: Game, groups: Sequence[tuple[str, int]]) -> list[Sheet]:
    """From several (template, count). Each template is made in one go, so that no two get the same letter."""
    counts: Counter[str] = Counter()
    for key, count in groups:
        _require_count(count)
        counts[key_of(key)] += count
    _require_count(counts.total())
    _require_room(game, counts.total())
    return [sheet for key, count in counts.items() for sheet in spawn(game, key, count)[0]]


def every(game: Game) -> list[Sheet]:
    """In name order, for showing only."""
    game.require(Role.GM)
    return npcs_in_play(game)


def rename(game: Game, sheet: Sheet, name: str) -> Event:
    require_npc(game, sheet)
    game.require_neutral(sheet)
    name, before = characters.blank(game.rules, name).character.name, sheet.name
    if name == sheet.character.name or (
        fold(name) != fold(sheet.character.name) and roster.is_taken(game, name)
    ):
        raise AlreadyExists("A character already has that name.", field="name")
    sheet.character.name = name
    return game.record("rename", f"{before} is now called {sheet.name}", about=[sheet], visibility="private")


def remove(game: Game, sheets: Sequence[Sheet]) -> list[Event]:
    """Takes them out of fights, scenes and lists. Their sheets and history are kept."""
    for sheet in sheets:
        require_npc(game, sheet)
        game.require_neutral(sheet)
    events = []
    fighting = [sheet for sheet in sheets if in_fight(game, sheet)]
    # All leave a fight together, or it could pass a turn to one that is about to go.
    for scene in {each.character.scene: need_scene(game, each) for each in fighting}.values():
        fighters = turns.arena_of(game, scene).fight.fighters
        leaving = [each for each in fighting if each.id in scene.members]
        for sheet in leaving:
            fighters[sheet.id].out = ABSENT
        events += turns.move_on(game, scene, [game.rules.say(turns.TAKEN_OUT, name=e.name) for e in leaving])
    for sheet in sheets:
        if scene_of(game, sheet):
            events += scene_keeping.leave(game, sheet)
    for sheet in sheets:
        sheet.character.status = "retired"
        game.tx.delete(NPC_PLAYER, sheet.id)
        game.tx.delete(NPC_AUTOMATIC, sheet.id)
    text = f"{game.actor_name} removes {listed(each.name for each in sheets)}"
    return [*events, game.record("retire", text, about=sheets, visibility="private")]


def join_scene(game: Game, sheets: Sequence[Sheet], member: Sheet | None) -> list[Event]:
    """Into the scene that `member` is in, or else a new one that the first of them hosts."""
    for sheet in sheets:
        take_up(game, sheet)
    events = []
    if member is None:
        member, *sheets = sheets
        events.append(scene_keeping.start(game, member, f"With {member.name}"[:NAME_LENGTH]))
    scene = need_scene(game, member)
    return events + [scene_keeping.bring_in(game, scene, sheet) for sheet in sheets]


def usual_side(game: Game, sheet: Sheet) -> str:
    """That of the NPCs who are already fighting in its scene, if they share one."""
    scene = scene_of(game, sheet)
    fighters = scene.fight.fighters if scene and scene.fight else {}
    sides = {fighter.side for each, fighter in fighters.items() if game.sheet(each).avatar is None}
    return sides.pop() if len(sides) == 1 else NPC_SIDE


def join_fight(game: Game, sheets: Sequence[Sheet], side: str) -> list[Event]:
    """Into the fight that is running in their scene, or else ready for its next."""
    for sheet in sheets:
        take_up(game, sheet)
        sheet.require_able(Action.FIGHT)
    return [event for sheet in sheets for event in fights.take_side(game, sheet, side)]


def set_automatic(game: Game, sheets: Sequence[Sheet], *, wanted: bool) -> Event:
    """Whether they take their turns by themselves, in this fight and in later ones."""
    if wanted and not combat.has_attacks(game.rules):
        raise Refusal(f"{game.rules.name} has no attacks that an NPC could make by itself.")
    for sheet in sheets:
        take_up(game, sheet)
        scene, was = scene_of(game, sheet), turns.is_automatic(game, sheet)
        if wanted:
            game.tx.put(NPC_AUTOMATIC, sheet.id, True)
        elif was:
            game.tx.delete(NPC_AUTOMATIC, sheet.id)
            if scene and scene.fight and sheet.id in scene.fight.up:
                turns.prompt(game, sheet)
    names = listed(each.name for each in sheets)
    alone = f"{names} will fight by {'itself' if len(sheets) == 1 else 'themselves'}"
    text = alone if wanted else f"{game.actor_name} will take the turns of {names}"
    return game.record("fight", text, about=sheets, visibility="private")


def _require_count(count: int) -> None:
    if not 1 <= count <= MOST_AT_ONCE:
        raise Refusal(f"Make from 1 to {MOST_AT_ONCE} at once.", field="count")


def _require_room(game: Game, count: int) -> None:
    if game.tx.count(NPCS) + count > MOST_NPCS:
        raise Refusal(f"A community can have {MOST_NPCS} NPCs at a time. Remove some first.")


def built(rules: Ruleset, template: Template, name: str) -> Sheet:
    sheet = characters.blank(rules, name, race=template.race)
    for kind in template.items:
        if kind in rules.spec.items:
            equip_new(sheet, kind)
    for key in template.abilities:
        rules.need(Abilities).teach(sheet, key)
    for key in template.professions:
        rules.need(Professions).grant(sheet, key)
    for each in template.traits:
        trait = Trait(each.kind, each.name, each.text, dict(each.modifiers))
        sheet.character.traits[trait_key(each.kind, each.name)] = trait
    characters.set_totals(sheet, template.values)
    return sheet


def _free_names(game: Game, stem: str, *, plain: bool) -> Iterator[str]:
    letters = ("".join(each) for size in (1, 2) for each in itertools.product(ascii_uppercase, repeat=size))
    names = itertools.chain([stem] if plain else [], (f"{stem} {each}" for each in letters))
    return (name for name in names if not roster.is_taken(game, name))
