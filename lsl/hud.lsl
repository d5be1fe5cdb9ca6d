string SERVER_URL = "";
string HUD_SECRET = "";
integer HUD_VERSION = 2;

// The hudserver HUD, for Second Life and OpenSim 0.9.3. It signs a command, sends it and carries out the reply.
// With HUD_SECRET filled in, anyone who can open this script can read it: give it out without modify permission.
// With HUD_SECRET empty, it signs with the wearer's own key, which it gets from a gate and keeps only in memory.
//
// A script has 64 KB for its code and data together, and each function costs about 570 bytes of that. So the
// functions are few, and long text waits in the object's linkset data, which is not counted. Its entries are:
//     hudserver        the wearer, the server's address and the personal key
//     click, sync      the request of each kind that has no answer yet, kept so that a resend is identical
//     box2, box3 ...   each box's command
//     1, 2, 3 ...      waiting commands, each after a "c" if it was heard in chat or else a "-"

integer NUDGE_CHANNEL = -48151101;
integer TITLER_CHANNEL = -48151102;
integer GATE_CHANNEL = -48151110;
integer KEY_CHANNEL = -48151111;
float PACE_SECONDS = 1.05;          // OpenSim allows one request a second after a burst of three

string TAB;                         // the compiler turns a tab in a string into spaces
string password;                    // for the linkset data; empty until SERVER_URL is filled in
key wearer;
integer worn;
integer onScreen;
string endpoint = SERVER_URL;
string signingKey = HUD_SECRET;     // or else the own key; empty until a gate gives one
string personalKey;
integer leastFree = 65536;

integer typedChannel = 11;
integer typedListen;
integer speechChannel;
integer speechListen;
integer posts;                      // lines said on the speech channel. Only this count is sent
integer menuChannel;
integer menuListen;
integer nudgeListen;
integer keyListen;

string hover = "Connecting...";
string complaint;
string row;                         // the server's name for the buttons as they are laid out
string voice;                       // the name that the wearer speaks under
string prompt = " ";
string menuToken;
integer movedOn;                    // whether the wearer has clicked or typed a command since that menu opened

// Names ending in At are llGetTime() values. Unix times go on counting while the HUD is put away.
list waiting;
integer lastEntry;
integer place;                      // in the queue, of the last command that the reply in hand asked for
string kind;                        // of the request in hand: "click" or "sync", or "refused" for its key
string address;
key inFlight = NULL_KEY;
integer tries;
float answerAt;
float sendAt;
list failedUnix = [0, 0, 0, 0];
integer syncWanted;
integer syncFailures;
float syncedAt;
integer heartbeatSeconds = 300;
string newAddress;
float moveAt;

string sign(string secret, string text)
{
    return llSHA256String(secret + ":" + llSHA256String(secret + "|" + text));
}

// Says words under a name other than the HUD's. Nothing here reaches the server.
speak(string name, string text)
{
    // The words may start with any of these, in any order. Each pair sets one bit of `ways`.
    integer ways;
    integer at;
    while (at >= 0)
    {
        text = llStringTrim(text, STRING_TRIM);
        string word = llGetSubString(text, 0, llSubStringIndex(text, " "));
        at = llListFindList(["/w", "/whisper", "/s", "/shout", "/n", "/narrate", "/o", "/ooc"],
            [llToLower(llStringTrim(word, STRING_TRIM))]);
        if (at >= 0)
        {
            ways = ways | (1 << (at / 2));
            text = llDeleteSubString(text, 0, llStringLength(word) - 1);
        }
        word = "";
    }
    if (text == "") return;

    // Speech must not pass for a result. A line break becomes a space, and a hash sign (or a character that
    // looks like one) in front of what could be a receipt becomes the numero sign.
    for (at = 0; at < llStringLength(text); ++at)
    {
        integer swap = 32 * (llOrd(text, at) == 10);
        if (llListFindList([35, 0xFF03, 0xFE5F, 0x266F, 0x22D5], [llOrd(text, at)]) >= 0)
            swap = 0x2116 * (llSubStringIndex(llGetSubString(text + " ", at, at + 6), " ") < 0);
        if (swap) text = llInsertString(llDeleteSubString(text, at, at), at, llChar(swap));
    }
    if (ways & 8) text = "(( " + text + " ))";

    // An emote by an object with no name shows the bare text. That serves for narration, and for a name that
    // Second Life would not let an object have.
    string ownName = llGetObjectName();
    string lead;
    // Narration that quotes the HUD's name could pass for a result, so it keeps the speaker's name.
    if (llSubStringIndex(llToLower(text), llToLower(ownName) + ":") >= 0) ways = ways & ~4;
    llSetObjectName(name);
    if (llGetObjectName() != name || (ways & 4))
    {
        llSetObjectName("");
        lead = "/me ";
        if (!(ways & 4)) lead += name;
    }
    if (llListFindList(["/me ", "/me'"], [llToLower(llGetSubString(text, 0, 3))]) >= 0)
    {
        text = llDeleteSubString(text, 0, 2);
        if (lead == "") lead = "/me";
    }
    else if (llStringLength(lead) > 4) lead += ": ";

    while (text != "")
    {
        // Chat holds 1,023 bytes, which is 1,364 characters of Base64. Longer text is halved at a space.
        at = llStringLength(text);
        while (llStringLength(llStringToBase64(lead + llGetSubString(text, 0, at))) > 1364)
            at = at / 2 + llSubStringIndex(llGetSubString(text, at / 2, at / 2 + 30), " ");
        string line = lead + llGetSubString(text, 0, at);
        if (ways & 1) llWhisper(0, line);
        else if (ways & 2) llShout(0, line);
        else llSay(0, line);
        text = llDeleteSubString(text, 0, at);
        if (lead != "") lead = llStringTrim(lead, STRING_TRIM) + " ";
    }
    llSetObjectName(ownName);
}

