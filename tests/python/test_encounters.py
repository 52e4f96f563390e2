import json

import numpy as np
import pandas as pd
import pytest

import overlap

SIZES = {
    "spheres": ["radius"],
    "capsules": ["radius", "half_height"],
    "flat boxes": ["half_x", "half_y", "yaw"],
    "mixed": ["radius", "half_height", "half_x", "half_y", "half_z", "yaw"],
}


def random_table(seed, shapes):
    """Objects on a coarse grid, so that many only just touch. They vanish, return, resize and turn."""
    random, count = np.random.default_rng(seed), 30
    frames = np.sort(random.choice(np.arange(-50, 200), 25, replace=False))
    table = pd.DataFrame({"frame": np.repeat(frames, count), "id": np.tile(np.arange(count), len(frames))})

    def wandering(chance):
        steps = random.integers(-1, 2, (len(frames), count)) * (random.random((len(frames), count)) < chance)
        return (random.integers(0, 24, count) + steps.cumsum(axis=0)).ravel()

    table["x"], table["y"] = wandering(0.8) / 4, wandering(0.8) / 4
    if shapes != "flat boxes":
        table["z"] = wandering(0.3) / 16
    for name in SIZES[shapes]:
        table[name] = wandering(0.2) * 15.0 if name == "yaw" else (wandering(0.1) % 3 + 1) / 4
    if shapes == "mixed":
        table.loc[table["id"] % 3 == 0, ["radius", "half_height"]] = np.nan
        table.loc[table["id"] % 3 != 0, ["half_x", "half_y", "half_z", "yaw"]] = np.nan
        table.loc[table["id"] % 3 == 1, "half_height"] = np.nan
    table.loc[random.random(len(table)) < 0.05, "x"] = np.nan
    table["id"] = "object " + table["id"].astype(str)
    return table.sample(frac=0.9, random_state=seed)


def from_trace(trace, frames):
    """The encounters in a trace: the last frame of each is the one before its end."""
    began, runs = {}, []
    for line in map(json.loads, trace.splitlines()):
        pair = tuple(sorted((line["self"], line["other"])))
        if line["event"] == "begin":
            began[pair] = line["frame"]
        elif line["event"] == "end":
            runs.append((*pair, began.pop(pair), frames[frames.index(line["frame"]) - 1]))
    runs += [(*pair, first, frames[-1]) for pair, first in began.items()]
    return sorted(runs, key=lambda run: (run[2], run[:2]))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("absent", ["destroy", "keep"])
@pytest.mark.parametrize("shapes", SIZES)
def test_agrees_with_the_command_line(cli, tmp_path, shapes, absent, seed):
    table = random_table(seed, shapes)
    table.to_csv(tmp_path / "table.csv", index=False)
    columns = ",".join(f"{name}={name}" for name in table)
    trace = cli("run", tmp_path / "table.csv", "--columns", columns, "--absent", absent, "--lost", "absent")
    expected = from_trace(trace, sorted(set(table["frame"])))
    assert len(expected) > 20
    assert overlap.encounters(**table, absent=absent, lost="absent").tolist() == expected


TABLE = {
    "frame": [3, 1, 1, 2, 2, 3],
    "id": [7, 7, 5, 5, 7, 5],
    "x": [9, 1, 0, 0, 1, 0],
    "y": 0,
    "radius": 0.5,
}


@pytest.mark.parametrize("dtype", ["int8", "float32", "Int64", "category", object, str, "string"])
def test_ids_come_back_as_they_were_given(dtype):
    table = pd.DataFrame(TABLE).astype({"id": dtype, "x": "float32"})
    met = pd.DataFrame(overlap.encounters(**table))
    assert met.to_numpy().tolist() == [[table["id"][2], table["id"][0], 1, 2]]


@pytest.mark.parametrize("zone", [None, "UTC"])
def test_frames_may_be_times(zone):
    times = pd.Series(pd.to_datetime(TABLE["frame"], unit="s")).dt.tz_localize(zone)
    met = pd.DataFrame(overlap.encounters(**{**TABLE, "frame": times}))
    assert (met["first_frame"][0], met["last_frame"][0]) == (times[1], times[3])


def test_no_rows_or_no_encounters():
    assert len(overlap.encounters([], [], [], [], radius=1)) == 0
    assert len(overlap.encounters(**{**TABLE, "radius": 0.1})) == 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"x": [9, 1, 0, np.nan, 1, 0]}, "row 3 has a position or yaw that is NaN"),
        ({"x": pd.array([9, 1, None, 0, 1, 0], "Float64")}, "row 2 has a position"),
        ({"x": [9, 1, 0, 0, np.inf, 0]}, "row 4 has an infinite x"),
        ({"x": [1, 2]}, "x must have shape"),
        ({"x": list("abcdef")}, "x must be real numbers"),
        ({"id": [7, 7, 5, 5, 5, 5]}, "the id 5 is in frame 2 twice"),
        ({"id": [7, np.nan, 5, 5, 7, 5]}, "row 1 has no id"),
        ({"id": ["a", np.nan, "b", "b", "a", "b"]}, "row 1 has no id"),
        ({"id": pd.array(["a", "a", None, "b", "a", "b"], "string")}, "row 2 has no id"),
        ({"id": [1, 2]}, "frame has 6 rows, and id has 2"),
        ({"frame": list("311223")}, "not text"),
        ({"radius": np.nan}, "row 0 has no size"),
        ({"radius": -1}, "negative size"),
        ({"half_x": 1, "half_y": 1}, "both a box and a round shape"),
        ({"radius": np.nan, "half_x": 1, "half_y": 1, "z": range(6)}, "need half_z"),
        ({"absent": "stay"}, "absent must be"),
    ],
)
def test_a_fault_in_a_table_is_named(change, message):
    with pytest.raises((ValueError, TypeError), match=message):
        overlap.encounters(**{**TABLE, **change})
