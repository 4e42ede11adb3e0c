"""The text dialect at the edge: lines in, lines out, and JSON datagrams to the edge proper in between."""

from collections import Counter
from dataclasses import replace
from ipaddress import ip_address
from random import Random

from felt.base.errors import BadInputError
from felt.base.limits import MAX_DATAGRAM_BYTES, MAX_TEXT_PLAYERS
from felt.base.names import fold_name
from felt.engine.menu import table_order
from felt.protocol.access import Access
from felt.protocol.cookies import Address
from felt.protocol.text import Line, Verb, lines_in, read_line, write_line
from felt_edge.edge import Edge
from felt_edge.sessions import Peer
from felt_edge.text_player import DEFAULT_RULES, TextPlayer

_MAX_HINTS = 3  # for one datagram
_OFF = write_line("help", "This room takes only clients that encrypt; try felt play.") + b"\n"


class TextGateway:
    def __init__(self, edge: Edge, chance: Random, access: Access) -> None:
        self._edge, self._outbox, self._chance, self._text_from = edge, edge.outbox, chance, access.text_from
        self._is_off = access.require_encryption
        self.players: dict[Address, TextPlayer] = {}  # by their stand-in's address
        self._stirred: dict[Address, None] = {}

    def receive(self, data: bytes, sender: Peer, now: float) -> None:
        # The dialect has no cookie, so it must not answer an address that could be forged from outside.
        allowed = self._text_from == "private" and ip_address(sender.address[0]).is_private
        if len(data) > MAX_DATAGRAM_BYTES or not (allowed or self._text_from == "anywhere"):
            return
        if self._is_off:
            if b"!>" not in data:  # never to another room's line
                self._outbox.datagrams.append((_OFF, sender))
            return
        hints, heard = [], Counter[Address]()
        for text in lines_in(data):
            try:
                if line := read_line(text):
                    self._hear(line, sender, heard, now)
            except BadInputError as hint:
                hints.append(write_line("help", str(hint)))
        self._outbox.datagrams += [(hint + b"\n", sender) for hint in hints[:_MAX_HINTS]]

    def _hear(self, line: Line, sender: Peer, heard: Counter[Address], now: float) -> None:
        address = (f"{sender.address[0]} {fold_name(line.name)}", sender.address[1])
        if line.verb is Verb.JOIN and (line.rules or address not in self.players):
            line = replace(line, rules=self._rules_named(line.rules or DEFAULT_RULES))
        if address not in self.players:
            if len(self.players) >= MAX_TEXT_PLAYERS:
                raise BadInputError("The room has too many text players; try again later.")
            self.players[address] = TextPlayer(line, sender, self._chance, now)
        self.players[address].hear(line, typed_ahead=heard[address] > 0, now=now)
        heard[address] += 1
        self._stirred[address] = None

    def _rules_named(self, typed: str) -> str:
        menu = self._edge.lobby.menu
        if menu is None:
            raise BadInputError("The room is still opening; try again.")
        free = {name.lower(): name for name, its in menu.rules.items() if its.buy_in_limits() == (0, None)}
        if typed not in free:
            raise BadInputError(f"Text players sit at tables without stakes: {', '.join(free.values())}.")
        return free[typed]

    def tick(self) -> None:
        """Look at everyone's clocks; and bring together those who wait alone at different tables."""
        self._stirred |= dict.fromkeys(self.players)
        for player in self.players.values():
            if player.waits_alone and (place := player.connection.welcome):
                others = (t for t in self._edge.lobby.with_company(player.rules) if t.free)
                if any(table_order(other.table) < table_order(place.table) for other in others):
                    player.moving_on = True

    def exchange(self, now: float) -> list[tuple[bytes, Peer]]:
        """Empty the edge's outbox, answering what is for the stand-ins. Returns what is for the network."""
        out: list[tuple[bytes, Peer]] = []
        said: list[tuple[int, bytes, Peer]] = []
        while self._outbox.datagrams or self._stirred:
            datagrams, self._outbox.datagrams = self._outbox.datagrams, []
            for data, peer in datagrams:
                if not peer.keyless:
                    out.append((data, peer))
                elif player := self.players.get(peer.address):
                    player.connection.receive(data, now)
                    self._stirred[peer.address] = None
            stirred, self._stirred = self._stirred, {}
            for address in stirred:
                said += self._step(address, now)
        # Two names may share an address, as behind the bridge: it gets each line once, and in order.
        lines = dict.fromkeys(sorted(said, key=lambda entry: entry[0]))
        return out + [(line + b"\n", peer) for _, line, peer in lines]

    def _step(self, address: Address, now: float) -> list[tuple[int, bytes, Peer]]:
        player = self.players[address]
        player.step(now)
        for data in player.connection.datagrams(now):
            self._edge.receive(data, Peer(address, keyless=True, trusted=player.peer.trusted), now)
        if player.gone:
            del self.players[address]
        said, player.said = player.said, []
        return [(seq, line, player.peer) for seq, line in said]
