"""The server behind roleplay HUDs in Second Life and OpenSim."""
