from tests.permissions import GMS, READERS, A

COMMANDS = {
    "insilico": [
        (GMS, "npcs | npc list | npc new guard | npc name ={npc} Rex | npc remove ={npc}"),
        (GMS, "npc auto ={npc} yes | encounter Ann 2 guards | encounter start | as ={npc} roll hacking"),
        (GMS, "npc join ={npc} Cy | npc fight ={joined} | npc add Cy 1 guard"),
    ],
}

ROUTES = [
    (READERS, f"GET {A}/npcs/templates"),
    (GMS, f"POST {A}/npcs", {"template": "guard"}),
]
