"""One module for each resource. A route reads its input, runs one use case and returns the result."""
