"""A player with only a socket and a JSON parser."""

import json
import secrets
import selectors
import socket
import time


class Wire:
    def __init__(self, port, host="127.0.0.1", source="127.0.0.1"):
        self.room = (host, port)
        self.socket = socket.socket(type=socket.SOCK_DGRAM)
        self.socket.bind((source, 0))
        self.socket.settimeout(0.2)
        self.seen = {}

    def __del__(self):
        self.socket.close()

    def send(self, message):
        self.socket.sendto(message if isinstance(message, bytes) else json.dumps(message).encode(), self.room)

    def receive(self):
        try:
            self.data, self.sender = self.socket.recvfrom(65536)
        except TimeoutError:
            return {}
        assert len(self.data) <= 1150
        assert b"\\u" not in self.data
        message = json.loads(self.data)
        for event in message.get("events", ()):
            assert self.seen.setdefault(event["seq"], event) == event
        return message

    def _has_mail(self):
        with selectors.DefaultSelector() as selector:
            selector.register(self.socket, selectors.EVENT_READ)
            return bool(selector.select(0))

    def ask(self, message, answers=None, patient=True):
        """Resend until the answer comes; one that is `patient` takes `busy` for no answer."""
        label = "xid" if "xid" in message else "id"
        answers = answers or (lambda reply: reply.get(label) == message[label])
        deadline = time.monotonic() + 40
        while time.monotonic() < deadline:
            self.send(message)
            while reply := self.receive():
                if answers(reply) and not (patient and reply.get("code") == "busy"):
                    return reply
        raise AssertionError(f"no answer to {message}")

    def discover(self, **fields):
        return self.ask({"op": "discover", "v": 1, "xid": secrets.token_hex(4), "pad": "." * 400, **fields})

    def opening(self, op, **fields):
        return {"op": op, "v": 1, "xid": secrets.token_hex(4), "cookie": self.discover()["cookie"], **fields}

    def enter(self, request):
        reply = self.ask(request)
        if reply["op"] == "welcome":
            self.place, self.id = reply, reply["next_id"] - 1
        return reply

    def join(self, name, **fields):
        return self.enter(self.opening("join", name=name, **{"key": f"secret-of-{name.lower()}", **fields}))

    def command(self, op, **fields):
        self.id += 1
        return self.ask({"op": op, "token": self.place["token"], "id": self.id, **fields})

    def sync(self):
        """Every event of the table since this client's round opened."""
        while self._has_mail():
            self.receive()  # or an old datagram, with an old head, could pass for the answer
        after = self.place["after"]
        while True:
            while after + 1 in self.seen:
                after += 1
            reply = self.ask(
                {"op": "sync", "token": self.place["token"], "after": after},
                lambda r: "head" in r or ("code" in r and "id" not in r),
            )
            assert reply["op"] != "error", reply
            if after >= max(reply["head"], *self.seen, 0):
                return [self.seen[seq] for seq in range(self.place["after"] + 1, after + 1)]

    def last(self, kind):
        return next((event for event in reversed(self.sync()) if event["type"] == kind), None)

    def ready(self, bet=10):
        return self.command("ready", round=self.last("round_opened")["round"], bet=bet)

    def move(self, action):
        return self.command(action, turn=self.last("turn")["seq"])
