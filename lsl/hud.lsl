string SERVER_URL = "";
string HUD_SECRET = "";
integer HUD_VERSION = 1;

// The hudserver HUD, for Second Life and OpenSim 0.9.3. It signs a command, sends it and carries out the reply.
// Anyone who can open this script can read the secret: give it out without modify permission.

integer NUDGE_CHANNEL = -48151101;
integer TITLER_CHANNEL = -48151102;
integer MAX_WAITING = 8;
integer MAX_WAITING_CHARACTERS = 1200;
integer MAX_BODY_CHARACTERS = 4700; // signing holds two copies, at two bytes a character
integer MAX_MENUS = 4;
integer MAX_TRIES = 9;
integer GIVE_UP_SECONDS = 180;
integer REPLY_KEPT_SECONDS = 840;   // a minute short of the server's 15
float MENU_SECONDS = 900.0;
float ANSWER_SECONDS = 65.0;        // just past the longer of the platforms' own timeouts
float PACE_SECONDS = 1.05;          // OpenSim allows one request a second after a burst of three
float SYNC_GAP_SECONDS = 3.0;
string MEMO = "hudserver";

string TAB;                         // the compiler turns a tab in a string into spaces
integer filled;
key wearer;
integer worn;
string endpoint;
string personalKey;
integer typedChannel = 11;
integer typedListen;
integer nudgeListen;
float heartbeatSeconds = 300.0;

// Names ending in At are llGetTime() values; names ending in Unix go on counting while the HUD is put away.
list waiting;                       // commands, each after a "c" if heard in chat or else a "-"
string body;                        // the request in hand, kept so that a resend is identical
integer bodyUnix;
integer isSync;
integer tries;
key inFlight = NULL_KEY;
float answerAt;
float holdAt;
float paceAt;
list failedAt;

integer syncWanted;
float syncAt;
float heartbeatAt;
integer syncFailures;
string lostSync;                    // its reply may hold messages, so it is asked for again
integer lostSyncUnix;

string newAddress;
string failedAddress;
float failedAddressAt;

list menuChannels;
list menuListens;
list menuCommands;
list menuClosesAt;

string prompt;
string hover;
integer away;
string complaint;
list buttonCommands;
string layoutHash;

tell(string text)
{
    // Some viewers obey owner chat that starts with @.
    if (llGetSubString(text, 0, 0) == "@") text = " " + text;
    llOwnerSay(text);
}

// A click always gets its answer; background trouble is told once.
complain(string text)
{
    if (!isSync || text != complaint) tell(text);
    complaint = text;
}

show(string text, integer isAway)
{
    if (text == hover && isAway == away) return;
    hover = text;
    away = isAway;
    vector colour = <1.0, 1.0, 1.0>;
    if (away) colour = <1.0, 0.6, 0.2>;
    llSetText(text, colour, 1.0);
}

string sign(string secret, string text)
{
    return llSHA256String(secret + ":" + llSHA256String(secret + "|" + text));
}

string memoPassword()
{
    // No request looks like this text, so the password is never a signature that was sent.
    return sign(HUD_SECRET, MEMO + SERVER_URL);
}

remember()
{
    // Linkset data goes along with a copy. Where the next owner could add a script to read it, leave the key out.
    string kept = personalKey;
    if (llGetObjectPermMask(MASK_NEXT) & PERM_MODIFY) kept = "";
    llLinksetDataWriteProtected(MEMO, (string)wearer + TAB + endpoint + TAB + kept, memoPassword());
}

recall()
{
    endpoint = SERVER_URL;
    list memo = llParseStringKeepNulls(llLinksetDataReadProtected(MEMO, memoPassword()), [TAB], []);
    if (llList2String(memo, 0) == (string)wearer)
    {
        endpoint = llList2String(memo, 1);
        personalKey = llList2String(memo, 2);
    }
    remember();
    // Another community's entry has another password, and only a full reset removes it.
    if (llLinksetDataReadProtected(MEMO, memoPassword()) == "") llLinksetDataReset();
}

