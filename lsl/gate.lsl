string SERVER_URL = "";
string GATE_ID = "";
string GATE_KEY = "";
integer ATTACH = FALSE;             // TRUE also attaches the contents to arrivals. Each object needs the attacher script
integer GROUP_ONLY = FALSE;         // TRUE serves only those whose active group is this object's group
float ARRIVAL_METRES = 20.0;

// The hudserver gate, for Second Life and OpenSim 0.9.3. A touch hands out the objects in its contents: a HUD that
// holds no secret, and the titler. When such a HUD asks for a key, the gate learns its wearer from the grid, has them
// confirm, gets that avatar's own key from the server and passes it to that one object.
// Anyone who can open this script can act as any player: never give or sell the gate, or share it with a group.

integer NUDGE_CHANNEL = -48151101;
integer GATE_CHANNEL = -48151110;
integer KEY_CHANNEL = -48151111;
float TICK_SECONDS = 1.1;           // OpenSim allows one request a second
integer QUESTION_SECONDS = 120;
integer GIFT_SECONDS = 30;
integer ARRIVAL_SECONDS = 12;       // for an arrival's attachments to load and answer
integer MOST_WAITING = 30;
integer MOST_ARRIVALS = 10;         // at a time: the rest are found by a later scan
integer MOST_OBJECTS = 10;

string TAB;                         // the compiler turns a tab in a string into spaces
key owner;
string hudAddress;
string fault;                       // why the server refuses this gate, if it does

// Times are whole seconds of llGetTime().
list questions;                     // avatar, HUD, time, listen, channel. A channel of 0 means that two objects asked
list confirmed;                     // avatar, HUD. The first is the request in hand. No HUD means a check of the key
list touchers;                      // avatar, time. They get the contents unless their HUD asks for a key first
list served;                        // avatar, time
list arrivals;                      // avatar, time. They get the contents attached unless a HUD answers
list seen;                          // the tags of those in the region who have arrived
integer scannedAt;

string body;
key inFlight = NULL_KEY;
integer tries;
integer dueAt;

// A number that stands for an avatar, and is never 0. The attacher works it out in the same way.
integer tag(string avatar)
{
    return 1 + (integer)("0x" + llGetSubString(llSHA256String(avatar), 0, 6));
}

integer wears(key avatar, key object)
{
    return object != avatar && llGetOwnerKey(object) == avatar
        && llList2Integer(llGetObjectDetails(object, [OBJECT_ATTACHED_POINT]), 0);
}

list without(list pairs, key avatar)
{
    integer at = llListFindList(pairs, [avatar]);
    if (at < 0) return pairs;
    return llDeleteSubList(pairs, at, at + 1);
}

dropQuestion(integer at)
{
    if (at < 0) return;
    llListenRemove(llList2Integer(questions, at + 3));
    questions = llDeleteSubList(questions, at, at + 4);
}

// What the owner must put right before anything can be handed out, if anything.
string contentsFault()
{
    integer i = llGetInventoryNumber(INVENTORY_OBJECT);
    if (!i) return "Put the HUD and the titler in this object's Content tab.";
    if (i > MOST_OBJECTS) return "Leave at most " + (string)MOST_OBJECTS + " objects in the Content tab.";
    while (i--)
    {
        string name = llGetInventoryName(INVENTORY_OBJECT, i);
        if (~llGetInventoryPermMask(name, MASK_OWNER) & (PERM_COPY | PERM_TRANSFER))
            return "You may not both copy and transfer \"" + name + "\". Replace it with the builder's original.";
    }
    // With no group, the object would match everyone who has none active.
    if (GROUP_ONLY && llList2Key(llGetObjectDetails(llGetKey(), [OBJECT_GROUP]), 0) == NULL_KEY)
        return "Set this object's group in the General tab.";
    return "";
}

