"""Missions: setting, listing, claiming and closing them."""

from collections.abc import Sequence

from hudserver.commands.call import Call, Choice
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.commands.words import number_in
from hudserver.errors import NotFound, Refusal
from hudserver.features.missions import service as missions
from hudserver.features.missions.rules import Missions
from hudserver.features.missions.service import Mission, OncePer
from hudserver.rules.inventory import item_label
from hudserver.rules.names import did_you_mean, fold, listed
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.services.sheets.loose_names import as_typed, bare
from hudserver.text import quoted

AMOUNTS = (1, 5, 10, 20, 50, 100, 200, 500, 1000)
# An item's choice has this before its key, because a value and an item may share one.
_ITEM = "item:"
_MOST_CANDIDATES = 5
_CLAIMANTS = (Choice("avatar", "Player"), Choice("character", "Character"))


def _any_open(game: Game) -> bool:
    return game.tx.count(missions.OPEN) > 0


@command(
    "mission list",
    "Lists the open missions and their rewards.",
    aliases=["missions"],
    needs=Missions,
    menu="Advance/Missions",
    order=53,
    personal=True,
)
def list_(call: Call) -> None:
    for line in mission_lines(call.game):
        call.reply.tell(line)


def mission_lines(game: Game) -> list[str]:
    sheet, lines = game.sheet_of(game.me.key), []
    characters = missions.characters_of(game, sheet) if sheet else []
    for mission in missions.page(game)[0]:
        claimed = " (claimed)" if sheet and missions.claimant(sheet, mission, characters) else ""
        briefing = f" {quoted(mission.briefing)}" if mission.briefing else ""
        terms = missions.terms_text(game.rules, mission)
        lines.append(f"Mission {quoted(mission.title)}{claimed} pays {terms}.{briefing}")
    return lines or ["No mission is open."]


@command(
    "mission claim TITLE",
    "Takes the reward of a mission that your character has completed. Staff are told.",
    aliases=["claim"],
    needs=Missions,
    confirm=True,
    menu="Advance/Claim",
    when=lambda game: game.me.active is not None and _any_open(game),
    order=54,
    personal=True,
)
def claim(call: Call) -> None:
    game, sheet = call.game, call.game.own_sheet()
    found = missions.page(game)[0]
    if not call.words:
        characters = missions.characters_of(game, sheet)
        found = [mission for mission in found if not missions.why_not(game, sheet, mission, characters)]
    mission = _read_mission(call, f"Which mission has {sheet.name} completed?", found, "claim")
    call.reply.announce(missions.claim(game, sheet, mission.id))
    if call.step.typed:
        call.confirm(f"Claim {quoted(mission.title)}, for {_reward(game, mission)}?")


@command(
    "mission new TITLE REWARD [per character] [brief TEXT]",
    'Opens a mission: mission new "Find the courier" 50 prestige, 1 medkit brief Ask at the docks. '
    "It pays each player once or, with “per character”, each of their characters.",
    aliases=["mission create"],
    role=Role.GM,
    needs=Missions,
    menu="GM/Rewards/New mission",
    order=83,
)
def new(call: Call) -> None:
    game = call.game
    title = missions.free_title(game, call.phrase("Give the mission a title."))
    values: dict[str, int] = {}
    items: dict[str, int] = {}
    once_per: OncePer = "avatar"
    while not (ending := call.flag("done", "brief")):
        if call.flag("per"):
            chosen = call.choose("Who can claim it once?", _CLAIMANTS, "choice")
            once_per = "character" if chosen == "character" else "avatar"
            continue
        if not call.words and (values or items):
            if not call.step.clicked or call.step.confirmed:
                break
            reward_so_far = missions.reward_text(game.rules, values, items)
            _ask_for_more(call, f"{quoted(title)} pays {reward_so_far}", once_per)
        call.flag("and")
        key, amount = _read_reward(call, title)
        reward, key = (items, key.removeprefix(_ITEM)) if key.startswith(_ITEM) else (values, key)
        reward[key] = reward.get(key, 0) + amount
        missions.checked_reward(game.rules, values, items)
    briefing = call.text("Write the briefing that players will see.") if ending == "brief" else ""
    call.done()
    call.reply.announce(missions.create(game, title, values, items, briefing, once_per)[1])


@command(
    "mission close TITLE",
    "Ends a mission, so that nobody else can claim it.",
    role=Role.GM,
    needs=Missions,
    menu="GM/Rewards/End mission",
    when=_any_open,
    order=84,
)
def close(call: Call) -> None:
    mission = _read_mission(call, "Close which mission?", missions.page(call.game)[0], "close")
    call.reply.announce(missions.close(call.game, mission.id)[1])
    if call.step.typed or call.step.clicked:
        call.confirm(f"Close {quoted(mission.title)}? It cannot be reopened.")


def _reward(game: Game, mission: Mission) -> str:
    return missions.reward_text(game.rules, mission.values, mission.items)


def _ask_for_more(call: Call, so_far: str, once_per: OncePer) -> None:
    now, other = ("player", "character") if once_per == "avatar" else ("character", "player")
    options = [
        call.option("Open it", "done"),
        call.option("Add reward", "and"),
        call.option("Briefing", "brief"),
        call.option(f"Per {other}", f"per {other}"),
    ]
    call.ask(f"{so_far}, once to each {now}.", options)


def _read_reward(call: Call, title: str) -> tuple[str, int]:
    """“50 prestige” or “prestige 50”."""
    rules = call.game.rules
    balances = rules.need(Missions).balances
    choices = [Choice(key, rules.label(key), aliases=rules.values[key].aliases) for key in balances]
    choices += [Choice(_ITEM + kind, item_label(rules, kind), aliases=[kind]) for kind in rules.spec.items]
    amount = number_in(call.words.peek())
    if amount is not None:
        call.words.refuse_split_number(call.words.take())
    try:
        key = call.choose(f"What does {quoted(title)} pay?", choices, "reward")
    except Refusal as refusal:
        raise Refusal(f"{refusal} A title of several words goes in quotes.") from None
    if amount is None:
        most = missions.MOST_OF_AN_ITEM if key.startswith(_ITEM) else max(AMOUNTS)
        label = next(each.label for each in choices if each.key == key)
        amount = call.number(f"{label}: how many?", [n for n in AMOUNTS if n <= most])
    if amount < 1:
        raise Refusal("A reward must be at least 1.")
    return key, amount


def _read_mission(call: Call, prompt: str, among: Sequence[Mission], verb: str) -> Mission:
    """By its id, its title or the start of its title."""
    if not among:
        raise Refusal(f"There is no open mission for you to {verb}.")
    if not call.words:
        call.ask(prompt, [Option(m.title, f"mission {verb} {m.id}", _reward(call.game, m)) for m in among])
    typed = call.words.rest()
    found = [each for each in among if typed == each.id or fold(typed) == fold(each.title)]
    found = found or [each for each in among if fold(typed) and fold(each.title).startswith(fold(typed))]
    if not found and (wanted := as_typed(typed)):
        found = [each for each in among if bare(fold(each.title)) == wanted]
        found = found or [each for each in among if bare(fold(each.title)).startswith(wanted)]
    if not found:
        hint = did_you_mean(typed, [each.title for each in among])
        raise NotFound(f"That is not an open mission.{hint or ' “missions” lists them.'}")
    if len(found) > 1:
        titles = listed([quoted(each.title) for each in found[:_MOST_CANDIDATES]], "or")
        raise Refusal(f"That could be {titles}. Give more of the title.")
    call.restate(f"mission {verb} {found[0].id}")
    return found[0]
