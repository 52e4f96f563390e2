"""Snapshots, saves and recordings."""

import json
import subprocess
import sys

import numpy as np
import pytest

import overlap
from conftest import ROOT

START = np.random.default_rng(1).uniform(0, 20, (200, 3))


def play(world, frames=5):
    """Moves, removes and adds components, and returns each step's events."""
    random, steps = np.random.default_rng(2), []
    for _ in range(frames):
        ids = world.ids()
        world.queue_moves(ids, world.positions(ids) + random.normal(0, 0.5, (len(ids), 3)))
        world.remove(ids[:3])
        world.add_spheres(START[:2], 1)
        world.cast_rays(START[:2], [0, 0, 0])
        steps.append(world.step()[["kind", "self", "other"]].tolist())
    assert all(steps)
    return steps


@pytest.fixture
def busy(world):
    world.add(overlap.Hull(START[:9] / 10), START, ids=np.arange(200) * 1024)
    world.step()
    return world


def test_a_snapshot_restores_ids_and_events_in_any_world(busy):
    snapshot, hashed = busy.snapshot(), busy.state_hash()
    expected = play(busy)
    assert busy.state_hash() != hashed
    for world in busy, overlap.World(), busy:
        world.restore(snapshot)
        assert world.state_hash() == hashed
        assert play(world) == expected
    assert busy.snapshot(into=snapshot) is snapshot
    expected = play(busy)
    busy.restore(snapshot)
    assert play(busy) == expected


def test_an_empty_snapshot_is_refused(busy):
    with pytest.raises(overlap.Error):
        busy.restore(overlap.Snapshot())
    assert len(busy.ids()) == 200


def test_a_save_has_the_same_future(busy):
    save = busy.save()
    assert play(overlap.World.load(bytearray(save), threads=2)) == play(busy)
    with pytest.raises(overlap.Error) as refusal:
        overlap.World.load(save[:-9])
    assert refusal.value.status == "OVL_ERROR_CUT_SHORT"


def test_a_save_with_a_hierarchy_is_refused():
    with pytest.raises(ValueError, match="several components"):
        overlap.World.load((ROOT / "tests/compatibility/files/save-1.save").read_bytes())


def test_a_recording_replays_here_and_in_the_command_line(busy, tmp_path, cli):
    path = tmp_path / "run.ovl"
    busy.start_recording(path)
    expected = play(busy)
    with pytest.raises(ValueError, match="recorded already"):
        busy.start_recording(path)
    busy.stop_recording()
    play(busy)

    replayed = list(overlap.replay(path.read_bytes()))
    assert [frame for frame, _ in replayed] == [1, 2, 3, 4, 5]
    assert [events[["kind", "self", "other"]].tolist() for _, events in replayed] == expected
    kinds = {"begin": overlap.BEGIN, "end": overlap.END}
    trace = [line for line in map(json.loads, cli("run", path).splitlines()) if line["event"] in kinds]
    traced = [(kinds[line["event"]], int(line["self"]), int(line["other"])) for line in trace]
    assert traced == [event for step in expected for event in step]
    with pytest.raises(overlap.Error, match="frame"):
        list(overlap.replay(path.read_bytes()[:-200]))


@pytest.mark.parametrize(
    "ending", ["pass", "del world", "world.cycle = world; del world", "raise KeyboardInterrupt"]
)
def test_a_recording_is_whole_however_the_program_ends(tmp_path, ending):
    program = (
        f"import overlap\nworld = overlap.World()\nworld.start_recording('a.ovl')\nworld.step()\n{ending}"
    )
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    assert len(list(overlap.replay((tmp_path / "a.ovl").read_bytes()))) == 1


def test_a_ctrl_c_in_a_step_leaves_the_recording_whole(tmp_path):
    program = """
import overlap, numpy, signal
world = overlap.World()
ids = world.add_spheres(numpy.random.rand(5000, 3), 0.02)
world.start_recording("a.ovl")
world.step()
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.02)
while True:
    world.queue_moves(ids, numpy.random.rand(5000, 3))
    world.step()
"""
    result = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert result.stderr.endswith("KeyboardInterrupt\n")
    assert list(overlap.replay((tmp_path / "a.ovl").read_bytes()))


def test_a_failed_write_is_raised_and_the_world_carries_on(busy, tmp_path):
    with pytest.raises(FileNotFoundError):
        busy.start_recording(tmp_path / "missing/run.ovl")
    with pytest.raises(OSError, match="No space"):
        busy.start_recording("/dev/full")
    play(busy)


def test_a_write_that_fails_later_is_raised_at_the_end(tmp_path):
    program = """
import overlap, resource
with overlap.World() as world:
    world.start_recording("a.ovl")
    resource.setrlimit(resource.RLIMIT_FSIZE, (1, 1))
    world.step()
    print("carried on")
"""
    result = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert result.stdout == "carried on\n"
    assert "File too large: 'a.ovl'" in result.stderr
