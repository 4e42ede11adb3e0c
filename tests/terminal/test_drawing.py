from felt.cards import Card
from felt.engine.interface.scene import Hand, Place, Scene
from felt_terminal.fullscreen import drawing

WIDTH, HEIGHT = 78, 12  # what 80 by 24 leaves for the seats


def full_table(splitters):
    scene = Scene("blackjack", 7, playing=True, turn=0)
    for seat in range(7):
        hands = [
            Hand([Card("8s"), Card("2h"), Card("Td")], "20", 500)
            for _ in range(4 if seat in splitters else 1)
        ]
        scene.places[seat] = Place(seat, f"{seat}" * 20, 100_000, bot=True, hands=hands)
    return scene


def test_a_four_way_split_at_a_full_table_shows_every_card():
    lines = drawing.seats(full_table({0}), 0, 30, WIDTH, HEIGHT)
    assert sum("8♠ 2♥ 10♦ 20" in line.plain for line in lines) == 10
    assert max(line.cell_len for line in lines) == WIDTH


def test_where_everyone_splits_the_hands_of_others_shrink_to_totals():
    lines = drawing.seats(full_table(range(7)), 0, 30, WIDTH, HEIGHT)
    assert len(lines) <= HEIGHT + 1
    assert sum("20 · 20 · 20 · 20" in line.plain for line in lines) == 6
