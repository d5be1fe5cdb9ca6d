"""A player's new character joining the community: limits, a GM's approval, and its serial."""

from collections.abc import Mapping, Sequence

from hudserver.errors import Refusal
from hudserver.features.awards.rules import Awards
from hudserver.features.creation.rules.findings import IMPORTED, findings_of
from hudserver.features.creation.rules.mechanic import Creation
from hudserver.features.gear.rules.item_text import several
from hudserver.features.gear.rules.mechanic import Gear
from hudserver.features.gear.service import starting_goods
from hudserver.features.qualities.rules import Qualities, effects_text, has_effects
from hudserver.rules.character import SENT_BACK, Condition
from hudserver.rules.inventory import owned
from hudserver.rules.names import label_of, listed
from hudserver.rules.sheet import Sheet, was_sent_back
from hudserver.services import personal_data
from hudserver.services.access import roles
from hudserver.services.actor import Role
from hudserver.services.codes import new_id
from hudserver.services.documents import PENDING, roster_member
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import DAY_SECONDS, Game
from hudserver.services.redaction import Redactor
from hudserver.services.sheets import own_characters, roster
from hudserver.services.sheets.shortlists import Shortlist
from hudserver.store.documents import Kind
from hudserver.store.events import Event
from hudserver.text import aside, checked, counted, duration, quoted

MONTH_SECONDS = 30 * DAY_SECONDS
_SERIAL_DRAWS = 50

# By serial: the id of the character that holds it.
SERIAL = Kind("serial", str)
# By avatar: when it made each of its characters of the last month.
RECENTLY_MADE = personal_data.owned(Kind("recently_made", list[int]), "avatar", exported_as=None)


event_kind("approve", undo=None)
event_kind("reject", undo=None)
event_kind("resubmit", undo=None)

# A character that was sent back is pending too, but it waits for its player, who may never return.
AWAITING_A_GM = Shortlist(
    "waiting_characters",
    lambda character: character.status == "pending" and SENT_BACK not in character.conditions,
    events=("create", "resubmit"),
)


def require_room(game: Game) -> None:
    """Each character brings starting money, so retiring one does not lift the monthly limit."""
    most = game.settings.max_characters
    if len(own_characters.living(game)) >= most:
        raise Refusal(f"You can have {counted(most, 'character')} here. Retire one first.")
    recent, monthly = _recently_made(game), game.settings.new_characters_per_month
    if len(recent) >= monthly:
        wait = duration(recent[-monthly] + MONTH_SECONDS - game.now)
        raise Refusal(f"You can make {counted(monthly, 'character')} in 30 days. Try again in {wait}.")
    own_characters.require_free_to_switch(game)


def submit(game: Game, made: Sheet, *, needs_approval: bool = False, notes: Sequence[str] = ()) -> Event:
    """Takes in the actor's finished sheet. `needs_approval` holds it for a GM whatever the setting.

    `notes` are sentences for the player, which join the result.
    """
    require_room(game)
    game.tx.put(RECENTLY_MADE, game.me.key, [*_recently_made(game), game.now])
    playing = game.sheet_of(game.me.key)
    made.character.id, made.character.avatar = made.id or new_id(), game.me.key
    sheet = own_characters.admit(game, made.character)
    event = _enter(game, sheet, "create", needs_approval or game.settings.approval, notes)
    if playing and playing.character.status == "active" and sheet.character.status == "pending":
        game.me.active = playing.id
    return event


def submit_for(game: Game, avatar: str, made: Sheet) -> Event:
    """Staff hand in a sheet for an avatar. The player's limits do not apply, but it waits for approval."""
    game.require(Role.GM)
    owner, made.character.avatar = game.avatar(avatar), avatar
    playing = game.sheet_of(avatar)
    sheet = own_characters.admit(game, made.character)
    if playing and playing.character.status == "active":
        owner.active = playing.id
    return _enter(game, sheet, "create", needs_approval=True)


def resubmit(game: Game, sheet: Sheet, made: Sheet) -> Event:
    """Rewrites a character that was sent back. Modifiers that a GM gave its traits are kept."""
    game.require_control(sheet)
    if not was_sent_back(sheet):
        raise Refusal(f"{sheet.name} has not been sent back for changes.")
    old, new = sheet.character, made.character
    # Those of an imported character may be the card's own, which no GM has agreed to.
    for key in () if IMPORTED in old.conditions else new.traits.keys() & old.traits.keys():
        new.traits[key].modifiers = old.traits[key].modifiers
        new.traits[key].tags = list(dict.fromkeys([*new.traits[key].tags, *old.traits[key].tags]))
    old.name, old.values, old.profile = new.name, new.values, new.profile
    old.traits, old.items, old.conditions = new.traits, new.items, new.conditions
    if IMPORTED not in new.conditions:
        sheet.fill_pools()
    return _enter(game, sheet, "resubmit", needs_approval=True)


def waiting(game: Game, after: str = "", limit: int = 50) -> tuple[list[Sheet], str | None]:
    """A page of those that await a GM, in name order, and the `after` of the next."""
    found: list[Sheet] = []
    place: str | None = after
    while place is not None and len(found) <= limit:
        sheets, place = roster.search(game, after=place, limit=200, index=PENDING)
        found += [sheet for sheet in sheets if not was_sent_back(sheet)]
    return found[:limit], roster_member(found[limit - 1].character) if len(found) > limit else None


def approve(game: Game, sheet: Sheet) -> Event:
    _require_waiting(game, sheet)
    game.require_impartial(sheet)
    if (found := findings_of(sheet)) and found.disagreements:
        raise Refusal(
            f"{sheet.name}'s notecard disagrees with the rules in {counted(len(found.disagreements), 'way')}. "
            f"Accept it as written or send it back, in its review on the HUD or at {found.page}"
        )
    return _let_in(game, sheet, f"approves {sheet.name}")


