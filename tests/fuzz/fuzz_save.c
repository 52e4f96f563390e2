// Any bytes as a save: first as they are, and then with their checksums put right.
// A refusal must leave the world as it was. A world that loads must be valid, must save again, and must run.
#include "tests/fuzz/finite_characters.h"
#include "tests/library/serial/reseal.h"

#include <overlap/overlap.h>

static void check(bool holds)
{
    if (!holds)
        abort();
}

static void check_round_trip(ovl_world *world)
{
    tape again = {0};
    uint64_t hash = ovl_state_hash(world);
    check(ovl_write_world(world, write_to_tape, &again) == OVL_OK);
    check(ovl_load_world(world, again.bytes, again.size) == OVL_OK && ovl_state_hash(world) == hash);
    free(again.bytes);
}

// Whatever state was loaded, what a walk makes of it can be saved and loaded in its turn.
static void walk_characters(ovl_world *world, const ovl_component *all, size_t count)
{
    for (int round = 0; round < 3; round++) {
        for (size_t i = 0; i < count; i++) {
            ovl_walk_def def = {sizeof def,           0.1, {100.0 * round, 0, 0},
                                round == 2 ? 300 : 0, 0,   i % 2 ? 50 : 0};
            ((i + (size_t)round) % 2 ? ovl_walk : ovl_queue_walk)(world, all[i], &def);
        }
        ovl_step(world);
        for (size_t i = 0; i < count; i++)
            check(has_finite_state(world, all[i]));
    }
    check_round_trip(world);
}

static void look_back(const ovl_world *world)
{
    for (uint32_t age = 1; age <= ovl_remembered_frames(world) && age <= 8; age++) {
        ovl_query_filter filter = ovl_default_query_filter();
        filter.at = &(ovl_instant){ovl_frame(world) - age, age % 2 ? 0 : 0.5};
        size_t count;
        check(ovl_cast_ray(world, ovl_vec(-500, 0, 0), ovl_vec(500, 0, 0), &filter, NULL, 0, &count) ==
              OVL_OK);
    }
}

static void run_world(ovl_world *world)
{
    ovl_component all[64];
    size_t count = 0;
    ovl_get_components(world, all, 64, &count);
    count = count < 64 ? count : 64;
    for (size_t i = 0; i < count; i++)
        while (ovl_end_scope(world, all[i]) == OVL_OK)
            continue;
    ovl_step(world);
    look_back(world);
    walk_characters(world, all, count);
    ovl_move_def move = ovl_default_move_def();
    for (size_t i = 0; i < count; i++) {
        move.sweep = i % 2;
        if (i % 3)
            ovl_queue_move(world, all[i], &move);
        else
            ovl_move(world, all[i], &move, NULL);
    }
    ovl_step(world);
    check(ovl_validate(world) == OVL_OK);
    ovl_component_def def = ovl_default_component_def();
    ovl_create_component(world, &def, NULL);
    for (size_t i = 0; i < count; i++)
        ovl_destroy_component(world, all[i]);
    check(ovl_validate(world) == OVL_OK);
}

static void try_loading(const uint8_t *bytes, size_t size)
{
    ovl_world *world;
    ovl_component_def def = ovl_default_component_def();
    def.shape = ovl_sphere(1);
    check(ovl_create_world(NULL, &world) == OVL_OK && ovl_create_component(world, &def, NULL) == OVL_OK);
    uint64_t before = ovl_state_hash(world);
    ovl_status status = ovl_load_world(world, bytes, size);
    check(ovl_validate(world) == OVL_OK);
    if (status == OVL_OK) {
        check_round_trip(world);
        look_back(world);
        run_world(world);
    } else {
        check(ovl_state_hash(world) == before && *ovl_last_error(world));
    }
    ovl_destroy_world(world);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    tape copy = {0};
    write_to_tape(&copy, bytes, size);
    reseal(copy.bytes, size);
    if (size > 0 && memcmp(copy.bytes, bytes, size) != 0)
        try_loading(bytes, size);
    try_loading(copy.bytes, size);
    free(copy.bytes);
    return 0;
}
