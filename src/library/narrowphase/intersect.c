// Whether two shapes intersect: by separating axes for two boxes, and by distance for the rest.
#include "narrowphase/gjk.h"
#include "narrowphase/midphase.h"
#include "narrowphase/shortcuts.h"

static bool within(ovl_vec3 offset, ovl_vec3 reach)
{
    return fabs(offset.x) <= reach.x && fabs(offset.y) <= reach.y && fabs(offset.z) <= reach.z;
}

// The first test is implied by the second, unless the squares vanish.
static bool no_longer_than(ovl_vec3 gap, double length)
{
    return ovl_largest(ovl_abs(gap)) <= length && ovl_dot(gap, gap) <= length * length;
}

static bool boxes_intersect(const ovl_pair *pair)
{
    if (within(pair->offset, pair->half)) {
        return true;
    }
    double margin = ovl_pair_margin(pair);
    ovl_vec3 axes[OVL_MAX_FACE_AXES];
    int count = ovl_face_axes(pair, axes);
    for (int i = 0; i < count; i++) {
        double reach = ovl_core_extent(pair, axes[i]) + margin * ovl_taxicab_length(axes[i]);
        if (fabs(ovl_dot(pair->offset, axes[i])) > reach) {
            return false;
        }
    }
    return true;
}

static bool rounded_intersect(const ovl_pair *pair)
{
    double radius = pair->radius + ovl_pair_margin(pair);
    if (no_longer_than(ovl_beyond_base(pair, pair->offset), radius)) {
        return true;
    }
    if (pair->span_count == 0) {
        return false;
    }
    const ovl_span *segment = &pair->spans[0];
    ovl_vec3 grown = ovl_add(pair->half, (ovl_vec3){radius, radius, radius});
    return within(pair->offset, ovl_advance(grown, ovl_abs(segment->direction), segment->half_length)) &&
           no_longer_than(ovl_beyond_base(pair, ovl_nearest_on_guest(pair, pair->offset)), radius);
}

bool ovl_pair_intersects(const ovl_pair *pair)
{
    return pair->guest->kind == OVL_SHAPE_BOX ? boxes_intersect(pair) : rounded_intersect(pair);
}

static void try_intersection(ovl_midphase *midphase, void *context)
{
    (void)context;
    if (ovl_parts_touch(&midphase->pair)) {
        midphase->limit = -1;
    }
}

static bool parts_intersect(const ovl_volume *first, const ovl_volume *second)
{
    ovl_midphase midphase;
    ovl_begin_midphase(&midphase, first, (ovl_vec3){0, 0, 0}, second);
    ovl_visit_pairs(&midphase, 0, false, try_intersection, NULL);
    return midphase.limit < 0;
}

static bool geometries_intersect(const ovl_volume *first, const ovl_volume *second)
{
    ovl_volume boxes[2];
    first = ovl_simplest(first, &boxes[0]);
    second = ovl_simplest(second, &boxes[1]);
    return first->kind == OVL_SHAPE_GEOMETRY || second->kind == OVL_SHAPE_GEOMETRY
               ? parts_intersect(first, second)
               : ovl_intersect(first, second);
}

// The first two cases do the same arithmetic as the general test, less its multiplications by 0 and 1.
bool ovl_intersect(const ovl_volume *first, const ovl_volume *second)
{
    ovl_vec3 offset = ovl_sub(second->position, first->position);
    if (first->kind == OVL_SHAPE_SPHERE && second->kind == OVL_SHAPE_SPHERE) {
        double scale = ovl_taxicab_length(offset) + ovl_min(first->size.x, second->size.x);
        return no_longer_than(offset, first->size.x + second->size.x + OVL_ROUNDING * scale);
    }
    if (ovl_is_aligned_box(first) && ovl_is_aligned_box(second)) {
        return within(offset, ovl_add(first->size, second->size));
    }
    if (first->kind == OVL_SHAPE_GEOMETRY || second->kind == OVL_SHAPE_GEOMETRY) {
        return geometries_intersect(first, second);
    }
    ovl_verdict verdict = ovl_try_upright(first, second);
    if (verdict != OVL_UNSURE) {
        return verdict == OVL_HIT;
    }
    ovl_pair pair;
    ovl_make_pair(first, second, &pair);
    return ovl_pair_intersects(&pair);
}
