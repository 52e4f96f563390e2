// Loads the stored save that the build names for a test.
#pragma once

#include "tests/library/api/fixture.h"

#include <stdio.h>

// It must have just `expected` components, which go to `things`.
static inline void load_stored(ovl_world *world, ovl_component *things, size_t expected)
{
    unsigned char bytes[4096];
    FILE *file = fopen(STORED_SAVE, "rb");
    assert_non_null(file);
    size_t size = fread(bytes, 1, sizeof bytes, file), count = 0;
    assert_int_equal(fclose(file), 0);
    assert_ok(ovl_load_world(world, bytes, size));
    assert_ok(ovl_get_components(world, things, expected, &count));
    assert_int_equal(count, expected);
}
