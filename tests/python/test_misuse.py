"""Nothing crashes the interpreter, and each mistake has a message."""

import contextlib
import copy
import gc
import inspect
import itertools
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import overlap
from overlap import Error, Filter, QueryFilter, Sphere

ORIGIN, TWO = [0, 0, 0], np.zeros((2, 3))
CLOUD = np.random.default_rng(1).uniform(0, 60, (5000, 3))

MISTAKES = [
    (lambda w: w.add_spheres(np.zeros((3, 2)), 1), ValueError, r"positions must have shape \(n, 3\)"),
    (lambda w: w.add_spheres([[0, 0, 0], [0]], 1), ValueError, "positions is not an array"),
    (lambda w: w.add_spheres(TWO, [1, 2, 3]), ValueError, "radius must have shape"),
    (lambda w: w.add_spheres(TWO.astype(complex), 1), TypeError, "positions must be real"),
    (lambda w: w.add_spheres(np.ma.masked_equal(TWO, 0), 1), ValueError, "positions has masked"),
    (lambda w: w.add_spheres(TWO, [1, -1]), Error, "entry 1"),
    (lambda w: w.add_spheres(TWO, 1, ids=["a", "b"]), TypeError, "ids must be whole"),
    (lambda w: w.add_spheres(TWO, 1, ids=[5, 5.5]), ValueError, "5.5"),
    (lambda w: w.add_spheres(TWO, 1, ids=[5, np.nan]), ValueError, "nan"),
    (lambda w: w.add_spheres(TWO, 1, ids=[5, 5]), ValueError, "5 is given twice"),
    (lambda w: w.add_spheres(TWO, 1, ids=[5, 1]), ValueError, "1 is in use"),
    (lambda w: w.add_spheres(TWO, 1, ids=[5, -1]), ValueError, "-1 is negative"),
    (lambda w: w.add_spheres(TWO, 1, ids=[5]), ValueError, "1 ids for 2"),
    (lambda w: w.add_spheres(TWO, 1, filter="pawn"), ValueError, "there are Pawn"),
    (lambda w: w.add_spheres(TWO, 1, filter=Filter(responses={32: 0})), ValueError, "from 0 to 31"),
    (lambda w: w.add_spheres(TWO, 1, filter=Filter(channel=40)), Error, "channel"),
    (lambda w: w.add(None, TWO), TypeError, "shape must be"),
    (lambda w: w.queue_moves([0, 1], ORIGIN), ValueError, r"shape \(2, 3\)"),
    (lambda w: w.queue_moves([0, 1], [[9, 9, 9], [0, np.nan, 0]]), Error, "entry 1"),
    (lambda w: w.queue_moves([True, False], TWO), TypeError, "not bool"),
    (lambda w: w.remove([0, 7]), KeyError, "id 7"),
    (lambda w: w.remove([1, 2]), KeyError, "id 2"),
    (lambda w: w.remove(overlap.NOTHING), KeyError, "id -1"),
    (lambda w: w.move([0, 1], ORIGIN), ValueError, "one id"),
    (lambda w: w.set_characters(0), Error, "capsule"),
    (lambda w: w.characters(0), Error, "as a character"),
    (lambda w: w.cast_rays(TWO, TWO, at=np.nan), ValueError, "at must be finite"),
    (lambda w: w.cast_rays(TWO, TWO, shooters=[0, 1], filter=QueryFilter(ignore=0)), ValueError, "not both"),
    (lambda w: w.near(Sphere(-1), ORIGIN, 0), Error, "negative"),
    (copy.copy, TypeError, "use save"),
    (lambda w: w.restore(w.save()), TypeError, "World.load takes a save"),
    (lambda w: overlap.World(threads=-1), ValueError, "threads cannot be -1"),
    (lambda w: overlap.World(threads=999), Error, "256"),
    (lambda w: overlap.Mesh(TWO, [[0, 1, 2]]), Error, "triangle 0"),
    (lambda w: overlap.Mesh(TWO, [[0, 1, 2**32]]), ValueError, "4294967296"),
    (lambda w: overlap.HeightField([1, 2]), ValueError, "rows, columns"),
]


