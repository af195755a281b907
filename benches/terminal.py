"""Times the real binary in a 200x50 pseudo-terminal on Linux:  terminal.py BINARY"""

import fcntl
import os
import pty
import select
import statistics
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path

RIGHT = b"\x1b[C"
# What a terminal answers when asked for its colours and then its identity.
ANSWER = b"\x1b]10;rgb:ffff/ffff/ffff\x07\x1b]11;rgb:0000/0000/0000\x07\x1b[?62c"
FRAME_ENDS = (b"\x1b[?25l", b"\x1b[?25h")


class Session:
    def __init__(self, command: list[str], answers: bool = True) -> None:
        self.terminal, inner = pty.openpty()
        fcntl.ioctl(inner, termios.TIOCSWINSZ, struct.pack("HHHH", 50, 200, 0, 0))
        self.answers = answers
        started = time.perf_counter()
        environment = {"TERM": "xterm-256color"}
        self.process = subprocess.Popen(command, stdin=inner, stdout=inner, stderr=inner, env=environment)
        self.frame()
        self.first_frame = time.perf_counter() - started
        os.close(inner)

    def frame(self) -> None:
        seen = b""
        while not any(end in seen for end in FRAME_ENDS):
            chunk = os.read(self.terminal, 1 << 16)
            seen += chunk
            if self.answers and b"\x1b[c" in chunk:
                os.write(self.terminal, ANSWER)

    def press(self, key: bytes) -> float:
        started = time.perf_counter()
        os.write(self.terminal, key)
        self.frame()
        return time.perf_counter() - started

    def frames_in(self, seconds: float) -> int:
        seen, end = b"", time.perf_counter() + seconds
        while select.select([self.terminal], [], [], max(0.0, end - time.perf_counter()))[0] and time.perf_counter() < end:
            seen += os.read(self.terminal, 1 << 16)
        return seen.count(FRAME_ENDS[0])

    def cpu_nanoseconds(self) -> int:
        return sum(int(task.read_text().split()[0]) for task in Path(f"/proc/{self.process.pid}/task").glob("*/schedstat"))

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self.terminal)


def report(name: str, seconds: list[float]) -> None:
    print(f"{name:<46}median {statistics.median(seconds) * 1000:6.2f} ms   slowest {max(seconds) * 1000:6.2f} ms")


def main(binary: str) -> None:
    for name, arguments, answers in [
        ("home", [], True),
        ("exam-1-prioritise", ["exam-1-prioritise"], True),
        ("home, on a terminal that never answers", [], False),
    ]:
        times = []
        for _ in range(30):
            session = Session([binary, *arguments], answers)
            times.append(session.first_frame)
            session.close()
        report(f"first frame: {name}", times)
    for exercise, presses in [("exam-1-prioritise", 40), ("ga-prioritisation", 200)]:
        session = Session([binary, "present", exercise])
        report(f"key to frame: {exercise}", [session.press(RIGHT) for _ in range(presses)])
        session.close()
    session = Session([binary, "present", "ga-password"])
    for key in [RIGHT] * 8 + [b"+"] * 8:
        session.press(key)
    before = session.cpu_nanoseconds()
    print(f"idle for 3 s: {session.frames_in(3)} frames, {(session.cpu_nanoseconds() - before) / 1e6:.2f} ms of CPU")
    session.press(b" ")
    print(f"playing at full speed: {session.frames_in(3) / 3:.1f} frames a second")
    session.close()


if __name__ == "__main__":
    main(sys.argv[1])