// With no labels it is a text box. A viewer shows one menu for each object, so this one replaces the last.
openMenu(string token, list labels)
{
    menuToken = token;
    movedOn = FALSE;
    menuChannel = -1000000000 - (integer)("0x" + llGetSubString(sign(signingKey, llGenerateKey()), 0, 6));
    llListenRemove(menuListen);
    menuListen = llListen(menuChannel, "", wearer, "");
    // The viewer fills the bottom row first.
    list rows;
    while (llGetListLength(labels) > 3)
    {
        rows += llList2List(labels, -3, -1);
        labels = llDeleteSubList(labels, -3, -1);
    }
    if (labels == []) llTextBox(wearer, prompt, menuChannel);
    else llDialog(wearer, prompt, rows + labels, menuChannel);
    prompt = " ";
}

// A click goes to the end of the queue. The rest of a reply goes to the front, so it always has room.
enqueue(string entry, integer at)
{
    if (llGetFreeMemory() < leastFree) leastFree = llGetFreeMemory();
    if (at >= 8) llOwnerSay("Too many clicks are waiting, so that one was dropped.");
    else
    {
        ++lastEntry;
        llLinksetDataWriteProtected((string)lastEntry, entry, password);
        waiting = llListInsertList(waiting, [(string)lastEntry], at);
    }
}

string dequeue()
{
    string entry = llLinksetDataReadProtected(llList2String(waiting, 0), password);
    llLinksetDataDeleteProtected(llList2String(waiting, 0), password);
    waiting = llDeleteSubList(waiting, 0, 0);
    return entry;
}

