"""Records the real app as the animated picture in the README. It needs Linux and `pip install pyte`.

Usage: python assets/record.py target/release/evotutor
"""

import fcntl
import html
import itertools
import os
import pty
import select
import struct
import subprocess
import sys
import tempfile
import termios
from collections.abc import Iterator
from pathlib import Path

import pyte

COLUMNS, ROWS, WIDTH, HEIGHT = 80, 24, 9, 19
SECONDS = 1.6
RIGHT = "\x1b[C"
# Each scene: the arguments, the keys before it starts, and the keys after each of which a frame is taken.
SCENES = [
    (["exam-4-faults"], ["\r"], ["", "0.6, 1, 1.4, 1.8", "\r", "\t"]),
    (["present", "nested-loops"], [], [RIGHT] * 3),
    (["present", "evolving-a-fix"], [RIGHT], [RIGHT] * 3),
    (["present", "ga-password"], [RIGHT * 8], [RIGHT * 3] * 4),
]


def picture(screen: pyte.Screen) -> str:
    texts = []
    for row in range(ROWS):
        cells = [(column, screen.buffer[row][column]) for column in range(COLUMNS)]
        for (colour, is_bold), run in itertools.groupby(cells, lambda cell: (cell[1].fg, cell[1].bold)):
            inked = [(column, cell.data) for column, cell in run if cell.data.strip()]
            fill = {"default": "#d8d8e0", "brightblack": "gray"}.get(colour, colour if len(colour) != 6 else f"#{colour}")
            places = " ".join(str(WIDTH * (column + 1)) for column, _ in inked)
            weight = ' font-weight="bold"' if is_bold else ""
            text = html.escape("".join(character for _, character in inked))
            texts += [f'<text x="{places}" y="{HEIGHT * (row + 1)}" fill="{fill}"{weight}>{text}</text>'] * bool(inked)
    return "".join(texts)


def frames(command: list[str], unseen: list[str], seen: list[str]) -> Iterator[str]:
    terminal, inner = pty.openpty()
    fcntl.ioctl(inner, termios.TIOCSWINSZ, struct.pack("HHHH", ROWS, COLUMNS, 0, 0))
    stream = pyte.ByteStream(screen := pyte.Screen(COLUMNS, ROWS))
    with tempfile.TemporaryDirectory() as data:
        environment = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "EVOTUTOR_DATA_DIR": data}
        app = subprocess.Popen([*command, "--theme", "dark"], stdin=inner, stdout=inner, stderr=inner, env=environment)
        for position, keys in enumerate(["", *unseen, *seen]):
            os.write(terminal, keys.encode())
            while select.select([terminal], [], [], 0.8)[0]:
                stream.feed(os.read(terminal, 1 << 16))
            if position > len(unseen):
                yield picture(screen)
        app.terminate()
        app.wait()


def main() -> None:
    shown = [frame for arguments, unseen, seen in SCENES for frame in frames([sys.argv[1], *arguments], unseen, seen)]
    style = (
        f"g{{visibility:hidden;animation:shown {SECONDS * len(shown):.1f}s step-end infinite}}"
        f"@keyframes shown{{0%{{visibility:visible}}{100 / len(shown):.3f}%{{visibility:hidden}}}}"
    )
    groups = "\n".join(f'<g style="animation-delay:{SECONDS * at:.1f}s">{frame}</g>' for at, frame in enumerate(shown))
    Path(__file__).with_name("recording.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH * (COLUMNS + 2)} {HEIGHT * ROWS + 10}" '
        f'font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="15"><style>{style}</style>'
        f'<rect width="100%" height="100%" rx="8" fill="#16161e"/>\n{groups}\n</svg>\n',
        encoding="utf-8",
    )


if __name__ == "__main__":
    main()
