// Every kernel against plain loops, but for `classify`, which test_float_shapes.c compares.
#include "field.h"

enum {
    BODIES = 300,
    LONGEST = 200, // input
    NOW = OVL_FIRST_STAMP + 100 * OVL_STAMP_BATCH
};

// Most pairs are near enough to be undecided.
static void fill(ovl_world *world, dice *d)
{
    for (int i = 0; i < BODIES; i++) {
        ovl_component_def def = random_body(d, random_vector(d, 3), 3);
        def.filter.channel = (uint8_t)roll(d, 4);
        add(world, &def);
    }
}

static size_t descend_plainly(const ovl_tree_node *nodes, const ovl_tree_query *queries,
                              const uint32_t *visits, size_t count, uint32_t *next)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const ovl_tree_node *node = &nodes[ovl_visit_target(visits[i])];
        const ovl_tree_query *query = &queries[ovl_visit_query(visits[i])];
        for (int child = 0; child < OVL_FAN; child++) {
            bool meets = node->groups[child] & query->groups;
            for (int axis = 0; axis < 3; axis++)
                meets &= node->low[axis][child] <= query->high[axis] &&
                         node->high[axis][child] >= query->low[axis];
            if (meets)
                next[found++] = ovl_visit(node->children[child], ovl_visit_query(visits[i]));
        }
    }
    return found;
}

// Each query is a corner of a proxy, so that it touches some boxes exactly.
static void make_queries(const ovl_broadphase *broadphase, dice *d, ovl_tree_query *queries)
{
    for (uint32_t i = 0; i < OVL_QUERY_BATCH; i++) {
        ovl_aabb box = ovl_proxy_of(broadphase, (uint32_t)roll(d, BODIES))->box;
        ovl_quad corner = i % 2 ? box.low : box.high;
        queries[i] =
            ovl_make_query((ovl_aabb){corner, corner}, i % 3 ? UINT32_MAX : (uint32_t)roll(d, 16), i);
    }
}

static void descend_finds_the_children_that_meet(void **state)
{
    dice d = {.state = 1};
    fill(*state, &d);
    const ovl_tree *tree = &broadphase_of(*state)->trees[OVL_RESTING_TREE];
    ovl_kernel kernels[MOST_KERNELS];
    size_t kernel_count = available_kernels(kernels), total = 0;
    for (size_t count = 1; count <= LONGEST; count++) {
        ovl_tree_query queries[OVL_QUERY_BATCH];
        make_queries(broadphase_of(*state), &d, queries);
        uint32_t visits[LONGEST], expected[LONGEST * OVL_FAN], next[LONGEST * OVL_FAN];
        for (size_t i = 0; i < count; i++)
            visits[i] =
                ovl_visit((uint32_t)roll(&d, tree->nodes.count), (uint32_t)((i + count) % OVL_QUERY_BATCH));
        size_t found = descend_plainly(tree->nodes.items, queries, visits, count, expected);
        for (size_t k = 0; k < kernel_count; k++) {
            assert_int_equal(kernels[k].descend(tree->nodes.items, queries, visits, count, next), found);
            assert_memory_equal(next, expected, found * sizeof *next);
        }
        total += found;
    }
    assert_true(total > 1000);
}

typedef struct sorted_pairs {
    ovl_cached_pair unchanged[LONGEST + OVL_RETEST_PADDING], undecided[LONGEST + OVL_RETEST_PADDING];
    size_t unchanged_count, undecided_count;
} sorted_pairs;

static void retest_plainly(const ovl_retest *pass, const ovl_cached_pair *pairs, size_t count,
                           sorted_pairs *out)
{
    for (size_t i = 0; i < count; i++) {
        const ovl_bounds *a = ovl_bounds_at(pass->bounds, pairs[i].first),
                         *b = ovl_bounds_at(pass->bounds, pairs[i].second);
        uint32_t stamp = a->stamp > b->stamp ? a->stamp : b->stamp;
        if (stamp < pass->oldest_stamp || stamp >= pass->stamp_limit)
            continue;
        if (stamp < pass->now || ovl_bounds_confirm(a, b, pass->intersecting))
            out->unchanged[out->unchanged_count++] = pairs[i];
        else
            out->undecided[out->undecided_count++] = pairs[i];
    }
}

// It works in place, as a step has it do.
static void assert_retest_gives(const ovl_kernel *kernel, ovl_retest pass, const ovl_cached_pair *pairs,
                                size_t count, const sorted_pairs *expected)
{
    sorted_pairs got = {0};
    memcpy(got.unchanged, pairs, count * sizeof *pairs);
    pass.unchanged = got.unchanged;
    pass.undecided = got.undecided;
    kernel->retest(&pass, got.unchanged, count);
    assert_int_equal(pass.unchanged - got.unchanged, expected->unchanged_count);
    assert_int_equal(pass.undecided - got.undecided, expected->undecided_count);
    assert_memory_equal(got.unchanged, expected->unchanged, expected->unchanged_count * sizeof *pairs);
    assert_memory_equal(got.undecided, expected->undecided, expected->undecided_count * sizeof *pairs);
}

static void retest_drops_keeps_and_leaves_undecided_the_right_pairs(void **state)
{
    const uint32_t oldest = ovl_oldest_cached_stamp(NOW);
    const uint32_t stamps[] = {
        0, oldest - 1, oldest, NOW - 1, NOW, NOW, NOW | OVL_STAMP_REQUERY, NOW | OVL_STAMP_RELINK};
    const uint32_t limits[] = {NOW | OVL_STAMP_REQUERY, NOW | OVL_STAMP_RELINK, NOW + OVL_STAMP_BATCH};
    dice d = {.state = 2};
    fill(*state, &d);
    ovl_bounds bounds[BODIES];
    for (size_t i = 0; i < BODIES; i++) {
        bounds[i] = broadphase_of(*state)->bounds.items[i];
        bounds[i].stamp = PICK(&d, stamps);
    }
    ovl_kernel kernels[MOST_KERNELS];
    size_t kernel_count = available_kernels(kernels), unchanged = 0, undecided = 0;
    for (size_t count = 1; count <= LONGEST; count++) {
        ovl_cached_pair pairs[LONGEST];
        for (size_t i = 0; i < count; i++)
            pairs[i] = ovl_pair_of_proxies((uint32_t)i, (uint32_t)roll(&d, BODIES));
        ovl_retest pass = {bounds, count % 2, oldest, NOW, limits[count % 3], NULL, NULL};
        sorted_pairs expected = {0};
        retest_plainly(&pass, pairs, count, &expected);
        for (size_t k = 0; k < kernel_count; k++)
            assert_retest_gives(&kernels[k], pass, pairs, count, &expected);
        unchanged += expected.unchanged_count;
        undecided += expected.undecided_count;
    }
    assert_true(unchanged > 1000 && undecided > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(descend_finds_the_children_that_meet),
        WORLD_TEST(retest_drops_keeps_and_leaves_undecided_the_right_pairs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
