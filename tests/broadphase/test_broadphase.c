// Bounds, kernels and the tree, against brute force.
#include "../base/fixtures.h"

#include "broadphase/broadphase.h"
#include "geometry/shapes.h"

enum {
    PROXIES = 1500
};

typedef struct field {
    ovl_memory memory;
    ovl_workers workers;
    ovl_broadphase broadphase;
    uint64_t seed;
} field;

static void open_field(field *self, ovl_simd simd)
{
    *self = (field){.workers = eager_workers(3), .seed = 7};
    assert_true(ovl_memory_init(&self->memory, NULL));
    self->broadphase.tree.memory = &self->memory;
    self->broadphase.tree.workers = &self->workers;
    assert_true(ovl_choose_kernel(simd, &self->broadphase.tree.kernel));
    for (int i = 0; i < PROXIES; i++)
        assert_true(ovl_broadphase_extend(&self->broadphase));
}

static void close_field(field *self)
{
    ovl_broadphase_free(&self->broadphase);
    assert_int_equal(self->memory.bytes, 0);
}

static ovl_vec3 next_vector(uint64_t *seed, double low, double high)
{
    double x = next_between(seed, low, high), y = next_between(seed, low, high);
    return (ovl_vec3){x, y, next_between(seed, low, high)};
}

// Mostly small, with a few giants.
static ovl_bounds next_bounds(uint64_t *seed)
{
    ovl_vec3 centre = next_vector(seed, -500, 500);
    double largest = next_below(seed, 50) ? 30 : 400;
    ovl_vec3 reach = next_vector(seed, 0, largest);
    return ovl_measure(centre, reach, next_below(seed, 4));
}

// Boxes a few units in the last place from touching, at every distance from the origin.
static void bounds_never_contradict_the_exact_test(void **state)
{
    (void)state;
    uint64_t seed = 1;
    int proofs = 0, culls = 0;
    for (int trial = 0; trial < 100000; trial++) {
        double distance = ldexp(1, (int)next_below(&seed, 50));
        ovl_volume a = {OVL_SHAPE_BOX,
                        next_vector(&seed, -distance, distance),
                        {0, 0, 0, 1},
                        {0, 0, 0},
                        NULL},
                   b = a;
        a.size = next_vector(&seed, 0, 100);
        b.size = next_vector(&seed, 0, 100);
        double gap = next_between(&seed, -1, 1);
        b.position.x += a.size.x + b.size.x + ldexp(gap * distance, -(int)next_below(&seed, 54));
        ovl_bounds first = ovl_measure(a.position, a.size, true),
                   second = ovl_measure(b.position, b.size, true);
        assert_false(ovl_bounds_confirm(&first, &second, !ovl_intersect(&a, &b)));
        proofs += ovl_surely_intersect(&first, &second);
        culls += ovl_surely_apart(&first, &second);
    }
    assert_true(proofs > 1000 && culls > 1000);
}

static void count_find(void *context, uint32_t proxy)
{
    ((int *)context)[proxy]++;
}

static void check_query(field *self)
{
    const ovl_broadphase *broadphase = &self->broadphase;
    ovl_aabb box = next_bounds(&self->seed).box;
    int finds[PROXIES] = {0};
    ovl_broadphase_query(broadphase, box, count_find, finds);
    for (uint32_t i = 0; i < PROXIES; i++) {
        bool present = broadphase->tree.proxies.items[i].place != OVL_ABSENT;
        assert_int_equal(finds[i], present && ovl_aabb_meets(box, broadphase->bounds.items[i].box));
    }
}

static void tree_finds_everything_through_edits_on_every_kernel(void **state)
{
    (void)state;
    for (ovl_simd simd = OVL_SIMD_SCALAR; ovl_simd_name(simd); simd++) {
        if (!ovl_simd_available(simd))
            continue;
        field self;
        open_field(&self, simd);
        for (int edit = 0; edit < 6000; edit++) {
            uint32_t proxy = next_below(&self.seed, PROXIES);
            if (next_below(&self.seed, 5) == 0)
                ovl_broadphase_remove(&self.broadphase, proxy);
            else
                ovl_broadphase_place(&self.broadphase, proxy, next_bounds(&self.seed));
            if (edit % 20 == 0) {
                assert_true(ovl_tree_is_sound(&self.broadphase.tree));
                check_query(&self);
            }
        }
        assert_in_range(self.broadphase.tree.rebuilds, 2, 30);
        close_field(&self);
    }
}