closeMenu(integer i)
{
    llListenRemove(llList2Integer(menuListens, i));
    menuChannels = llDeleteSubList(menuChannels, i, i);
    menuListens = llDeleteSubList(menuListens, i, i);
    menuCommands = llDeleteSubList(menuCommands, i, i);
    menuClosesAt = llDeleteSubList(menuClosesAt, i, i);
}

// The answer is sent after the start of a command. Returns the channel, which others cannot guess.
integer openMenu(string commandStart)
{
    if (llGetListLength(menuChannels) >= MAX_MENUS) closeMenu(0);
    integer channel = -1000000000 - (integer)("0x" + llGetSubString(sign(HUD_SECRET, llGenerateKey()), 0, 6));
    menuChannels += channel;
    menuListens += llListen(channel, "", wearer, "");
    menuCommands += commandStart;
    menuClosesAt += llGetTime() + MENU_SECONDS;
    return channel;
}

string takePrompt()
{
    string text = prompt;
    prompt = "";
    if (text == "") return " ";
    return text;
}

openDialog(string commandStart, list labels)
{
    // The viewer fills the bottom row first.
    list rows;
    while (llGetListLength(labels) > 3)
    {
        rows += llList2List(labels, -3, -1);
        labels = llDeleteSubList(labels, -3, -1);
    }
    llDialog(wearer, takePrompt(), rows + labels, openMenu(commandStart));
}

list box(vector size, vector colour, float alpha)
{
    return [PRIM_SIZE, size, PRIM_COLOR, ALL_SIDES, colour, alpha,
        PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, ZERO_VECTOR, 0.0];
}

layOut(list buttons)
{
    integer boxes = llGetNumberOfPrims() - 1;
    string hash = llMD5String(llDumpList2String(buttons, TAB), boxes);
    if (hash == layoutHash) return;
    layoutHash = hash;
    buttonCommands = [];
    integer count = llGetListLength(buttons) / 3;
    if (count > 12) count = 12;
    if (count > boxes) count = boxes;
    llSetLinkPrimitiveParamsFast(LINK_THIS,
        box(<0.01, 0.16, 0.04>, <0.15, 0.17, 0.22>, 1.0) + [PRIM_ROT_LOCAL, ZERO_ROTATION]);
    integer i;
    for (i = 0; i < boxes; ++i)
    {
        // A see-through box still catches clicks, so a spare one shrinks and goes behind the root.
        list look = box(<0.01, 0.01, 0.01>, ZERO_VECTOR, 0.0);
        vector place = <0.02, 0.0, 0.0>;
        vector ink = <1.0, 1.0, 1.0>;
        string label = "";
        if (i < count)
        {
            label = llList2String(buttons, i * 3);
            vector colour = (vector)llList2String(buttons, i * 3 + 1);
            buttonCommands += llList2String(buttons, i * 3 + 2);
            if ((colour * <0.3, 0.6, 0.1>) > 0.6) ink = ZERO_VECTOR;
            look = box(<0.055, 0.1, 0.01>, colour, 1.0);
            place = <0.0, ((count - 1) * 0.5 - i) * 0.105, -0.053>;
        }
        // Text floats above a box by its Z size. Tipped over so that Z is the thin side, it wears its label.
        llSetLinkPrimitiveParamsFast(i + 2, look + [PRIM_POS_LOCAL, place,
            PRIM_ROT_LOCAL, <0.0, 0.707107, 0.0, 0.707107>, PRIM_TEXT, label, ink, 1.0]);
    }
}

// The keys in chat range, nearest first, as the last field of a request.
string nearField()
{
    list agents = llGetAgentList(AGENT_LIST_REGION, []);
    vector here = llGetPos();
    list order;
    integer i = llGetListLength(agents);
    if (i > 128) i = 128;
    while (i > 0)
    {
        --i;
        key agent = llList2Key(agents, i);
        list found = llGetObjectDetails(agent, [OBJECT_POS]);
        float metres = llVecDist(here, llList2Vector(found, 0));
        // Distance and index share one integer, which takes far less memory than a second list of keys.
        if (found != [] && agent != wearer && metres <= 20.0) order += (integer)(metres * 100.0) * 128 + i;
    }
    order = llListSort(order, 1, TRUE);
    string field;
    string separator = "&near=";
    for (i = 0; i < llGetListLength(order) && i < 100; ++i)
    {
        field += separator + llList2String(agents, llList2Integer(order, i) % 128);
        separator = ",";
    }
    return field;
}

