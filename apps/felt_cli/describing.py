"""`felt schema`."""

from typer import Typer

app = Typer()


@app.command()
def schema() -> None:
    """Print JSON Schema for every message and event."""
    import json

    from felt_cli.schema import build_schema

    print(json.dumps(build_schema(), indent=2, ensure_ascii=False))
