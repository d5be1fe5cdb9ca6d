"""A community's look, its home page, its sheets and its times."""

import base64
import io
import itertools
import re
from urllib.parse import urlsplit

import pytest

from hudserver.features.pay.service import schedule
from hudserver.services.hosting import communities
from hudserver.services.pictures import checked_picture
from hudserver.web.pages import accent
from tests.backups.stores import backed_up, bring_in
from tests.browser import SIZES
from tests.shared.pictures import png
from tests.table import Table
from tests.visitor import Visitor
from tests.web.pages import C, words


@pytest.fixture
def admin(table):
    return Visitor(table, operator=True)


def upload(admin, data, **fields):
    return admin.post(f"{C}/look", logo=(io.BytesIO(data), "logo.png"), **fields)


def test_a_visitor_sees_the_name_words_logo_and_colour(table, admin):
    upload(admin, png(), name="Neon <Docks>", line="Rain", description="One.\r\n\r\nTwo.", colour=" Teal ")
    visitor = Visitor(table)
    page = visitor.get(f"{C}/").text
    assert "Home · Neon &lt;Docks&gt;" in page
    assert '>One.</p><p dir="auto">Two.<' in page
    assert "--accent" in visitor.get(re.search('href="(/accent.css.*?)"', page)[1]).text
    logo = visitor.get(re.search('class="logo" src="(.*?)"', page)[1])
    assert (logo.data, logo.content_type) == (png(), "image/png")
    assert logo.headers["X-Content-Type-Options"] == "nosniff"


def test_a_sign_in_link_and_an_error_have_the_communitys_look(table, admin):
    upload(admin, png(), name="Neon Docks", colour="teal")
    visitor, link = Visitor(table), table.player("Ann").ok("web").last("url")[0]
    for address in (urlsplit(link).path, f"{C}/roster", f"{C}/r/NOSUCH00"):
        page = visitor.get(address).text
        assert [each for each in ("Neon Docks", f"{C}/logo", "/accent.css") if each not in page] == []
    assert visitor.get("/c/nowhere/").status_code == 404


def test_the_logo_stays_until_it_is_removed(admin):
    upload(admin, png())
    admin.post(f"{C}/look", name="Docks", logo=(io.BytesIO(), ""))
    assert admin.get(f"{C}/logo").data == png()
    admin.post(f"{C}/look", remove_logo="yes")
    assert admin.get(f"{C}/logo").status_code == 404


def test_a_bad_logo_is_refused_with_its_cause_and_nothing_is_saved(admin):
    for data, cause in (
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a PNG"),
        (b"", "is empty"),
        (png()[:-9], "damaged"),
        (b"\xff\xd8\xff\xe0\0\0", "damaged"),
        (b"GIF89a<html>", "damaged"),
        (b"RIFF\0\0\0\0WEBP", "damaged"),
        (png(2049, 1), "2049 by 1"),
        (png(padding=420_000), "400 KB"),
        (png(padding=2_000_000), "400 KB"),
    ):
        assert cause in re.search('role="alert">(.*?)<', upload(admin, data, name="Docks").text)[1]
    assert "Docks" not in admin.get(f"{C}/").text


def test_a_backup_holds_the_largest_logo(table, admin):
    logo = png(padding=409_000)
    upload(admin, logo)
    bring_in(table.server, backed_up(table.server), "main", "copy")
    assert admin.get("/c/copy/logo").data == logo


def test_any_accent_can_be_read_in_both_themes():
    for channels in itertools.product((0, 90, 170, 255), repeat=3):
        sheet = accent.style_sheet(f"#{bytes(channels).hex()}")
        light, dark = re.findall("--accent: (#.{6})", sheet)
        pairs = [(light, each) for each in ("#ffffff", "#f4f5f8", "#eceff5")]
        pairs += [(dark, each) for each in ("#0d1322", "#10141f", "#1a2030", "#242c40")]
        pairs += [(top, "#c3cadb") for top in re.findall("--top: (#.{6})", sheet)]
        assert min(accent.contrast(*pair) for pair in pairs) >= 4.5
    assert accent.contrast("#000000", "#ffffff") == pytest.approx(21)


def test_the_home_page_shows_what_the_community_has_switched_on(table):
    def change(**settings):
        table.run(lambda game: communities.change_settings(game, settings))

    change(pay=True, hud_source="At https://maps.example/Docks <b>", time_zone="Asia/Dubai")
    terms = {"title": "Market", "starts": "2027-01-20 20:00", "region": "Docks"}
    table.run(lambda game: schedule.add(game, terms))
    page = Visitor(table).get(f"{C}/")
    assert 'href="https://maps.example/Docks"' in page.text
    for wanted in ("Factions", "Market Wed 20 Jan, 20:00 UTC+04", "zone, Asia/Dubai", "Agility", "<b>"):
        assert wanted in words(page)
    change(pay=False)
    assert "Market" not in Visitor(table).get(f"{C}/").text


def test_a_sheet_draws_its_numbers_and_shows_effects_beside_the_bars(table):
    ann = table.player("Ann", agility=45)
    table.gm().ok("effect Ann dazed strength -5 for 1h")
    page = Visitor(table, ann).get(f"{C}/characters/{ann.sheet.id}").text
    assert re.search('Agility</dt><dd><svg[^>]*><rect width="50%"', page)
    assert re.search('(?i)<li class="warn"><bdi>dazed', page)


@pytest.mark.parametrize(("strength", "widths"), [(15, ("75", "50")), (40, ("100", "25"))])
def test_bars_are_drawn_against_the_usual_value_where_the_limit_is_far_above_it(server, strength, widths):
    table = Table(server, "cyno")
    ann = table.player("Ann", strength=strength, speed=10)
    page = Visitor(table, ann).get(f"{C}/characters/{ann.sheet.id}").text
    for label, width in zip(("Strength", "Speed"), widths, strict=True):
        assert re.search(f'{label}</dt><dd><svg[^>]*><rect width="{width}%"', page)


def test_each_fight_is_one_entry_of_the_history(server):
    table = Table(server, "duel")
    ann, bob = table.player("Ann"), table.player("Bob")
    for _ in range(2):
        ann.ok("fight Bob")
        bob.ok("accept")
        bob.ok("yield")
    page = Visitor(table, ann).get(f"{C}/characters/{ann.sheet.id}").text
    assert page.count("<strong>A fight</strong>") == 2


def test_a_long_fight_is_not_cut_by_the_end_of_the_page(table):
    ann = table.player("Ann")
    for _ in range(30):
        table.run(lambda game: game.record("attack", "Ann misses", about=[game.sheet_of(ann.key)]))
    assert "A fight 30 events" in words(Visitor(table, ann).get(f"{C}/characters/{ann.sheet.id}"))


def test_a_browsers_own_pictures_are_taken_and_the_header_is_small_on_a_phone(table, admin, tab):
    tab.sign_in(table.player("Ann"))
    draw = "type => Object.assign(document.createElement('canvas'), {width: 30, height: 20}).toDataURL(type)"
    for media_type in ("image/png", "image/jpeg", "image/webp"):
        data = base64.b64decode(tab.evaluate(draw, media_type).partition(",")[2])
        assert checked_picture(data, "logo") == (media_type, 30, 20)
        upload(admin, data, name="A long name " * 5, colour="yellow")
        tab.goto(f"{C}/")
        assert tab.locator(".logo").evaluate("picture => picture.naturalWidth") == 30
    tab.check("home-with-a-look")
    tab.set_viewport_size(SIZES["phone"])
    assert tab.locator(".top").bounding_box()["height"] < 80
