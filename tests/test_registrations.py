"""Whatever the product stores has been declared, with what undo, time, the export and erasure do with it."""

import ast
from pathlib import Path

import pytest

import hudserver
from hudserver import loader
from hudserver.services import personal_data
from hudserver.services.event_kinds import event_kind, every_event_kind
from hudserver.store.documents import KINDS
from hudserver.store.events import Edit, Event
from tests.declarations import undeclared


def test_every_lasting_kind_of_document_says_how_it_is_exported_and_erased():
    for part in ("service", "commands", "api", "pages"):
        loader.load(part)
    lasting = {name for name, kind in KINDS.items() if not kind.ttl_seconds and not name.startswith("test")}
    assert lasting == set(personal_data.every_handling())


def test_every_kind_of_event_that_the_source_names_is_declared():
    calls = [
        node
        for file in Path(hudserver.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "record"
    ]
    named = {call.args[0].value for call in calls if isinstance(call.args[0], ast.Constant)}
    assert len(named) > 40
    assert named - set(every_event_kind()) == set()


def test_a_kind_of_event_cannot_be_declared_without_its_undo_or_twice():
    with pytest.raises(TypeError, match="undo"):
        event_kind("wish")
    with pytest.raises(ValueError, match="twice"):
        event_kind("award", undo=None)


def test_the_check_beside_every_test_finds_an_undeclared_event_or_condition():
    event = Event("R", "wish", 0, None, "", "public")
    event.edits = [Edit("c", "conditions", key, None, {}) for key in ("boost:stim", "cursed:3", "coma")]
    assert undeclared(event) == ["the event kind wish", "the condition cursed:3"]