static void a_long_sweep_finds_what_it_passes_once(void **state)
{
    (void)state;
    field self;
    open_field(&self, OVL_SIMD_AUTO);
    for (uint32_t i = 0; i < PROXIES; i++)
        ovl_broadphase_place(&self.broadphase, i, next_bounds(&self.seed));
    ovl_vec3 start = {-600, -550, -500}, travel = {1200, 1100, 1000}, reach = {3, 2, 1};
    int finds[PROXIES] = {0}, passed[PROXIES] = {0}, found = 0;
    ovl_broadphase_sweep(&self.broadphase, start, reach, travel, count_find, finds);
    for (int stop = 0; stop <= 1000; stop++) {
        ovl_bounds at = ovl_measure(ovl_add(start, ovl_scale(travel, stop / 1000.0)), reach, true);
        ovl_broadphase_query(&self.broadphase, at.box, count_find, passed);
    }
    for (uint32_t i = 0; i < PROXIES; i++) {
        assert_in_range(finds[i], passed[i] > 0, 1);
        found += finds[i];
    }
    assert_in_range(found, 10, PROXIES / 4); // the whole path's bounds hold them all
    close_field(&self);
}

static double total_leaf_size(const ovl_tree *tree)
{
    double total = 0;
    for (size_t leaf = 0; leaf < tree->built_leaves; leaf++)
        total += ovl_minf(ovl_aabb_size(ovl_node_box(&tree->nodes.items[leaf])), 2000);
    return total;
}

static void a_straggler_leaves_the_crowd_in_tight_leaves(void **state)
{
    (void)state;
    field self;
    open_field(&self, OVL_SIMD_AUTO);
    for (uint32_t i = 0; i < PROXIES; i++)
        ovl_broadphase_place(&self.broadphase, i, next_bounds(&self.seed));
    ovl_tree_rebuild(&self.broadphase.tree);
    double without = total_leaf_size(&self.broadphase.tree);
    ovl_broadphase_place(&self.broadphase, 0, ovl_measure(ovl_vec(1e13, 0, 0), ovl_vec(1, 1, 1), true));
    ovl_tree_rebuild(&self.broadphase.tree);
    assert_true(ovl_tree_is_sound(&self.broadphase.tree));
    assert_true(total_leaf_size(&self.broadphase.tree) < 1.2 * without);
    close_field(&self);
}

static void check_retest(field *self, size_t count, bool intersecting)
{
    const ovl_bounds *bounds = self->broadphase.bounds.items;
    const uint32_t oldest = 0x01000002, limit = 0x01000007;
    ovl_pair pairs[100 + OVL_RETEST_PADDING] = {{0, 0}}, lists[2][100 + OVL_RETEST_BLOCK], expected[2][100];
    size_t counts[2] = {0, 0};
    for (size_t i = 0; i < count; i++) {
        uint32_t a = next_below(&self->seed, PROXIES), b = i % 2 ? a : next_below(&self->seed, PROXIES);
        uint32_t stamp = bounds[a].stamp > bounds[b].stamp ? bounds[a].stamp : bounds[b].stamp;
        bool confirmed = ovl_bounds_confirm(&bounds[a], &bounds[b], intersecting);
        pairs[i] = ovl_make_pair(a, b);
        if (stamp >= oldest && stamp < limit)
            expected[confirmed][counts[confirmed]++] = pairs[i];
    }
    ovl_retest retest = {bounds, intersecting, oldest, limit, lists[true], lists[false]};
    self->broadphase.tree.kernel.retest(&retest, pairs, count);
    assert_int_equal(retest.doubted - lists[false], counts[false]);
    assert_int_equal(retest.confirmed - lists[true], counts[true]);
    for (int confirmed = 0; confirmed < 2; confirmed++)
        assert_memory_equal(lists[confirmed], expected[confirmed], counts[confirmed] * sizeof(ovl_pair));
}

static void every_kernel_retests_alike(void **state)
{
    (void)state;
    for (ovl_simd simd = OVL_SIMD_SCALAR; ovl_simd_name(simd); simd++) {
        if (!ovl_simd_available(simd))
            continue;
        field self;
        open_field(&self, simd);
        for (uint32_t i = 0; i < PROXIES; i++)
            ovl_store_bounds(&self.broadphase, i, next_bounds(&self.seed).box, 0x01000000 + i % 9);
        for (size_t count = 0; count <= 100; count++) {
            check_retest(&self, count, false);
            check_retest(&self, count, true);
        }
        close_field(&self);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_never_contradict_the_exact_test),
        cmocka_unit_test(tree_finds_everything_through_edits_on_every_kernel),
        cmocka_unit_test(a_long_sweep_finds_what_it_passes_once),
        cmocka_unit_test(a_straggler_leaves_the_crowd_in_tight_leaves),
        cmocka_unit_test(every_kernel_retests_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
