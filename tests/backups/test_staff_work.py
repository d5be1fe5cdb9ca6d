def test_factions_notes_and_announcements_come_back_from_a_backup(cli, table, redis_client):
    ann, gm = table.player("Ann"), table.gm()
    for typed in ("faction create Watch", "faction add watch ann", "staff note ann Kind", "announce Hello"):
        gm.ok(typed)
    assert cli("backup all").exit_code == 0
    redis_client.flushall()
    assert cli("restore all").exit_code == 0
    assert "Ann" in gm.ok("faction roster watch").told
    assert "Kind" in gm.ok("staff notes ann").told
    assert "Hello" in ann.sync().told