report()
{
    string why = fault;
    if (why == "") why = contentsFault();
    if (why == "") llSetText("Touch for the HUD", <1.0, 1.0, 1.0>, 1.0);
    else
    {
        llSetText("Out of order", <1.0, 0.6, 0.2>, 1.0);
        llOwnerSay("The gate is out of order. " + why);
    }
}

integer admits(key avatar)
{
    if (!GROUP_ONLY || llSameGroup(avatar)) return TRUE;
    llRegionSayTo(avatar, 0, "This is for group members. Make the group your active one, and touch the gate.");
    return FALSE;
}

// An attachment has asked for its wearer's key.
ask(key avatar, key hud, string name)
{
    if (llListFindList(confirmed, [avatar, hud]) >= 0 || !admits(avatar)) return;
    integer channel = -1000000000 - tag(GATE_KEY + (string)llGenerateKey());
    integer at = llListFindList(questions, [avatar]);
    if (at >= 0)
    {
        key earlier = llList2Key(questions, at + 1);
        integer isRecent = (integer)llGetTime() - llList2Integer(questions, at + 2) < 5;
        integer wasTwo = !llList2Integer(questions, at + 4);
        if (isRecent && (wasTwo || earlier == hud)) return;
        // One of two may be copying the other's name, so neither is asked about.
        if (earlier != hud && wears(avatar, earlier))
        {
            channel = 0;
            hud = earlier;
        }
        dropQuestion(at);
    }
    if (llGetListLength(questions) / 5 + llGetListLength(confirmed) / 2 >= MOST_WAITING)
        llRegionSayTo(avatar, 0, "The gate is busy. Touch it again in a minute.");
    else if (channel)
    {
        questions += [avatar, hud, (integer)llGetTime(), llListen(channel, "", avatar, ""), channel];
        llDialog(avatar, "Link \"" + llGetSubString(name, 0, 39) + "\" to your characters here? It will act as you, and any"
            + " HUD that you used before will stop.\nChoose No unless that is this sim's HUD.", ["Link", "No"], channel);
    }
    else
    {
        questions += [avatar, hud, (integer)llGetTime(), 0, 0];
        llRegionSayTo(avatar, 0, "Two of your attachments asked to be linked, so neither was. Take off any second HUD and"
            + " anything that you do not trust. Then take the HUD off and put it on again.");
    }
}

give(key avatar)
{
    if (llListFindList(served, [avatar]) >= 0) return;
    served += [avatar, (integer)llGetTime()];
    if (fault != "" || contentsFault() != "")
    {
        llRegionSayTo(avatar, 0, "This gate is out of order. Tell whoever runs the sim.");
        report();
        // The server may have been put right since.
        if (fault != "" && hudAddress != "" && confirmed == []) confirmed = [owner, (key)NULL_KEY];
    }
    else if (admits(avatar))
    {
        list names;
        integer i = llGetInventoryNumber(INVENTORY_OBJECT);
        while (i--) names += llGetInventoryName(INVENTORY_OBJECT, i);
        llRegionSayTo(avatar, 0, "Accept the folder \"" + llGetObjectName() + "\", take off any older HUD, and add what is in"
            + " it to your outfit. Then choose Link.");
        llGiveInventoryList(avatar, llGetObjectName(), names);
    }
}

// Notes who has come within range since they entered the region, and asks whether they wear a HUD.
scan()
{
    list agents = llGetAgentList(AGENT_LIST_REGION, []);
    list still;
    integer i = llGetListLength(agents);
    while (i--)
    {
        key agent = llList2Key(agents, i);
        integer number = tag(agent);
        list found = llGetObjectDetails(agent, [OBJECT_POS]);
        if (llListFindList(seen, [number]) >= 0) still += number;
        else if (found != [] && llVecDist(llGetPos(), llList2Vector(found, 0)) <= ARRIVAL_METRES
            && llGetListLength(arrivals) < 2 * MOST_ARRIVALS && (!GROUP_ONLY || llSameGroup(agent)))
        {
            still += number;
            arrivals += [agent, (integer)llGetTime()];
        }
    }
    seen = still;
    for (i = 0; i < llGetListLength(arrivals); i += 2) llRegionSayTo(llList2Key(arrivals, i), NUDGE_CHANNEL, "nudge");
}

