// Intersections, casts and gaps between shapes of any kinds, from those of their parts.
#include "geometry/accuracy.h"
#include "geometry/encounter.h"
#include "geometry/gjk.h"
#include "geometry/rays.h"

#include <float.h>

static bool touches(const ovl_couple *couple)
{
    ovl_gjk search;
    ovl_start_gjk(&search, couple);
    return ovl_advance_to_contact(&search, couple, 0);
}

static void try_intersection(ovl_encounter *encounter, void *context)
{
    (void)context;
    if (touches(&encounter->couple)) {
        encounter->limit = -1;
    }
}

bool ovl_parts_intersect(const ovl_volume *first, const ovl_volume *second)
{
    ovl_encounter encounter;
    ovl_begin_encounter(&encounter, first, (ovl_vec3){0, 0, 0}, second);
    ovl_visit_couples(&encounter, 0, false, try_intersection, NULL);
    return encounter.limit < 0;
}

// The normal of a settled search.
static ovl_vec3 normal_of(const ovl_gjk *search, const ovl_couple *couple)
{
    if (search->simplex.distance > couple->tie) {
        return search->simplex.normal;
    }
    return ovl_way_out(couple, search->offset, ovl_simplex_witness(&search->simplex), search->separator);
}

// The point of the target that is nearest to the mover, or if they intersect, the one that divides the
// line between the cores as their radii do.
static ovl_vec3 point_of(const ovl_gjk *search, const ovl_couple *couple)
{
    const ovl_simplex *simplex = &search->simplex;
    double share = simplex->distance < couple->radius ? simplex->distance / couple->radius : 1;
    return ovl_advance(ovl_simplex_witness(simplex), simplex->normal, share * couple->target.radius);
}

// For a hull, it is from the mean of its corners to its nearest face.
static double least_half_extent(const ovl_volume *volume, const ovl_part *part)
{
    if (volume->kind != OVL_SHAPE_GEOMETRY) {
        return ovl_smallest(volume->size);
    }
    if (ovl_is_mesh(volume)) {
        return 0;
    }
    ovl_vec3 mean = ovl_turned(part, ovl_mul(volume->geometry->hull.mean, part->scale));
    double least = part->form->face_count > 0 ? part->size : 0;
    for (uint32_t face = 0; face < part->form->face_count; face++) {
        least =
            ovl_min(least, ovl_dot(ovl_sub(ovl_face_corner(part, face), mean), ovl_face_normal(part, face)));
    }
    return ovl_max(least, 0);
}

bool ovl_couple_grazes(const ovl_encounter *encounter)
{
    const ovl_couple *couple = &encounter->couple;
    double allowance = OVL_GRAZE * least_half_extent(encounter->mover, &couple->mover);
    return ovl_outlines_graze(couple, allowance + couple->tolerance + encounter->drift);
}

// The best contact so far. Its time is from the end of the approach, and its vectors are in the frame.
typedef struct cast {
    const ovl_path *path;
    bool met;
    bool faceless; // a point met a triangle of no area, which yields to any other that it meets at once
    ovl_meeting *best;
} cast;

static bool comes_first(const cast *self, const ovl_couple *couple, double time, bool faceless)
{
    if (!self->met) {
        return true;
    }
    uint64_t rank = ovl_time_rank(time);
    uint64_t best_rank = ovl_time_rank(self->best->contact.time);
    if (rank != best_rank) {
        return rank < best_rank;
    }
    return faceless != self->faceless
               ? self->faceless
               : ovl_has_lower_triangles(couple, self->best->triangle, self->best->own_triangle);
}

static bool touches_without_slop(const ovl_encounter *encounter)
{
    ovl_couple strict = encounter->couple; // whose parts still point into the original
    strict.tolerance -= encounter->slop;
    return touches(&strict);
}

// False if the couple has no contact that the path wants, or none before the best.
static bool search_for_contact(const cast *self, const ovl_encounter *encounter, ovl_meeting *found,
                               bool *faceless)
{
    const ovl_couple *couple = &encounter->couple;
    ovl_gjk search;
    ovl_start_gjk(&search, couple);
    if (!ovl_advance_to_contact(&search, couple, encounter->limit)) {
        return false;
    }
    bool is_point = ovl_is_speck(encounter->mover_size, couple->tie);
    *faceless = is_point && couple->target.triangle != OVL_NO_TRIANGLE &&
                ovl_is_zero(ovl_face_normal(&couple->target, 0));
    if (!comes_first(self, couple, search.time, *faceless)) {
        return false;
    }
    ovl_settle_distance(&search, couple, (double)INFINITY);

    ovl_contact *contact = &found->contact;
    contact->time = search.time;
    contact->penetrating =
        encounter->skipped + search.time == 0 && (encounter->slop == 0 || touches_without_slop(encounter));
    contact->normal = normal_of(&search, couple);
    contact->point = point_of(&search, couple);
    if (is_point) {
        found->edge_blur = ovl_apply_point_rule(&couple->target, contact->point, couple->tie, couple->travel,
                                                contact->penetrating, &contact->normal);
    }
    return !self->path->entering || found->edge_blur > 0 ||
           (ovl_heads_into(couple->travel, contact->normal) && (is_point || !ovl_couple_grazes(encounter)));
}

