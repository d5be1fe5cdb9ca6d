from tests.permissions import ANYONE, AVATARS, GMS, READERS, A, C

COMMANDS = {
    "insilico": [
        (ANYONE, "scene | scene start | scene join Cy | scene leave | scene invite Cy | scene setup"),
        (ANYONE, "scene end | scene facility yes | scene lock yes | scene name Bar | scene style | fight Cy"),
        (ANYONE, "fight join | fight start | fight stop | yield | truce | turn | onturn pass"),
        (ANYONE, "prompt {mojo} x | pass | skip | extend | scene time 5"),
        (GMS, "scene Cy | scene time Cy 5 | scene end Cy | scene remove ={joined} | scenes | skipping"),
    ],
}

ROUTES = [
    (READERS, f"GET {A}/scenes"),
    (READERS, f"GET {A}/scenes/{{scene}}"),
    (GMS, f"GET {C}/scenes"),
    (GMS, f"GET {C}/scenes/{{scene}}"),
    (GMS & AVATARS, f"POST {C}/scenes/{{scene}}", {"connect": "yes"}),
]