nudge(string who)
{
    if (who != "near")
    {
        if ((key)who) llRegionSayTo(who, NUDGE_CHANNEL, "nudge");
        return;
    }
    integer at = llSubStringIndex(body, "&near=");
    if (at < 0) return;
    for (at += 6; at < llStringLength(body); at += 37) nudge(llGetSubString(body, at, at + 35));
}

begin(string entry)
{
    isSync = entry == "-sync";
    tries = 0;
    bodyUnix = llGetUnixTime();
    body = "";
    if (!isSync) body = nearField();
    if (llGetSubString(entry, 0, 0) == "c") body = "&via=chat" + body;
    entry = "avatar=" + (string)wearer + "&id=" + (string)llGenerateKey() + "&time=" + (string)bodyUnix
        + "&hud=" + (string)HUD_VERSION + "&cmd=" + llEscapeURL(llDeleteSubString(entry, 0, 0));
    if (llStringLength(entry) + llStringLength(body) <= MAX_BODY_CHARACTERS) body = entry + body;
    else
    {
        body = "";
        tell("That is too long to send with so many people near. Shorten it and try again.");
    }
}

beginSync()
{
    begin("-sync");
    syncAt = llGetTime() + SYNC_GAP_SECONDS;
    heartbeatAt = llGetTime() + heartbeatSeconds;
    if (lostSync != "" && newAddress == "" && bodyUnix - lostSyncUnix < REPLY_KEPT_SECONDS)
    {
        // Its reply may be an old one, so a fresh sync stays wanted.
        body = lostSync;
        bodyUnix = lostSyncUnix;
        tries = 1;
        syncWanted = TRUE;
        return;
    }
    syncWanted = FALSE;
    llListenControl(nudgeListen, TRUE);
}

dropWaiting()
{
    if (waiting != []) tell("Clicks that were still waiting were not sent: " + (string)llGetListLength(waiting) + ".");
    waiting = [];
}

giveUp()
{
    body = "";
    prompt = "The server did not confirm your last action, so its outcome is unknown. Check your history (/"
        + (string)typedChannel + " history) before you repeat it.";
    tell(prompt);
    dropWaiting();
    openDialog("", ["History", "Close"]);
}

// A sync without an answer is set aside, so that it never stands in front of a click.
setSyncAside()
{
    lostSync = body;
    lostSyncUnix = bodyUnix;
    body = "";
    syncWanted = TRUE;
    llListenControl(nudgeListen, TRUE);
}

syncLater()
{
    setSyncAside();
    if (syncFailures < 5) ++syncFailures;
    syncAt = llGetTime() + 3.0 * llPow(2.5, syncFailures);
}

stayPut()
{
    failedAddress = newAddress;
    failedAddressAt = llGetTime() + 600.0;
    newAddress = "";
    setSyncAside();
}

// Arranges to ask again. With no wait given, there was no usable answer, though the server may have acted.
fail(float waitSeconds)
{
    float now = llGetTime();
    inFlight = NULL_KEY;
    holdAt = now + waitSeconds;
    if (!isSync || newAddress != "")
    {
        float backOff = llPow(2.0, tries);
        if (backOff > 30.0) backOff = 30.0;
        if (backOff > waitSeconds) holdAt = now + backOff;
    }
    // A fifth server error within a minute silences a Second Life script.
    if (waitSeconds == 0.0) failedAt += now;
    if (llGetListLength(failedAt) == 4)
    {
        if (holdAt < llList2Float(failedAt, 0) + 62.0) holdAt = llList2Float(failedAt, 0) + 62.0;
        failedAt = llDeleteSubList(failedAt, 0, 0);
    }
    if (newAddress != "")
    {
        if (tries >= 3) stayPut();
        return;
    }
    show(hover, TRUE);
    if (isSync)
    {
        syncLater();
        if (syncFailures == 2) complain("The server is not answering. The HUD will reconnect by itself.");
    }
    else if (tries >= MAX_TRIES) giveUp();
    else if (tries == 2) complain("The server is busy or not answering. Still trying: no need to click again.");
}