@pytest.mark.parametrize(("mistake", "kind", "message"), MISTAKES)
def test_a_mistake_is_named_and_changes_nothing(world, mistake, kind, message):
    world.add_spheres(TWO, 1)
    before = world.state_hash()
    with pytest.raises(kind, match=message):
        mistake(world)
    assert world.state_hash() == before
    assert world.ids().tolist() == [0, 1]


METHODS = [name for name, _ in inspect.getmembers(overlap.World, inspect.isfunction) if name[0] != "_"]
GOOD = {
    **dict.fromkeys(["positions", "starts", "goals", "velocities"], TWO),
    **dict.fromkeys(["position", "start", "goal", "half_extents"], (1, 1, 1)),
    **dict.fromkeys(["id", "radius", "half_height", "within", "seconds"], 1),
    **{"ids": [0, 1], "shape": Sphere(1), "path": "run.ovl", "snapshot": overlap.World().snapshot()},
}
JUNK = [
    None,
    "text",
    -1,
    2**70,
    np.nan,
    [],
    [[]],
    [1],
    [0, 1],
    TWO,
    np.ones((2, 4)),
    np.ones((2, 3, 1)),
    {},
    object(),
]


def good_arguments(method):
    return {name: GOOD[name] for name in inspect.signature(method).parameters if name in GOOD}


@pytest.mark.parametrize("name", METHODS)
def test_junk_in_any_argument_leaves_a_sound_world(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    parameters = [*inspect.signature(getattr(overlap.World, name)).parameters][1:]
    if "options" in parameters:
        parameters += ["ids", "rotations", "scales", "filter", "ignores"]
    for parameter, junk in itertools.product(parameters, JUNK):
        with overlap.World() as world:
            world.set_characters(world.add_capsules(TWO, 1, 2))
            method = getattr(world, name)
            with contextlib.suppress(Error, ValueError, TypeError, KeyError):
                method(**{**good_arguments(method), parameter: junk})
            world.step()
            assert overlap.World.load(world.save()).ids().tolist() == world.ids().tolist()


@pytest.mark.parametrize("name", sorted(set(METHODS) - {"close"}))
def test_a_closed_world_refuses_every_call(world, name):
    world.close()
    method = getattr(world, name)
    with pytest.raises(ValueError, match="the world is closed"):
        method(**good_arguments(method))


def test_results_outlive_the_step_and_the_world(world):
    ids = world.add_spheres(CLOUD, 1)
    results = [world.step(), world.links(), world.positions(ids), world.cast_rays(CLOUD, ORIGIN)]
    copies = [result.tobytes() for result in results]
    world.queue_moves(ids, CLOUD[::-1])
    world.step()
    world.close()
    assert [result.tobytes() for result in results] == copies


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_things_may_be_collected_in_any_order(order):
    things = [overlap.Hull(CLOUD[:20]), overlap.World()]
    things[1].add(things[0], ORIGIN)
    things.append(things[1].snapshot())
    survivor = overlap.World()
    survivor.restore(things[2])
    expected = survivor.near(Sphere(0), [-9, 0, 0], 99).tobytes()
    for index in order:
        things[index] = None
        gc.collect(0)
        overlap.Hull(CLOUD[20:40])
        assert survivor.near(Sphere(0), [-9, 0, 0], 99).tobytes() == expected != b""


def test_threads_take_turns_on_a_world_and_a_snapshot():
    worlds = [overlap.World(threads=2), overlap.World()]
    ids = worlds[0].add_spheres(CLOUD, 1)
    snapshot, link_count = worlds[0].snapshot(), len(worlds[0].links())
    worlds[1].restore(snapshot)

    def work(seed):
        random, world = np.random.default_rng(seed), worlds[seed % 2]
        for _ in range(5):
            world.queue_moves(ids, random.permutation(CLOUD))
            world.step()
            assert len(world.links()) == link_count
            world.restore(world.snapshot(into=snapshot))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))


