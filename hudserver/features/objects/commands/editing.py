"""GMs listing, changing and revoking objects from the HUD."""

from hudserver.commands.call import Call, Choice
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.features.objects.rules.settings import SETTINGS, Setting, shown
from hudserver.features.objects.service import documents, membership, objects, offering
from hudserver.features.objects.service.documents import WorldObject, where
from hudserver.features.objects.service.kinds import ObjectKind, every_kind
from hudserver.rules.names import fold
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.text import ago, quoted, shortened

_NAME = "name"
_SUMMARY_BYTES = 220


@command(
    "object list",
    "Lists the doors, vendors and other objects, with where each is and when it was last used.",
    aliases=["objects"],
    role=Role.GM,
)
def list_(call: Call) -> None:
    call.done()
    things = objects.every(call.game)
    for thing in things:
        used = f"used {ago(call.game.now - thing.last_used)}" if thing.last_used else "never used"
        call.reply.tell(f"The {objects.title(thing)}: {where(thing.place)}, {used}.")
    if not things:
        call.reply.tell("There are no objects yet. Put the object script in a prim, and touch that.")


@command(
    "object new KIND NAME",
    "Sets an object up before it has a prim. Later, touch the prim and choose Existing.",
    role=Role.GM,
)
def new(call: Call) -> None:
    kinds = [kind_choice(call.game, each) for each in every_kind().values() if each.defaults]
    kind = call.choose("What kind of object?", kinds, "kind of object")
    thing, event = objects.create(call.game, call.text("What is it called?"), kind)
    _changed(call, thing, event.text, event.receipt)


@command(
    "object edit OBJECT",
    "Shows what an object does, with a button for each setting.",
    role=Role.GM,
    menu="GM/Objects",
    when=documents.any_exist,
    order=88,
)
def edit(call: Call) -> None:
    thing = read_object(call, "Which object?")
    call.done()
    call.ask(*menu_of(call.game, thing))


@command(
    "object set OBJECT SETTING VALUE",
    "Changes one setting of an object: object set Vault test hacking. The value “none” clears it.",
    role=Role.GM,
)
def set_(call: Call) -> None:
    game = call.game
    thing = read_object(call, "Change which object?")
    choices = [
        Choice(each.key, each.label, hidden=not offering.offers_setting(game, thing, each))
        for each in _settings(game, thing)
    ]
    key = call.choose("Change what?", [*choices, Choice(_NAME, "Name")], "setting")
    if key == _NAME:
        event = objects.change(game, thing.id, {}, name=call.text("What is it to be called?"))
    else:
        setting, now = SETTINGS[key], thing.settings.get(key)
        prompt = [
            f"{setting.label}: {setting.hint_for(game.rules)}",
            f"Now: {shown(key, now) if now else 'none'}",
        ]
        offered = [*_examples(game, thing, setting), *(["none"] if now else [])]
        event = objects.change(game, thing.id, {key: call.text(prompt, offered)})
    _changed(call, thing, event.text, event.receipt)


@command("object restock OBJECT", "Fills an object's stock up again.", role=Role.GM)
def restock(call: Call) -> None:
    thing = read_object(call, "Restock which object?")
    call.done()
    event = objects.restock(call.game, thing.id)
    _changed(call, thing, event.text, event.receipt)


@command("object revoke OBJECT", "Removes an object. Its key stops working at once.", role=Role.GM)
def revoke(call: Call) -> None:
    thing = read_object(call, "Revoke which object?")
    call.done()
    if call.step.clicked:
        call.confirm(f"Revoke the {objects.title(thing)}? Its settings are lost.")
    call.reply.announce(objects.revoke(call.game, thing.id))


def read_object(call: Call, prompt: str, among: list[WorldObject] | None = None) -> WorldObject:
    """By name or id. The menu has those nearest to the GM first, and is shown where two share a name."""
    things = objects.every(call.game) if among is None else among
    things = sorted(things, key=lambda each: documents.metres_between(each.place, call.reply.to.place))
    unread = call.words.text
    chosen = call.choose(prompt, [Choice(each.id, each.name, where(each.place)) for each in things], "object")
    thing = objects.need(call.game, chosen)
    namesakes = [each for each in things if fold(each.name) == fold(thing.name)]
    if len(namesakes) > 1 and not unread.lower().startswith(thing.id):
        start = call.step.text.removesuffix(unread)
        options = [
            Option(each.name, f"{start}{each.id} {call.words.text}".rstrip(), where(each.place))
            for each in namesakes
        ]
        call.ask(f"Several objects are called {quoted(thing.name)}. Which?", options)
    return thing


def kind_choice(game: Game, kind: ObjectKind) -> Choice:
    return Choice(kind.key, kind.label, aliases=kind.aliases, hidden=not offering.offers_kind(game, kind))


def menu_of(game: Game, thing: WorldObject) -> tuple[list[str], list[Option]]:
    offered = [each for each in _settings(game, thing) if offering.offers_setting(game, thing, each)]
    options = [Option(each.label, f"object set {thing.id} {each.key}") for each in offered]
    options.append(Option("Name", f"object set {thing.id} {_NAME}"))
    if thing.taken:
        options.insert(0, Option("Fill up", f"object restock {thing.id}"))
    options.insert(0, Option("Done", "cancel"))
    options.append(Option("Revoke", f"object revoke {thing.id}"))
    lines = [f"The {objects.title(thing)}, {where(thing.place)}", objects.summary(thing)]
    return [shortened(each, _SUMMARY_BYTES) for each in lines if each], options


def show_menu(call: Call, thing: WorldObject) -> None:
    """Also has the prim ask what has changed."""
    if thing.prim:
        call.reply.nudge([thing.prim], ())
    if call.step.clicked and not call.step.typed and objects.kind_of(thing).defaults:
        call.show(*menu_of(call.game, thing), origin=f"object edit {thing.id}")


def _changed(call: Call, thing: WorldObject, text: str, receipt: str) -> None:
    call.reply.tell(text, receipt)
    show_menu(call, thing)


def _settings(game: Game, thing: WorldObject) -> list[Setting]:
    """Those that matter most to its kind come first."""
    kind = objects.kind_of(thing)
    keys = dict.fromkeys([*kind.first, *SETTINGS]) if kind.defaults else ()
    return [SETTINGS[key] for key in keys if key in thing.settings or SETTINGS[key].exists(game.rules)]


def _examples(game: Game, thing: WorldObject, setting: Setting) -> list[str]:
    if setting.key == "faction":
        return membership.faction_names(game)
    if setting.key == "rank":
        return membership.ranks_of(game, thing.settings.get("faction", ""))
    return setting.examples(game.rules) or list(
        setting.choices(game.rules).values() if setting.choices else ()
    )
