// Single queries: one box, or a box on its way along a line.
#include "broadphase/broadphase.h"

// A long slanting path has huge bounds, so it is searched as a chain of short pieces.
typedef struct search {
    const ovl_bounds *bounds;
    const ovl_aabb *pieces;
    ovl_candidate *candidate;
    void *context;
} search;

// The pieces that meet a box are consecutive, so only the first of them reports it.
static void report(void *context, const uint32_t *visits, size_t count)
{
    const search *self = context;
    for (size_t i = 0; i < count; i++)
        ovl_prefetch(&self->bounds[ovl_visit_target(visits[i])]);
    for (size_t i = 0; i < count; i++) {
        uint32_t proxy = ovl_visit_target(visits[i]), piece = ovl_visit_query(visits[i]);
        ovl_aabb box = self->bounds[proxy].box;
        if (ovl_aabb_meets(box, self->pieces[piece]) &&
            (piece == 0 || !ovl_aabb_meets(box, self->pieces[piece - 1])))
            self->candidate(self->context, proxy);
    }
}

void ovl_broadphase_query(const ovl_broadphase *self, ovl_aabb box, ovl_candidate *candidate, void *context)
{
    ovl_tree_query(&self->tree, &box, 1, report, &(search){self->bounds.items, &box, candidate, context});
}

// A path along one axis wastes nothing, however long: what counts is its second longest side.
static size_t count_pieces(const ovl_broadphase *self, ovl_vec3 reach, ovl_vec3 travel)
{
    ovl_vec3 sides = ovl_abs(travel);
    double second = ovl_max(ovl_min(sides.x, sides.y), ovl_min(ovl_max(sides.x, sides.y), sides.z));
    double piece = 4 * (ovl_largest(reach) + self->tree.typical_size);
    return second < piece * (OVL_QUERY_BATCH - 1) ? 1 + (size_t)(second / piece) : OVL_QUERY_BATCH;
}

void ovl_broadphase_sweep(const ovl_broadphase *self, ovl_vec3 centre, ovl_vec3 reach, ovl_vec3 travel,
                          ovl_candidate *candidate, void *context)
{
    ovl_bounds whole = ovl_measure_safely(self, centre, ovl_add(reach, ovl_abs(travel)), true);
    if (isinf(whole.negated_doubt)) {
        ovl_broadphase_query(self, whole.box, candidate, context);
        return;
    }
    // One padding for all the pieces keeps their faces in order along the path.
    ovl_vec3 start = ovl_sub(centre, self->origin);
    ovl_quad padded = ovl_narrow(reach.x, reach.y, reach.z) - whole.negated_doubt;
    ovl_aabb pieces[OVL_QUERY_BATCH], previous = ovl_empty_aabb();
    size_t count = count_pieces(self, reach, travel);
    for (size_t stop = 0; stop <= count; stop++) {
        ovl_vec3 at = ovl_add(start, ovl_scale(travel, (double)stop / (double)count));
        ovl_aabb box = {ovl_narrow(at.x, at.y, at.z) - padded, ovl_narrow(at.x, at.y, at.z) + padded};
        if (stop > 0)
            pieces[stop - 1] = ovl_aabb_union(previous, box);
        previous = box;
    }
    ovl_tree_query(&self->tree, pieces, count, report,
                   &(search){self->bounds.items, pieces, candidate, context});
}
