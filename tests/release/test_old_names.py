"""Names that release one took, and that could open no account today."""

from support.rooms import Up, felt

NAMES = ("ann", "ann\u3164", "\u2800")


def test_such_a_name_keeps_its_key_file_its_chips_and_its_rounds(release_one, tmp_path):
    keys = {"FELT_KEYS": str(tmp_path / "keys")}
    room = Up(tmp_path, "embedded", env=release_one)

    def lose_a_bet(name, bet, env):
        typed = f"{bet}\nstand\n"
        felt("play", "--name", name, "--rules", "stacked", *room.address, env=env, input=typed)

    with room:
        for name, bet in zip(NAMES, (10, 20, 30), strict=True):
            lose_a_bet(name, bet, release_one | keys)

    room.env = None
    with room:
        for name in NAMES:
            lose_a_bet(name, 100, keys)
        room.look("admin", "give", "ann\u3164", 5)
        room.audit()
        assert room.accounts() == {"ann": (890, 0), "ann\u3164": (885, 0), "\u2800": (870, 0)}
        assert "ann\u3164 bets 20." in room.look("replay", "--table", "stacked-1")
        refused = felt("play", "--name", "bob\u3164", *room.address, env=keys, status=1)
        assert "U+3164" in refused.stderr
