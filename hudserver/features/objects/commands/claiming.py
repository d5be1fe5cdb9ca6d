"""A GM says, on their own HUD, what the prim that they touched is to be."""

from hudserver.commands.call import Call, Choice
from hudserver.commands.registry import command
from hudserver.features.objects.commands.editing import kind_choice, read_object, show_menu
from hudserver.features.objects.service import claims, objects
from hudserver.features.objects.service.documents import where
from hudserver.services.actor import Role
from hudserver.text import quoted

_EXISTING, _DECLINE = "existing", "no"


@command(
    "object claim [KIND NAME]",
    "Says what the prim that you have just touched is to be: object claim door Vault.",
    role=Role.GM,
)
def claim(call: Call) -> None:
    game = call.game
    waiting = claims.waiting(game)
    call.unchanged(waiting.code, "Something else has asked to be claimed since. Touch yours again.")
    prim, kinds = waiting.prim, claims.claimable_kinds()
    known = [each for each in objects.every(game) if objects.kind_of(each) in kinds]
    choices = [kind_choice(game, each) for each in kinds]
    choices += [Choice(_EXISTING, "Existing…", "one that is already set up", hidden=not known)]
    owner = f", owned by {quoted(prim.owner_name)}" if prim.owner_name else ""
    prompt = [
        f"Claim {quoted(prim.name)} at {where(prim.place)}{owner}?",
        f"Go on only if you touched it and it told you the code {waiting.code}. What is it to be?",
    ]
    chosen = call.choose(prompt, [*choices, Choice(_DECLINE, "Not mine")], "kind of object")
    if chosen == _DECLINE:
        claims.decline(game)
        call.reply.tell("Nothing was claimed.")
        return
    claims.require_beside(waiting, call.reply.to.place)
    if chosen == _EXISTING:
        thing = read_object(call, "Which object is it?", known)
        call.done()
        if thing.place:
            call.confirm(f"Move {quoted(thing.name)} here? The one at {where(thing.place)} stops working.")
    else:
        label = next(each.label for each in kinds if each.key == chosen)
        names = dict.fromkeys(each for each in (prim.name, label) if each not in ("", "Object"))
        thing, _ = objects.create(game, call.text("What is it called?", names), chosen)
    call.reply.announce(claims.complete(game, thing))
    show_menu(call, thing)
