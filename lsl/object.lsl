string SERVER_URL = "";

// A door, vendor, hazard or other hudserver object, for Second Life and OpenSim 0.9.3. It holds no secret.
// Put it in a prim, and have a GM touch that. What it does is kept on the server.
//
// Its key lives only in this script's memory, and is dropped when the prim is copied or changes hands.
// On opening it sends llMessageLinked(LINK_SET, LINK_NUMBER, "open", avatar), and later "close".

integer LINK_NUMBER = 4815;
integer NUDGE_CHANNEL = -48151101;
float PACE_SECONDS = 1.05;          // OpenSim allows one request a second, and Second Life 25 in 20 seconds
integer MOST_WAITING = 30;
string AWAY = "The server is not answering, so this does not work just now. Try again in a minute.";

string TAB;                         // the compiler turns a tab in a string into spaces
key home;                           // the prim and the owner that were claimed
key owner;
string objectId;
string objectKey;
string claimKey;
integer walks;                      // whether walking into it sets it off
integer fades;
integer openSeconds = 5;

// Names ending in At are llGetTime() values.
list waiting;                       // each an avatar's key, then the rest of its request
list answering;                     // avatars whose HUD may have something for this object
list inside;                        // avatars in range at the last sweep
integer swept;                      // those found by the first sweep, such as the GM, have not walked in
list bumped;                        // avatars that have walked into it in the last few seconds
float bumpedAt;
list told;                          // avatars that have been told in the last few seconds why it cannot serve them
float toldAt;
key user;                           // whom the request in hand is for
string body;                        // kept so that a resend is identical
string signature;
key inFlight = NULL_KEY;
integer tries;
float dueAt;                        // when to send next, or to stop waiting for the reply
float awayUntilAt;
float checkAt;
float closeAt;
list alphas;                        // of each face, while it is faded
list failedUnix = [0, 0, 0, 0];

// Chat to one avatar is throttled for all of an owner's objects together, so a crowd is told sparingly.
excuse(key avatar, string text)
{
    if (llGetTime() > toldAt + 10.0)
    {
        told = [];
        toldAt = llGetTime();
    }
    if (avatar == home || llListFindList(told, [avatar]) >= 0 || llGetListLength(told) >= 40) return;
    told += avatar;
    llRegionSayTo(avatar, 0, text);
}

enqueue(key avatar, string command)
{
    // Each avatar has one place in the queue for using it, and one for a check.
    string entry = (string)avatar + "&cmd=" + command;
    integer asked = command != "check";
    if (llSubStringIndex((string)waiting, llGetSubString(entry, 0, 44)) >= 0) return;
    if (asked && body != "" && avatar == user && llSubStringIndex(body, "cmd=check") < 0) return;
    if (asked && llGetTime() < awayUntilAt) excuse(avatar, AWAY);
    else if (llGetListLength(waiting) < MOST_WAITING) waiting += entry;
    else if (asked) excuse(avatar, "Too many people are using this. Try again in a moment.");
}

walkIn(key avatar)
{
    if (llGetTime() > bumpedAt + 10.0)
    {
        bumped = [];
        bumpedAt = llGetTime();
    }
    if (llListFindList(bumped, [avatar]) >= 0 || llGetListLength(bumped) >= 100) return;
    bumped += avatar;
    enqueue(avatar, "walk");
}

expect(key avatar)
{
    if (llListFindList(answering, [avatar]) < 0) answering = llList2List([avatar] + answering, 0, 19);
}

close()
{
    if (closeAt == 0.0) return;
    closeAt = 0.0;
    if (alphas != []) llSetStatus(STATUS_PHANTOM, FALSE);
    integer face;
    for (face = 0; face < llGetListLength(alphas); ++face) llSetAlpha(llList2Float(alphas, face), face);
    alphas = [];
    llMessageLinked(LINK_SET, LINK_NUMBER, "close", NULL_KEY);
}

forget(string why)
{
    close();
    if (objectId != "") llSay(0, why + " It does nothing until a GM claims it by touching it.");
    objectId = "";
    objectKey = "";
    claimKey = "";
    body = "";
    waiting = [];
    inFlight = NULL_KEY;
    dueAt = llGetTime() + PACE_SECONDS;
    walks = FALSE;
    llSensorRemove();
    home = llGetKey();
    owner = llGetOwner();
}

