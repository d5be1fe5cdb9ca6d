"""Pure functions: nothing here makes a connection."""

import random
import re

import pytest

from hudserver.errors import Refusal
from hudserver.features.discord.rules import markup
from hudserver.features.discord.rules.address import Address, read_address
from tests.features.discord.stand_in import ADDRESS, ID, TOKEN

PATH = f"/api/webhooks/{ID}/{TOKEN}"


@pytest.mark.parametrize(
    "typed",
    [
        ADDRESS,
        f" <{ADDRESS}/>\n",
        f"\ufeff{ADDRESS}?wait=false",
        f"HTTPS://Discord.COM{PATH}",
        f"discord.com{PATH}",
        f"https://canary.discordapp.com/api/v9/webhooks/{ID}/{TOKEN}",
    ],
)
def test_an_address_is_read_as_people_paste_it(typed):
    assert read_address(typed) == Address(ID, TOKEN)


def test_a_thread_is_kept_and_the_token_is_not_shown():
    address = read_address(f"{ADDRESS}?thread_id={ID}")
    assert address.path == f"/api/v10/webhooks/{ID}/{TOKEN}?wait=true&thread_id={ID}"
    assert TOKEN[:4] not in f"{address} {address.shown}"


@pytest.mark.parametrize(
    "typed",
    [
        "",
        f"http://discord.com{PATH}",
        f"https://example.invalid{PATH}",
        f"https://discord.com.example.invalid{PATH}",
        f"https://discord.com@example.invalid{PATH}",
        f"https://example.invalid/discord.com{PATH}",
        f"https://notdiscord.com{PATH}",
        f"https://dıscord.com{PATH}",
        f"https://discord.com:8443{PATH}",
        f"https://discord.com/channels/{ID}/{ID}",
        f"https://discord.com/api/webhooks/{ID}",
        f"https://discord.com/api/webhooks/{'١' * 18}/{TOKEN}",
        f"{ADDRESS}/../../users",
        f"{ADDRESS}/slack",
        f"{ADDRESS}\r\nHost: example.invalid",
        f"{ADDRESS}?thread_id=general",
        ADDRESS * 1000,
    ],
    ids=lambda typed: typed[:50],
)
def test_any_other_address_is_refused_without_being_repeated(typed):
    with pytest.raises(Refusal, match="Copy Webhook URL") as refused:
        read_address(typed)
    assert (refused.value.field, TOKEN in str(refused.value)) == ("address", False)


def test_ordinary_words_are_left_alone():
    text = "Gail awards Mojo 5 prestige (“well done, all!”). Health 10/20: fine"
    assert markup.plain(text) == text


def test_no_text_becomes_a_mention_markup_or_a_link():
    pieces = (
        r"@everyone @here <@1> <#1> <t:1> ** _ || ` ``` [a](b) \ https://a.bc discord.gg/x :x: # > ~~ 🎲 é"
    )
    chosen = random.Random(1)
    for _ in range(500):
        text = "".join(chosen.choices([*pieces.split(), " ", "\n"], k=chosen.randint(1, 600)))
        line = markup.line("Award", text, "ABCD1234")
        assert markup.length(line) <= 2000
        body = line.removeprefix("**Award** ").removesuffix(" `#ABCD1234`")
        assert not re.search(r"[\\*_~|`\[\]<>#\n]|@\w|:/|\.\w|:\w", re.sub(r"\\[^\w\s…]|\\_", " ", body))
        read = re.sub(r"\\(.)", r"\1", body).replace("\u200b", "")
        whole = " ".join(text.split())
        assert whole.startswith(read[:-1]) if read.endswith("…") else read == whole
