"""Changes that keep JSON and TOML well formed, since the fuzzer cannot see into native parsers."""

import re

_TOKEN = re.compile(rb'"(?:[^"\\\n]|\\.)*"|[\w.+-]+|\[[^][\n]*\]|\{[^{}\n]*\}')
_WORD = re.compile(rb"[\w?!.-]+")
_NUMBERS = (*range(-1, 12), 21, 52, 100, 999, 65536, 10**6, 10**12, 2**53, 2**63, -(2**63), 10**30)
_ODD = (
    *(
        "true",
        "false",
        "null",
        "[]",
        "{}",
        "[[]]",
        "[0]",
        '[""]',
        "[null]",
        "0.5",
        "1e-9",
        "1e400",
        "1e9999999",
    ),
    *("nan", "inf", "-0.0", "1979-05-27", "9" * 5000, "[" * 300 + "]" * 300),
    *(
        '""',
        '" "',
        '"??"',
        '"As"',
        '"~nobody"',
        '"nan"',
        '"1e9999999"',
        '"²"',
        '"٣"',
        '"ß"',
        '"[/x]"',
        '"{0}%s"',
    ),
    *(r'"\u0000"', r'"\u001b[2J"', r'"\ud800"', r'"\u202e"', f'"{"9" * 5000}"', f'"{"é" * 300}"'),
)
_VALUES = [str(value).encode() for value in (*_NUMBERS, *_ODD)]


def mutate(data, words, chance):
    if chance.random() < 0.25:
        return _shift_line(data.split(b"\n"), chance)
    pattern = chance.choice((_TOKEN, _WORD))
    if not (tokens := list(pattern.finditer(data))):
        return data + chance.choice(words).encode()
    old, word = chance.choice(tokens), chance.choice(words).encode()
    quoted = b'"%s"' % word if old[0].startswith(b'"') else word
    value = chance.choice(_VALUES)
    choices = [quoted, chance.choice(tokens)[0], value if pattern is _TOKEN else value.strip(b'"')]
    if old[0].isdigit() and len(old[0]) < 20:
        choices += [b"%d" % (int(old[0]) + chance.choice((-1, 1))), b"%d" % chance.choice(_NUMBERS)]
    new = chance.choice(choices)
    if chance.random() < 0.1:
        return data.replace(old[0], new)
    return data[: old.start()] + new + data[old.end() :]


def _shift_line(lines, chance):
    """Drop a line, move it or repeat it."""
    at = chance.randrange(len(lines))
    line = lines.pop(at) if chance.random() < 0.6 else lines[at]
    if chance.random() < 0.6:
        lines.insert(chance.randint(0, len(lines)), line)
    return b"\n".join(lines)
