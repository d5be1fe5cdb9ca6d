// The hudserver attacher, for Second Life and OpenSim 0.9.3. It goes beside the HUD's script and the titler's. When
// a gate rezzes the object for an arrival, it asks them to let it attach until they log out. At any other time it does
// nothing. It holds no secret.

float WAIT_SECONDS = 90.0;

// The gate names the arrival by this number, which it works out from their key in the same way.
key arrival(integer tag)
{
    list agents = llGetAgentList(AGENT_LIST_REGION, []);
    integer i = llGetListLength(agents);
    while (i--)
        if (tag == 1 + (integer)("0x" + llGetSubString(llSHA256String(llList2String(agents, i)), 0, 6)))
            return llList2Key(agents, i);
    return NULL_KEY;
}

ask(key avatar)
{
    llRequestPermissions(avatar, PERMISSION_ATTACH);
}

default
{
    on_rez(integer tag)
    {
        llSetTimerEvent(0.0);
        if (!tag || llGetAttached()) return;
        llSetStatus(STATUS_PHANTOM, TRUE);
        llSetTimerEvent(WAIT_SECONDS);
        key avatar = arrival(tag);
        if (avatar) ask(avatar);
        else llDie();
    }

    run_time_permissions(integer granted)
    {
        // Point 0 is wherever the master was last worn.
        if (granted & PERMISSION_ATTACH) llAttachToAvatarTemp(0);
        else if (!llGetAttached()) llDie();
    }

    // The Experience variant adds its events here.

    timer()
    {
        llSetTimerEvent(0.0);
        if (!llGetAttached()) llDie();
    }
}
