"""HTTP: the HUD endpoint, the JSON API and the pages."""
