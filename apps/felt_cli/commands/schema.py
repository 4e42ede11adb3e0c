"""`felt schema`."""

import json

from felt_cli.schema import build_schema


def schema() -> None:
    print(json.dumps(build_schema(), indent=2, ensure_ascii=False))
