"""Hurting, healing and reviving from the GM's desk."""

from collections.abc import Iterator

from hudserver.features.health.service import pools
from hudserver.features.scenes.pages.controls import Control, Field, Stage, desk_controls
from hudserver.services.game import Game
from hudserver.services.sheets import roster


@desk_controls
def _health(game: Game, stage: Stage) -> Iterator[Control]:
    rules = game.rules
    if rules.pools:
        usual_first = sorted(rules.pools, key=lambda key: not rules.spec.pools[key].takes_damage)
        fields = [stage.who(), Field("amount", "Amount", "number")]
        if len(usual_first) > 1:
            fields.append(Field("pool", "Pool", "choice", {key: rules.label(key) for key in usual_first}))
        yield Control("Hurt", "hurt", fields, order=20)
        yield Control("Heal", "heal", fields, order=21)
    for sheet in filter(pools.can_be_revived, stage.cast.values()):
        yield Control("Revive", f"revive {roster.reference(sheet)}", character=sheet.id)
