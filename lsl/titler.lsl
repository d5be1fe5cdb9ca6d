// The hudserver titler, for Second Life and OpenSim 0.9.3. Worn on the body, it shows what its wearer's HUD
// passes on. It holds no secret and never contacts the server.

integer NUDGE_CHANNEL = -48151101;
integer TITLER_CHANNEL = -48151102;
float CHECK_SECONDS = 20.0;

key hud;
integer hudListen;

clear()
{
    hud = NULL_KEY;
    llSetTimerEvent(0.0);
    llSetText("", ZERO_VECTOR, 0.0);
}

integer wornByOwner(key object)
{
    if (object == llGetOwner() || llGetOwnerKey(object) != llGetOwner()) return FALSE;
    return llList2Integer(llGetObjectDetails(object, [OBJECT_ATTACHED_POINT]), 0) != 0;
}

askHud()
{
    llRegionSayTo(llGetOwner(), NUDGE_CHANNEL, "nudge");
}

start()
{
    // Hover text goes along with a copy, and would show the last wearer's character.
    clear();
    if (hudListen) llListenRemove(hudListen);
    hudListen = 0;
    integer point = llGetAttached();
    // A gate has rezzed it, and it is about to be attached to an arrival.
    if (llGetStartParameter() && !point) return;
    if (!point || (point >= ATTACH_HUD_CENTER_2 && point <= ATTACH_HUD_BOTTOM_RIGHT))
    {
        llSetLinkPrimitiveParamsFast(LINK_THIS, [PRIM_COLOR, ALL_SIDES, <1.0, 1.0, 1.0>, 1.0]);
        llOwnerSay("Others see the titler only on your body. In your inventory, right-click it and choose Attach To, then Skull.");
        return;
    }
    // A see-through box still catches clicks, so it is small too.
    llSetLinkPrimitiveParamsFast(LINK_THIS, [PRIM_SIZE, <0.05, 0.05, 0.05>, PRIM_COLOR, ALL_SIDES, <1.0, 1.0, 1.0>, 0.0]);
    hudListen = llListen(TITLER_CHANNEL, "", NULL_KEY, "");
    llRequestPermissions(llGetOwner(), PERMISSION_TAKE_CONTROLS);
    askHud();
}

default
{
    state_entry()
    {
        start();
    }

    on_rez(integer parameter)
    {
        // When worn, attach follows.
        if (!llGetAttached()) start();
    }

    attach(key avatar)
    {
        if (avatar) start();
    }

    run_time_permissions(integer granted)
    {
        // A script that holds a control keeps running on no-script land. The key press is passed on.
        if (granted & PERMISSION_TAKE_CONTROLS) llTakeControls(CONTROL_DOWN, TRUE, TRUE);
    }

    control(key avatar, integer held, integer edges)
    {
        return;
    }

    listen(integer channel, string name, key speaker, string text)
    {
        if (!wornByOwner(speaker)) return;
        // The compiler turns a tab in a string into spaces.
        list parts = llParseString2List(text, [llUnescapeURL("%09")], []);
        llSetText(llDumpList2String(llDeleteSubList(parts, 0, 0), "\n"), (vector)llList2String(parts, 0), 1.0);
        hud = speaker;
        llSetTimerEvent(CHECK_SECONDS);
    }

    timer()
    {
        // Without the HUD, the bars would stay as they were whatever happened to the character.
        if (wornByOwner(hud)) return;
        clear();
        askHud();
    }
}