// Carries out one line of a reply: a verb and its arguments.
obey(list args)
{
    string verb = llList2String(args, 0);
    string first = llList2String(args, 1);
    integer at;
    if (verb == "say") llSay(0, first);
    else if ((verb == "tell" || verb == "refused") && user != home) llRegionSayTo(user, 0, first);
    else if (verb == "nudge")
        for (at = 1; at < llGetListLength(args); ++at) llRegionSayTo(llList2String(args, at), NUDGE_CHANNEL, verb);
    else if (verb == "more") waiting = [(string)user + "&cmd=" + llEscapeURL(first)] + waiting;
    else if (verb == "forget") forget("The server no longer knows this object.");
    else if (verb == "wait") expect(user);
    else if (verb == "key")
    {
        claimKey = first;
        answering = [user];
    }
    else if (verb == "object")
    {
        objectId = first;
        objectKey = claimKey;
        claimKey = "";
        checkAt = 0.0;
        llRegionSayTo(user, 0, "This is claimed and ready.");
    }
    else if (verb == "setup")
    {
        swept = swept && walks;
        walks = first == "walk";
        if (walks) llSensorRepeat("", NULL_KEY, AGENT, llList2Float(args, 2), PI, 1.0);
        else llSensorRemove();
        fades = llList2String(args, 3) == "fade";
        openSeconds = llList2Integer(args, 4);
    }
    else if (verb == "open")
    {
        // Phantom applies to all that is linked, which could be a whole building.
        if (fades && alphas == [] && llGetNumberOfPrims() == 1 && !llGetStatus(STATUS_PHANTOM))
        {
            for (at = 0; at < llGetNumberOfSides(); ++at) alphas += llGetAlpha(at);
            llSetAlpha(0.2, ALL_SIDES);
            llSetStatus(STATUS_PHANTOM, TRUE);
        }
        closeAt = llGetTime() + openSeconds;
        llMessageLinked(LINK_SET, LINK_NUMBER, verb, user);
    }
}

// The request in hand got no answer. It is sent up to three times, and then everyone waiting is told.
fail(float seconds, string why)
{
    inFlight = NULL_KEY;
    if (seconds == 0.0)
    {
        // A fifth server error within a minute silences a Second Life script.
        failedUnix = llList2List(failedUnix, 1, 3) + llGetUnixTime();
        seconds = llList2Integer(failedUnix, 0) + 62 - llGetUnixTime();
    }
    if (seconds < 3.0 * tries) seconds = 3.0 * tries;
    dueAt = llGetTime() + seconds;
    if (why == "" && tries < 3 && seconds < 60.0)
    {
        if (tries == 1) excuse(user, "The server is slow to answer. Still trying: no need to touch this again.");
        return;
    }
    if (why == "") why = "The server did not answer, so the outcome is unknown. Check your HUD's history before you try again.";
    if (user != home) llRegionSayTo(user, 0, why);
    body = "";
    awayUntilAt = dueAt + 15.0;
    // A touch from minutes ago should not act when the server returns.
    while (waiting != [])
    {
        excuse(llGetSubString(llList2String(waiting, 0), 0, 35), AWAY);
        waiting = llDeleteSubList(waiting, 0, 0);
    }
}