// Something other than the server answered, and would answer a resend in the same way.
misdirected(string why)
{
    if (newAddress != "")
    {
        stayPut();
        return;
    }
    show(hover, TRUE);
    complain(why + " The server may be off or have a new address: tell whoever runs it.");
    if (isSync) syncLater();
    else if (tries > 1) giveUp();
    body = "";
}

send()
{
    list options = [HTTP_METHOD, "POST", HTTP_MIMETYPE, "application/x-www-form-urlencoded",
        HTTP_CUSTOM_HEADER, "X-Hud-Signature", sign(HUD_SECRET, body)];
    if (personalKey != "") options += [HTTP_CUSTOM_HEADER, "X-Hud-Staff-Signature", sign(personalKey, body)];
    string address = endpoint;
    if (newAddress != "") address = newAddress;
    ++tries;
    inFlight = llHTTPRequest(address, options, body);
    float now = llGetTime();
    answerAt = now + ANSWER_SECONDS;
    if (paceAt < now - PACE_SECONDS) paceAt = now - PACE_SECONDS;
    paceAt += PACE_SECONDS;
    // The wearer's other objects share a throttle, which only silence clears.
    if (inFlight == NULL_KEY) fail(45.0);
    else if (inFlight == "")
    {
        inFlight = NULL_KEY;
        misdirected("This grid does not let scripts reach the server's address.");
    }
}

// When the next request may go, or the one in flight is taken as lost.
float dueAt()
{
    if (inFlight != NULL_KEY) return answerAt;
    float at = paceAt;
    if (at < holdAt) at = holdAt;
    if (body != "" || newAddress != "" || waiting != []) return at;
    if (at < syncAt) at = syncAt;
    if (!syncWanted && at < heartbeatAt) at = heartbeatAt;
    return at;
}

// Every event ends here: do what is due, then set the one timer for whatever comes next.
pump()
{
    if (llGetOwner() != wearer) llResetScript();
    if (!worn || !llGetAttached()) return;
    while (menuChannels != [] && llList2Float(menuClosesAt, 0) <= llGetTime()) closeMenu(0);
    if (dueAt() <= llGetTime())
    {
        if (inFlight != NULL_KEY) fail(0.0);
        else if (body != "" && !isSync && llGetUnixTime() - bodyUnix > GIVE_UP_SECONDS) giveUp();
        else
        {
            // Only a sync tries a new address: a click resent to a second server could act twice.
            if (body == "" && newAddress == "" && waiting != [])
            {
                begin(llList2String(waiting, 0));
                waiting = llDeleteSubList(waiting, 0, 0);
            }
            else if (body == "") beginSync();
            if (body != "") send();
        }
    }
    float at = dueAt();
    if (menuChannels != [] && llList2Float(menuClosesAt, 0) < at) at = llList2Float(menuClosesAt, 0);
    at -= llGetTime();
    if (at < 0.05) at = 0.05;
    llSetTimerEvent(at);
}

enqueue(string entry)
{
    if (llGetListLength(waiting) < MAX_WAITING
        && llStringLength((string)waiting) + llStringLength(entry) <= MAX_WAITING_CHARACTERS) waiting += entry;
    else tell("Too many clicks are waiting for the server, so that one was dropped.");
}

listenOn(integer channel)
{
    if (typedListen) llListenRemove(typedListen);
    typedChannel = channel;
    typedListen = llListen(channel, "", wearer, "");
}

