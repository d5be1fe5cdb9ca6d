"""Any text as a command, through the real endpoint. `tests.table` fails on a fault or a reply past its limits."""

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from hudserver.commands.registry import every_command
from hudserver.commands.terminal import COMMAND_LENGTH
from hudserver.rules.loading import shipped_ids
from tests.table import Table

pytestmark = pytest.mark.slow

NUMBERS = ["0", "1", "2", "-1", "+3", "1,000", "1.5", "1e9", "50%", "²", "٣", "１", "½", "9" * 19, "9" * 400]
DICE = ["d6", "2d10+5", "0d0", "d%", "4d6kh3", "1d1!", "999d999", "d"]
NAMES = ["ann", "bob", "Bob Resident", "gail", "near", "me", "all", "=", "=0123456789", "#", "#abcdef"]
MARKS = [*"\"'“”\\/|,:;*?()[]{}%@-+\t\n\r\0\x7f\u202e\u200b\u0301İß", '""', "{0}", "%s", "/me", "/11"]
LONG = ["影" * 300, "🦊" * 250, "a" * 900, "a " * 400, "(" * 300, "as guard " * 100]
EXAMPLES = 500


def commands_for(rules, more_words):
    commands = [each for each in every_command() if each.exists_in(rules)]
    keywords = sorted(
        {word.strip("[]()|") for each in commands for word in each.usage.split() if word.islower()}
    )
    word = st.one_of(
        *map(st.sampled_from, [NUMBERS, DICE, NAMES, MARKS, LONG, keywords, more_words]),
        st.sampled_from([*rules.values, *rules.spec.items]),
        st.text(max_size=12),
    )
    name = st.sampled_from([each.name for each in commands])
    # Most commands start with somebody or a number, and would be refused before reading further.
    opening = st.sampled_from(["", "", "bob", "bob 1", "1"])
    rest = st.builds(str.join, st.sampled_from([" ", " ", ""]), st.lists(word, max_size=4))
    return st.tuples(name, opening, rest).map(" ".join), rest | st.text()


@pytest.mark.parametrize("game", shipped_ids())
def test_any_text_gets_a_reply_within_limits_and_never_a_fault(server, game):
    table = Table(server, game)
    rules = table.run(lambda game: game.rules)
    rich = {rule.key: min(rule.max, 5000) for rule in rules.in_group("balances")}
    ann, bob = table.player("Ann", **rich), table.player("Bob", **rich)
    senders = [ann, table.gm("Gail", "Warden", role="admin", **rich), table.avatar("Cy")]
    commands, anything = commands_for(rules, [bob.key, ann.ok("roll").receipt, "guard"])
    refused = []

    @settings(
        derandomize=True,
        database=None,
        deadline=None,
        max_examples=EXAMPLES,
        suppress_health_check=list(HealthCheck),
    )
    @given(st.integers(0, 2), st.one_of(commands, commands.map(str.upper), anything), anything, st.booleans())
    @example(0, "a" * (COMMAND_LENGTH + 1), "", False)
    def send(sender, text, answer, typed):
        reply = senders[sender].do(text[: COMMAND_LENGTH + 1], via="chat" if typed else None)
        refused.append(bool(reply.refused))
        if reply.token:
            senders[sender].answer(answer[:COMMAND_LENGTH])

    send()
    assert refused.count(False) > EXAMPLES / 10, "Too few commands got past the parser to show anything."