// Every event ends here: send what is due, then set the one timer for whatever comes next.
pump()
{
    if (llGetOwner() != owner) forget("This has a new owner, or has been deeded to a group.");
    if (llGetKey() != home) forget("This is a copy, or has been rezzed again.");
    float now = llGetTime();
    if (closeAt != 0.0 && now >= closeAt) close();
    if (objectId != "" && now >= checkAt)
    {
        checkAt = now + 3600.0;
        enqueue(home, "check");
    }
    if (inFlight != NULL_KEY && now >= dueAt) fail(0.0, "");
    if (inFlight == NULL_KEY && now >= dueAt && (body != "" || waiting != []))
    {
        if (body == "")
        {
            string entry = llList2String(waiting, 0);
            waiting = llDeleteSubList(waiting, 0, 0);
            user = llGetSubString(entry, 0, 35);
            string secret = objectKey;
            body = objectId;
            if (objectId == "")
            {
                secret = claimKey;
                body = "new";
            }
            body = "object=" + body + "&id=" + (string)llGenerateKey() + "&time=" + (string)llGetUnixTime()
                + "&avatar=" + entry;
            signature = llSHA256String(secret + ":" + llSHA256String(secret + "|" + body));
            tries = 0;
        }
        ++tries;
        // OpenSim cannot send a request from a prim whose name has an accent or a symbol in it.
        string name = llGetObjectName();
        integer odd = llStringLength(llStringToBase64(name + name + name)) != 4 * llStringLength(name);
        if (odd) llSetObjectName("Object");
        inFlight = llHTTPRequest(SERVER_URL, [HTTP_METHOD, "POST", HTTP_MIMETYPE, "application/x-www-form-urlencoded",
            HTTP_CUSTOM_HEADER, "X-Hud-Signature", signature], body);
        if (odd) llSetObjectName(name);
        // Just past the longer of the platforms' own timeouts.
        dueAt = now + 65.0;
        // The owner's other objects share a throttle, which only silence clears.
        if (inFlight == NULL_KEY) fail(45.0, "");
        else if (inFlight == "") fail(1.0, "This grid does not let scripts reach the server's address.");
    }
    float next = now + 3600.0;
    if (objectId != "") next = checkAt;
    if ((body != "" || waiting != []) && dueAt < next) next = dueAt;
    if (closeAt != 0.0 && closeAt < next) next = closeAt;
    llSetTimerEvent(next - now + 0.05);
}

default
{
    state_entry()
    {
        TAB = llChar(9);
        forget("");
        dueAt = 0.0;
        llListen(NUDGE_CHANNEL, "", NULL_KEY, "nudge");
        if (!llStringLength(SERVER_URL)) llOwnerSay("This script has no server address. Paste in what \"hudserver object\" prints.");
        else llWhisper(0, "This does nothing until a GM claims it by touching it.");
    }

    on_rez(integer parameter)
    {
        pump();
    }

    changed(integer change)
    {
        // A region that restarts loses the replies that were on their way.
        if (change & CHANGED_REGION_START) dueAt = 0.0;
        pump();
    }

    touch_start(integer touches)
    {
        pump();
        while (touches-- && llStringLength(SERVER_URL))
        {
            key avatar = llDetectedKey(touches);
            vector there = llList2Vector(llGetObjectDetails(avatar, [OBJECT_POS]), 0);
            if (llGetAttached()) excuse(avatar, "This works only when it stands in the region, not when it is worn.");
            else if (objectId == "") enqueue(avatar, "claim");
            else enqueue(avatar, "touch&metres=" + (string)llFloor(llVecDist(llGetPos(), there)));
        }
        pump();
    }

    collision_start(integer count)
    {
        while (count-- && walks)
            if (llDetectedType(count) & AGENT) walkIn(llDetectedKey(count));
        pump();
    }

    sensor(integer count)
    {
        list before = inside;
        inside = [];
        while (count--)
        {
            inside += llDetectedKey(count);
            if (swept && llListFindList(before, [llDetectedKey(count)]) < 0) walkIn(llDetectedKey(count));
        }
        swept = TRUE;
        pump();
    }

    no_sensor()
    {
        inside = [];
        swept = TRUE;
    }

    listen(integer channel, string name, key speaker, string text)
    {
        // A nudge carries nothing, so a forged one costs only a request.
        key avatar = llGetOwnerKey(speaker);
        if (llListFindList(answering, [avatar]) < 0) return;
        if (objectId != "" || claimKey != "") enqueue(avatar, "check");
        pump();
    }

    http_response(key request, integer status, list metadata, string reply)
    {
        if (request != inFlight) return;
        list lines = llParseString2List(reply, ["\n"], []);
        integer whole = llList2String(lines, -1) == "end";
        string first = llList2String(llParseString2List(llList2String(lines, 0), [TAB], []), 1);
        if (whole && status == 429) fail((integer)first + 1, "");
        else if (status == 499 && llSubStringIndex(reply, "ASCII") > 0)
            fail(1.0, "This grid cannot reach the server while the region or this object's owner has a name with an"
                + " accent or a symbol in it.");
        else if (!whole) fail(0.0, "");
        else
        {
            inFlight = NULL_KEY;
            body = "";
            dueAt = llGetTime() + PACE_SECONDS;
            reply = "";
            while (lines != [])
            {
                obey(llParseStringKeepNulls(llList2String(lines, 0), [TAB], []));
                lines = llDeleteSubList(lines, 0, 0);
            }
        }
        pump();
    }

    timer()
    {
        pump();
    }
}
