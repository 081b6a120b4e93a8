"""Labels an upright scan crudely: its top 6 mm are teeth, in 14 wedges around the arch."""

import json
import math
import sys
from pathlib import Path

lines: list[list[str]] = [line.split() for line in Path(sys.argv[1]).read_text().splitlines()]
points: list[list[float]] = [[float(c) for c in line[1:]] for line in lines if line[0] == "v"]
quadrants: tuple[int, int] = (10, 20) if lines[0] == ["#", "upper"] else (30, 40)
top: float = sorted(z for _, _, z in points)[len(points) * 9 // 10]
labels: list[int] = [
    quadrants[x > 0] + 1 + min(6, int(abs(math.atan2(x, y)) / 0.32)) if z > top - 6 else 0
    for x, y, z in points
]
Path(sys.argv[2]).write_text(json.dumps({"labels": labels}))
