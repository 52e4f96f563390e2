"""Drives the shared library from Python's ctypes alone, with no compiler and no inline function.

usage: test_ctypes.py LIBRARY HEADER_FOLDER
"""

import re
import sys
import unittest
from ctypes import (CDLL, CFUNCTYPE, POINTER, Structure, byref, c_bool, c_char_p, c_double, c_int, c_int32,
                    c_int64, c_size_t, c_uint8, c_uint16, c_uint32, c_uint64, c_void_p, create_string_buffer,
                    sizeof)
from pathlib import Path

library = CDLL(sys.argv[1])
headers = "".join(path.read_text() for path in Path(sys.argv[2]).glob("*.h"))

OK, INVALID_ARGUMENT, STALE_HANDLE, UNSUPPORTED = 0, 1, 3, 11
BEGIN, END = 0, 1
PROFILE_BLOCK_ALL = 2


def struct(**fields):
    return type("Struct", (Structure,), {"_fields_": list(fields.items())})


Handle = struct(index=c_uint32, generation=c_uint32)
Vec3 = struct(x=c_double, y=c_double, z=c_double)
Transform = struct(position=Vec3, rotation=c_double * 4, scale=Vec3)
Shape = struct(kind=c_int, size=Vec3)
Filter = struct(channel=c_uint8, collision=c_bool, events=c_bool, responses=c_uint8 * 32)
Contact = struct(time=c_double, location=Vec3, normal=Vec3, point=Vec3, penetrating=c_bool, triangle=c_uint32)
Hit = struct(component=Handle, user_data=c_uint64, contact=Contact)
Side = struct(handle=Handle, user_data=c_uint64)
Event = struct(kind=c_uint16, flags=c_uint16, contact=c_uint32, self=Side, other=Side)
Events = struct(items=POINTER(Event), count=c_size_t, contacts=POINTER(Contact), frame=c_int64)
Handler = CFUNCTYPE(None, c_void_p, c_void_p, POINTER(Event), POINTER(Contact))

# A binding need declare a sized struct only as far as the fields that it uses.
WorldDef = struct(size=c_uint32, threads=c_uint32, simd=c_int, parallel_grain=c_uint32)
Stats = struct(size=c_uint32, threads=c_uint32)
Callbacks = struct(size=c_uint32, handled_kinds=c_uint32, context=c_void_p, handler=Handler)
MoveDef = struct(size=c_uint32, parts=c_uint32, transform=Transform, offset=c_bool, relative=c_bool,
                 sweep=c_bool, teleport=c_bool)
BulkMoveDef = struct(size=c_uint32, number_type=c_int, count=c_size_t, components=POINTER(Handle),
                     component_stride=c_size_t, positions=POINTER(Vec3))
ComponentDef = struct(size=c_uint32, actor=Handle, parent=Handle, socket=c_int32, unattached=c_bool,
                      kinematic=c_bool, transform=Transform, shape=Shape, filter=Filter, bone_count=c_uint32,
                      bones=c_void_p, user_data=c_uint64)

library.ovl_step_events.restype = Events
library.ovl_last_error.restype = c_char_p


def call(name, *arguments):
    status = getattr(library, "ovl_" + name)(*arguments)
    if status != OK:
        raise AssertionError(f"ovl_{name} gave status {status}")


def default(name, kind):
    value = kind()
    call("init_" + name, byref(value), c_size_t(sizeof(value)))
    return value


def make_shape(name, *sizes):
    shape = Shape()
    getattr(library, "ovl_init_" + name)(byref(shape), *map(c_double, sizes))
    return shape