def accept_as_written(game: Game, sheet: Sheet) -> Event:
    """Lets an imported character in whatever the creation rules say. The event keeps what was waived."""
    _require_waiting(game, sheet)
    game.require_impartial(sheet)
    if (found := findings_of(sheet)) is None:
        raise Refusal(f"{sheet.name} did not come from a notecard. Approve it instead.")
    opening = {key: number for key, number in sheet.values().items() if number}
    facts = {"opening_balances": opening, "disagreements": found.disagreements}
    return _let_in(game, sheet, f"accepts {sheet.name} as written, as opening balances", facts)


def _let_in(game: Game, sheet: Sheet, deed: str, facts: Mapping[str, object] | None = None) -> Event:
    sheet.character.conditions.pop(IMPORTED, None)
    text = f"{game.actor_name} {deed}{_activate(game, sheet)}"
    if sheet.avatar and (owner := game.avatar(sheet.avatar)).active is None:
        owner.active = sheet.id
    return game.record("approve", text, about=[sheet], visibility="private", facts=facts)


def reject(game: Game, sheet: Sheet, note: str) -> Event:
    _require_waiting(game, sheet)
    note = checked(note, "note")
    sheet.character.conditions[SENT_BACK] = Condition(game.now, details={"note": note})
    way = "choose Revise in the menu"
    if found := findings_of(sheet):
        way += f", or correct the card at {found.page}"
    text = f"{game.actor_name} sends {sheet.name} back{aside(note)}. Its player can {way}"
    return game.record("reject", text, about=[sheet], visibility="private", reason=note)


def _require_waiting(game: Game, sheet: Sheet) -> None:
    game.require(Role.GM)
    if sheet.character.status != "pending":
        raise Refusal(f"{sheet.name} is not awaiting approval.")
    if was_sent_back(sheet):
        raise Refusal(f"{sheet.name} was sent back, and has not been submitted again.")


def _enter(game: Game, sheet: Sheet, kind: str, needs_approval: bool, notes: Sequence[str] = ()) -> Event:
    if needs_approval:
        sheet.character.status, text = "pending", f"{sheet.name} awaits a GM's approval"
    else:
        text = f"{sheet.name} is ready to play{_activate(game, sheet)}"
    traits = _listed_traits(sheet)
    sentences = [text, *traits, *_belongings(sheet), *(each.removesuffix(".") for each in notes)]
    # A notecard's goods were earned elsewhere, and a GM has to accept them.
    if IMPORTED not in sheet.character.conditions:
        awards = sheet.rules.find(Awards)
        sentences += starting_goods.mark(game, sheet, [awards.pool] if awards and awards.pool else [])
    facts = {"awaits": "character"} if needs_approval else None
    event = game.record(kind, ". ".join(sentences), about=[sheet], visibility="private", facts=facts)
    if needs_approval:
        news = f"{game.actor_name} submits {sheet.name} for approval. Choose GM, then Approvals."
        roles.notify_staff(game, " ".join([news, *(f"{each}." for each in traits)]), receipt=event.receipt)
    elif traits:
        advice = "To allow or change one, choose GM, Sheets, then Give trait or Take trait."
        news = f"{game.actor_name} has made {sheet.name}. {'. '.join(traits)}. {advice}"
        roles.notify_staff(game, news, receipt=event.receipt)
    return event


def _listed_traits(sheet: Sheet) -> list[str]:
    """A sentence for each quality or flaw that has rules of its own, since GMs must know of those."""
    rule, said = sheet.rules.find(Qualities), []
    for trait in rule.listed_on(sheet) if rule else ():
        state = effects_text(sheet.rules, trait) if has_effects(trait) else "no effect until a GM gives it"
        said.append(f"{label_of(trait.kind)} {quoted(trait.name)}: {state}")
    return said


def _belongings(sheet: Sheet) -> list[str]:
    """An imported card may list hundreds, and its player knows them."""
    gear = sheet.rules.find(Gear)
    if not sheet.character.items or IMPORTED in sheet.character.conditions:
        return []
    things = listed(several(each.label, each.item.count) for each in owned(sheet))
    if gear is None:
        return [f"Gear: {things}"]
    return [f"Gear: {things}, with {sheet.rules.amount(gear.currency, sheet.value(gear.currency))} left"]


def _activate(game: Game, sheet: Sheet) -> str:
    """Issues the serial only now, when what it spells can no longer change. Gives words for the result."""
    sheet.character.status = "active"
    creation = sheet.rules.find(Creation)
    if creation is None or creation.serial is None:
        return ""
    # An imported sheet keeps the serial that it came with, if nobody else has it.
    serial, draws = sheet.character.profile.get("serial", "").upper(), 0
    while not serial or game.tx.get(SERIAL, serial) not in (None, sheet.id):
        if draws == _SERIAL_DRAWS:
            raise Refusal("Nearly every serial of this kind is taken. Choose another birth year.")
        serial, draws = creation.serial.draw(sheet, game.dice), draws + 1
    game.tx.put(SERIAL, serial, sheet.id)
    sheet.character.profile["serial"] = serial
    return f", with serial {serial}"


def _recently_made(game: Game) -> list[int]:
    return [time for time in game.tx.get(RECENTLY_MADE, game.me.key) or () if time > game.now - MONTH_SECONDS]


def _free_serial(game: Game, serial: str, redactor: Redactor) -> None:
    if game.tx.get(SERIAL, serial) in redactor.traces.characters:
        game.tx.delete(SERIAL, serial)


personal_data.shared(SERIAL, _free_serial)
