"""Text reads the same however it was saved."""

import pytest

from felt.base.files import read_text

LOG_LINE = '{"seq":1,"type":"joined","name":"ann","chips":1000}\n'
WORDS = ["hush", "pw£", "größe\n", "密码", "}{#~|^%&", "Дима\n", "oj-f", ""]
FILES = [
    *(f'# {name}\nname = "{name}"\nport = 1\n' for name in ("Zoë", "李雷", "Дима", "😀")),
    'cards = "Vom 😀🎲🃏 Zu"\nname = "😀🎲🃏"\n',
    "p@$$w0rd!#",
    LOG_LINE * 5000 + LOG_LINE.replace("ann", "José"),
]


def saved(tmp_path, text, encoding):
    (tmp_path / "file").write_bytes(text.encode(encoding))
    return read_text(tmp_path / "file", 1 << 20)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_lone_word_such_as_a_password_is_not_taken_for_another_encoding(tmp_path, encoding):
    assert [saved(tmp_path, word, encoding) for word in WORDS] == WORDS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_file_needs_no_byte_order_mark(tmp_path, encoding):
    for text in FILES:
        assert saved(tmp_path, text, encoding) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "cp1252"])
def test_a_letter_reads_right_at_the_end_of_what_is_sampled_and_far_beyond(tmp_path, encoding):
    letter = "é" if encoding == "cp1252" else "😀"
    for place in [*range(120, 136), *range(248, 264), 200_000]:
        text = (LOG_LINE * 4000)[:place] + letter + LOG_LINE
        assert saved(tmp_path, text, encoding) == text, place


def test_a_log_that_a_crash_has_padded_with_nuls_is_still_utf_8(tmp_path):
    for text in (LOG_LINE + "\0" * 300, LOG_LINE + "\0\0" + LOG_LINE * 9):
        assert saved(tmp_path, text, "utf-8") == text
