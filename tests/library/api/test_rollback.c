// A snapshot that meets its world again copies only the pages that have changed. No order of saves and
// restores may show that, or keep a geometry for too long or too short a time.
#include "fixture.h"
#include "tests/model/dice.h"

#include "base/platform.h"

enum {
    RING = 5,
    WORLDS = 2,
    MOST_COMPONENTS = 400,
    ROUNDS = 700
};

typedef struct session {
    dice dice;
    ledger geometry_books;
    ovl_world *worlds[WORLDS];
    ovl_snapshot *ring[RING];
    uint64_t digests[RING]; // 0 until saved
} session;

// The state hash leaves out user data.
static uint64_t digest_of(const ovl_world *world)
{
    ovl_component all[MOST_COMPONENTS];
    size_t count = 0;
    assert_ok(ovl_get_components(world, all, MOST_COMPONENTS, &count));
    uint64_t digest = fingerprint(world);
    for (size_t i = 0; i < count; i++) {
        ovl_component_info info = info_of(world, all[i]);
        digest = scramble(digest + info.user_data) ^ ovl_get_geometry_info(info.geometry).hash;
    }
    return digest;
}

static ovl_vec3 random_place(dice *d)
{
    double x = between(d, 0, 20);
    return ovl_vec(x, between(d, 0, 20), 0);
}

// Only the component will hold it.
static void give_new_hull(session *s, ovl_world *world, ovl_component component)
{
    const ovl_vec3 points[] = {{-1, -1, -1}, {1, -1, -1}, {0, 1, -1}, {0, 0, between(&s->dice, 1, 2)}};
    ovl_geometry_def def = ovl_default_geometry_def();
    def.points = points;
    def.point_count = COUNT_OF(points);
    def.allocator = counting_allocator(&s->geometry_books);
    ovl_geometry *hull = NULL;
    assert_ok(ovl_create_geometry(&def, &hull, NULL));
    ovl_change_def change = ovl_default_change_def();
    change.geometry = hull;
    assert_ok(ovl_change_component(world, component, &change));
    ovl_release_geometry(hull);
}

static void edit(session *s, ovl_world *world, ovl_component subject, ovl_component other)
{
    dice *d = &s->dice;
    ovl_actor ignored = actor_of(world, other);
    ovl_shape shape = ovl_sphere(chance(d, 10) ? 15 : 1);
    ovl_change_def change = {sizeof change, &shape, NULL, NULL, true, &ignored, roll(d, 2)};
    switch (roll(d, 8)) {
    case 0:
        give_new_hull(s, world, subject);
        break;
    case 1:
        assert_ok(ovl_change_component(world, subject, &change));
        break;
    case 2:
        assert_ok(ovl_set_user_data(world, subject, roll(d, 1000)));
        break;
    case 3:
        ovl_attach(world, subject, other, OVL_NO_SOCKET, OVL_KEEP_WORLD); // a cycle is refused
        break;
    case 4:
        assert_ok(ovl_destroy_component(world, subject));
        break;
    case 5:
        assert_ok(ovl_move_to(world, subject, random_place(d)));
        break;
    default:
        assert_ok(ovl_queue_move_to(world, subject, random_place(d)));
    }
}

// Mostly a few edits, which leave most pages alone; now and then the world grows or shrinks by many.
static void live_a_little(session *s, ovl_world *world)
{
    dice *d = &s->dice;
    size_t way = roll(d, 10);
    for (size_t left = roll(d, way < 3 ? 80 : 5); left > 0; left--) {
        ovl_component all[MOST_COMPONENTS];
        size_t count = 0;
        assert_ok(ovl_get_components(world, all, MOST_COMPONENTS, &count));
        ovl_component subject = count > 0 ? all[roll(d, count)] : (ovl_component){0, 0};
        if (count == 0 || (way < 2 && count < MOST_COMPONENTS)) {
            ovl_component_def def = box_def('a', 0);
            def.transform.position = random_place(d);
            add(world, &def);
        } else if (way == 2) {
            assert_ok(ovl_destroy_component(world, subject));
        } else {
            edit(s, world, subject, all[roll(d, count)]);
        }
    }
    if (chance(d, 60))
        assert_ok(ovl_step(world));
}

static void saves_and_restores_in_any_order(void **state)
{
    (void)state;
    session s = {.dice = {.state = 1}};
    for (size_t i = 0; i < WORLDS; i++)
        assert_ok(ovl_create_world(NULL, &s.worlds[i]));
    for (size_t i = 0; i < RING; i++)
        assert_ok(ovl_create_snapshot(NULL, &s.ring[i]));
    for (int round = 0; round < ROUNDS; round++) {
        ovl_world *world = s.worlds[chance(&s.dice, 10)];
        live_a_little(&s, world);
        size_t at = roll(&s.dice, RING);
        if (s.digests[at] == 0 || chance(&s.dice, 60)) {
            assert_ok(ovl_save(world, s.ring[at]));
            s.digests[at] = digest_of(world);
        } else {
            assert_ok(ovl_restore(world, s.ring[at]));
            assert_int_equal(digest_of(world), s.digests[at]);
            assert_ok(ovl_validate(world));
        }
    }
    for (size_t i = 0; i < WORLDS; i++)
        ovl_destroy_world(s.worlds[i]);
    assert_true(s.geometry_books.blocks > 0);
    for (size_t i = 0; i < RING; i++)
        ovl_destroy_snapshot(s.ring[i]);
    assert_int_equal(s.geometry_books.blocks, 0);
}

// Its first block is always at the same address.
typedef struct one_spot {
    void *block;
    bool taken;
} one_spot;

static void *take_spot(void *context, size_t size, size_t alignment)
{
    one_spot *spot = context;
    if (spot->taken)
        return ovl_aligned_allocate(size, alignment);
    if (!spot->block)
        spot->block = ovl_aligned_allocate(size, alignment);
    spot->taken = true;
    return spot->block;
}

static void leave_spot(void *context, void *memory, size_t size)
{
    (void)size;
    one_spot *spot = context;
    if (memory == spot->block)
        spot->taken = false;
    else
        ovl_aligned_free(memory);
}

static ovl_world *open_row_at(one_spot *spot, double spacing)
{
    ovl_world_def def = ovl_default_world_def();
    def.allocator = (ovl_allocator){take_spot, leave_spot, spot};
    ovl_world *world = NULL;
    assert_ok(ovl_create_world(&def, &world));
    assert_ptr_equal(world, spot->block);
    for (int i = 0; i < 50; i++)
        add_box(world, 'a', spacing * i);
    return world;
}

static void a_new_world_is_not_taken_for_the_dead_one_at_its_address(void **state)
{
    one_spot spot = {0};
    ovl_snapshot *snapshot = NULL;
    assert_ok(ovl_create_snapshot(NULL, &snapshot));
    for (int life = 1; life <= 3; life++) {
        ovl_world *world = open_row_at(&spot, life);
        uint64_t saved = digest_of(world);
        assert_ok(ovl_save(world, snapshot));
        ovl_destroy_world(world);

        ovl_world *heir = open_row_at(&spot, 10);
        assert_ok(ovl_restore(heir, snapshot));
        assert_int_equal(digest_of(heir), saved);
        assert_ok(ovl_restore(*state, snapshot));
        assert_int_equal(digest_of(*state), saved);
        ovl_destroy_world(heir);
    }
    ovl_destroy_snapshot(snapshot);
    ovl_aligned_free(spot.block);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saves_and_restores_in_any_order),
        WORLD_TEST(a_new_world_is_not_taken_for_the_dead_one_at_its_address),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
