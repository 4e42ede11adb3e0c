"""An input as a file, and a command's output as text."""

import io
import tempfile
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path


@contextmanager
def as_file(data, suffix):
    """What is printed meanwhile must be fit for a terminal."""
    with tempfile.NamedTemporaryFile(suffix=suffix) as file:
        file.write(data)
        file.flush()
        with redirect_stdout(io.StringIO()) as output, redirect_stderr(output):
            yield Path(file.name)
    assert output.getvalue().replace("\n", "").isprintable(), ascii(output.getvalue())
