"""Character sheets as notecard text: `reader.read` and `writer.write`."""
