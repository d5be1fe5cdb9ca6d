"""Adding NPCs and acting as them from the GM's desk."""

from collections.abc import Iterator

from hudserver.features.combat import service as combat
from hudserver.features.npcs.rules import template_label
from hudserver.features.npcs.service import npcs
from hudserver.features.scenes.pages.controls import Control, Field, Stage, desk_controls
from hudserver.features.scenes.rules.fights import FightRules
from hudserver.features.scenes.service import fights, turns
from hudserver.services.game import Game
from hudserver.services.sheets import roster


@desk_controls
def _adding(game: Game, stage: Stage) -> Iterator[Control]:
    kinds = {key: template_label(key, each) for key, each in npcs.templates(game).items()}
    if not kinds:
        return
    fields = [Field("count", "How many", "number", value="1"), Field("kind", "Kind", "choice", kinds)]
    if combat.has_attacks(game.rules):
        ways = {"manual": "I play them", "auto": "By themselves"}
        fields.append(Field("turns", "Their turns", "choice", ways))
    yield Control("Add NPCs", f"npc add {stage.host}", fields, order=40)
    if game.rules.find(FightRules) and not stage.scene.fight:
        yield Control("Start a fight with new NPCs", f"encounter scene {stage.host}", fields, order=41)
        if fights.can_start(game, stage.scene):
            yield Control("Start now", f"encounter start {stage.host}")


@desk_controls
def _playing(game: Game, stage: Stage) -> Iterator[Control]:
    fight = stage.scene.fight
    present = {roster.reference(sheet): sheet for sheet in stage.present if sheet.avatar is None}
    for npc, sheet in present.items():
        if fight and sheet.id in fight.up:
            yield Control("Take its turn", f"as {npc} turn", character=sheet.id, order=10)
        if fight and sheet.id not in fight.fighters:
            yield Control("Join the fight", f"npc fight {npc}", character=sheet.id, order=10)
        yield Control("Act as", f"as {npc}", character=sheet.id, order=11)
        if turns.is_automatic(game, sheet):
            yield Control("Play it myself", f"npc auto {npc} no", character=sheet.id, order=60)
        elif fight and combat.has_attacks(game.rules):
            yield Control("By itself", f"npc auto {npc} yes", character=sheet.id, order=60)
        question = f"Take {sheet.name} out of play?"
        yield Control("Remove", f"npc remove {npc}", character=sheet.id, question=question, order=70)
    if present:
        fields = [
            Field("who", "NPC", "choice", {npc: sheet.character.name for npc, sheet in present.items()}),
            Field("words", "Command", "words", example="roll 2d6"),
        ]
        yield Control("Act as an NPC", "as", fields, order=45)
