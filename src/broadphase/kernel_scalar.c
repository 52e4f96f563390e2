// The portable kernel, and the definition of what the others must give.
#include "broadphase/kernel.h"

static size_t descend(const ovl_node *nodes, const ovl_aabb *queries, const uint32_t *visits, size_t count,
                      uint32_t *next)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const ovl_node *node = &nodes[ovl_visit_target(visits[i])];
        uint32_t query = ovl_visit_query(visits[i]), meets[OVL_FAN];
        const ovl_aabb box = queries[query];
        // Left as a loop, this is one that compilers vectorise with whatever the target always has.
#pragma GCC unroll 1
        for (int child = 0; child < OVL_FAN; child++) {
            int meet = 1;
            for (int axis = 0; axis < 3; axis++)
                meet &=
                    (node->low[axis][child] <= box.high[axis]) & (box.low[axis] <= node->high[axis][child]);
            meets[child] = (uint32_t)meet;
        }
        for (int child = 0; child < OVL_FAN; child++) {
            next[found] = ovl_visit(node->children[child], query);
            found += meets[child];
        }
    }
    return found;
}

static inline bool confirm(const ovl_bounds *a, const ovl_bounds *b, bool intersecting)
{
    float shrinking = intersecting ? ovl_minf(a->negated_doubt, b->negated_doubt) : 0;
    int share = 1;
    for (int axis = 0; axis < 3; axis++)
        share &= ovl_maxf(a->low[axis], b->low[axis]) <= ovl_minf(a->high[axis], b->high[axis]) + shrinking;
    return share == intersecting;
}

static void retest(ovl_retest *pass, const ovl_pair *pairs, size_t count)
{
    ovl_retest_singly(pass, pairs, count, confirm);
}

bool ovl_scalar_kernel(ovl_kernel *kernel)
{
    *kernel = (ovl_kernel){OVL_SIMD_SCALAR, descend, retest};
    return true;
}