def test_a_step_releases_the_gil(tmp_path):
    """The step's recording is more than a pipe holds, so it ends only if another thread runs meanwhile."""
    program = """
import os, threading, numpy, overlap
world = overlap.World()
ids = world.add_spheres(numpy.random.rand(8000, 3), 0)
os.mkfifo("pipe")
threading.Thread(target=lambda: sum(map(len, open("pipe", "rb")))).start()
world.start_recording("pipe")
world.queue_moves(ids, numpy.random.rand(8000, 3))
world.step()
world.close()
"""
    assert subprocess.run([sys.executable, "-c", program], cwd=tmp_path, timeout=60).returncode == 0


def test_closing_waits_for_another_threads_call(world):
    ids, started = world.add_spheres(CLOUD, 1), threading.Event()

    def work():
        for frame in itertools.count():
            world.queue_moves(ids, CLOUD[:: (-1) ** frame])
            started.set()
            world.step()

    with ThreadPoolExecutor(1) as pool:
        worker = pool.submit(work)
        started.wait()
        world.close()
        assert str(worker.exception()) == "the world is closed"


def test_another_thread_may_write_to_an_array_during_a_call(world):
    good = np.random.default_rng(2).uniform(0, 300, (50_000, 3))
    positions, ids, done = good.copy(), world.add_spheres(good, 1), threading.Event()

    def scribble():
        for value in itertools.cycle([np.nan, good[-1]]):
            positions[-1] = value
            if done.wait(0.0001):
                return

    with ThreadPoolExecutor(1) as pool:
        pool.submit(scribble)
        try:
            for _ in range(100):
                with contextlib.suppress(Error):
                    world.queue_moves(ids, positions)
                world.step()
                assert np.array_equal(world.positions(ids), good)
        finally:
            done.set()


class Meddler:
    """Runs a function in the middle of a call, as a signal handler might."""

    def __init__(self, meddle):
        self.meddle = meddle

    def __array__(self, *_, **__):
        self.meddle()
        return np.array([0])


def test_a_world_cannot_be_closed_from_inside_its_own_call(world):
    world.add_spheres(ORIGIN, 1)
    with pytest.raises(RuntimeError, match="in the middle of another call"):
        world.positions(Meddler(world.close))
    assert world.positions(0).tolist() == [ORIGIN]


def passes_in_child(check):
    child = os.fork()
    if not child:
        try:
            signal.alarm(30)
            os._exit(0 if check() else 1)
        finally:
            os._exit(2)
    return os.waitpid(child, 0)[1] == 0


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_steps_its_own_copy_and_leaves_the_recording_alone(tmp_path):
    with overlap.World(threads=2) as world:
        ids = world.add_spheres(CLOUD, 1)
        world.start_recording(tmp_path / "run.ovl")
        world.step()
        world.queue_moves(ids, CLOUD[::-1])

        def step_and_close():
            events = world.step()
            world.close()
            return len(events) > 0

        assert passes_in_child(step_and_close)
        expected = world.step()
    _, (_, events) = overlap.replay((tmp_path / "run.ovl").read_bytes())
    assert events.tobytes() == expected.tobytes()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_world_that_was_in_a_call_is_closed_in_a_forked_child(world):
    world.add_spheres(ORIGIN, 1)
    meeting = threading.Barrier(2)

    def is_refused():
        with pytest.raises(ValueError, match="forked"):
            world.step()
        return True

    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(world.positions, Meddler(lambda: (meeting.wait(), meeting.wait())))
        meeting.wait()
        refused = passes_in_child(is_refused)
        meeting.wait()
    assert refused
    assert call.result().tolist() == [ORIGIN]


def test_the_interpreter_may_exit_while_a_daemon_thread_steps():
    program = """
import contextlib, threading, numpy, overlap
world, started = overlap.World(threads=2), threading.Event()
ids = world.add_spheres(numpy.random.rand(5000, 3), 0.01)
def work():
    with contextlib.suppress(ValueError):
        while True:
            world.queue_moves(ids, numpy.random.rand(5000, 3))
            world.step()
            started.set()
threading.Thread(target=work, daemon=True).start()
started.wait()
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
