"""Sending requests to a real server at the same time."""

from concurrent.futures import ThreadPoolExecutor

MAIN = "/api/v1/communities/main"
PLAYER = "22222222-2222-4222-8222-222222222222"


def new_character(service, **values):
    return service.api("POST", f"{MAIN}/characters", {"avatar": PLAYER, "name": "Mojo", "values": values})[1][
        "id"
    ]


def values_of(service, character):
    return service.api("GET", f"{MAIN}/characters/{character}")[1]["values"]


def send_together(service, requests, clients=8):
    with ThreadPoolExecutor(clients) as pool:
        return list(pool.map(lambda request: service.request("POST", "/hud/v1/main", *request), requests))
