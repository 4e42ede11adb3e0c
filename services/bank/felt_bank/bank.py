"""The bank's decisions: who may sit with how much, and what the dealer's events do to the books."""

from collections import Counter
from collections.abc import Sequence
from math import inf
from shlex import quote
from typing import Any

from msgspec.structs import replace

from felt.base.errors import BadInputError, Code, RefusedError, shown
from felt.base.limits import MAX_QUEUED, OPENING_CHIPS
from felt.base.names import check_new_name, look_of
from felt.base.records import encode, reader
from felt.engine.events import Bought
from felt.engine.terms import Terms
from felt.engine.tournament.events import Division
from felt.messages import keys, kinds
from felt.messages.batch import Batch, Kind, Moment
from felt.protocol.statements import Statement
from felt_bank import buy_ins, host
from felt_bank.books import Account, Books
from felt_bank.diaries import Diary, winners
from felt_bank.ledger import MINT, LedgerEntry, Movement, hold, purse
from felt_bank.table_entries import MONEY_EVENTS, entry_for

_READERS = {kind.type: reader(kind) for kind in MONEY_EVENTS}


class Bank:
    def __init__(
        self,
        books: Books,
        *,
        refill: bool,
        starting_chips: int = OPENING_CHIPS,
        shards: Sequence[keys.Shard] = (keys.DEALER,),
    ) -> None:
        self._shards = shards
        self._books, self._refill, self._starting_chips = books, refill, starting_chips
        self._entries: list[LedgerEntry] = []
        self._looks = {look_of(account.name) for account in books.accounts.values()}
        self._credits: list[tuple[int, kinds.Credit]] = []  # each with its shard
        self._answers: list[kinds.OpeningAnswer | kinds.HostAnswer] = []
        self._at = 0

    def handle(self, message: kinds.FeedEntry | kinds.BankRequest | kinds.HostOrder, now: Moment) -> None:
        self._at = now.at
        match message:
            case kinds.FeedEntry():
                self._follow(message)
            case kinds.JoinRequest():
                try:
                    self._credits.append(self._join(message))
                except RefusedError as error:
                    self._answer(message, refusal=kinds.Refusal.of(error))
            case kinds.AccountRequest():
                try:
                    self._answer(message, statement=self._statement(message))
                except RefusedError as error:
                    self._answer(message, refusal=kinds.Refusal.of(error))
            case kinds.WinningsRequest():
                self._answer(message, winners=winners(self._books.diaries))
            case kinds.BuyRequest():
                credit = kinds.BuyCredit(client_id=message.client_id, sitting=message.sitting, id=message.id)
                try:
                    self._credits.append((message.shard, replace(credit, chips=self._buy(message))))
                except RefusedError as error:
                    self._credits.append((message.shard, replace(credit, refusal=kinds.Refusal.of(error))))
            case kinds.HostOrder():
                try:
                    self._answers.append(
                        kinds.HostAnswer(xid=message.xid, done=True, message=self._obey(message))
                    )
                except BadInputError as error:
                    self._answers.append(kinds.HostAnswer(xid=message.xid, done=False, message=str(error)))

    def tick(self, now: Moment) -> None:
        """The bank has no clocks: a hold ends only by the dealer's logged answer."""

    def due(self) -> float:
        return inf

    def flush(self, batch: Batch) -> Counter[str]:
        for entry in self._entries:
            batch.append(keys.LEDGER, Kind.LOG, entry.type, encode(entry))
        for shard, credit in self._credits:
            batch.append(keys.shard(shard).credits, Kind.RELAY, credit.kind, encode(credit))
        for answer in self._answers:
            batch.append(keys.ANSWERS, Kind.RELAY, answer.kind, encode(answer), keep=MAX_QUEUED)
        relayed = Counter(keys.shard(shard).credits for shard, _ in self._credits)
        self._entries, self._credits, self._answers = [], [], []
        return relayed

    def _answer(
        self, request: kinds.JoinRequest | kinds.AccountRequest | kinds.WinningsRequest, **answer: Any
    ) -> None:
        self._answers.append(kinds.OpeningAnswer(client_id=request.client_id, xid=request.xid, **answer))

    def _statement(self, request: kinds.AccountRequest) -> Statement:
        """It refuses a name and key just as a join would."""
        if (account := self._books.account(request.name)) is None:
            self._free_look(request.name)
            return Statement(name=request.name, chips=self._starting_chips, free=True)
        _check_entry(account, request)
        statement = Statement(name=account.name, chips=self._books.purse(account))
        if account.key_hash != request.key_hash:
            return replace(statement, free=True)
        diary = self._books.diaries.get(account.name, Diary())
        at_table = self._books.at_table(account)
        return replace(statement, at_table=at_table, won=diary.won, stays=tuple(diary.stays))

    def _obey(self, order: kinds.HostOrder) -> str:
        if order.xid in self._books.host_orders:
            return "That is done."
        if order.power in (kinds.Power.PAUSE, kinds.Power.RESUME):
            return self._pause(order)
        if order.power in (kinds.Power.START, kinds.Power.CALL_OFF):
            return self._start_or_call_off(order)
        if order.power is kinds.Power.GIVE and not self._books.account(order.name):
            return self._give_to_newcomer(order)
        entry, message = host.decide(order, self._books, self._at)
        self._post(entry)
        account = self._books.account(entry.name)
        if order.power in (kinds.Power.KICK, kinds.Power.BAN) and account and (sitting := account.sitting):
            self._credits.append((sitting.shard, kinds.KickCredit(sitting=sitting.number)))
        return message

    def _pause(self, order: kinds.HostOrder) -> str:
        paused = order.power is kinds.Power.PAUSE
        shards = [self._shard_of(order.table)] if order.table else self._shards
        self._record(
            Movement.PAUSED if paused else Movement.UNPAUSED, "", {}, table=order.table, xid=order.xid
        )
        self._credits += [(s.number, kinds.PauseCredit(paused=paused, table=order.table)) for s in shards]
        return host.pause_words(order)

    def _start_or_call_off(self, order: kinds.HostOrder) -> str:
        name, starts = order.table or "", order.power is kinds.Power.START
        shard, division = self._shard_of(name), None if starts else order.division or Division.CHIPS
        movement = Movement.STARTED if starts else Movement.CALLED_OFF
        self._record(movement, "", {}, table=name, tournament=name, why=division, xid=order.xid)
        self._credits.append((shard.number, kinds.TournamentCredit(tournament=name, division=division)))
        return f"The dealer has been told to {'start' if starts else 'call off'} {name}."

    def _shard_of(self, table: str) -> keys.Shard:
        if not table or (shard := keys.shard_of(table)) not in self._shards:
            raise BadInputError(f"This room has no {shown(table)}.")
        return shard

    def _give_to_newcomer(self, order: kinds.HostOrder) -> str:
        message = host.newcomer_words(order, self._books, self._starting_chips)
        try:
            self._open_account(order.name, kinds.KEYLESS)  # so that whoever first joins with the name has it
        except RefusedError as error:
            raise BadInputError(f"No account can be opened with that {error}") from None
        self._move(Movement.GIVEN, order.name, MINT, purse(order.name), order.chips, xid=order.xid)
        return message

    def _open_account(self, name: str, key_hash: str) -> None:
        self._looks.add(self._free_look(name))
        self._move(Movement.OPENED, name, MINT, purse(name), self._starting_chips, key_hash=key_hash)

    def _join(self, request: kinds.JoinRequest) -> tuple[int, kinds.Credit]:
        account = self._books.account(request.name)
        if account:
            _check_entry(account, request)
        elif request.known_only and not request.resume:
            raise RefusedError(Code.BUSY, "Too many new names have come from your address; try again later.")
        sitting = account.sitting if account else None
        earlier = account.joins.get(request.xid) if account else None
        if isinstance(earlier, kinds.Refusal):
            raise RefusedError(earlier.code, earlier.message)
        if sitting and earlier in (None, sitting.number):
            self._take_key(sitting.account, request)
            return sitting.shard, kinds.ResumeCredit(
                client_id=request.client_id,
                xid=request.xid,
                sitting=sitting.number,
                resumed=request.xid != sitting.xid,
                only_resume=request.resume,
                follows=request.follows,
            )
        if earlier or request.resume:
            raise RefusedError(Code.NOT_SEATED, "That sitting has ended.")
        return request.shard, self._begin_sitting(request, account)

    def _begin_sitting(self, request: kinds.JoinRequest, account: Account | None) -> kinds.Credit:
        if request.refusal:
            raise RefusedError(request.refusal.code, request.refusal.message)
        terms = request.terms
        assert terms is not None
        name = account.name if account else request.name
        funds = self._books.purse(account) if account else self._starting_chips
        refill = self._refill_for(account, funds, terms)
        taken = buy_ins.taken_from(account, request, terms, self._at) if account else None
        if taken and min(taken.chips, funds) >= max(terms.least, 1):
            chips = buy_ins.buy_back_in(request.buy_in, funds, terms, taken, self._at)
        else:
            chips = buy_ins.buy_in(request.buy_in, funds + refill, terms)
        if account is None:
            self._open_account(name, request.key_hash)
        else:
            self._take_key(account, request)
        if refill:
            self._move(Movement.REFILLED, name, MINT, purse(name), refill)
        number = self._books.last_sitting + 1
        self._move(
            Movement.RESERVED,
            name,
            purse(name),
            hold(number, 0),
            chips,
            sitting=number,
            xid=request.xid,
            shard=request.shard,
            rathole_seconds=terms.rathole_seconds,
            own=terms.own,
        )
        return kinds.SitCredit(
            client_id=request.client_id,
            xid=request.xid,
            name=name,
            sitting=number,
            chips=chips,
            rules=request.rules,
            table=request.table,
            bot=request.bot,
            players=request.players,
            new_table=request.new_table,
            promise=request.promise,
            enrolled=account is None,
            own=request.own,
            returning=chips > (terms.most or chips),
        )

    def _take_key(self, account: Account, request: kinds.JoinRequest) -> None:
        if account.key_hash != request.key_hash:
            self._record(Movement.REKEYED, account.name, {}, key_hash=request.key_hash)

    def _buy(self, request: kinds.BuyRequest) -> int:
        sitting = self._books.sittings.get(request.sitting)
        if sitting is None or sitting.over:
            raise RefusedError(Code.NOT_SEATED, "That sitting has ended.")
        if sitting.tournament:  # or one whose last chips are in the pool would be refilled for asking
            raise RefusedError(Code.ILLEGAL, "A tournament has no top-up.")
        if request.id <= sitting.last_buy:
            raise RefusedError(Code.STALE, "That purchase has been handled.")
        if sitting.holds:  # only the dealer knows whether they wait for the round's end, and it says so
            raise RefusedError(Code.BUSY, "Chips are on their way to you already.")
        name, funds = sitting.account.name, self._books.purse(sitting.account)
        at_table = self._books.at_table(sitting.account)
        refill = self._refill_for(sitting.account, funds + at_table, request.terms)
        chips = buy_ins.purchase(request, funds, refill, at_table)
        if refill:
            self._move(Movement.REFILLED, name, MINT, purse(name), refill)
        target = hold(sitting.number, request.id)
        self._move(Movement.RESERVED, name, purse(name), target, chips, sitting=sitting.number, id=request.id)
        return chips

    def _refill_for(self, account: Account | None, worth: int, terms: Terms) -> int:
        if not self._refill or worth >= terms.least:
            return 0
        # Or a purchase that races a leave would hide a whole purse, and earn a refill each time.
        worth += self._books.coming_back(account) if account else 0
        return buy_ins.refill_for(worth, terms, self._starting_chips)

    def _follow(self, commit: kinds.FeedEntry) -> None:
        for answer in commit.answers:
            if isinstance(answer, kinds.OpeningAnswer) and answer.welcome and answer.welcome.resumed:
                sitting, xid = self._books.sittings[answer.welcome.sitting or 0], answer.xid
                if xid not in sitting.account.joins:
                    self._record(Movement.RESUMED, sitting.account.name, {}, sitting=sitting.number, xid=xid)
        for log in commit.logs:
            for kind, data in log.typed_events():
                if kind in _READERS:
                    event, buyer = _READERS[kind](data), ""
                    if isinstance(event, Bought):
                        self._return_unused(event)
                        buyer = self._books.sittings[event.sitting].account.name
                    if entry := entry_for(event, log.table, buyer):
                        self._post(entry)
        for void in commit.voids:
            sitting = self._books.sittings[void.sitting]
            name, chips = sitting.account.name, self._books.held(sitting, void.id)
            facts = {"sitting": void.sitting, "id": void.id or None, "refusal": void.refusal}
            self._move(Movement.VOIDED, name, hold(void.sitting, void.id), purse(name), chips, **facts)

    def _return_unused(self, bought: Bought) -> None:
        """A top-up that waited for the round's end may no longer fit, or its player may be leaving."""
        sitting, source = self._books.sittings[bought.sitting], hold(bought.sitting, bought.id or 0)
        if (rest := self._books.balance(source) - bought.amount) > 0:
            name = sitting.account.name
            self._move(
                Movement.RETURNED, name, source, purse(name), rest, sitting=sitting.number, id=bought.id
            )

    def _move(
        self, movement: Movement, name: str, source: str, target: str, chips: int, **facts: Any
    ) -> None:
        self._record(movement, name, {source: -chips, target: chips}, **facts)

    def _record(self, movement: Movement, name: str, postings: dict[str, int], **facts: Any) -> None:
        self._post(LedgerEntry(type=movement, at=self._at, name=name, postings=postings, **facts))

    def _free_look(self, name: str) -> str:
        """Only a new account is held to this, so that those opened under laxer rules keep their chips."""
        try:
            check_new_name(name)
            if (look := look_of(name)) in self._looks:
                raise ValueError("a player's name looks just like this one, so choose another")
        except ValueError as error:
            # In the form of the edge's refusal of a name, on which a front end asks for another.
            raise RefusedError(Code.BAD_REQUEST, f"name: {error}.") from None
        return look

    def _post(self, entry: LedgerEntry) -> None:
        self._books.apply(entry)
        self._entries.append(entry)


def _check_entry(account: Account, request: kinds.JoinRequest | kinds.AccountRequest) -> None:
    if account.banned:
        raise RefusedError(Code.BANNED, f"The host has banned {account.name} from this room.")
    if account.key_hash != request.key_hash and not _may_claim(account, request):
        raise RefusedError(
            Code.BAD_KEY,
            f"The name {account.name} belongs to another key. If it is yours, choose 'Continue on another "
            f"device' where you last played, or ask the host for: felt admin reset-key {quote(account.name)}",
        )


def _may_claim(account: Account, request: kinds.JoinRequest | kinds.AccountRequest) -> bool:
    if account.key_hash:
        return account.key_hash.startswith(kinds.KEYLESS) and account.sitting is None
    if isinstance(request, kinds.AccountRequest):
        return True
    # After a reset, a lost device that reconnects by itself must not take the name back.
    return not (request.resume or request.xid in account.joins or request.key_hash.startswith(kinds.KEYLESS))
