"""Components, moves, events and characters."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import cKDTree

import overlap
from overlap import BEGIN, END, HIT

QUARTER_TURN = [0, 0, 0.5**0.5, 0.5**0.5]
SQUARE = [[-9, -9, 0], [9, -9, 0], [9, 9, 0], [-9, 9, 0]], [[0, 1, 2], [0, 2, 3]]


def pair_set(pairs):
    return set(map(tuple, np.sort(pairs).tolist()))


def brief(events):
    return events[["kind", "self", "other"]].tolist()


@pytest.mark.parametrize("threads", [1, 2])
def test_links_and_events_follow_a_kd_tree(threads):
    random = np.random.default_rng(1)
    positions, velocities = random.uniform(0, 2000, (3000, 3)), random.normal(0, 8, (3000, 3))
    world = overlap.World(threads=threads)
    balls = world.add_spheres(positions, 45)
    assert balls.tolist() == list(range(3000))
    linked = set()
    for _ in range(10):
        positions += velocities
        world.queue_moves(balls, positions)
        for kind, *pair in brief(world.step()):
            assert (tuple(sorted(pair)) in linked) == (kind == END)
            linked ^= {tuple(sorted(pair))}
        assert len(world.links()) == len(linked) > 100
        assert pair_set(world.links()) == linked == cKDTree(positions).query_pairs(90)


@pytest.mark.parametrize("stride", [1, 1024, 2**40 + 12345])
def test_ids_keep_their_components_as_they_come_and_go(world, stride):
    random, places = np.random.default_rng(stride), {}
    for number in range(60):
        new = np.setdiff1d(random.integers(0, 400, 20) * stride, list(places)).astype(np.int64)
        positions = np.column_stack((new / stride * 10, np.full((len(new), 2), number)))
        world.add_spheres(positions, 1, ids=new)
        places.update(zip(new.tolist(), positions.tolist(), strict=True))
        gone = random.choice(list(places), 8)
        world.remove(gone)
        places = {id: place for id, place in places.items() if id not in gone}
        assert world.ids().tolist() == sorted(places)
        assert world.positions(list(places)).tolist() == list(places.values())
        assert world.overlapping(overlap.Sphere(0), list(places.values()))[:, 1].tolist() == list(places)
        with pytest.raises(KeyError, match=f"id {gone[0]}"):
            world.positions(gone)


def test_any_choice_of_ids_that_have_no_gaps(world):
    world.add_spheres([[x, 0, 0] for x in range(6)], 0)
    for ids in [2, 3, 4], [1, 3, 2, 4], [1, 1, 3], [5, 4], [0, 5]:
        assert world.positions(ids)[:, 0].tolist() == ids


def test_default_ids_count_on_and_are_not_reused(world):
    world.add_spheres([0, 0, 0], 1, ids=7)
    world.remove(7)
    assert world.add_spheres(np.zeros((2, 3)), 1).tolist() == [8, 9]


POINTS = np.array([[0, 0, 0], [9, 0, 0], [1, 2, 3]])


@pytest.mark.parametrize(
    "held",
    [
        POINTS.tolist(),
        POINTS.astype(np.float32),
        POINTS.astype(">f8"),
        POINTS.astype(object),
        np.asfortranarray(POINTS, float),
        np.repeat(POINTS.astype(float), 2, axis=0)[::2],
        POINTS[::-1].astype(float)[::-1],
        np.frombuffer(b"\0" + POINTS.astype(float).tobytes(), offset=1).reshape(3, 3),
        pd.DataFrame(POINTS, dtype="Float64"),
    ],
)
def test_arrays_as_users_hold_them(world, held):
    added = world.add_spheres(held, [1, 1, 3], ids=np.array([4.0, 0, 5, 0, 6, 0])[::2])
    assert world.links().tolist() == [[4, 6]]
    moved = world.add_spheres(np.zeros((3, 3)), 1)
    world.queue_moves(pd.Series(moved, dtype="uint8"), held)
    world.step()
    assert world.positions(added).tolist() == world.positions(moved).tolist() == POINTS.tolist()


def test_nothing_at_all(world):
    none = world.add_spheres([], 1)
    world.queue_moves(none, [])
    world.queue_walks([], [0, 0, 0], 1)
    world.remove([])
    assert world.links().shape == world.overlapping(overlap.Sphere(1), []).shape == (0, 2)
    assert len(world.step()) == len(world.cast_rays([], [0, 0, 0])) == len(world.characters([])) == 0


@pytest.mark.parametrize(
    ("shape", "top"),
    [
        (overlap.Sphere(2), 2),
        (overlap.Box([1, 2, 3]), 3),
        (overlap.Capsule(1, 4), 4),
        (overlap.Hull([*SQUARE[0], [0, 0, 5]]), 5),
        (overlap.Mesh(np.add(SQUARE[0], [0, 0, 6]), SQUARE[1]), 6),
        (overlap.HeightField([[7, 0], [0, 0]]), 7),
    ],
)
def test_each_shape_is_added_scaled_and_changed_to(world, shape, top):
    world.add(shape, [0, 0, 0], scales=[2, 2, 2])
    assert world.cast_rays([0, 0, 50], [0, 0, -50])["point"][0, 2] == pytest.approx(2 * top)
    (other,) = world.add_spheres([100, 0, 0], 1)
    world.change(other, shape=shape)
    assert world.cast_rays([100, 0, 50], [100, 0, -50])["point"][0, 2] == pytest.approx(top)


def test_a_height_field_has_rows_along_y_and_holes(world):
    world.add(overlap.HeightField([[0, 1, np.nan], [4, 5, 6]], cell=(10, 20)), [0, 0, 0])
    hits = world.cast_rays([[5, 10, 50], [19, 1, 50]], [[5, 10, -50], [19, 1, -50]])
    assert hits["id"].tolist() == [0, overlap.NOTHING]
    assert hits["point"][0, 2] == pytest.approx(2.5)


def test_sizes_and_rotations_for_each(world):
    rods = world.add_boxes([[0, 0, 0], [0, 5, 0]], [[6, 1, 1], [1, 1, 1]])
    world.add_capsules([[0, 5, 9], [0, 5, -9]], 1, [8.5, 2])
    assert pair_set(world.links()) == {(1, 2)}
    world.queue_moves(rods[0], rotations=QUARTER_TURN)
    assert brief(world.step())[1:] == [(BEGIN, 0, 1), (BEGIN, 0, 2)]
    assert world.rotations(rods) == pytest.approx(np.array([QUARTER_TURN, [0, 0, 0, 1]]))


def test_filters_and_ignores(world):
    shy = overlap.Filter(channel=9, responses={9: overlap.IGNORE})
    world.add_spheres(np.zeros((2, 3)), 1, filter=shy)
    world.add_spheres([0, 0, 0], 1, filter=overlap.Filter(events=False))
    world.add_spheres([0, 0, 0], 1, ignores=[1])
    assert pair_set(world.links()) == {(0, 3)}
    world.change(3, ignores=[0])
    assert pair_set(world.links()) == {(1, 3)}
    world.change(3, filter="NoCollision")
    assert len(world.links()) == 0


def test_removal_ends_overlaps(world):
    world.add_spheres(np.zeros((2, 3)), 1)
    assert not world.step()["destroyed"].any()
    world.remove(0)
    assert world.step()[["kind", "destroyed"]].tolist() == [(END, True)]
    assert world.frame == 2


def test_sweeps_touch_and_hit():
    world = overlap.World(pull_back=False)
    (mover,) = world.add_spheres([0, 0, 0], 1, filter="Pawn")
    (coin,) = world.add_spheres([5, 0, 0], 1)
    (wall,) = world.add_boxes([10, 0, 0], [1, 5, 5], filter="BlockAll")
    world.queue_moves(mover, [20, 0, 0], sweep=True)
    events = world.step()
    assert brief(events) == [(BEGIN, mover, coin), (END, mover, coin), (HIT, mover, wall)]
    assert events["swept"].tolist() == [True, False, False]
    assert events["location"][:, 0] == pytest.approx([3, 0, 8])
    assert events["normal"][2] == pytest.approx([-1, 0, 0])
    assert (events["triangle"] == overlap.NO_TRIANGLE).all()

    assert world.move(mover, [20, 0, 0], sweep=True, ignore=wall) is None
    hit = world.move(mover, [0, 0, 0], sweep=True)
    assert (hit["id"], hit["time"]) == (wall, pytest.approx(0.4))
    world.move(mover, scale=[20, 20, 20])
    assert pair_set(world.links()) == {(mover, coin)}


def test_characters_walk_jump_and_crouch(world):
    (floor,) = world.add(overlap.Mesh(*SQUARE), [0, 0, 0], scales=[99, 99, 1], filter="BlockAll", ids=50)
    people = world.add_capsules([[0, y, 91] for y in (0, 200, 400)], 40, 90, filter="Pawn")
    world.set_characters(people, gravity=500)
    for frame in range(10):
        jumps = [0, 400 * (frame == 5), 0]
        world.queue_walks(
            people, [[100, 0, 0], [0, 0, 0], [0, 0, 0]], 0.1, jumps=jumps, half_heights=[0, 0, 50]
        )
        world.step()
    state, places = world.characters(people), world.positions(people)
    assert state["ground"].tolist() == [floor, overlap.NOTHING, floor]
    assert state["gravity"].tolist() == [500] * 3
    assert places[0] == pytest.approx([100, 0, 90], abs=1)
    assert places[1, 2] > 200
    assert places[2, 2] == pytest.approx(50, abs=1)
    world.remove(floor)
    world.add_spheres([900, 0, 0], 1)
    assert (world.characters(people)["ground"] == overlap.NOTHING).all()


def test_the_link_limit_is_raised_with_the_result():
    world = overlap.World(max_links=3)
    with pytest.raises(overlap.Error, match="link") as added:
        world.add_spheres(np.zeros((5, 3)), 1)
    assert added.value.carried_out
    assert added.value.result.tolist() == world.ids().tolist() == [0, 1, 2, 3, 4]
    with pytest.raises(overlap.Error) as stepped:
        world.step()
    assert stepped.value.status == "OVL_ERROR_LIMIT"
    assert stepped.value.result["kind"].tolist() == [BEGIN] * 3
    with pytest.raises(overlap.Error) as refused:
        world.add_spheres([1e20, 0, 0], 1)
    assert not refused.value.carried_out