// Ends the request in hand, with words for whoever was waiting on it.
finish(string words)
{
    if (words != "") llRegionSayTo(llList2Key(confirmed, 0), 0, words);
    confirmed = llDeleteSubList(confirmed, 0, 1);
    body = "";
    tries = 0;
}

failed(integer seconds)
{
    inFlight = NULL_KEY;
    // A fifth server error within a minute silences a Second Life script.
    if (seconds < 16) seconds = 16;
    dueAt = (integer)llGetTime() + seconds;
    if (tries == 1) llRegionSayTo(llList2Key(confirmed, 0), 0, "The server is busy or not answering. Still trying.");
    else if (tries >= 3) while (confirmed != []) finish("The server is not answering. Touch the gate again later.");
}

send()
{
    key avatar = llList2Key(confirmed, 0);
    key hud = llList2Key(confirmed, 1);
    if (body == "")
    {
        string command = "link";
        if (hud == NULL_KEY) command = "check";
        else if (!wears(avatar, hud))
        {
            finish("Your HUD was taken off, so nothing was linked.");
            return;
        }
        body = "object=" + GATE_ID + "&avatar=" + (string)avatar + "&id=" + (string)llGenerateKey()
            + "&time=" + (string)llGetUnixTime() + "&cmd=" + command;
    }
    ++tries;
    dueAt = (integer)llGetTime() + 65;
    // OpenSim cannot send a request from a prim whose name has an accent or a symbol in it.
    string name = llGetObjectName();
    integer odd = llStringLength(llStringToBase64(name + name + name)) != 4 * llStringLength(name);
    if (odd) llSetObjectName("Gate");
    inFlight = llHTTPRequest(SERVER_URL, [HTTP_METHOD, "POST", HTTP_MIMETYPE, "application/x-www-form-urlencoded",
        HTTP_CUSTOM_HEADER, "X-Hud-Signature", llSHA256String(GATE_KEY + ":" + llSHA256String(GATE_KEY + "|" + body))], body);
    if (odd) llSetObjectName(name);
    if (inFlight == NULL_KEY) failed(45);
    else if (inFlight == "")
    {
        inFlight = NULL_KEY;
        dueAt = 0;
        finish("This grid does not let scripts reach the server's address.");
    }
}

