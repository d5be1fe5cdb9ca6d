"""LSL functions for chat, listens and dialogs."""

from dataclasses import dataclass

from lummao import Key

from tests.region.limits import NULL_KEY, require, require_bytes

RESERVED_LABELS = ("!!llTextBox!!", "Client_Side_Mute", "Client_Side_Ignore")


@dataclass
class Listen:
    channel: int
    name: str
    speaker: str
    text: str
    active: bool = True

    def matches(self, chat):
        return (
            self.active
            and self.channel == chat.channel
            and self.name in ("", chat.name)
            and self.speaker in ("", NULL_KEY, chat.speaker.key)
            and self.text in ("", chat.text)
        )


@dataclass(eq=False)
class Dialog:
    message: str
    labels: list
    channel: int
    is_text_box: bool = False
    source: object = None


class ChatCalls:
    def hear(self, chat):
        if any(listen.matches(chat) for listen in self.listens.values()):
            self.post("listen", chat.channel, chat.name, Key(chat.speaker.key), chat.text)

    def speak(self, kind, channel, text, to=None):
        require_bytes("chat", text, self.platform.chat_bytes)
        if channel == 0 and kind != "owner":
            self.thing.owner.public_chat.count(self.region.now_seconds)
        self.region.carry(self.thing, kind, channel, text, to)

    def llWhisper(self, channel, text):
        self.speak("whisper", channel, text)

    def llSay(self, channel, text):
        self.speak("say", channel, text)

    def llShout(self, channel, text):
        self.speak("shout", channel, text)

    def llRegionSay(self, channel, text):
        require(channel != 0, "llRegionSay cannot use channel 0")
        self.speak("region", channel, text)

    def llRegionSayTo(self, target, channel, text):
        self.speak("direct", channel, text, to=target)

    def llOwnerSay(self, text):
        require(not text.startswith("@"), f"some viewers would obey this as an RLV command: {text!r}")
        self.speak("owner", 0, text, to=self.thing.owner.key)

    async def llInstantMessage(self, avatar, text):
        require_bytes("an instant message", text, 1023)
        self.region.carry(self.thing, "message", 0, text, avatar)
        await self.sleep(2)

    def llListen(self, channel, name, speaker, text):
        require(len(self.listens) < self.platform.listens, "too many listens")
        self.last_listen += 1
        self.listens[self.last_listen] = Listen(channel, name, speaker, text)
        return self.last_listen

    def llListenRemove(self, handle):
        self.listens.pop(handle, None)

    def llListenControl(self, handle, active):
        if handle in self.listens:
            self.listens[handle].active = bool(active)

    def offer(self, avatar, dialog):
        require_bytes("a dialog's message", dialog.message, 511, least=1)
        if avatar in self.region.avatars:
            # A viewer closes an object's dialog, or half-typed text box, when the object sends another.
            dialog.source, dialogs = self.thing, self.region.avatars[avatar].dialogs
            dialogs[:] = [*(other for other in dialogs if other.source is not self.thing), dialog]

    async def llDialog(self, avatar, message, buttons, channel):
        require(len(buttons) <= 12, f"a dialog takes 12 buttons, not {len(buttons)}")
        for label in buttons:
            require(type(label) is str and label not in RESERVED_LABELS, f"{label!r} cannot be a button")
            require_bytes("a dialog's button", label, 24, least=1)
        rows = [buttons[start : start + 3] for start in range(0, len(buttons), 3)]
        self.offer(
            avatar, Dialog(message, [label for row in reversed(rows) for label in row] or ["OK"], channel)
        )
        await self.sleep(1)

    async def llTextBox(self, avatar, message, channel):
        self.offer(avatar, Dialog(message, [], channel, is_text_box=True))
        await self.sleep(self.platform.text_box_sleep_seconds)

    async def llLoadURL(self, avatar, message, url):
        require(url.startswith(("http://", "https://")), f"llLoadURL cannot open {url!r}")
        require(len(url) <= 255 and len(message) <= 254, "llLoadURL would cut its address or message")
        if avatar in self.region.avatars:
            self.region.avatars[avatar].urls.append((message, url))
        await self.sleep(self.platform.load_url_sleep_seconds)
