from felt.client import find_rooms
from felt.client.discovery import all_rules
from felt_house import Room


async def test_a_room_shows_only_its_offer_and_opens_accounts_with_its_starting_chips():
    rules = {"high": {"base": "cash", "min_buy_in": 5000, "max_buy_in": 10_000}}
    async with Room(rules=rules, offer=["high", "duel"], starting_chips=7000) as room:
        (found,) = await find_rooms(host=room.host, port=room.port)
        assert (found.default_rules, set(await all_rules(found))) == ("high", {"high", "duel"})
        async with room.join("ann") as ann:
            assert ann.chips == 7000
