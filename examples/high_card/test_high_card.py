from high_card import GAME

from felt.testing import check_game


def test_high_card_keeps_its_chips_its_log_and_its_secrets():
    check_game(GAME)
