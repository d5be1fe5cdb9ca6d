"""Making a character from one of the ruleset's presets."""

from hudserver.features.creation.rules import outfit
from hudserver.features.creation.rules.mechanic import Creation
from hudserver.features.creation.service import admission, drafts
from hudserver.rules.spec import Preset
from hudserver.services.game import Game
from hudserver.services.sheets.characters import blank, set_values
from hudserver.store.events import Event


def create_from_preset(game: Game, name: str, preset_key: str) -> Event:
    """A ruleset without creation steps takes its presets as they are written. An empty key is every default."""
    preset = game.rules.spec.presets[preset_key] if preset_key else Preset()
    made = blank(game.rules, name, game.me.key, preset.race)
    if game.rules.find(Creation):
        return drafts.quick_start(game, made.name, preset_key)
    set_values(made, preset.values)
    outfit.give_starting_money(made)
    gear = outfit.buy_outfit(made, preset.items)
    made.fill_pools()
    return admission.submit(game, made, notes=gear.left_out)