// Carries out one line of a reply: a verb and its arguments.
obey(list args)
{
    string verb = llList2String(args, 0);
    args = llDeleteSubList(args, 0, 0);
    string first = llList2String(args, 0);
    integer number = (integer)first;
    if (verb == "status") hover = llDumpList2String(args, "\n");
    else if (first == "") return;
    else if (verb == "prompt") prompt = llDumpList2String(args, "\n");
    else if (verb == "say") llSay(0, first);
    else if (verb == "whisper") llWhisper(0, first);
    else if (verb == "shout") llShout(0, first);
    else if (verb == "speak") speak(first, llList2String(args, 1));
    else if (verb == "tell" || verb == "refused")
    {
        // Some viewers obey owner chat that starts with @.
        if (llGetSubString(first, 0, 0) == "@") first = " " + first;
        llOwnerSay(first);
    }
    else if (verb == "dialog" || verb == "textbox") openMenu(first, llDeleteSubList(args, 0, 0));
    else if (verb == "url") llLoadURL(wearer, llGetSubString(prompt, 0, 253), first);
    else if (verb == "titler") llRegionSayTo(wearer, TITLER_CHANNEL, llDumpList2String(args, TAB));
    else if (verb == "more") enqueue("-" + first, ++place);
    else if (verb == "key") personalKey = first;
    else if (verb == "row" && onScreen) row = first;
    else if (verb == "heartbeat" && number >= 10) heartbeatSeconds = number;
    else if (verb == "channel" && number)
    {
        llListenRemove(typedListen);
        typedChannel = number;
        typedListen = llListen(number, "", wearer, "");
    }
    else if (verb == "voice")
    {
        llListenRemove(speechListen);
        speechListen = 0;
        speechChannel = number;
        if (number) speechListen = llListen(number, "", wearer, "");
        voice = llList2String(args, 1);
    }
    else if (verb == "server" && first != endpoint && llGetTime() >= moveAt)
    {
        newAddress = first;
        syncWanted = TRUE;
        moveAt = llGetTime() + 600.0;
    }
    else if (verb == "nudge")
    {
        if (first == "near") llShout(NUDGE_CHANNEL, verb);
        for (number = 0; number < llGetListLength(args); ++number)
            if ((key)llList2String(args, number)) llRegionSayTo(llList2String(args, number), NUDGE_CHANNEL, verb);
    }
    else if (verb == "box" && onScreen)
    {
        llLinksetDataWriteProtected(verb + first, llList2String(args, 1), password);
        llSetLinkPrimitiveParamsFast(number, [PRIM_SIZE, (vector)llList2String(args, 2),
            PRIM_COLOR, ALL_SIDES, (vector)llList2String(args, 3), (float)llList2String(args, 4),
            PRIM_TEXTURE, ALL_SIDES, TEXTURE_BLANK, <1.0, 1.0, 0.0>, ZERO_VECTOR, 0.0,
            PRIM_ROT_LOCAL, (rotation)llList2String(args, 5)]);
        // The root stays where the wearer put it, and its text is the status.
        if (number > 1) llSetLinkPrimitiveParamsFast(number, [PRIM_POS_LOCAL, (vector)llList2String(args, 6),
            PRIM_TEXT, llDumpList2String(llDeleteSubList(args, 0, 7), "\n"), (vector)llList2String(args, 7), 1.0]);
    }
    else if (verb == "look")
    {
        // Who is in chat range, and how many decimetres away. The list shrinks as each page grows.
        args = llGetAgentList(AGENT_LIST_REGION, []);
        if (llGetFreeMemory() < leastFree) leastFree = llGetFreeMemory();
        string page = "-around " + first;
        do
        {
            key agent = llList2Key(args, 0);
            args = llDeleteSubList(args, 0, 0);
            list found = llGetObjectDetails(agent, [OBJECT_POS]);
            number = llCeil(10.0 * llVecDist(llGetPos(), llList2Vector(found, 0)));
            if (found != [] && number <= 200) page += " " + (string)number + " " + (string)agent;
            if (args == []) enqueue(page, ++place);
            else if (llStringLength(page) > 1380)
            {
                page += " more";
                enqueue(page, ++place);
                page = "-around " + first;
            }
        }
        while (args != []);
    }
}

// Arranges to ask again after a wait. A lasting fault is one that a resend would meet too.
fail(float seconds, string why, integer lasting)
{
    inFlight = NULL_KEY;
    if (seconds == 0.0)
    {
        // A fifth server error within a minute silences a Second Life script.
        failedUnix = llList2List(failedUnix, 1, 3) + llGetUnixTime();
        seconds = llList2Integer(failedUnix, 0) + 62 - llGetUnixTime();
    }
    integer isNews = tries == 2;
    if (kind == "sync")
    {
        syncWanted = TRUE;
        syncFailures += syncFailures < 5;
        isNews = syncFailures == 2;
    }
    else
    {
        // An earlier try may have arrived, so only a first try can be called off.
        lasting = lasting && tries == 1;
        if (!lasting && seconds < tries * 3) seconds = tries * 3;
        complaint = "";
    }
    if (sendAt < llGetTime() + seconds) sendAt = llGetTime() + seconds;
    if (lasting) llLinksetDataDeleteProtected(kind, password);
    else why = "The server is busy or not answering. Still trying: no need to click again. " + why;
    if (address == endpoint && (lasting || isNews) && why != complaint)
    {
        complaint = why;
        llOwnerSay(why);
    }
}

