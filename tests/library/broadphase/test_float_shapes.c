// What floats decide about a pair must be what the exact test says, on every kernel.
#include "field.h"

enum {
    PAIRS = 1024, // in one world
    WORLDS = 6,
    BISECTIONS = 44
};

// A family of pairs.
typedef struct family {
    double first_size, second_size;
    double spread; // how far they lie from the origin
    double tilt;   // unless 0, the second is turned as the first, but for an angle of up to this
    bool flat;     // some extents are zero
    bool grazing;  // they all but touch
} family;

// From 1 down to 10^-decades, evenly in the exponent.
static double random_smallness(dice *d, double decades)
{
    return pow(10, -between(d, 0, decades));
}

static void flatten(dice *d, ovl_shape *shape)
{
    if (shape->kind == OVL_SHAPE_CAPSULE && chance(d, 50))
        *shape = ovl_capsule(0, shape->size.z);
    if (shape->kind != OVL_SHAPE_BOX)
        return;
    shape->size.x *= (double)roll(d, 2);
    shape->size.y *= (double)roll(d, 2);
}

// Slides the second along a line from the first's centre, to just either side of where they part.
static void bring_to_touch(dice *d, const ovl_component_def *first, ovl_component_def *second, double size)
{
    static const ovl_vec3 masks[] = {{1, 1, 1}, {1, 1, 1}, {1, 1, 0}, {1, 0, 0}, {0, 0, 1}};
    ovl_vec3 way = random_vector(d, 1);
    way = ovl_rotate(first->transform.rotation, ovl_mul(way, PICK(d, masks)));
    way = ovl_scale(way, 4 * size / ovl_length(way));
    ovl_volume fixed = volume_of_def(first), sliding = volume_of_def(second);
    double inside = 0, outside = 1;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (inside + outside) / 2;
        sliding.position = ovl_advance(fixed.position, way, middle);
        *(ovl_intersect(&fixed, &sliding) ? &inside : &outside) = middle;
    }
    double miss = 0.01 * random_smallness(d, 8);
    second->transform.position = ovl_advance(fixed.position, way, inside + (chance(d, 50) ? miss : -miss));
}

static ovl_cached_pair add_pair(ovl_world *world, dice *d, const family *kind)
{
    ovl_vec3 place = random_vector(d, kind->spread);
    ovl_component_def pair[2];
    pair[0] = random_body(d, place, kind->first_size);
    pair[1] = random_body(d, ovl_add(place, random_vector(d, kind->first_size)), kind->second_size);
    for (int side = 0; side < 2 && kind->flat; side++)
        flatten(d, &pair[side].shape);
    if (kind->tilt > 0) {
        ovl_quat q = pair[0].transform.rotation;
        ovl_vec3 off = random_vector(d, kind->tilt * random_smallness(d, 5));
        pair[1].transform.rotation = ovl_normalise((ovl_quat){q.x + off.x, q.y + off.y, q.z + off.z, q.w});
    }
    if (kind->grazing)
        bring_to_touch(d, &pair[0], &pair[1], kind->first_size + kind->second_size);
    size_t earlier = roll(d, 2);
    uint32_t first = add(world, &pair[earlier]).index;
    return ovl_pair_of_proxies(first, add(world, &pair[!earlier]).index);
}

static size_t check_verdicts(const ovl_scene *scene, const ovl_cached_pair *pairs,
                             const ovl_verdicts *verdicts)
{
    size_t decided = 0;
    for (size_t i = 0; i < PAIRS; i++) {
        bool apart = verdicts[i / OVL_BLOCK_PAIRS].apart >> i % OVL_BLOCK_PAIRS & 1;
        bool intersecting = verdicts[i / OVL_BLOCK_PAIRS].intersecting >> i % OVL_BLOCK_PAIRS & 1;
        if (ovl_bodies_intersect(scene, ovl_proxy_at(pairs[i].first), ovl_proxy_at(pairs[i].second))
                ? apart
                : intersecting)
            fail_msg("pair %zu is wrongly said to %s", i, apart ? "be apart" : "intersect");
        decided += apart || intersecting;
    }
    return decided;
}

// Returns the percentage of the pairs that floats decided.
static size_t try_family(family kind)
{
    ovl_kernel kernels[MOST_KERNELS];
    size_t kernel_count = available_kernels(kernels), decided = 0;
    dice d = {.state = 1};
    for (int i = 0; i < WORLDS; i++) {
        ovl_world *world = NULL;
        assert_ok(ovl_create_world(NULL, &world));
        ovl_cached_pair pairs[PAIRS];
        for (size_t at = 0; at < PAIRS; at++)
            pairs[at] = add_pair(world, &d, &kind);

        ovl_float_bodies bodies = {broadphase_of(world)->bounds.items, broadphase_of(world)->shapes.items};
        ovl_verdicts verdicts[MOST_KERNELS][PAIRS / OVL_BLOCK_PAIRS];
        for (size_t k = 0; k < kernel_count; k++) {
            kernels[k].classify(bodies, bodies, pairs, PAIRS, verdicts[k]);
            assert_memory_equal(verdicts[k], verdicts[0], sizeof verdicts[0]);
        }
        decided += check_verdicts(&world->scene, pairs, verdicts[0]);
        ovl_destroy_world(world);
    }
    return 100 * decided / ((size_t)WORLDS * PAIRS);
}

// Some are decided and some are not, so the family straddles the limit of what floats can tell.
static void assert_close_calls_are_right(family kind)
{
    kind.grazing = true;
    assert_in_range(try_family(kind), 3, 97);
}

static void nearly_all_ordinary_pairs_are_decided(void **state)
{
    (void)state;
    assert_in_range(try_family((family){50, 50, .spread = 5000}), 98, 100);
    assert_in_range(try_family((family){0.5, 0.5, .spread = 50}), 98, 100);
}

static void pairs_that_all_but_touch(void **state)
{
    (void)state;
    assert_close_calls_are_right((family){1, 1, .spread = 0});
    assert_close_calls_are_right((family){1e-3, 1e-3, .spread = 0});
    assert_close_calls_are_right((family){1e12, 1e12, .spread = 1e12});
}

static void nearly_parallel_pairs(void **state)
{
    (void)state;
    assert_close_calls_are_right((family){1, 1, .tilt = 0.01});
    assert_close_calls_are_right((family){100, 1, .tilt = 0.01});
}

static void plates_rods_and_points(void **state)
{
    (void)state;
    assert_close_calls_are_right((family){1, 1, .flat = true});
    assert_close_calls_are_right((family){1, 1, .tilt = 0.01, .flat = true});
}

static void huge_against_tiny(void **state)
{
    (void)state;
    assert_close_calls_are_right((family){1e4, 1, .spread = 0});
    assert_close_calls_are_right((family){1e9, 1e-3, .spread = 0});
}

static void pairs_far_from_the_origin(void **state)
{
    (void)state;
    assert_close_calls_are_right((family){1, 1, .spread = 1e3});
    try_family((family){1, 1, .spread = 1e6, .grazing = true});
    try_family((family){1, 1, .spread = 1e14, .grazing = true});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nearly_all_ordinary_pairs_are_decided),
        cmocka_unit_test(pairs_that_all_but_touch),
        cmocka_unit_test(nearly_parallel_pairs),
        cmocka_unit_test(plates_rods_and_points),
        cmocka_unit_test(huge_against_tiny),
        cmocka_unit_test(pairs_far_from_the_origin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
