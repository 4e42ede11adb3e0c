import json

from support.rooms import Up, felt, until
from support.wire import Wire


def test_each_power_works_on_a_running_room_shows_in_the_statement_and_keeps_the_audit_clean(tmp_path):
    with Up(tmp_path, "redis") as room:

        def admin(*words, status=0):
            done = felt("admin", *words, "--data", room.data, status=status)
            return done.stdout + done.stderr

        ann, phone = Wire(room.port), Wire(room.port)
        ann.join("ann", rules="stacked")
        ann.ready()
        assert "now has 250 chips" in admin("give", "Ann", 250)
        assert "felt admin reset-key ann" in phone.join("ann", key="another")["message"]
        admin("reset-key", "ann")
        assert phone.join("ann", key="another")["resumed"]
        admin("kick", "ann")
        assert until(lambda: phone.last("left"))["reason"] == "kicked" and phone.last("settled")
        admin("ban", "ann")
        assert phone.join("ann", key="another")["code"] == "banned"
        admin("unban", "ann")
        assert "did you mean 'ann'" in admin("kick", "anne", status=1)
        admin("take", "ann", 250)
        assert "new name" in admin("give", "zed", 5)
        assert "did you mean 'stacked-1'" in admin("pause", "--table", "staked-1", status=1)
        assert "Every table is paused" in admin("pause")
        assert "stacked-1 deals again" in admin("resume", "--table", "stacked-1")
        (account,) = json.loads(felt("accounts", "ann", "--json", "--data", room.data).stdout)
        kinds = [line["type"] for line in account["statement"]]
        assert kinds[3:] == ["given", "reset", "kicked", "settled", "left", "banned", "unbanned", "taken"]
        assert room.audit()["behind"] == 0
    assert "not running" in admin("give", "ann", 1, status=1)
