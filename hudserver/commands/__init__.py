"""What a HUD can ask for, by menu or by typing, and the lines that answer it."""