obey(list lines)
{
    integer mores;
    while (lines != [])
    {
        list args = llParseStringKeepNulls(llList2String(lines, 0), [TAB], []);
        lines = llDeleteSubList(lines, 0, 0);
        string verb = llList2String(args, 0);
        string first = llList2String(args, 1);
        integer number = (integer)first;
        args = llDeleteSubList(args, 0, 0);
        if (verb == "status") show(llDumpList2String(args, "\n"), FALSE);
        else if (verb == "buttons") layOut(args);
        else if (verb == "prompt") prompt = llDumpList2String(args, "\n");
        else if (first == "") verb = "";
        else if (verb == "say") llSay(0, first);
        else if (verb == "tell" || verb == "refused") tell(first);
        else if (verb == "dialog") openDialog("pick " + first + " ", llDeleteSubList(llList2List(args, 0, 12), 0, 0));
        else if (verb == "textbox") llTextBox(wearer, takePrompt(), openMenu("pick " + first + " "));
        else if (verb == "url") llLoadURL(wearer, llGetSubString(takePrompt(), 0, 253), first);
        else if (verb == "titler") llRegionSayTo(wearer, TITLER_CHANNEL, llDumpList2String(args, TAB));
        else if (verb == "heartbeat" && number > 0)
        {
            if (number < 10) number = 10;
            heartbeatAt += number - heartbeatSeconds;
            heartbeatSeconds = number;
        }
        else if (verb == "nudge")
        {
            for (number = 0; number < llGetListLength(args); ++number) nudge(llList2String(args, number));
        }
        // The rest of a reply goes ahead of clicks, and has room even when they have filled the queue.
        else if (verb == "more" && llGetListLength(waiting) < MAX_WAITING * 2)
        {
            waiting = llListInsertList(waiting, ["-" + first], mores);
            ++mores;
        }
        else if (verb == "channel" && number != 0 && number != typedChannel) listenOn(number);
        else if (verb == "key")
        {
            personalKey = first;
            remember();
        }
        else if (verb == "server" && first != endpoint && (first != failedAddress || llGetTime() > failedAddressAt))
        {
            integer isWeb = llSubStringIndex(first, "https://") == 0 || llSubStringIndex(first, "http://") == 0;
            if (isWeb && llSubStringIndex(first, " ") < 0) newAddress = first;
        }
    }
}

receive(integer status, string reply)
{
    inFlight = NULL_KEY;
    list lines = llParseString2List(reply, ["\n"], []);
    integer whole = llList2String(lines, -1) == "end";
    integer retry = llSubStringIndex("\n" + reply, "\nretry" + TAB);
    if (whole && retry >= 0 && status < 499)
    {
        float seconds = (float)llGetSubString(reply, retry + 6, retry + 12);
        if (seconds > 120.0) seconds = 120.0;
        fail(seconds);
    }
    else if (status >= 499 || status == 408 || status == 429) fail(0.0);
    else if (status >= 300 && status < 400) misdirected("The server's address redirects somewhere else.");
    else if (!whole)
    {
        if (status == 200 && llGetSubString(llStringTrim(reply, STRING_TRIM_HEAD), 0, 0) != "<") fail(0.0);
        else misdirected("Something else answered at the server's address (HTTP " + (string)status + ").");
    }
    else if (status != 200 && newAddress != "") stayPut();
    else if (status != 200 && isSync)
    {
        // A lost sync that never arrived has gone stale, which is no news to the wearer.
        if (body != lostSync)
        {
            show(hover, TRUE);
            complain(llList2String(llParseString2List(reply, [TAB, "\n"], []), 1));
        }
        lostSync = "";
        body = "";
    }
    else
    {
        if (newAddress != "")
        {
            endpoint = newAddress;
            newAddress = "";
            remember();
        }
        if (body == lostSync) lostSync = "";
        if (status == 200)
        {
            if (syncFailures) syncAt = 0.0;
            if (isSync && complaint != "") tell("The server is back.");
            complaint = "";
            syncFailures = 0;
            show(hover, FALSE);
        }
        obey(lines);
        body = "";
    }
}

// Says what is left to do, if anything, before the HUD can work.
integer ready()
{
    if (!filled)
        tell("This script has no server address or secret yet. Run \"hudserver hud\" on the server and paste what it prints here instead.");
    else if (llGetLinkNumber() > 1) tell("Move this script to the root box: the one that was selected last when linking.");
    else
    {
        if (!llGetAttached()) tell("Take this object, then right-click it in your inventory and choose Attach to HUD.");
        // A giver cannot see this script's permissions, and sees the object's only as its inventory shows them.
        if (llGetObjectPermMask(MASK_NEXT) & PERM_MODIFY)
            tell("The next owner could add a script to this object. Rez it and untick its Modify before you give it out.");
        if (llGetInventoryPermMask(llGetScriptName(), MASK_NEXT) & PERM_MODIFY)
            tell("The next owner could read the secret. Untick Modify on this script before you give it out.");
        return llGetAttached();
    }
    return FALSE;
}

