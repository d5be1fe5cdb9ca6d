"""A person in the region: what they can do, and what has reached them."""

from tests.region.chat_calls import Dialog
from tests.region.limits import NULL_KEY, SECOND_LIFE, Bucket, Window, require_bytes
from tests.region.thing import HUD_POINT, Thing

NEXT_LABEL = "Next ▸"
MAX_PAGES = 50
CHANGED_REGION, CHANGED_TELEPORT = 0x100, 0x200


class Avatar:
    def __init__(self, region, name, position, key):
        self.region, self.name, self.position, self.key = region, name, position, key
        self.chat, self.dialogs, self.urls, self.received = [], [], [], []
        self.group = NULL_KEY
        self.permission_questions = []
        self.public_chat = Window("lines of public chat", 199, 10)
        what = "requests by one owner"
        self.request_rate = Window(what, 1000, 20) if region.platform is SECOND_LIFE else Bucket(what, 25, 5)

    @property
    def heard(self):
        return [line.text for line in self.chat]

    @property
    def dialog(self) -> Dialog | None:
        return self.dialogs[-1] if self.dialogs else None

    def wear(self, source, boxes=1, point=HUD_POINT):
        return Thing(self, source, boxes, point)

    def rez(self, source, boxes=1):
        return Thing(self, source, boxes, point=0)

    def type(self, channel, text):
        require_bytes("typed chat", text, 1023 if channel >= 0 else 254)
        self.region.carry(self, "say", channel, text)
        self.region.settle()

    def pick(self, label, dialog=None):
        seen = []
        for _ in range(MAX_PAGES):
            dialog = dialog or self.dialog
            assert dialog, f"no dialog is open for {label!r}; last heard {self.heard[-3:]}"
            if label in dialog.labels:
                self._reply(dialog, label)
                return
            if NEXT_LABEL not in dialog.labels or (dialog.message, dialog.labels) in seen:
                break
            seen.append((dialog.message, dialog.labels))
            self._reply(dialog, NEXT_LABEL)
            dialog = None
        raise AssertionError(f"no button {label!r} in {dialog}; earlier pages: {seen}")

    def answer(self, text, dialog=None):
        dialog = dialog or self.dialog
        assert dialog and dialog.is_text_box, f"no text box is open: {dialog}; last heard {self.heard[-3:]}"
        require_bytes("a text box's answer", text, 250)
        self._reply(dialog, text)

    def ignore(self):
        self.dialogs.pop()

    def _reply(self, dialog, text):
        self.dialogs.remove(dialog)
        self.region.carry(self, "dialog", dialog.channel, text)
        self.region.settle()

    def teleport(self, position=None, new_region=True):
        self.position = position or self.position
        for thing in self.region.things:
            if thing.owner is self and thing.point:
                thing.journeys += new_region
                thing.script.post("changed", CHANGED_TELEPORT | CHANGED_REGION * new_region)
        self.region.settle()
