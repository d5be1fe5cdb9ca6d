integer GROUP_ONLY = FALSE;         // TRUE gives only to those whose active group is this object's group

// The hudserver giver, for Second Life and OpenSim 0.9.3. A touch hands out every object in its contents:
// the HUD and the titler. It never hands out a script or a notecard, where the secret could be read.
// It sees each object's permissions, but not those of the script inside, which the HUD checks for itself.

integer WAIT_SECONDS = 30;
integer OWNER_NOTICE_SECONDS = 3600;
integer MAX_REMEMBERED = 100;
integer MAX_OBJECTS = 10;

list touchers;                      // oldest first
list touchedUnix;
list toldToWait;
integer ownerToldUnix;

list objects()
{
    list names;
    integer i;
    for (i = 0; i < llGetInventoryNumber(INVENTORY_OBJECT); ++i) names += llGetInventoryName(INVENTORY_OBJECT, i);
    return names;
}

// What the owner must put right first, if anything. Asked at each touch: a change of permissions may raise no event.
string fault()
{
    integer count = llGetInventoryNumber(INVENTORY_OBJECT);
    if (!count) return "Put the HUD and the titler in this object's Content tab.";
    if (count > MAX_OBJECTS) return "Leave at most " + (string)MAX_OBJECTS + " objects in the Content tab.";
    integer i;
    for (i = 0; i < count; ++i)
    {
        string name = llGetInventoryName(INVENTORY_OBJECT, i);
        integer needed = PERM_COPY | PERM_TRANSFER;
        if (llGetInventoryPermMask(name, MASK_NEXT) & PERM_MODIFY)
            return "The next owner could modify \"" + name + "\", which in a HUD exposes the secret. Rez it, untick"
                + " Modify for the next owner on both the object and its script, take it, and replace the one in here.";
        if ((llGetInventoryPermMask(name, MASK_OWNER) & needed) != needed)
            return "You may not both copy and transfer \"" + name + "\". Replace it with the builder's original.";
    }
    // With no group, the object would match everyone who has none active.
    if (GROUP_ONLY && llList2Key(llGetObjectDetails(llGetKey(), [OBJECT_GROUP]), 0) == NULL_KEY)
        return "Set this object's group in the General tab.";
    return "";
}

// Shows and returns the fault.
string check()
{
    string why = fault();
    if (why == "" && GROUP_ONLY) llSetText("Group members: touch for the HUD", <1.0, 1.0, 1.0>, 1.0);
    else if (why == "") llSetText("Touch for the HUD", <1.0, 1.0, 1.0>, 1.0);
    else llSetText("Out of order", <1.0, 0.6, 0.2>, 1.0);
    return why;
}

report()
{
    string why = check();
    if (why != "") llOwnerSay("The giver hands out nothing yet. " + why);
    else llOwnerSay("The giver is ready. It cannot see inside an object: attach and place the HUD and the titler once"
        + " before you put them in here, or their copies land on each player's hand. The HUD then warns you if its script could be read.");
}

// Each avatar is served once in a while, and told once to wait.
integer tooSoon(key avatar)
{
    integer now = llGetUnixTime();
    while (touchers != [] && (now - llList2Integer(touchedUnix, 0) >= WAIT_SECONDS || llGetListLength(touchers) > MAX_REMEMBERED))
    {
        touchers = llDeleteSubList(touchers, 0, 0);
        touchedUnix = llDeleteSubList(touchedUnix, 0, 0);
        toldToWait = llDeleteSubList(toldToWait, 0, 0);
    }
    integer at = llListFindList(touchers, [avatar]);
    if (at < 0)
    {
        touchers += avatar;
        touchedUnix += now;
        toldToWait += FALSE;
        return FALSE;
    }
    if (!llList2Integer(toldToWait, at)) llRegionSayTo(avatar, 0, "Wait half a minute, then touch again.");
    toldToWait = llListReplaceList(toldToWait, [TRUE], at, at);
    return TRUE;
}

serve(key avatar)
{
    string why = check();
    if (why != "" && avatar == llGetOwner()) report();
    else if (tooSoon(avatar)) return;
    else if (why != "")
    {
        llRegionSayTo(avatar, 0, "This giver is out of order. Tell whoever runs the sim.");
        if (llGetUnixTime() - ownerToldUnix < OWNER_NOTICE_SECONDS) return;
        ownerToldUnix = llGetUnixTime();
        llInstantMessage(llGetOwner(), "The giver turned someone away. " + why);
    }
    else if (GROUP_ONLY && !llSameGroup(avatar))
        llRegionSayTo(avatar, 0, "This is for group members. Make the group your active one, and touch again in half a minute.");
    else
    {
        llRegionSayTo(avatar, 0, "Accept the folder \"" + llGetObjectName() + "\", take off any older HUD, and add what is in it to your outfit.");
        llGiveInventoryList(avatar, llGetObjectName(), objects());
    }
}

default
{
    state_entry()
    {
        report();
    }

    on_rez(integer parameter)
    {
        llResetScript();
    }

    changed(integer change)
    {
        if (change & (CHANGED_INVENTORY | CHANGED_OWNER)) report();
    }

    touch_start(integer touches)
    {
        integer i;
        for (i = 0; i < touches; ++i) serve(llDetectedKey(i));
    }
}
