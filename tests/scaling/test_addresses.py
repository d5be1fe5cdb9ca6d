import socket

import pytest

from hudserver.app import connect
from hudserver.errors import Refusal, StoreAway
from hudserver.store.addresses import parse_address
from hudserver.store.store import Store


def test_a_sentinel_address_gives_hosts_service_database_and_both_passwords():
    address = parse_address(
        "rediss+sentinel://hud:a%2Fb@c@one, two:5000,[::1]:7/main/2/"
        "?sentinel_password=x+y%26&Wait_Replicas=1&ssl_ca_certs=/ca.pem"
    )
    assert address.hosts == [("one", 26379), ("two", 5000), ("::1", 7)]
    assert (address.service, address.database, address.wait_replicas) == ("main", 2, 1)
    assert address.sign_in == {"username": "hud", "password": "a/b@c"}
    assert address.sentinel_sign_in == {"username": None, "password": "x+y&"}
    assert address.tls == {"ssl": True, "ssl_ca_certs": "/ca.pem"}


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("redis+cluster://:hunter2@", "list its hosts"),
        ("redis+cluster://:hunter2@one:70000", "ports from 1"),
        ("redis+cluster://:hunter2@one/3", "only database 0"),
        ("redis+cluster://hunter2@one", "colon before its password"),
        ("redis+cluster://:hunter2/x@one", "%2F"),
        ("redis+cluster://:hunter2?x@one", "%3F"),
        ("redis+cluster://one?password=hunter2", "takes wait_replicas"),
        ("redis+cluster://one?wait_replicas=hunter2", "from 0 to 9"),
        ("redis+sentinel://:hunter2@one", "HOST:PORT/NAME"),
        ("redis+sentinel://one/main?sentinel_password=a&hunter2", "unknown or repeated"),
    ],
)
def test_a_bad_address_is_refused_with_its_cause_and_without_its_password(url, cause):
    with pytest.raises(Refusal, match=cause) as refusal:
        parse_address(url)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("form", ["redis+cluster://:hunter2@{}", "redis+sentinel://:hunter2@{}/main"])
def test_a_client_can_be_made_while_the_store_is_away(form):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        with connect(form.format(f"127.0.0.1:{unanswered.getsockname()[1]}")) as client:
            store = Store(client)
            with pytest.raises(StoreAway) as away:
                store.ping()
    assert "hunter2" not in str(away.value)