// Every event ends here: send what is due, then set the one timer for whatever comes next.
pump()
{
    if (llGetOwner() != wearer) llResetScript();
    if (password == "") return;
    // Linkset data goes along with a copy. Where the next owner could add a script to read it, leave the key out.
    string body = personalKey;
    if (HUD_SECRET == "" || llGetObjectPermMask(MASK_NEXT) & PERM_MODIFY) body = "";
    llLinksetDataWriteProtected("hudserver", (string)wearer + TAB + endpoint + TAB + body, password);
    if (!worn) return;

    float now = llGetTime();
    if (inFlight != NULL_KEY && now >= answerAt) fail(0.0, "", FALSE);
    float due = answerAt;
    if (inFlight == NULL_KEY)
    {
        // A sync that has no answer never stands in front of a click.
        kind = "click";
        due = sendAt;
        if (waiting == [] && llLinksetDataReadProtected(kind, password) == "")
        {
            kind = "sync";
            due = syncedAt + heartbeatSeconds;
            if (syncWanted) due = syncedAt + 3.0 * llPow(2.5, syncFailures);
            if (due < sendAt) due = sendAt;
        }
    }
    if (due <= now)
    {
        body = llLinksetDataReadProtected(kind, password);
        integer age = llGetUnixTime() - (integer)llGetSubString(body, 5, 14);
        string command = "-sync";
        address = endpoint;
        if (kind == "sync")
        {
            // A lost reply may hold messages, and the server keeps it for 15 minutes. A fresh sync follows it.
            if (age > 840) body = "";
            syncWanted = body != "";
            syncedAt = now;
            llListenControl(nudgeListen, TRUE);
            // Only a sync tries a new address: a click resent to a second server could act twice.
            if (newAddress != "") address = newAddress;
            newAddress = "";
        }
        else if (body == "") command = dequeue();
        else if (age > 180)
        {
            prompt = "The server did not confirm your last action, so its outcome is unknown. Check your history"
                + " before you repeat it.";
            llOwnerSay(prompt + " Waiting clicks that were not sent: " + (string)llGetListLength(waiting) + ".");
            if (menuToken == "") openMenu("", ["History"]);
            while (waiting != []) dequeue();
            llLinksetDataDeleteProtected(kind, password);
            body = "";
            command = "";
        }
        if (body == "" && command != "")
        {
            tries = 0;
            body = "time=" + (string)llGetUnixTime() + "&avatar=" + (string)wearer + "&id=" + (string)llGenerateKey()
                + "&hud=" + (string)HUD_VERSION + "&free=" + (string)leastFree + "&boxes="
                + (string)(onScreen * llGetNumberOfPrims()) + "&row=" + row + "&open=" + menuToken
                + "&since=" + (string)movedOn + "&posts=" + (string)posts;
            if (llGetSubString(command, 0, 0) == "c") body += "&via=chat";
            command = llEscapeURL(llDeleteSubString(command, 0, 0));
            // Signing holds two copies, at two bytes a character.
            if (llStringLength(command) <= 2000) body += "&cmd=" + command;
            else
            {
                body = "";
                llOwnerSay("That is too long to send. Shorten it and try again.");
            }
        }
        command = "";
        if (body != "")
        {
            llLinksetDataWriteProtected(kind, body, password);
            list options = [HTTP_METHOD, "POST", HTTP_MIMETYPE, "application/x-www-form-urlencoded",
                HTTP_CUSTOM_HEADER, "X-Hud-Signature", sign(signingKey, body)];
            if (personalKey != "") options += [HTTP_CUSTOM_HEADER, "X-Hud-Staff-Signature", sign(personalKey, body)];
            ++tries;
            inFlight = llHTTPRequest(address, options, body);
            // Just past the longer of the platforms' own timeouts.
            answerAt = now + 65.0;
            due = answerAt;
            if (sendAt < now - PACE_SECONDS) sendAt = now - PACE_SECONDS;
            sendAt += PACE_SECONDS;
            // The wearer's other objects share a throttle, which only silence clears.
            if (inFlight == NULL_KEY) fail(45.0, "", FALSE);
            else if (inFlight == "") fail(1.0, "This grid does not let scripts reach the server's address.", TRUE);
            if (inFlight == NULL_KEY) due = now;
        }
    }
    if (onScreen) llSetText(hover, <1.0, 1.0, 1.0> - <0.0, 0.4, 0.8> * (complaint != ""), 1.0);
    llSetTimerEvent(due - now + 0.05);
}

