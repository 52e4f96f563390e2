"""bindings.h, which is for languages that cannot call the headers' inline functions."""

import pytest

from overlap._extension import ffi, lib

DEFAULTS = [name.removeprefix("ovl_default_") for name in dir(lib) if name.startswith("ovl_default_")]


def plain(value):
    if not isinstance(value, ffi.CData) or ffi.typeof(value).kind in ("pointer", "function"):
        return value
    if ffi.typeof(value).kind == "array":
        return list(value)
    return {name: plain(getattr(value, name)) for name, _ in ffi.typeof(value).fields}


def test_every_default_is_exported():
    assert "world_def" in DEFAULTS
    for name in DEFAULTS:
        struct = ffi.new(f"ovl_{name} *")
        assert getattr(lib, f"ovl_init_{name}")(struct, ffi.sizeof(struct[0])) == lib.OVL_OK
        assert plain(struct[0]) == plain(getattr(lib, f"ovl_default_{name}")())


@pytest.mark.parametrize("name", sorted(set(DEFAULTS) - {"filter"}))
def test_a_default_keeps_within_the_callers_size(name):
    init = getattr(lib, f"ovl_init_{name}")
    for size in 4, 8, 1000:
        memory = ffi.new("char[1024]", b"\xff" * 1024)
        struct = ffi.cast(f"ovl_{name} *", memory)
        assert init(struct, size) == lib.OVL_OK
        assert struct.size == size
        assert ffi.buffer(memory)[size:] == b"\xff" * (1024 - size)
    assert init(struct, 0) == init(ffi.NULL, 8) == lib.OVL_ERROR_INVALID_ARGUMENT


def test_a_later_releases_field_is_refused_only_if_it_is_set():
    memory, world = ffi.new("uint8_t[1000]"), ffi.new("ovl_world **")
    later = ffi.cast("ovl_world_def *", memory)
    lib.ovl_init_world_def(later, len(memory))
    assert lib.ovl_create_world(later, world) == lib.OVL_OK
    lib.ovl_destroy_world(world[0])
    memory[999] = 1
    assert lib.ovl_create_world(later, world) == lib.OVL_ERROR_UNSUPPORTED


@pytest.mark.parametrize(
    ("name", "sizes"), [("identity", ()), ("box", (1, 2, 3)), ("sphere", (2,)), ("capsule", (2, 5))]
)
def test_values(name, sizes):
    expected = getattr(lib, f"ovl_{name}")(*sizes)
    value = ffi.new(ffi.getctype(ffi.typeof(expected), "*"))
    getattr(lib, f"ovl_init_{name}")(value, *sizes)
    assert plain(value[0]) == plain(expected)