class Defaults(unittest.TestCase):
    sized = sorted(set(re.findall(r"\bovl_default_(\w+)\(void\)", headers)) - {"filter"})

    def test_every_default_is_exported_and_keeps_within_the_callers_size(self):
        self.assertIn("world_def", self.sized)
        for name in self.sized:
            with self.subTest(name):
                self.assertIn(f"ovl_init_{name}(", headers)
                init = getattr(library, "ovl_init_" + name)
                for size in 4, 8, 1000:
                    memory = create_string_buffer(b"\xff" * 1024, 1024)
                    self.assertEqual(init(memory, c_size_t(size)), OK)
                    self.assertEqual(c_uint32.from_buffer(memory).value, size)
                    self.assertEqual(memory.raw[size:], b"\xff" * (1024 - size))
                self.assertEqual(init(memory, c_size_t(0)), INVALID_ARGUMENT)
                self.assertEqual(init(None, c_size_t(8)), INVALID_ARGUMENT)

    def test_a_later_releases_field_is_refused_only_if_it_is_set(self):
        later = default("world_def", c_uint8 * 1000)
        world = c_void_p()
        call("create_world", later, byref(world))
        library.ovl_destroy_world(world)
        later[999] = 1
        self.assertEqual(library.ovl_create_world(later, byref(world)), UNSUPPORTED)

    def test_values(self):
        self.assertEqual(list(default("filter", Filter).responses), [1] * 32)
        identity = Transform()
        library.ovl_init_identity(byref(identity))
        self.assertEqual(bytes(identity), bytes(Transform((0, 0, 0), (0, 0, 0, 1), (1, 1, 1))))
        self.assertEqual(bytes(default("move_def", MoveDef).transform), bytes(identity))
        self.assertEqual(bytes(make_shape("capsule", 2, 5).size), bytes(Vec3(2, 2, 5)))


class World(unittest.TestCase):
    def setUp(self):
        definition = default("world_def", WorldDef)
        definition.threads = 2
        definition.parallel_grain = 4
        self.world = c_void_p()
        call("create_world", byref(definition), byref(self.world))
        self.addCleanup(library.ovl_destroy_world, self.world)

    def add(self, user_data, shape, x, profile=None):
        definition = default("component_def", ComponentDef)
        definition.shape = shape
        definition.transform.position.x = x
        definition.user_data = user_data
        if profile is not None:
            call("apply_profile", byref(definition.filter), profile)
        component = Handle()
        call("create_component", self.world, byref(definition), byref(component))
        return component

    def step(self):
        call("step", self.world)
        events = library.ovl_step_events(self.world)
        return [(event.kind, event.self.user_data, event.other.user_data)
                for event in events.items[:events.count] if event.kind in (BEGIN, END)]

    def test_bulk_moves_give_events(self):
        count = 100
        balls = (Handle * count)(*(self.add(i, make_shape("sphere", 1), 10 * i) for i in range(count)))
        moves = default("bulk_move_def", BulkMoveDef)
        moves.count = count
        moves.components = balls
        for spacing, kind in (1.5, BEGIN), (10, END):
            moves.positions = (Vec3 * count)(*((spacing * i, 0, 0) for i in range(count)))
            call("queue_moves", self.world, byref(moves), None)
            self.assertEqual(self.step(), [(kind, i, i + 1) for i in range(count - 1)])
        stats = Stats()
        library.ovl_read_stats(self.world, byref(stats), c_size_t(sizeof(stats)))
        self.assertEqual(stats.size, sizeof(stats))
        self.assertIn(stats.threads, (1, 2))

    def test_a_sweep_reports_its_hit(self):
        mover = self.add(1, make_shape("sphere", 1), 0, PROFILE_BLOCK_ALL)
        self.add(2, make_shape("box", 1, 5, 5), 10, PROFILE_BLOCK_ALL)
        move = default("move_def", MoveDef)
        move.transform.position.x = 20
        move.sweep = True
        hit = Hit()
        call("move", self.world, mover, byref(move), byref(hit))
        self.assertEqual(hit.user_data, 2)
        self.assertAlmostEqual(hit.contact.location.x, 8)
        self.assertAlmostEqual(hit.contact.normal.x, -1)
        self.assertEqual(hit.contact.triangle, 0xFFFFFFFF)

    def test_a_handler_changes_the_world(self):
        player = self.add(1, make_shape("capsule", 1, 2), 0)
        pickup = self.add(2, make_shape("sphere", 1), 10)

        @Handler
        def collect(_context, world, event, _contact):
            if event[0].self.user_data == 2:
                library.ovl_destroy_component(c_void_p(world), event[0].self.handle)

        callbacks = default("callbacks", Callbacks)
        callbacks.handled_kinds = 1 << BEGIN
        callbacks.handler = collect
        call("set_callbacks", self.world, byref(callbacks))
        call("queue_move_to", self.world, player, Vec3(9, 0, 0))
        self.assertEqual([kind for kind, _, _ in self.step()], [BEGIN, END])
        call("set_callbacks", self.world, None)
        self.assertEqual(library.ovl_move_to(self.world, pickup, Vec3()), STALE_HANDLE)
        self.assertTrue(library.ovl_last_error(self.world))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
