"""`felt serve zmq`."""

from felt.base.errors import FeltError
from felt.client import find_rooms
from felt_cli.settings import Settings


async def bridge(settings: Settings, bind: str, pull_port: int, pub_port: int, gap_seconds: float) -> None:
    try:
        from felt_bridge.bridge import serve_bridge
    except ImportError:
        raise FeltError("The bridge needs pyzmq; in a clone, run: pip install '.[zmq]'") from None
    (room, *_) = await find_rooms(host=settings.host or "127.0.0.1", port=settings.port, timeout=10)
    if room.locked and not settings.code:
        raise FeltError(f"The room at {room.host} has a code; give it to the bridge with --code.")
    await serve_bridge(room, settings.code, bind, pull_port, pub_port, gap_seconds)
