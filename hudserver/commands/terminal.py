"""From one command to its reply: menu clicks, confirmations, refusals and what every reply ends with."""

import re
from contextlib import suppress
from itertools import dropwhile

from msgspec.structs import replace

from hudserver.commands import looking, menus, prompts, relay
from hudserver.commands.call import Ask, Call, RunAs, Stale, Step
from hudserver.commands.display import show_status
from hudserver.commands.menus import BACK, MENU, NEXT, Menu
from hudserver.commands.message import Message
from hudserver.commands.registry import Command, find_command
from hudserver.commands.reply import Reply
from hudserver.commands.request_hooks import on_wearers_action
from hudserver.commands.words import Words, as_shown, literal
from hudserver.errors import Refusal
from hudserver.services import inbox, nudges
from hudserver.services.avatars import note_visit
from hudserver.services.documents import CHARACTER, Suspension
from hudserver.services.earshot import NearUnknown
from hudserver.services.game import PASSIVE_KINDS, Game
from hudserver.services.sheets import acting
from hudserver.text import one_line, quoted, shortened

__all__ = ["COMMAND_LENGTH", "MAIN_MENU", "Exchange", "Message", "respond"]

COMMAND_LENGTH = 1024
MAIN_MENU = "menu"
_LONGEST_TRAIL = 10
_REASON_BYTES = 200

# People type the channel again, or a slash, out of habit. The old dice syntax is a command of its own.
_HABITS = re.compile(r"^(?:/\d+ ?|/(?=[a-z]))", re.IGNORECASE)
_OLD_DICE = re.compile(r"^(?=/*roll-dice)", re.IGNORECASE)
_REFERENCE = re.compile(r"(?<= )=([0-9a-z]{10})\b")
_MORE = re.compile(r"more [0-9a-z]{10}")
_PICK = re.compile(r"pick (\w{1,20})(?: (.*))?")


def respond(game: Game, message: Message) -> bytes:
    return Exchange(game, message).respond()


