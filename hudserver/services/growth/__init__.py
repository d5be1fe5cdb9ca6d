"""What a character gains through play."""
