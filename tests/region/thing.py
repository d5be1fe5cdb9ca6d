"""An object of linked boxes with one script in its root, worn or on the ground."""

from dataclasses import dataclass

from lummao import DetectedDetails, Key

from tests.region.limits import NULL_KEY, SECOND_LIFE, Bucket, Window
from tests.region.prop_calls import detected
from tests.region.runtime import Script

HUD_POINT, BODY_POINT, RIGHT_HAND = 31, 2, 6
# On a screen 768 pixels high, 11 characters of hover text are about 0.1 wide.
CHARACTERS_PER_METRE = 110
CHANGED_INVENTORY, CHANGED_LINK, CHANGED_OWNER = 0x1, 0x20, 0x80
INVENTORY_OBJECT, INVENTORY_NOTECARD = 6, 7


@dataclass
class Contained:
    kind: int = INVENTORY_OBJECT
    next_owner_can_modify: bool = False
    copyable: bool = True
    # For an object that is to be rezzed: its scripts, and where it was last worn.
    scripts: tuple = ()
    point: int = RIGHT_HAND


@dataclass
class Prim:
    size: tuple = (0.5, 0.5, 0.5)
    position: tuple = (0.0, 0.0, 0.0)
    rotation: tuple = (0.0, 0.0, 0.0, 1.0)
    colour: tuple = (1.0, 1.0, 1.0)
    alpha: float = 1.0
    texture: str = "plywood"
    text: str = ""
    text_colour: tuple = (1.0, 1.0, 1.0)
    text_alpha: float = 1.0
    updates: int = 0


class Thing:
    def __init__(self, owner, source, boxes, point):
        self.region, self.owner, self.point = owner.region, owner, point
        self.last_point = point or RIGHT_HAND
        self.key, self.name = self.region.new_key(), "Object"
        self.prims = [Prim() for _ in range(boxes)]
        self.place = owner.position
        self.in_world = True
        self.changed_hands = False
        self.journeys = 0
        self.start_parameter = 0
        self.other_scripts = []
        self.linkset_data = {}
        self.inventory = {}
        self.link_messages, self.phantom = [], False
        self.group = NULL_KEY
        self.next_owner_can_modify = self.next_owner_can_read_script = False
        self.peak_data_bytes = 0
        on_second_life = self.region.platform is SECOND_LIFE
        self.request_rate = Window("requests", 25, 20) if on_second_life else Bucket("requests", 1, 3)
        self.region.things.append(self)
        self.replace_script(source)

    @property
    def position(self):
        return self.owner.position if self.point else self.place

    @property
    def root_link(self):
        return 1 if len(self.prims) > 1 else 0

    @property
    def hover_text(self):
        return self.prims[0].text

    @property
    def buttons(self):
        """(link number, prim) for each labelled child that shows, from the left of the screen."""
        shown = [(link, prim) for link, prim in enumerate(self.prims[1:], 2) if prim.alpha and prim.text]
        return sorted(shown, key=lambda button: -button[1].position[1])

    @property
    def labels(self):
        return [prim.text.replace("\n", " ") for _, prim in self.buttons]

    @property
    def overlapping_labels(self):
        """Those wider than their buttons."""
        return [
            prim.text
            for _, prim in self.buttons
            if max(map(len, prim.text.split("\n"))) > prim.size[1] * CHARACTERS_PER_METRE + 0.01
        ]

    @property
    def listens(self):
        return list(self.script.listens.values())

    def post(self, event, *arguments):
        for script in self.script, *self.other_scripts:
            script.post(event, *arguments)

    def touch(self, by=None, link=None):
        by = by or self.owner
        assert self.in_world, "it is in an inventory"
        touch = DetectedDetails(Key=Key(by.key), Name=by.name, LinkNumber=link or self.root_link)
        for event in ("touch_start", "touch_end"):
            if hasattr(self.script.program, f"e{self.script.program.current_state}{event}"):
                self.script.post(event, 1, detected=[touch])
        self.region.settle()

    def bump(self, by):
        self.script.post("collision_start", 1, detected=[detected(by)])
        self.region.settle()

    def click(self, label):
        assert label in self.labels, f"no button {label!r} among {self.labels}"
        self.touch(link=self.buttons[self.labels.index(label)][0])

    def put(self, name, **properties):
        self.inventory[name] = Contained(**properties)
        self.script.post("changed", CHANGED_INVENTORY)
        self.region.settle()

    def replace_script(self, source):
        self.script = Script(self, source)
        self.region.settle()

    def reset(self):
        self.script.restart()
        self.region.settle()

    def link(self, boxes):
        assert self.in_world and not self.point, "boxes are linked on the ground"
        self.prims += [Prim() for _ in range(boxes)]
        self.script.post("changed", CHANGED_LINK)
        self.region.settle()

    def detach(self):
        """Take it into its owner's inventory."""
        if self.point:
            self.script.post("attach", Key(NULL_KEY))
            self.region.run(0)
        self.in_world, self.point = False, 0
        self.script.holds_controls = False
        self.journeys += 1

    def attach(self, point=HUD_POINT):
        if self.in_world:
            self.detach()
        self.in_world, self.point = True, point
        self.last_point = point or self.last_point
        self.key, self.place = self.region.new_key(), self.owner.position
        self.script.post("on_rez", 0)
        if point:
            self.script.post("attach", Key(self.owner.key))
        if self.changed_hands:
            self.script.post("changed", CHANGED_OWNER)
        self.changed_hands = False
        self.region.settle()

    def add(self):
        """Wear it from the inventory: where it was last attached, or else on the right hand."""
        self.attach(self.last_point)

    def drop(self):
        """Rez it on the ground."""
        self.attach(point=0)

    def give_to(self, avatar):
        """It lands in their inventory with its script's memory and linkset data, ready to `attach`."""
        self.detach()
        self.owner, self.changed_hands = avatar, True