stop()
{
    worn = FALSE;
    llSetTimerEvent(0.0);
    while (menuChannels != []) closeMenu(0);
    if (typedListen) llListenRemove(typedListen);
    if (nudgeListen) llListenRemove(nudgeListen);
    typedListen = 0;
    nudgeListen = 0;
}

start()
{
    if (llGetOwner() != wearer) llResetScript();
    stop();
    if (filled) remember();
    if (!ready()) return;
    worn = TRUE;
    integer point = llGetAttached();
    if (point < ATTACH_HUD_CENTER_2 || point > ATTACH_HUD_BOTTOM_RIGHT)
        tell("This is on your body, where others see it. Detach it and choose Attach to HUD.");
    // A float loses its fractions after months of wear, so the clock starts again at each attach.
    float elapsed = llGetAndResetTime();
    holdAt -= elapsed;
    paceAt -= elapsed;
    integer i;
    for (i = 0; i < llGetListLength(failedAt); ++i)
        failedAt = llListReplaceList(failedAt, [llList2Float(failedAt, i) - elapsed], i, i);
    failedAddress = "";
    syncAt = 0.0;
    syncWanted = TRUE;
    inFlight = NULL_KEY;
    if (isSync && body != "") setSyncAside();
    dropWaiting();
    if (hover == "") show("Connecting...", FALSE);
    listenOn(typedChannel);
    nudgeListen = llListen(NUDGE_CHANNEL, "", NULL_KEY, "nudge");
    llRequestPermissions(wearer, PERMISSION_TAKE_CONTROLS);
    pump();
}

default
{
    state_entry()
    {
        TAB = llUnescapeURL("%09");
        wearer = llGetOwner();
        filled = llStringLength(SERVER_URL) && llStringLength(HUD_SECRET);
        if (filled) recall();
        start();
    }

    on_rez(integer parameter)
    {
        // When worn, attach follows.
        if (llGetOwner() != wearer || !llGetAttached()) start();
    }

    attach(key avatar)
    {
        if (avatar) start();
        else stop();
    }

    changed(integer change)
    {
        if (change & CHANGED_LINK)
        {
            layoutHash = "";
            buttonCommands = [];
        }
        // A reply cannot follow its object into another region.
        if ((change & CHANGED_REGION) && inFlight != NULL_KEY) answerAt = 0.0;
        if (change & (CHANGED_REGION | CHANGED_TELEPORT | CHANGED_LINK)) syncWanted = TRUE;
        pump();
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

    touch_start(integer touches)
    {
        integer i;
        for (i = 0; i < touches; ++i)
        {
            if (llDetectedKey(i) == llGetOwner())
            {
                integer button = llDetectedLinkNumber(i) - 2;
                if (!worn) ready();
                else if (button >= 0 && button < llGetListLength(buttonCommands))
                    enqueue("-" + llList2String(buttonCommands, button));
                else enqueue("-menu");
            }
        }
        pump();
    }

    listen(integer channel, string name, key speaker, string text)
    {
        integer menu = llListFindList(menuChannels, [channel]);
        if (channel == NUDGE_CHANNEL)
        {
            // Deaf until the sync goes out: it covers any nudge before it, and a flood cannot fill the event queue.
            llListenControl(nudgeListen, FALSE);
            syncWanted = TRUE;
            if (syncAt > llGetTime() + 30.0) syncAt = llGetTime() + 30.0;
        }
        else if (speaker != wearer) return;
        else if (menu >= 0)
        {
            string commandStart = llList2String(menuCommands, menu);
            closeMenu(menu);
            if (commandStart != "") enqueue("-" + commandStart + llStringTrim(text, STRING_TRIM));
            else if (text == "History") enqueue("-history");
        }
        else if (channel == typedChannel && llStringTrim(text, STRING_TRIM) != "") enqueue("c" + text);
        pump();
    }

    http_response(key request, integer status, list metadata, string reply)
    {
        if (request != inFlight || !worn || llGetOwner() != wearer) return;
        receive(status, reply);
        reply = "";
        pump();
    }

    timer()
    {
        pump();
    }
}
