// The search for a step's queued sweeps, against brute force.
#include "field.h"
#include "tests/library/api/crowd.h"

#include "query/sweep.h"

typedef struct outing {
    const ovl_scene *scene;
    ovl_vec3 travels[CROWD_SIZE];
    ovl_candidates found[CROWD_SIZE];
} outing;

static ovl_search describe(void *context, uint32_t mover)
{
    const outing *self = context;
    return ovl_search_for_sweep(self->scene, mover,
                                ovl_add(self->scene->bodies.items[mover].position, self->travels[mover]));
}

static void keep(void *context, uint32_t worker, ovl_candidates *candidates, size_t count)
{
    (void)worker;
    outing *self = context;
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(self->found[candidates[i].mover].count, 0);
        self->found[candidates[i].mover] = candidates[i];
    }
}

static bool would_meet(const outing *self, uint32_t mover, uint32_t other)
{
    const ovl_scene *scene = self->scene;
    ovl_vec3 apart = ovl_sub(scene->bodies.items[mover].position, scene->bodies.items[other].position);
    if (other == mover || ovl_largest(ovl_abs(apart)) > 15 ||
        ovl_response_between(scene, mover, other) == OVL_IGNORE || ovl_are_linked(scene, mover, other))
        return false;
    ovl_volume moving = ovl_volume_of(scene, mover), body = ovl_volume_of(scene, other);
    ovl_meeting first;
    return ovl_meet(&(ovl_path){&moving, self->travels[mover], 1, false, false}, &body, &first);
}

// Returns how many bodies it would meet.
static size_t check_candidates(const outing *self, uint32_t mover)
{
    const ovl_candidates *found = &self->found[mover];
    size_t met = 0;
    for (uint32_t other = 0; other < CROWD_SIZE && found->count != OVL_NONE; other++) {
        size_t listed = 0, needed = would_meet(self, mover, other);
        for (uint32_t i = 0; i < found->count; i++)
            listed += found->components[i] == other;
        assert_in_range(listed, needed, other != mover);
        met += needed;
    }
    return met;
}

// The shortest ways stay within their margins, and so are sifted through the pair cache.
static void nothing_that_a_sweep_would_meet_is_left_out(void **state)
{
    static crowd people;
    static outing self;
    ovl_world *world = *state;
    gather_crowd(world, &people);
    dice d = {.state = 1};
    const double lengths[] = {0.05, 0.3, 3};
    for (size_t round = 0; round < COUNT_OF(lengths); round++) {
        run_crowd(world, &people, 3);
        self.scene = &world->scene;
        uint32_t movers[CROWD_SIZE];
        for (uint32_t i = 0; i < CROWD_SIZE; i++) {
            movers[i] = i;
            self.travels[i] = random_vector(&d, lengths[round]);
            self.found[i].count = 0;
        }
        ovl_broadphase_search_sweeps(broadphase_of(world), movers, CROWD_SIZE,
                                     &(ovl_sweeper){describe, keep, &self});
        size_t met = 0;
        for (uint32_t i = 0; i < CROWD_SIZE; i++)
            met += check_candidates(&self, i);
        assert_true(met > 10);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(nothing_that_a_sweep_would_meet_is_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
