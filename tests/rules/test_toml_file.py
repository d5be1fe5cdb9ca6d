import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hudserver.errors import Refusal
from hudserver.rules.toml_file import MAX_FILE_BYTES, merged, read_toml

TEXT = 'name = "Zoë “Ash” 影"\nabout = """\none\ntwo"""\n\n[stats]\nstr = 3 # strong\n'


@pytest.mark.parametrize("source", [TEXT, "\ufeff" + TEXT, TEXT.replace("\n", "\r\n").encode("utf-8-sig")])
def test_a_file_saved_by_notepad_loads_like_any_other(source):
    assert read_toml(source) == {"name": "Zoë “Ash” 影", "about": "one\ntwo", "stats": {"str": 3}}


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_refused_with_the_fix(encoding):
    with pytest.raises(Refusal, match="set Encoding to UTF-8"):
        read_toml('name = "Zoë"'.encode(encoding))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("name = Ash", "needs quotes"),
        ("damage = 2d6", "need quotes"),
        ("name = “Ash”", "curly quotes"),
        ('name = "Ash”', "curly quotes"),
        ('name = "Ash', "closing quote"),
        ("size =\u00a03", "special space"),
        ("# old\rsize = 3", "line ends"),
        ("first = 2", "already given"),
        ("max health = 2", "key = value"),
        ("[stats", "closing bracket"),
        ("list = [1, 2", "missing a comma or its closing"),
    ],
)
@pytest.mark.parametrize("ending", ["", "\n", "\r\n"])
def test_a_syntax_error_names_its_line_and_cause(line, cause, ending):
    with pytest.raises(Refusal, match=f"^Line 3: .*{cause}"):
        read_toml(f"first = 1\n\n{line}{ending}")


PAST_A_LIMIT = {
    "size": ("#" * (MAX_FILE_BYTES + 1), "256 KB"),
    "lists": ("a = " + "[" * 100_000, "too deeply"),
    "inline tables": ("a = " + "{a=" * 50_000, "too deeply"),
    "dotted key": ("a." * 100_000 + "a = 1", "too deeply"),
    "quoted dotted key": ('"a" . ' * 40_000 + "a = 1", "too deeply"),
    "heading": ("[" + "a." * 100_000 + "a]", "too deeply"),
    "heading and key together": ("[" + "a." * 15 + "a]\n" + "b." * 15 + "b = 1", "too deeply"),
    "lists after a text that ends in quotes": ('a = ["""x"""", ' + "[" * 5_000, "too deeply"),
    "long number": ("a = " + "9" * 100_000, "too large"),
    "large number": ("a.b = [9223372036854775808]", "at a.b is too large"),
    "hexadecimal number": ("a = 0x" + "f" * 100_000, "too large"),
    "unclosed text": ('a = "' + '\\"' * 100_000, "closing quote"),
}


@pytest.mark.parametrize(("text", "cause"), PAST_A_LIMIT.values(), ids=PAST_A_LIMIT)
def test_a_file_past_a_limit_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        read_toml(text)


@pytest.mark.parametrize("quote", ['"', "'", '"""', "'''"])
def test_texts_and_comments_do_not_count_as_nesting(quote):
    noise = "[{a.b" * 50 + ".a" * 50 + "9" * 200
    assert read_toml(f"# it's {noise}\na = {quote}{noise}{quote}\nb = [{'1.5, ' * 50}]") == {
        "a": noise,
        "b": [1.5] * 50,
    }


PIECES = [*"[]{}=.,\"'\\#\n\r a1-\ud800", '"""', "a = ", "0x", "2024-02-30", "25:00:00", "1e999", "\\u"]


@pytest.mark.slow
@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.binary())
def test_any_file_gives_a_table_or_a_short_refusal(source):
    try:
        assert isinstance(read_toml(source), dict)
    except Refusal as refusal:
        assert len(str(refusal)) < 250


def test_merging_joins_tables_replaces_the_rest_and_shares_nothing():
    base = {"a": {"x": 1, "list": [1, 2]}, "b": {"kept": [1]}, "c": {"gone": 1}}
    override = {"a": {"list": [3], "y": 2}, "c": 5}
    result = merged(base, override)
    assert result == {"a": {"x": 1, "list": [3], "y": 2}, "b": {"kept": [1]}, "c": 5}
    result["a"]["list"].clear()
    result["b"]["kept"].clear()
    assert base == {"a": {"x": 1, "list": [1, 2]}, "b": {"kept": [1]}, "c": {"gone": 1}}
    assert override == {"a": {"list": [3], "y": 2}, "c": 5}
