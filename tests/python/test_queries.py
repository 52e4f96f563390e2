import numpy as np
import pytest

import overlap
from overlap import NOTHING, QueryFilter, Sphere


@pytest.fixture
def row(world):
    """Forty balls along x, ten apart, with ids from 100."""
    world.add_spheres([[10 * i, 0, 0] for i in range(40)], 1, ids=range(100, 140))
    return world


def test_rays(row):
    starts, goals = [[-5, 0, 0], [0, 0, 0], [0, 9, 0]], [[15, 0, 0], [20, 0, 0], [20, 9, 0]]
    hits = row.cast_rays(starts, goals, shooters=[139, 100, 100])
    assert hits["id"].tolist() == [100, 101, NOTHING]
    assert hits["time"] == pytest.approx([0.2, 0.45, 1])
    assert row.rays_meet(starts, goals).tolist() == [True, True, False]


def test_a_cast_lists_more_than_it_first_had_room_for(row):
    hits = row.cast(overlap.Box([1, 1, 1]), [395, 0, 0], [-5, 0, 0])
    assert hits["id"].tolist() == list(range(139, 99, -1))
    assert hits["location"][0] == pytest.approx([392, 0, 0])
    assert row.cast(Sphere(1), [2, 0, 0], [9, 0, 0])["id"].tolist() == [100, 101]
    assert row.cast(Sphere(1), [2, 0, 0], [9, 0, 0], entering=True)["id"].tolist() == [101]


def test_near(row):
    near = row.near(Sphere(1), [1, 0, 0], 10)
    assert near["id"].tolist() == [100, 101]
    assert near["distance"] == pytest.approx([-1, 7])


def test_overlapping_gives_all_that_each_finds(row):
    rod, upright = overlap.Box([300, 1, 1]), [0, 0.5**0.5, 0, 0.5**0.5]
    pairs = row.overlapping(
        rod, [[0, 0, 0], [0, 50, 0], [20, 0, 0]], rotations=[[0, 0, 0, 1]] * 2 + [upright]
    )
    assert pairs.tolist() == [*([0, id] for id in range(100, 131)), [2, 102]]


def test_filters(world):
    for profile in "Pawn", "BlockAll", "Trigger":
        world.add_spheres([0, 0, 0], 1, filter=profile)

    def seen(**fields):
        return world.near(Sphere(0), [0, 0, 0], 0, filter=QueryFilter(**fields))["id"].tolist()

    assert seen() == [0, 1, 2]
    assert seen(channels=[overlap.PAWN, overlap.PAWN]) == [0]
    assert seen(ignore=[0, 2]) == [1]
    assert seen(blockers_of=0) == [1]
    assert seen(trace_channel=overlap.PAWN, least_response=overlap.BLOCK) == [0, 1]


def test_each_triangle(world):
    world.add(overlap.HeightField(np.zeros((2, 2))), [0, 0, 0])
    assert len(world.near(Sphere(5), [0, 0, 0], 0)) == 1
    each = world.near(Sphere(5), [0, 0, 0], 0, filter=QueryFilter(each_triangle=True))
    assert each["triangle"].tolist() == [0, 1]


def test_the_past():
    world = overlap.World(history=4, frame=-2)
    ball = world.add_spheres([0, 0, 0], 1)
    for x in 0, 100, 200:
        world.queue_moves(ball, [x, 0, 0])
        world.step()
    assert world.cast_rays([[-1, 0, 0]] * 2, [999, 0, 0], at=[-1.75, 0])["point"][:, 0] == pytest.approx(
        [24, 199]
    )
    assert world.overlapping(Sphere(0), [[100, 0, 0]] * 2, at=[0, -1]).tolist() == [[1, 0]]
    assert world.near(Sphere(0), [0, 0, 0], 999, at=-0.5)["distance"] == pytest.approx([149])
    with pytest.raises(overlap.Error, match="-2") as refusal:
        world.cast(Sphere(0), [0, 0, 0], [1, 0, 0], at=5)
    assert refusal.value.status == "OVL_ERROR_NOT_REMEMBERED"
