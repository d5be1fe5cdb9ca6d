"""Reading Redis's own files, to say what is damaged and to repair it.

This is not left to redis-check-aof, which cannot say what a cut would lose, and is not in the Docker image.
"""
