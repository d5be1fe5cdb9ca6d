import pytest

from tests.conftest import ADMIN_TOKEN


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"raises": {"health": 5}}, "raises.health"),
        ({"values": {"agi": 10, "agility": 50}}, "values.agility"),
        ({"name": "---"}, "name"),
    ],
)
def test_an_opening_value_that_would_be_lost_is_refused_by_name(table, body, field):
    response = table.client.post(
        "/api/v1/communities/main/characters",
        json={"avatar": None, "name": "Mojo"} | body,
        headers={"Authorization": f"Bearer {ADMIN_TOKEN}"},
    )
    assert (response.status_code, response.json["field"]) == (422, field)