static void keep(cast *self, ovl_encounter *encounter, bool faceless)
{
    self->met = true;
    self->faceless = faceless;
    self->best->triangle = encounter->couple.target.triangle;
    self->best->own_triangle = encounter->couple.mover.triangle;
    encounter->limit =
        self->path->any ? -1 : ovl_min(encounter->limit, ovl_latest_tie(self->best->contact.time));
}

static void try_cast(ovl_encounter *encounter, void *context)
{
    cast *self = context;
    ovl_meeting found = {.edge_blur = 0};
    bool faceless;
    if (search_for_contact(self, encounter, &found, &faceless)) {
        *self->best = found;
        keep(self, encounter, faceless);
    }
}

static void try_ray(ovl_encounter *encounter, void *context)
{
    cast *self = context;
    const ovl_couple *couple = &encounter->couple;
    double time;
    ovl_vec3 normal;
    ovl_verdict verdict = ovl_try_ray(couple, &time, &normal);
    if (verdict == OVL_UNSURE) {
        try_cast(encounter, context);
    } else if (verdict == OVL_HIT && time <= encounter->limit && comes_first(self, couple, time, false) &&
               (!self->path->entering || ovl_heads_into(couple->travel, normal))) {
        self->best->contact = (ovl_contact){
            .time = time, .normal = normal, .point = ovl_advance(couple->offset, couple->travel, time)};
        self->best->edge_blur = 0;
        keep(self, encounter, false);
    }
}

bool ovl_parts_meet(const ovl_path *path, const ovl_volume *target, ovl_meeting *meeting)
{
    ovl_encounter encounter;
    ovl_begin_encounter(&encounter, path->mover, path->travel, target);
    cast self = {.path = path, .best = meeting};
    bool is_ray = encounter.couple.mover.size == 0 && encounter.couple.radius == 0;

    // The limit leaves room for ties with a contact that is itself only just within it.
    ovl_visit_couples(&encounter, ovl_latest_tie(path->limit) - encounter.skipped, false,
                      is_ray ? try_ray : try_cast, &self);
    if (!self.met) {
        return false;
    }
    ovl_contact *contact = &meeting->contact;
    contact->time = ovl_min(encounter.skipped + contact->time, 1);
    contact->location = ovl_advance(path->mover->position, path->travel, contact->time);
    contact->normal = ovl_world_direction(&encounter, contact->normal);
    contact->point = ovl_world_point(&encounter, contact->point);
    return contact->time <= path->limit;
}

// The least gap so far, in the frame.
typedef struct gauge {
    bool found;
    ovl_gap best;
    double tolerance;
} gauge;

static void try_gap(ovl_encounter *encounter, void *context)
{
    gauge *self = context;
    const ovl_couple *couple = &encounter->couple;
    ovl_gjk search;
    ovl_start_gjk(&search, couple);
    if (!ovl_settle_distance(&search, couple, encounter->limit)) {
        return;
    }
    ovl_vec3 normal = normal_of(&search, couple);
    double distance = search.simplex.distance;
    if (distance <= couple->tolerance) {
        distance = ovl_dot(ovl_sub(couple->offset, ovl_couple_support(couple, normal)), normal);
        distance = ovl_min(distance, 0);
    }
    double gap = distance - couple->radius;
    double lead = self->best.distance - gap;
    if (self->found && (fabs(lead) <= couple->tolerance
                            ? !ovl_has_lower_triangles(couple, self->best.triangle, self->best.own_triangle)
                            : lead < 0)) {
        return;
    }
    *self = (gauge){true,
                    {gap, normal, point_of(&search, couple), couple->target.triangle, couple->mover.triangle},
                    couple->tolerance};
    encounter->limit = ovl_min(encounter->limit, ovl_max(distance, 0) + encounter->blur);
}

bool ovl_find_gap(const ovl_volume *asking, const ovl_volume *other, double within, ovl_gap *gap)
{
    ovl_volume boxes[2];
    ovl_encounter encounter;
    ovl_begin_encounter(&encounter, ovl_simplest(asking, &boxes[0]), (ovl_vec3){0, 0, 0},
                        ovl_simplest(other, &boxes[1]));
    gauge self = {.found = false};
    double limit = ovl_max(within + encounter.couple.radius, 0) + encounter.blur;
    ovl_visit_couples(&encounter, limit, true, try_gap, &self);
    if (!self.found) {
        return false;
    }
    *gap = self.best;
    gap->normal = ovl_world_direction(&encounter, gap->normal);
    gap->point = ovl_world_point(&encounter, gap->point);

    // So close to a touch, the sign is left to the test that decides overlap.
    if (fabs(gap->distance) <= encounter.blur) {
        double depth = gap->distance < -self.tolerance ? gap->distance : 0;
        gap->distance = ovl_intersect(asking, other) ? depth : ovl_max(gap->distance, DBL_MIN);
    }
    bool near = gap->distance <= within + (within == 0 ? 0 : self.tolerance);
    gap->distance = ovl_min(gap->distance, within);
    return near;
}
