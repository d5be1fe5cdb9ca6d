"""Every Redis key. A community's keys share one hash tag, so a commit stays in one cluster slot."""

COMMUNITIES = "hud:communities"
OPERATOR_TOKEN = "hud:operator-token"
LAST_BACKUP = "hud:last-backup"
FIRST_ANSWER = "hud:first-answer:"
PROBE = "hud:probe:"
# Before a document's key. It is outside every community, so that no backup holds it.
TURN = "hud:turn:"
COMMUNITY_START = "hud:{"
# Documents that span communities are kept under a name that no community can have.
SITE = "~site"


class Keys:
    """The keys of one community, whose id the services have checked to be a plain word."""

    def __init__(self, community: str) -> None:
        self.community = community
        self.prefix = f"{COMMUNITY_START}{community}}}:"

    def document(self, kind: str, document_id: str) -> str:
        return f"{self.prefix}doc:{kind}:{document_id}"

    def index(self, name: str) -> str:
        return f"{self.prefix}index:{name}"

    def events(self, log: str) -> str:
        return f"{self.prefix}{log}"

    def topic(self, log: str, topic: str) -> str:
        return f"{self.prefix}{log}:{topic}"

    def sequence(self) -> str:
        return f"{self.prefix}sequence"

    def timeline(self, log: str) -> str:
        return f"{self.prefix}timeline:{log}"

    def watch(self) -> str:
        """Exists only while the community is being backed up or restored."""
        return f"{self.prefix}watch"

    def tally(self, name: str) -> str:
        return f"{self.prefix}tally:{name}"

    def inbox(self, avatar: str) -> str:
        return f"{self.prefix}inbox:{avatar}"

    def reply(self, avatar: str, request_id: str) -> str:
        return f"{self.prefix}reply:{avatar}:{request_id}"

    def rate(self, avatar: str) -> str:
        return f"{self.prefix}rate:{avatar}"
