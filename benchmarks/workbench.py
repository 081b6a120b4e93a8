"""Times the window's start and its main actions, from a key or click to the last changed pixel.

Needs Linux, NumPy, Xvfb, openbox and xdotool. Xvfb draws OpenGL on the processor.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

WIDTH, HEIGHT = 1366, 768
# Places in the first layout at that size.
GRAPH, VIEWER = (350, 120), (1045, 200)
SCREEN, SCENE = np.s_[80:760:4, ::4], np.s_[200:500:4, 740:1350:4]
# An action has ended when the screen and the process have rested for so many seconds.
REST = 0.6
# The edges, in millimetres, that give about 30,000 and 300,000 faces.
RESOLUTIONS = (0.79, 0.25)
EXPERIMENT = """format: 1
nodes:
  scans:    {{use: read.scans, files: [{scan}]}}
  upright:  {{use: scan.orient, in: {{scan: scans}}}}
  boxes:    {{use: yolo.locate, in: {{scan: upright}}}}
  outlines: {{use: unet.segment, in: {{scan: upright, boxes: boxes}}}}
  teeth:    {{use: teeth.number, in: {{labels: outlines, boxes: boxes}}}}
"""


@contextmanager
def running(*command: str | Path) -> Iterator[subprocess.Popen[bytes]]:
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


@contextmanager
def display(folder: Path) -> Iterator[NDArray[np.uint32]]:
    """Starts a screen of its own, and gives its live pixels."""
    size = f"{WIDTH}x{HEIGHT}x24"
    with running("Xvfb", "-displayfd", "1", "-screen", "0", size, "-fbdir", folder) as server:
        assert server.stdout
        os.environ["DISPLAY"] = ":" + server.stdout.readline().decode().strip()
        with running("openbox"):
            file = folder / "Xvfb_screen0"
            header = file.stat().st_size - 4 * WIDTH * HEIGHT
            yield np.memmap(file, np.uint32, "r", header, (HEIGHT, WIDTH))


def hands(*words: str | int | Path) -> None:
    subprocess.run(["xdotool", *map(str, words)], check=True)


def status(process: Path) -> list[str]:
    return (process / "stat").read_text().rpartition(")")[2].split()


class Watch:
    """Watches one window's pixels and processor time."""

    def __init__(self, screen: NDArray[np.uint32], pid: int) -> None:
        self.screen = screen
        self.process = Path(f"/proc/{pid}")

    def cpu(self) -> float:
        return sum(map(int, status(self.process)[11:15])) / os.sysconf("SC_CLK_TCK")

    def working(self) -> bool:
        """Whether a thread runs or waits to, so that a busy machine is not taken for rest."""
        try:
            return any(status(thread)[0] == "R" for thread in (self.process / "task").iterdir())
        except OSError:
            return True  # A thread has just ended.

    def time(self, name: str, act: Callable[[], None], area: tuple[slice, slice] = SCREEN) -> None:
        """Prints the time until an area has last changed. Without a name it only waits."""
        seen = self.screen[area].copy()
        start, first = time.perf_counter(), self.cpu()
        busy, end = start, None
        act()
        while time.perf_counter() - busy < REST:
            time.sleep(0.02)
            now, cpu, pixels = time.perf_counter(), self.cpu(), self.screen[area].copy()
            # A text's cursor blinks for ever.
            if np.count_nonzero(pixels != seen) > 10:
                seen, busy, end = pixels, now, (now - start, cpu - first)
            elif self.working():
                busy = now
        if name and not end:
            raise SystemExit(f"nothing changed on the screen: {name}")
        if name and end:
            print(f"{name:52}{end[0]:8.2f} s{end[1]:8.2f} s", flush=True)

    def keys(self, name: str, key: str, area: tuple[slice, slice] = SCREEN) -> None:
        self.time(name, lambda: hands("key", key), area)

    def click(self, place: tuple[int, int]) -> None:
        self.time("", lambda: hands("mousemove", *place, "click", 1))

    def open(self, name: str, file: Path) -> None:
        self.keys("", "ctrl+o")
        self.time("", lambda: hands("type", file))
        self.keys(name, "Return")


def experiment(cuspid: Path, work: Path, resolution: float) -> tuple[Path, Path, int]:
    """Gives an experiment on a virtual patient's scan, that scan, and its number of faces."""
    folder = work / str(resolution)
    make = ["--patients", "1", "--make", "scans", "--resolution", str(resolution)]
    subprocess.run([cuspid, "simulate", *make, "--out", folder], check=True, capture_output=True)
    scan = next(folder.glob("*_upper.ply"))
    file = folder / "timed.yaml"
    file.write_text(EXPERIMENT.format(scan=scan.name))
    return file, scan, int(scan.read_bytes().split(b"element face", 1)[1].split(None, 1)[0])


def work_on(watch: Watch, file: Path, scan: Path, faces: int) -> None:
    print(f"A simulated scan of {faces:,} faces")
    watch.open("  open its experiment", file)
    watch.keys("  run it, until the teeth and thumbnails show", "F5")
    watch.click(GRAPH)
    watch.keys("", "Up")
    watch.keys("", "Up")
    watch.keys("  show a result: read it from the cache and draw it", "Down", SCENE)
    x, y = VIEWER
    watch.click((x, y + 150))
    watch.keys("  turn to another standard view", "2", SCENE)
    watch.keys("", "1")
    watch.keys("  start correcting", "c")
    watch.time("", lambda: hands("key", *["plus"] * 30))
    watch.time("  one dab of the brush", lambda: hands("mousemove", x, y + 40, "click", 1), SCENE)
    watch.keys("  save the corrections", "ctrl+s")
    if not Path(f"{scan}.corrected.json").exists():
        raise SystemExit("the corrections were not saved")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cuspid", type=Path, default=Path(__file__).parents[1] / "cuspid")
    cuspid = parser.parse_args().cuspid.resolve()
    with tempfile.TemporaryDirectory() as name, display(Path(name)) as screen:
        work = Path(name)
        os.environ |= {"CUSPID_HOME": str(work / "home"), "NO_AT_BRIDGE": "1"}
        experiments = [experiment(cuspid, work, resolution) for resolution in RESOLUTIONS]
        print(f"{'':52}{'clock':>10}{'CPU':>10}")
        for which, timed in (("the first time", []), ("again", experiments)):
            with running(cuspid) as window:
                watch = Watch(screen, window.pid)
                watch.time(f"Start to the welcome page, {which}", lambda: None)
                for each in timed:
                    work_on(watch, *each)
                hands("key", "ctrl+q")
                window.wait()


if __name__ == "__main__":
    main()
