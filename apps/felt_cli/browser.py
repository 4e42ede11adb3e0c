"""The user's browser."""

import asyncio
import sys
import webbrowser


async def open_window(url: str) -> None:
    print(url.partition("#")[0], flush=True)
    if not await asyncio.to_thread(webbrowser.open_new, url):
        print("No browser could be started; open that address yourself.", file=sys.stderr)
