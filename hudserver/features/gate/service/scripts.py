"""The gate's script and the attacher's, made ready to paste."""

from hudserver.features.objects.service.documents import WorldObject
from hudserver.services.hosting.hud_script import fill_in, shipped

_ASKING = "llRequestPermissions(avatar, PERMISSION_ATTACH);"
_EVENTS_MARK = "    // The Experience variant adds its events here.\n"
# OpenSim cannot compile these, so they are not in the file.
_EXPERIENCE_EVENTS = """\
    experience_permissions(key avatar)
    {
        llAttachToAvatarTemp(0);
    }

    experience_permissions_denied(key avatar, integer reason)
    {
        // A refusal stands. If the Experience itself is not available, the ordinary dialog asks instead.
        if (llGetAttached()) return;
        if (reason == XP_ERROR_NOT_PERMITTED) llDie();
        else llRequestPermissions(avatar, PERMISSION_ATTACH);
    }
"""


def gate_script(
    public_url: str, community_id: str, gate: WorldObject, *, attach: bool = False, group_only: bool = False
) -> str:
    values = {
        "SERVER_URL": f"{public_url}/object/v1/{community_id}",
        "GATE_ID": gate.id,
        "GATE_KEY": gate.key,
    }
    script = fill_in(shipped("gate.lsl"), values)
    for name, wanted in ("ATTACH", attach), ("GROUP_ONLY", group_only):
        if wanted:
            script = script.replace(f"integer {name} = FALSE;", f"integer {name} = TRUE; ", 1)
    return script


def attacher_script(*, experience: bool = False) -> str:
    """With `experience` it is for Second Life alone."""
    script = shipped("attacher.lsl")
    if not experience:
        return script.replace(f"{_EVENTS_MARK}\n", "", 1)
    script = script.replace("Second Life and OpenSim 0.9.3", "an Experience in Second Life", 1)
    script = script.replace(_ASKING, 'llRequestExperiencePermissions(avatar, "");', 1)
    return script.replace(_EVENTS_MARK, _EXPERIENCE_EVENTS, 1)
