"""The operator's API token. Only its digest is stored."""

from hudserver.services.codes import digest, new_secret, same
from hudserver.services.server import Server


def has_token(server: Server) -> bool:
    return bool(server.admin_token or server.store.operator_digest())


def first_token(server: Server) -> str | None:
    """Makes the token and gives it, unless there already is one."""
    token = new_secret()
    if server.admin_token or not server.store.set_operator_digest(digest(token), replace=False):
        return None
    return token


def reset_token(server: Server) -> str:
    token = new_secret()
    server.store.set_operator_digest(digest(token), replace=True)
    return token


def current_digest(server: Server) -> str | None:
    """A token set in the environment takes the stored one's place."""
    return digest(server.admin_token) if server.admin_token else server.store.operator_digest()


def is_operator(server: Server, token: str) -> bool:
    expected = current_digest(server)
    return expected is not None and same(digest(token), expected)
