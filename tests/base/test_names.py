"""A name can be seen, and told from every other; accounts from before that rule keep their chips."""

import sys
import unicodedata

import pytest

from felt.base.errors import RefusedError, printable
from felt.base.names import check_new_name, clean_name
from felt.client.blocking import join
from felt_bank.ledger import MINT, LedgerEntry, Movement, purse
from support.rooms import Up
from support.writers import Writers

UNSEEN = "\u3164\u2800\ufe0f\ufe0e\ufe00\uffa0\u115f\u1160\u034f\u17b4\u180b\U000e0100\U0001d159\ufffc"
COOK, HEART = "👩\u200d🍳 Mia", "❤\ufe0f"
PERSIAN = "علی\u200cرضا"  # noqa: RUF001
SCOTLAND = "🏴" + "".join(chr(0xE0000 + ord(letter)) for letter in "gbsct\x7f")
REAL = [COOK, HEART, PERSIAN, SCOTLAND, "👩🏽\u200d🚀", "🏳\ufe0f\u200d🌈", "1\ufe0f\u20e3", "葛\U000e0100城"]
REAL += ["ශ්\u200dරී", "മോഹന്\u200d", "র\u200d্যাব", "ᠨᠠᠷ\u180eᠠ", "Zoë", "ann lee", "한글", "⠁⠝⠝"]


@pytest.mark.parametrize("unseen", UNSEEN, ids=ascii)
def test_no_account_opens_under_a_name_with_a_character_that_shows_as_nothing(unseen):
    writers = Writers()
    for name in (unseen, f"ann{unseen}", f"{unseen}ann", f"a{unseen}nn"):
        assert writers.join(name) == "bad_request"
    assert writers.movements() == []


def test_no_filler_selector_or_control_passes_after_a_latin_letter():
    for character in map(chr, range(sys.maxunicode + 1)):
        title = unicodedata.name(character, "")
        if unicodedata.category(character) in ("Cf", "Cc") or (
            "VARIATION SELECTOR" in title or ("HANGUL" in title and "FILLER" in title)
        ):
            with pytest.raises(ValueError, match="a name has"):
                check_new_name(clean_name(f"an{character}n"))


@pytest.mark.parametrize(
    "name", ["\u0301", "ann \u0301", "\u200d", "👩\u200d", "👩\u200d\u200d🍳", "a\ud800"]
)
def test_a_mark_or_joiner_with_nothing_to_work_on_is_refused(name):
    with pytest.raises(ValueError, match="a name has"):
        check_new_name(clean_name(name))


@pytest.mark.parametrize("name", REAL, ids=ascii)
def test_a_name_in_a_real_script_or_with_emoji_is_accepted_and_printed_whole(name):
    assert Writers().join(clean_name(name)).name == name
    assert printable(f"{name} folds.\u202e") == f"{name} folds.?"


@pytest.mark.parametrize(
    "pair", [(HEART, "❤"), (PERSIAN, PERSIAN.replace("\u200c", "")), ("ann lee", "Ann  Lee")], ids=ascii
)
def test_a_name_that_differs_from_another_only_by_what_is_invisible_is_refused(pair):
    for first, second in (pair, pair[::-1]):
        writers = Writers()
        assert writers.join(first).name == first
        assert writers.join(second) == "bad_request"
        writers.restart_bank()
        assert writers.join(second, "x2") == "bad_request"


def test_accounts_opened_under_names_that_are_now_refused_keep_their_own_chips():
    writers, purses = Writers(), {"ann": 700, "ann\u3164": 800, "\u2800": 900, HEART: 600, "❤": 500}
    for name, chips in purses.items():
        postings = {MINT: -chips, purse(name): chips}
        writers.ledger.append(
            LedgerEntry(type=Movement.OPENED, at=0, name=name, postings=postings, key_hash=name)
        )
    writers.restart_bank()
    for name, chips in purses.items():
        assert writers.join(clean_name(name)).name == name
        assert writers.chips(name) == (0, chips)


def test_a_room_seats_and_tells_a_joined_emoji_and_says_why_it_refuses_a_filler(tmp_path):
    with Up(tmp_path, "embedded") as room:
        place = {"host": "127.0.0.1", "port": room.port, "key": "k"}
        with join(COOK, **place) as player:
            assert player.name == COOK
        with pytest.raises(RefusedError, match=r"invisible .* U\+3164"), join("ann\u3164", **place):
            pass
        assert f"{COOK} takes seat" in room.look("replay", "--table", player.table)