default
{
    state_entry()
    {
        TAB = llChar(9);
        owner = llGetOwner();
        if (!llStringLength(SERVER_URL) || !llStringLength(GATE_KEY))
            fault = "This script has no server address or key. Paste in the gate script from the Set-up page.";
        else
        {
            hudAddress = llDumpList2String(llParseStringKeepNulls(SERVER_URL, ["/object/v1/"], []), "/hud/v1/");
            confirmed = [owner, (key)NULL_KEY];
            llListen(GATE_CHANNEL, "", NULL_KEY, "");
        }
        report();
        llSetTimerEvent(TICK_SECONDS);
    }

    on_rez(integer parameter)
    {
        llResetScript();
    }

    changed(integer change)
    {
        if (llGetOwner() != owner) llResetScript();
        if (change & CHANGED_INVENTORY) report();
    }

    touch_start(integer touches)
    {
        while (touches--)
        {
            key avatar = llDetectedKey(touches);
            if (llListFindList(touchers, [avatar]) < 0 && llGetListLength(touchers) < 2 * MOST_WAITING)
            {
                touchers += [avatar, (integer)llGetTime()];
                llRegionSayTo(avatar, NUDGE_CHANNEL, "nudge");
            }
        }
    }

    listen(integer channel, string name, key speaker, string text)
    {
        key avatar = llGetOwnerKey(speaker);
        if (channel != GATE_CHANNEL)
        {
            // Only the avatar is listened to on this channel, and no object can speak as an avatar.
            integer at = llListFindList(questions, [speaker]);
            if (at < 0 || llList2Integer(questions, at + 4) != channel) return;
            if (text == "Link") confirmed += llList2List(questions, at, at + 1);
            dropQuestion(at);
            // Another gate here asked too, and a second key would void the first.
            llRegionSay(GATE_CHANNEL, (string)speaker);
        }
        // A HUD gives its server's address, after 1 if it wants a key and 0 if it does not.
        else if (llDeleteSubString(text, 0, 0) == hudAddress && wears(avatar, speaker))
        {
            arrivals = without(arrivals, avatar);
            if (llGetSubString(text, 0, 0) != "1") return;
            touchers = without(touchers, avatar);
            ask(avatar, speaker, name);
        }
        else if (avatar == owner && llListFindList(questions, [(key)text]) % 5 == 0)
            dropQuestion(llListFindList(questions, [(key)text]));
    }

    http_response(key request, integer status, list metadata, string reply)
    {
        if (request != inFlight) return;
        list words = llParseString2List(reply, ["\n", TAB], []);
        string verb = llList2String(words, 0);
        string first = llList2String(words, 1);
        if (status == 429 || llList2String(words, -1) != "end")
        {
            failed(0);
            return;
        }
        inFlight = NULL_KEY;
        dueAt = 0;
        string earlierFault = fault;
        fault = "";
        if (status != 200)
        {
            fault = "The server refuses it: " + first + " The Gate page makes a new one.";
            first = "This gate is out of order. Tell whoever runs the sim.";
        }
        else if (verb == "own")
        {
            key hud = llList2Key(confirmed, 1);
            // Said to the object, not to the avatar, so that their other attachments do not hear it.
            if (wears(llList2Key(confirmed, 0), hud))
            {
                llRegionSayTo(hud, KEY_CHANNEL, first);
                first = "Your HUD is linked. It now works in every region.";
            }
            else first = "Your HUD was taken off before it was linked. Put it on again here.";
        }
        finish(first);
        if (fault != earlierFault) report();
    }

    timer()
    {
        integer now = (integer)llGetTime();
        while (questions != [] && now - llList2Integer(questions, 2) > QUESTION_SECONDS) dropQuestion(0);
        while (served != [] && now - llList2Integer(served, 1) >= GIFT_SECONDS) served = llDeleteSubList(served, 0, 1);
        if (confirmed != [] && now >= dueAt)
        {
            if (inFlight == NULL_KEY) send();
            else failed(0);
        }
        if (touchers != [] && now - llList2Integer(touchers, 1) >= 2)
        {
            give(llList2Key(touchers, 0));
            touchers = llDeleteSubList(touchers, 0, 1);
        }
        // A full region's list takes a third of the free memory, so arrivals wait while the gate is crowded.
        integer load = llGetListLength(questions + confirmed + touchers + served);
        integer attaches = ATTACH && fault == "" && load <= 40;
        if (attaches && now - scannedAt >= 4)
        {
            scannedAt = now;
            scan();
        }
        else if (attaches && arrivals != [] && now - llList2Integer(arrivals, 1) >= ARRIVAL_SECONDS)
        {
            integer i = llGetInventoryNumber(INVENTORY_OBJECT) * (contentsFault() == "");
            while (i--)
                llRezObject(llGetInventoryName(INVENTORY_OBJECT, i), llGetPos(), ZERO_VECTOR, ZERO_ROTATION,
                    tag(llList2String(arrivals, 0)));
            arrivals = llDeleteSubList(arrivals, 0, 1);
        }
        // A float loses its fractions after months, so the clock starts again when nothing depends on it.
        if (now > 86400 && !load && arrivals == [])
        {
            llResetTime();
            scannedAt = 0;
            dueAt = 0;
        }
        // Set again each time, so that a late tick never brings the next request too soon.
        llSetTimerEvent(TICK_SECONDS);
    }
}