// Says what is left to do, if anything, before the HUD can work.
start()
{
    integer point = llGetAttached();
    worn = point && password != "" && signingKey != "" && llGetLinkNumber() < 2;
    // A gate has rezzed it, and it is about to be attached to an arrival.
    if (llGetStartParameter() && !point) return;
    onScreen = point >= ATTACH_HUD_CENTER_2 && point <= ATTACH_HUD_BOTTOM_RIGHT;
    if (!onScreen)
    {
        // Others can see it here, so it shows none of the wearer's text. On the body it shows nothing at all.
        row = "";
        llSetLinkPrimitiveParamsFast(LINK_SET, [PRIM_TEXT, "", ZERO_VECTOR, 0.0]);
        llSetLinkAlpha(LINK_SET, !point, ALL_SIDES);
        llOwnerSay("To put this on your screen, right-click it in your inventory and choose Attach to HUD.");
    }
    if (password == "") llOwnerSay("This script has no server address. Paste in what \"hudserver hud\" prints.");
    if (llGetLinkNumber() > 1) llOwnerSay("Move this script to the root box: the one that was selected last when linking.");
    // A giver cannot see this script's permissions, and sees the object's only as its inventory shows them.
    if (HUD_SECRET != "" && (llGetObjectPermMask(MASK_NEXT) | llGetInventoryPermMask(llGetScriptName(), MASK_NEXT)) & PERM_MODIFY)
        llOwnerSay("The next owner could read the secret. Untick Modify on the script and the rezzed object before you give it out.");
    // A HUD with a key hears no gate, so a false one cannot take that key away.
    llListenRemove(keyListen);
    keyListen = 0;
    if (point && signingKey == "" && password != "")
    {
        keyListen = llListen(KEY_CHANNEL, "", NULL_KEY, "");
        llListenControl(nudgeListen, TRUE);
        hover = "This HUD is not linked.\nTouch the sim's gate.";
        if (onScreen) llSetText(hover, <1.0, 0.6, 0.2>, 1.0);
        llOwnerSay(hover);
        // After a refusal it waits to be touched, or a false gate could keep it busy with one key after another.
        if (kind != "refused") llRegionSay(GATE_CHANNEL, "1" + endpoint);
        kind = "";
    }

    // A float loses its fractions after months of wear, so the clock starts again at each attach.
    sendAt -= llGetAndResetTime();
    syncedAt = -9999.0;
    moveAt = 0.0;
    inFlight = NULL_KEY;
    menuToken = "";
    menuChannel = 0;
    if (waiting != []) llOwnerSay("Waiting clicks that were not sent: " + (string)llGetListLength(waiting) + ".");
    while (waiting != []) dequeue();
    pump();
    if (worn) llRequestPermissions(wearer, PERMISSION_TAKE_CONTROLS);
}

