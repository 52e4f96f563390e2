"""Times the pairs of drifting spheres on one thread: by the package, by the same calls from C, and by SciPy.

It fails unless all three find the same pairs in every frame. It needs the package, SciPy and a C compiler.
"""

import argparse
import ctypes
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.spatial import cKDTree

import overlap

HERE = Path(__file__).resolve().parent
RADIUS = 45
WARM_UP_FRAMES = 5

Player = Callable[[np.ndarray], np.ndarray]


def from_python(start: np.ndarray) -> Player:
    """Queues the moves, steps, and reads the events and the links."""
    world = overlap.World()
    balls = world.add_spheres(start, RADIUS)

    def play(positions: np.ndarray) -> np.ndarray:
        world.queue_moves(balls, positions)
        world.step()
        return world.links()

    return play


def from_scipy(_: np.ndarray) -> Player:
    """Builds a tree in every frame."""
    return lambda positions: cKDTree(positions).query_pairs(2 * RADIUS, output_type="ndarray")


def compile_c() -> Callable[[np.ndarray], Player]:
    """Links drifting.c to the package's own copy of the library, so that both run the same machine code."""
    with tempfile.TemporaryDirectory() as folder:
        source, extension = HERE / "drifting.c", overlap._extension.__file__
        flags = ["-O2", "-shared", "-fPIC", f"-I{HERE.parents[1]}/include", "-o", f"{folder}/drifting.so"]
        subprocess.run(["cc", *flags, source, extension], check=True)
        c = ctypes.CDLL(f"{folder}/drifting.so")
    address, size = ctypes.c_void_p, ctypes.c_size_t
    c.make_world.argtypes, c.make_world.restype = [address, size, ctypes.c_double, address], address
    c.play_frame.argtypes, c.play_frame.restype = [address, address, size, address, address, size], size

    def from_c(start: np.ndarray) -> Player:
        count = len(start)
        balls, pairs = np.empty(count, np.uint64), np.empty((32 * count, 2), np.int64)
        world = c.make_world(start.ctypes.data, count, RADIUS, balls.ctypes.data)
        rest = count, balls.ctypes, pairs.ctypes, len(pairs)
        return lambda positions: pairs[: c.play_frame(world, positions.ctypes, *rest)]

    return from_c


def main() -> None:
    """Lets the three take turns, a few frames at a time, so that a noisy machine slows them alike."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100_000)
    parser.add_argument("--frames", type=int, default=100)
    parser.add_argument("--spacing", type=float, default=150, help="the side of each sphere's share of space")
    parser.add_argument(
        "--speed", type=float, default=5, help="the most that one goes along an axis in a frame"
    )
    options = parser.parse_args()

    random = np.random.default_rng(1)
    start = random.uniform(0, options.spacing * options.count ** (1 / 3), (options.count, 3))
    velocities = random.uniform(-options.speed, options.speed, start.shape)
    players = {"Python": from_python(start), "C": compile_c()(start), "cKDTree": from_scipy(start)}
    times: dict[str, list[float]] = {name: [] for name in players}
    for turn in np.array_split(np.arange(WARM_UP_FRAMES + options.frames), options.frames // 10 + 1):
        expected = {}
        for name in random.permutation(list(players)):
            for frame in turn:
                positions = start + (frame + 1) * velocities
                began = time.perf_counter()
                pairs = players[name](positions)
                times[name].append(time.perf_counter() - began)
                keys = np.sort(pairs.min(axis=1) * options.count + pairs.max(axis=1))
                if not np.array_equal(keys, expected.setdefault(frame, keys)):
                    sys.exit(f"the pairs differ in frame {frame}")

    print(f"The same pairs in all {len(times['C'])} frames, {len(pairs):,} in the last")
    means = {name: np.mean(each[WARM_UP_FRAMES:]) for name, each in times.items()}
    for name, each in times.items():
        median = np.median(each[WARM_UP_FRAMES:])
        print(f"{name:8} {means[name] * 1e3:8.2f} ms a frame on average, with a median of {median * 1e3:.2f}")
    print(f"Python is {means['cKDTree'] / means['Python']:.1f} times as fast as cKDTree")
    print(f"Python takes {means['Python'] / means['C']:.3f} times as long as C")


if __name__ == "__main__":
    main()
