"""Giving and ending effects from the GM's desk."""

from collections.abc import Iterator

from hudserver.features.effects.rules.effect import effect_label, effects_in
from hudserver.features.scenes.pages.controls import Control, Field, Stage, desk_controls
from hudserver.rules.boosts import lasting_on
from hudserver.services.game import Game
from hudserver.services.sheets import roster


@desk_controls
def _effects(game: Game, stage: Stage) -> Iterator[Control]:
    rules = game.rules
    example = next((f"{rule.label} -2" for rule in rules.values.values() if rule.test), "")
    fields = [
        stage.who(),
        Field("name", "Effect", options={key: effect_label(rules, key) for key in effects_in(rules)}),
        Field("changes", "Changes", "words", required=False, example=example),
        Field("length", "Lasts for", "words", required=False, example="3 rounds", before="for"),
    ]
    yield Control("Give an effect", "effect", fields, order=30)
    for sheet in stage.present:
        if any(lasting_on(sheet)):
            yield Control("End effect", f"effect end {roster.reference(sheet)}", character=sheet.id)
