"""Times the real binary in a 200x50 pseudo-terminal on Linux:  terminal.py BINARY"""

import fcntl
import json
import os
import pty
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

RIGHT = b"\x1b[C"
# What a terminal answers when asked for its colours and then its identity.
ANSWER = b"\x1b]10;rgb:ffff/ffff/ffff\x07\x1b]11;rgb:0000/0000/0000\x07\x1b[?62c"
FRAME_ENDS = (b"\x1b[?25l", b"\x1b[?25h")
EMPTY = tempfile.TemporaryDirectory()


class Session:
    def __init__(self, command: list[str], answers: bool = True, data: str = "") -> None:
        self.terminal, inner = pty.openpty()
        fcntl.ioctl(inner, termios.TIOCSWINSZ, struct.pack("HHHH", 50, 200, 0, 0))
        self.answers = answers
        started = time.perf_counter()
        environment = {"TERM": "xterm-256color", "EVOTUTOR_DATA_DIR": data or EMPTY.name}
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
        return sum(map(seen.count, FRAME_ENDS))

    def cpu_nanoseconds(self) -> int:
        """By Linux's CPU clock for the process, which counts the threads that have ended too."""
        return time.clock_gettime_ns(~self.process.pid << 3 | 2)

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self.terminal)


def report(name: str, seconds: list[float]) -> None:
    print(f"{name:<46}median {statistics.median(seconds) * 1000:6.2f} ms   slowest {max(seconds) * 1000:6.2f} ms")


def write_answers(binary: str, folder: str, count: int) -> None:
    """Ten answers to each exercise in turn, one every ten minutes."""
    exercises = json.loads(subprocess.check_output([binary, "list", "--format", "json"]))
    lines: list[object] = [{"format": "evotutor-progress", "version": 1}]
    for index in range(count):
        exercise = exercises[index // 10 % len(exercises)]
        answer = {
            "at": int(time.time()) - 600 * (count - index),
            "exercise": exercise["id"],
            "kind": exercise["kind"],
            "question": f"quantity_{index % 5}.P1",
            "number": [index % 10 + 1, 10],
            "outcome": ["unaided", "assisted", "revealed"][index % 7 % 3],
        }
        lines.append({"answer": answer})
    Path(folder, "progress.jsonl").write_text("".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines))


def main(binary: str) -> None:
    used = tempfile.TemporaryDirectory()
    write_answers(binary, used.name, 50_000)
    for name, arguments, answers, data in [
        ("home", [], True, ""),
        ("home, with 50,000 answers", [], True, used.name),
        ("exam-1-prioritise", ["exam-1-prioritise"], True, ""),
        ("home, on a terminal that never answers", [], False, ""),
    ]:
        times = []
        for _ in range(30):
            session = Session([binary, *arguments], answers, data)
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
