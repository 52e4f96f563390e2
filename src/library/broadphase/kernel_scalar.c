// The portable kernel, and the definition of what the others must give.
#include "broadphase/tree.h"

static size_t descend(const ovl_tree_node *nodes, const ovl_tree_query *queries, const uint32_t *visits,
                      size_t count, uint32_t *next)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const ovl_tree_node *node = &nodes[ovl_visit_target(visits[i])];
        uint32_t query = ovl_visit_query(visits[i]), meeting = ovl_children_meeting(node, &queries[query]);
        for (int child = 0; child < OVL_FAN; child++) {
            next[found] = ovl_visit(node->children[child], query);
            found += meeting >> child & 1;
        }
    }
    return found;
}

static void match(const ovl_tree_node *nodes, uint32_t first_leaf, const uint32_t *visits, size_t count,
                  uint64_t *matches)
{
    for (size_t i = 0; i < count; i++) {
        const ovl_tree_node *own = &nodes[first_leaf + ovl_visit_query(visits[i])],
                            *other = &nodes[ovl_visit_target(visits[i])];
        uint64_t bits = 0;
        for (uint32_t child = 0; child < OVL_FAN && own->groups[child]; child++) {
            ovl_tree_query query = ovl_make_query(ovl_child_box(own, child), UINT32_MAX, 0);
            bits |= (uint64_t)ovl_children_meeting(other, &query) << OVL_FAN * child;
        }
        matches[i] = bits;
    }
}

static void retest(ovl_retest *pass, const ovl_cached_pair *pairs, size_t count)
{
    ovl_retest in = *pass;
    for (size_t i = 0; i < count; i++) {
        ovl_prefetch_pairs(in.bounds, pairs + i, 1);
        ovl_cached_pair pair = pairs[i];
        const ovl_bounds *a = ovl_bounds_at(in.bounds, pair.first),
                         *b = ovl_bounds_at(in.bounds, pair.second);
        uint32_t stamp = a->stamp > b->stamp ? a->stamp : b->stamp;
        size_t keep = stamp - in.oldest_stamp < in.stamp_limit - in.oldest_stamp;
        size_t unchanged = (size_t)(stamp < in.now) | ovl_bounds_confirm(a, b, in.intersecting);
        *in.unchanged = *in.undecided = pair;
        in.unchanged += keep & unchanged;
        in.undecided += keep & ~unchanged;
    }
    *pass = in;
}

typedef ovl_quad wide;
typedef ovl_int_quad wide_mask;

#define LANES 4
#define KERNEL_FUNCTION OVL_SPECIALISED
#define wide_min ovl_quad_min
#define wide_max ovl_quad_max
#define wide_sqrt ovl_quad_sqrt
#define wide_select ovl_select
#define lane_bits ovl_mask_bits

KERNEL_FUNCTION void load_lanes(const ovl_quad *const quads[LANES], wide rows[4])
{
    for (int row = 0; row < 4; row++)
        rows[row] = *quads[row];
    ovl_transpose(rows);
}

#include "broadphase/kernel_shapes.h"

static void classify(ovl_float_bodies firsts, ovl_float_bodies seconds, const ovl_cached_pair *pairs,
                     size_t count, ovl_verdicts *verdicts)
{
    classify_blocks(firsts, seconds, pairs, count, verdicts);
}

bool ovl_scalar_kernel(ovl_kernel *kernel)
{
    *kernel = (ovl_kernel){OVL_SIMD_SCALAR, descend, match, retest, classify};
    return true;
}
