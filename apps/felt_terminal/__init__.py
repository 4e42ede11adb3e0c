"""Private: playing and watching in a terminal."""

import logging

# The client library logs a failed proof. Here it is on the screen, which a stray line would spoil.
logging.getLogger("felt").addHandler(logging.NullHandler())