default
{
    state_entry()
    {
        TAB = llChar(9);
        wearer = llGetOwner();
        if (llStringLength(SERVER_URL))
        {
            // No request looks like this text, so the password is never a signature that was sent.
            password = sign(HUD_SECRET, "hudserver" + SERVER_URL);
            // With no secret anyone could work that out, so the password is made up, and lasts until a reset.
            if (signingKey == "") password = sign(llGenerateKey(), (string)llFrand(1.0));
            list memo = llParseStringKeepNulls(llLinksetDataReadProtected("hudserver", password), [TAB], []);
            if (llList2String(memo, 0) == (string)wearer)
            {
                endpoint = llList2String(memo, 1);
                personalKey = llList2String(memo, 2);
            }
            // Another community's entries have another password, and only a full reset removes them.
            llLinksetDataReset();
        }
        typedListen = llListen(typedChannel, "", wearer, "");
        nudgeListen = llListen(NUDGE_CHANNEL, "", NULL_KEY, "nudge");
        start();
    }

    on_rez(integer parameter)
    {
        // When worn, attach follows.
        if (llGetOwner() != wearer) llResetScript();
        if (!llGetAttached()) start();
    }

    attach(key avatar)
    {
        worn = FALSE;
        if (avatar) start();
    }

    changed(integer change)
    {
        // A reply cannot follow its object into another region.
        if (change & CHANGED_REGION) answerAt = 0.0;
        if (change & (CHANGED_REGION | CHANGED_TELEPORT)) syncWanted = TRUE;
        pump();
    }

    run_time_permissions(integer granted)
    {
        // A script that holds a control keeps running on no-script land. The key press is passed on.
        if (granted) llTakeControls(CONTROL_DOWN, TRUE, TRUE);
    }

    control(key avatar, integer held, integer edges)
    {
        return;
    }

    touch_start(integer touches)
    {
        if (llDetectedKey(0) != wearer) return;
        string command = llLinksetDataReadProtected("box" + (string)llDetectedLinkNumber(0), password);
        if (command == "") command = "menu";
        movedOn = menuToken != "";
        if (worn) enqueue("-" + command, llGetListLength(waiting));
        else start();
        pump();
    }

    listen(integer channel, string name, key speaker, string text)
    {
        text = llStringTrim(text, STRING_TRIM);
        if (channel == NUDGE_CHANNEL)
        {
            // Deaf until the sync goes out: it covers any nudge before it, and a flood cannot fill the event queue.
            llListenControl(nudgeListen, signingKey == "");
            // A gate nudges to learn whether there is a HUD here, and whether it wants a key.
            if (llGetAttached()) llRegionSayTo(speaker, GATE_CHANNEL, (string)(signingKey == "") + endpoint);
            syncWanted = TRUE;
            if (syncFailures > 2) syncFailures = 2;
        }
        else if (channel == KEY_CHANNEL)
        {
            // A gate stands on the land: it is no avatar or attachment. The server then judges the key.
            if (signingKey != "" || llGetOwnerKey(speaker) == speaker
                || llList2Integer(llGetObjectDetails(speaker, [OBJECT_ATTACHED_POINT]), 0)) return;
            signingKey = text;
            start();
        }
        else if (!worn) return;
        else if (channel == menuChannel)
        {
            if (menuToken != "") text = "pick " + menuToken + " " + text;
            enqueue("-" + text, llGetListLength(waiting));
            menuToken = "";
            menuChannel = 0;
        }
        else if (channel == speechChannel)
        {
            posts += text != "";
            speak(voice, text);
        }
        else if (channel == typedChannel && text != "")
        {
            movedOn = menuToken != "";
            enqueue("c" + text, llGetListLength(waiting));
        }
        text = "";
        pump();
    }

    http_response(key request, integer status, list metadata, string reply)
    {
        if (request != inFlight || !worn) return;
        inFlight = NULL_KEY;
        list lines = llParseString2List(reply, ["\n"], []);
        integer whole = llList2String(lines, -1) == "end";
        integer number = llSubStringIndex(reply, "retry" + TAB);
        string first = llGetSubString(reply, 0, 199);
        if (whole && number >= 0 && status == 429)
        {
            number = (integer)llGetSubString(reply, number + 6, number + 12);
            if (number > 120) number = 120;
            fail(number, "", FALSE);
        }
        // OpenSim puts these names in every request, and then cannot send it.
        else if (status == 499 && llSubStringIndex(first, "ASCII") > 0)
            fail(1.0, "This grid cannot reach the server while the region, the HUD or you have a name with an accent"
                + " or a symbol in it. The region is " + llGetRegionName() + ".", TRUE);
        else if (status == 499) fail(0.0, first, FALSE);
        // OpenSim gives status 0 when the reply is late. A reply that is cut short has no "end".
        else if (status > 499 || status == 0 || status == 408 || status == 429
            || (status == 200 && !whole && llGetSubString(llStringTrim(first, STRING_TRIM), 0, 0) != "<"))
            fail(0.0, "", FALSE);
        else if (!whole)
            fail(1.0, "Something else answered at the server's address (HTTP " + (string)status
                + "). The server may be off or have a new address: tell whoever runs it.", TRUE);
        else if (llList2String(lines, 1) == "unlinked" && HUD_SECRET == "" && address == endpoint)
        {
            llLinksetDataDeleteProtected(kind, password);
            signingKey = "";
            kind = "refused";
            start();
        }
        else
        {
            llLinksetDataDeleteProtected(kind, password);
            if (status == 200)
            {
                if (kind == "sync" && complaint != "") llOwnerSay("The server is back.");
                complaint = "";
                syncFailures = 0;
                endpoint = address;
            }
            // A resent sync is refused if it never arrived and has gone stale, which is no news to the wearer.
            else if (kind == "sync")
            {
                if (tries > 1) syncFailures = 0;
                else fail(1.0, llList2String(llParseString2List(first, [TAB, "\n"], []), 1), TRUE);
                lines = [];
            }
            reply = "";
            place = -1;
            while (lines != [])
            {
                list args = llParseStringKeepNulls(llList2String(lines, 0), [TAB], []);
                lines = llDeleteSubList(lines, 0, 0);
                obey(args);
            }
        }
        reply = "";
        lines = [];
        pump();
    }

    timer()
    {
        pump();
    }
}