class Exchange:
    """One request from a HUD. `at_desk` extends it to commands from a page."""

    def __init__(self, game: Game, message: Message) -> None:
        self.game = game
        self.message = message
        self.reply = Reply(message)
        self.picked: tuple[str, Menu] | None = None
        # The HUD's last page of who is near, if the current command had been waiting for it.
        self.looked: Message | None = None
        # The waiting prompt that is being brought up, and whether it must make do with a chat line.
        self.prompt: prompts.Prompt | None = None
        self.busy = False
        # After Back: the command of the menu that was left. The earlier menu opens at its button.
        self.came_back_from = ""
        game.known_near = message.near
        game.handles_suspension = game.follows_up_itself = True
        note_visit(game, message.avatar_name, message.hud_version)

    def respond(self) -> bytes:
        game = self.game
        if suspension := game.me.suspended(game.now):
            return self._turn_away(suspension)
        try:
            self._act()
            if self.picked:
                game.tx.delete(MENU, menus.menu_id(game, self.picked[0]))
            if self._was_the_wearers_doing():
                for note in on_wearers_action:
                    note(game)
        except Refusal as refusal:
            self._start_over()
            self.reply.refused(str(refusal))
            self._reopen(refusal)
        except NearUnknown:
            self._start_over()
            self.reply.line("look", looking.put_off(game, self.message))
            return self.reply.body(game)
        game.npc = None
        if self.looked:
            looking.finish(game, self.looked)
        self._follow_with_news()
        # Nothing may come between the parts of a long reply.
        if not _MORE.fullmatch(self.message.text):
            relay.pass_on(game, self.reply)
        if game.has_open(game.me.active) and not any(part.startswith("status") for part in self.reply.parts):
            show_status(game, self.reply)
        if game.nudged:
            # A menu's “near” is who was there when it opened, which says nothing of who hears this.
            game.known_near = self.message.near
            inbox.spare_listeners(game, self.reply.spoken, self.reply.volume, self.message.place)
            self.reply.nudge(nudges.with_news(game) - {game.me.key}, self.message.near or ())
            if game.me.key in game.nudged:
                self.reply.then("sync")
        return self.reply.body(game)

    def _was_the_wearers_doing(self) -> bool:
        """A HUD sends some commands by itself, among them those that open another player's prompt."""
        text = self.message.text
        if text in ("sync", prompts.NEWS) or _MORE.fullmatch(text):
            return False
        return self.message.typed or self.picked is not None or not self.reply.menu

    def _turn_away(self, suspension: Suspension) -> bytes:
        """The HUD keeps syncing, so that it hears why, and hears when that is over."""
        game, reply = self.game, self.reply
        text = one_line(self.message.text[:COMMAND_LENGTH])
        if text.lower() == "sync" or _MORE.fullmatch(text):
            self._run(Step(text))
            reply.parts = [part for part in reply.parts if not part.startswith("status")]
            reply.follow_ups = [each for each in reply.follow_ups if each == "sync"]
        else:
            reply.refused(suspension.told(game.now))
        reply.line("status", "Suspended", shortened(suspension.reason, _REASON_BYTES))
        return reply.body(game)

    def _act(self) -> None:
        if looking.is_answer(self.message):
            waited = looking.take_answer(self.game, self.message)
            if waited is None:
                return
            self.looked, self.message = self.message, waited
            self.game.known_near = waited.near
        if len(self.message.text) > COMMAND_LENGTH:
            raise Refusal(f"A command can be at most {COMMAND_LENGTH:,} characters.")
        text = one_line(self.message.text)
        if pick := _PICK.fullmatch(text):
            self._pick(pick[1], pick[2] or "")
        elif text == prompts.NEWS and not self.message.typed:
            self._bring_news()
        elif text == MAIN_MENU and not self.message.typed and self._has_promised_a_prompt():
            self._bring_news(asked=True)
        else:
            text = _HABITS.sub("", _OLD_DICE.sub("roll ", text))
            self._run(Step(text or MAIN_MENU, typed=self.message.typed))

    def _has_promised_a_prompt(self) -> bool:
        """Whether a touch is to answer a prompt that was told in chat. Those that have lapsed are dropped."""
        # A second touch always gives the main menu, however many prompts wait.
        if self.message.open_menu is None or prompts.on_screen(self.game, self.message):
            return False
        waiting = prompts.waiting(self.game)
        if not any(each.told for each in waiting):
            return False
        live = list(dropwhile(lambda each: each.told and not self._still_asks(each.command), waiting))
        prompts.keep(self.game, live)
        return bool(live) and live[0].told

    def _bring_news(self, *, asked: bool = False) -> None:
        """Runs one waiting prompt. If the wearer is busy, it is told in chat and goes on waiting."""
        self.busy = not asked and prompts.is_busy(self.game, self.message, self._still_asks)
        due = [each for each in prompts.waiting(self.game) if not (self.busy and each.told)]
        if not due:
            return
        self.prompt = prompt = replace(due[0], told=False)
        try:
            self._run(Step(prompt.command))
        except Refusal as refusal:
            self._start_over()
            self.reply.refused(str(refusal))
        waiting = [prompt if each.command == prompt.command else each for each in prompts.waiting(self.game)]
        prompts.keep(self.game, [each for each in waiting if each is not prompt or prompt.told])
        if len(due) > 1:
            self.reply.then(prompts.NEWS)

    def _still_asks(self, command: str) -> bool:
        with suppress(Refusal):
            self._run(Step(command))
        asks = bool(self.reply.menu)
        self._start_over()
        self.game.npc = None
        return asks

    def _follow_with_news(self) -> None:
        """Once the wearer is done with a menu, it is the next prompt's turn."""
        message = self.message
        # More pages of who is near are to come, and their command may open a menu.
        if looking.is_answer(message):
            return
        # A click that was made just before a prompt opened has its menu shown over that prompt.
        unseen = self.reply.menu and not self.prompt and not message.moved_on
        if unseen and (covered := prompts.on_screen(self.game, message)):
            prompts.add(self.game, [covered])
            self.reply.then(prompts.NEWS)
        done = (self.picked or message.moved_on) and message.open_menu is not None and not self.reply.menu
        if done and message.text != prompts.NEWS and prompts.waiting(self.game):
            self.reply.then(prompts.NEWS)

    def _pick(self, token: str, answer: str) -> None:
        if self.message.typed:
            raise Refusal("Menus are answered by clicking, not by typing.")
        menu = self.game.tx.get(MENU, menus.menu_id(self.game, token))
        if menu is None:
            raise Refusal("That menu has been used or is too old. Touch the HUD for a new one.")
        if menu.character != self.game.me.active and answer != BACK:
            raise Refusal("That menu was for another character. Touch the HUD for a new one.")
        self.picked = token, menu
        if menu.near is not None and answer != BACK:
            self.game.near = menu.near
        trail = [*menu.trail, menu.origin][-_LONGEST_TRAIL:] if menu.origin else menu.trail
        if menu.answer_to:
            if not answer and not menu.if_blank:
                return self._go_back(menu)
            text = f"{menu.answer_to} {answer if menu.raw else literal(answer)}" if answer else menu.if_blank
            return self._run(Step(text, menu.typed, clicked=True, guard=menu.guard, trail=trail))
        pages = menus.pages(menu)
        if answer == BACK and not menu.page:
            return self._go_back(menu)
        if answer == BACK or (answer == NEXT and menu.page < len(pages) - 1):
            return self._open(replace(menu, page=menu.page + (1 if answer == NEXT else -1)))
        option = pages[menu.page].options.get(answer)
        if option is None:
            raise Refusal("That is not one of this menu's buttons.")
        if option.asks:
            box = Menu([option.asks], answer_to=option.command, raw=option.raw, trail=trail)
            return self._open(replace(box, guard=menu.guard, typed=menu.typed))
        return self._run(Step(option.command, menu.typed, True, option.confirms, menu.guard, trail))

    def _go_back(self, menu: Menu) -> None:
        *trail, previous = menu.trail or [MAIN_MENU]
        self.came_back_from = menu.origin or menu.answer_to
        self._run(Step(previous, menu.typed, clicked=True, trail=trail))
        # Play has moved on, and the earlier command no longer stops to ask. Back must never act.
        if self._changed_something():
            self._start_over()
            self.game.npc = None
            self._run(Step(MAIN_MENU))

    def _run(self, step: Step) -> None:
        words = Words(step.text)
        command = find_command(words, self.game)
        call = Call(self.game, self.reply, step, words)
        # A typed command is confirmed because a disguised link could have typed it. A command without
        # arguments only opens a menu, where the player chooses everything, so it needs no confirming.
        typed = step.typed and (bool(words) or step.clicked)
        try:
            self.game.require(command.role)
            if self.game.npc and not command.suits_npcs:
                raise Refusal(f"An NPC cannot use “{command.name}”. Use it as yourself.")
            command.handler(call)
            if step.typed and self._needs_a_click(command):
                call.confirm("Do this?", quoted(self._in_plain_words(self._as_npc(call.step.text))))
        except RunAs as other:
            acting.play(self.game, self.game.sheet(other.npc))
            self._run(replace(step, text=other.text or MAIN_MENU))
        except Ask as ask:
            if ask.missing_argument and not self.message.hud_version:
                raise Refusal(f"Something is missing. Use: {command.usage}") from None
            self._start_over()
            # Opening an NPC's menu takes it over, unless a link could have typed the command.
            if self.game.npc and not step.typed:
                acting.play(self.game, self.game.sheet(self.game.npc))
            self._open(
                replace(ask.menu, origin=call.step.text, trail=step.trail, guard=call.guard, typed=typed)
            )
        else:
            for event in self.game.follow_up():
                self.reply.announce(event)
            if call.shown:
                self._open(replace(call.shown, guard=call.guard))

    def _needs_a_click(self, command: Command) -> bool:
        return command.confirm or (self.game.used_staff_powers and self._changed_something())

    def _changed_something(self) -> bool:
        """Leaves out what merely connecting, looking at a sheet or opening a menu writes."""
        tx = self.game.tx
        acted = any(event.kind not in PASSIVE_KINDS for event in tx.events)
        return acted or bool(tx.changed_kinds() - {"avatar", "username", "character", "menu"})

    def _in_plain_words(self, text: str) -> str:
        def named(found: re.Match[str]) -> str:
            character = self.game.tx.get(CHARACTER, found[1])
            return character.name if character else found[0]

        return _REFERENCE.sub(named, as_shown(text))

    def _as_npc(self, text: str) -> str:
        return f"as ={self.game.npc} {text}" if self.game.npc and text else text

    def _open(self, menu: Menu) -> None:
        if self.prompt and self.busy:
            self.prompt.told = True
            self.reply.tell(f"{menu.prompt[0]} (Finish with your open menu, or touch the HUD, to answer.)")
            return
        if self.prompt:
            menu.prompted_by = self.prompt.command
        # Each way on from an NPC's menu names the NPC, so a GM can have several open at once.
        menu.origin, menu.answer_to = self._as_npc(menu.origin), self._as_npc(menu.answer_to)
        if self.game.npc:
            menu.options = [replace(each, command=self._as_npc(each.command)) for each in menu.options]
        menu.character = self.game.me.active
        if self.game.known_near is not None and "near" in (menu.origin or menu.answer_to).lower().split():
            menu.near = list(self.game.near)
        self._show(menus.turned_to(menu, self.came_back_from))

    def _show(self, menu: Menu) -> None:
        self.reply.menu = menus.opened(self.game, menu)

    def _reopen(self, refusal: Refusal) -> None:
        """A refused click leaves its menu open for another try, unless trying again is pointless."""
        if self.picked and not isinstance(refusal, Stale):
            token, menu = self.picked
            if not any(option.confirms for option in menu.options):
                self.reply.menu = menus.lines_of(menu, token)

    def _start_over(self) -> None:
        self.game.discard()
        self.reply = Reply(self.message)
        note_visit(self.game, self.message.avatar_name, self.message.hud_version)
