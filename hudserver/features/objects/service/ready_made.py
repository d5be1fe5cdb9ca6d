"""The kinds that run lsl/object.lsl. Each can be given any setting; these are only where it starts."""

from hudserver.features.objects.rules.goods import balances_of
from hudserver.features.objects.rules.settings import SETTINGS
from hudserver.features.objects.service.kinds import ObjectKind, object_kind
from hudserver.rules.names import label_of
from hudserver.rules.ruleset import Ruleset

# Stands for an amount of the game's money, or of its experience where it has no money.
_SOME_MONEY = "10"


def _declare(key: str, summary: str, first: str, *aliases: str, rests_on: str = "", **defaults: str) -> None:
    def suits(rules: Ruleset, setting: str) -> bool:
        if setting == "gives":
            return bool(balances_of(rules))
        if setting.endswith("damage"):
            return any(pool.takes_damage for pool in rules.spec.pools.values())
        return SETTINGS[setting].exists(rules)

    def starting(rules: Ruleset) -> dict[str, str]:
        # Any kind can be given a test, and a failed one must not be clicked until it passes.
        wanted = {"fail_cooldown": "5m"} | defaults
        return {setting: text for setting, text in wanted.items() if suits(rules, setting)}

    label = label_of(key).capitalize()
    offered_first = (*first.split(),)
    object_kind(
        ObjectKind(
            key, label, summary, defaults=starting, first=offered_first, aliases=aliases, rests_on=rests_on
        )
    )


_declare(
    "door",
    "Opens for those who pass.",
    "test difficulty modifier needs faction rank price fail_cooldown opens",
    opens="fade",
)
_declare(
    "terminal",
    "Tells those who pass something that nobody else hears.",
    "says test difficulty modifier fail_says fail_damage fail_cooldown",
    says="Access granted.",
    fail_says="Access denied.",
)
_declare("vendor", "Sells from a list.", "sells stock restock faction rank", "shop", rests_on="sells")
_declare(
    "crate",
    "Gives goods, or one of several prizes by chance.",
    "gives test cooldown stock restock needs",
    "gathering spot",
    gives=_SOME_MONEY,
    cooldown="1d",
    fail_cooldown="1h",
)
_declare(
    "job_station",
    "Pays a wage for a touch or a test.",
    "gives test cooldown weekly faction rank",
    "job",
    gives=_SOME_MONEY,
    cooldown="1h",
    fail_cooldown="1h",
    weekly="10",
)
_declare(
    "mission_board",
    "Lists the open missions.",
    "says faction rank",
    "board",
    rests_on="missions",
    missions="yes",
)
_declare(
    "medical_bed",
    "Can heal, and is a place for surgery in a game that has it.",
    "facility heals price cooldown",
    "bed",
    facility="1h",
    cooldown="10m",
)
_declare(
    "hazard",
    "Harms those who walk into it, unless they pass.",
    "fail_damage fail_effect test difficulty modifier needs range",
    "trap",
    trigger="walk",
    range="3",
    fail_damage="1d6",
    cooldown="1m",
    fail_cooldown="1m",
)
_declare(
    "teleporter",
    "Gives those who pass a link that takes them somewhere.",
    "destination price faction rank test needs",
)
