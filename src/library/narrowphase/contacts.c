// Casts and gaps between shapes of any kinds, from those of their parts.
#include "narrowphase/accuracy.h"
#include "narrowphase/gjk.h"
#include "narrowphase/midphase.h"
#include "narrowphase/rays.h"

#include <float.h>

// The normal of a settled search.
static ovl_vec3 normal_of(const ovl_gjk *search, const ovl_part_pair *pair)
{
    if (search->simplex.distance > pair->tie) {
        return search->simplex.normal;
    }
    return ovl_way_out(pair, search->offset, ovl_simplex_witness(&search->simplex), search->separator);
}

// The point of the target that is nearest to the mover, or if they intersect, the one that divides the
// line between the cores as their radii do.
static ovl_vec3 point_of(const ovl_gjk *search, const ovl_part_pair *pair)
{
    const ovl_simplex *simplex = &search->simplex;
    double share = simplex->distance < pair->radius ? simplex->distance / pair->radius : 1;
    return ovl_advance(ovl_simplex_witness(simplex), simplex->normal, share * pair->target.radius);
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

bool ovl_parts_graze(const ovl_midphase *midphase)
{
    const ovl_part_pair *pair = &midphase->pair;
    double allowance = OVL_GRAZE * least_half_extent(midphase->mover, &pair->mover);
    return ovl_outlines_graze(pair, allowance + pair->tolerance + midphase->drift);
}

// The best contact so far. Its time is from the end of the approach, and its vectors are in the frame.
typedef struct cast {
    const ovl_path *path;
    bool met;
    bool faceless; // a point met a triangle of no area, which yields to any other that it meets at once
    ovl_meeting *best;
    ovl_meeting_sink *sink; // unless null, each contact goes to it, and none is kept
    void *context;
} cast;

// Takes the best into the world. False if it comes too late.
static bool finish_meeting(const cast *self, const ovl_midphase *midphase)
{
    ovl_contact *contact = &self->best->contact;
    contact->time = ovl_min(midphase->skipped + contact->time, 1);
    contact->location = ovl_advance(self->path->mover->position, self->path->travel, contact->time);
    contact->normal = ovl_world_direction(midphase, contact->normal);
    contact->point = ovl_world_point(midphase, contact->point);
    return contact->time <= self->path->limit;
}

static bool comes_first(const cast *self, const ovl_part_pair *pair, double time, bool faceless)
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
               : ovl_has_lower_triangles(pair, self->best->contact.triangle, self->best->own_triangle);
}

static bool touches_without_slop(const ovl_midphase *midphase)
{
    ovl_part_pair strict = midphase->pair; // whose parts still point into the original
    strict.tolerance -= midphase->slop;
    return ovl_parts_touch(&strict);
}

// False if the pair has no contact that the path wants, or none before the best.
static bool search_for_contact(const cast *self, const ovl_midphase *midphase, ovl_meeting *found,
                               bool *faceless)
{
    const ovl_part_pair *pair = &midphase->pair;
    ovl_gjk search;
    ovl_start_gjk(&search, pair);
    if (!ovl_advance_to_contact(&search, pair, midphase->limit)) {
        return false;
    }
    bool is_point = ovl_is_speck(midphase->mover_size, pair->tie);
    *faceless = is_point && pair->target.triangle != OVL_NO_TRIANGLE &&
                ovl_is_zero(ovl_face_normal(&pair->target, 0));
    if (!comes_first(self, pair, search.time, *faceless)) {
        return false;
    }
    ovl_contact *contact = &found->contact;
    contact->time = search.time;
    if (self->path->any && !self->path->entering) { // nothing else of the contact is read
        return true;
    }
    ovl_settle_distance(&search, pair, (double)INFINITY);
    contact->penetrating =
        midphase->skipped + search.time == 0 && (midphase->slop == 0 || touches_without_slop(midphase));
    contact->normal = normal_of(&search, pair);
    contact->point = point_of(&search, pair);
    if (is_point) {
        found->edge_blur = ovl_apply_point_rule(&pair->target, contact->point, pair->tie, pair->travel,
                                                contact->penetrating, &contact->normal);
    }
    return !self->path->entering || found->edge_blur > 0 ||
           (ovl_heads_into(pair->travel, contact->normal) && (is_point || !ovl_parts_graze(midphase)));
}

static void keep(cast *self, ovl_midphase *midphase, bool faceless)
{
    self->best->contact.triangle = midphase->pair.target.triangle;
    self->best->own_triangle = midphase->pair.mover.triangle;
    if (self->sink) {
        if (finish_meeting(self, midphase)) {
            self->sink(self->context, self->best);
        }
        return;
    }
    self->met = true;
    self->faceless = faceless;
    midphase->limit =
        self->path->any ? -1 : ovl_min(midphase->limit, ovl_latest_tie(self->best->contact.time));
}

static void try_cast(ovl_midphase *midphase, void *context)
{
    cast *self = context;
    ovl_meeting found = {.edge_blur = 0};
    bool faceless;
    if (search_for_contact(self, midphase, &found, &faceless)) {
        *self->best = found;
        keep(self, midphase, faceless);
    }
}

static void try_ray(ovl_midphase *midphase, void *context)
{
    cast *self = context;
    const ovl_part_pair *pair = &midphase->pair;
    double time;
    ovl_vec3 normal;
    ovl_verdict verdict = ovl_try_ray(pair, &time, &normal);
    if (verdict == OVL_UNSURE) {
        try_cast(midphase, context);
    } else if (verdict == OVL_HIT && time <= midphase->limit && comes_first(self, pair, time, false) &&
               (!self->path->entering || ovl_heads_into(pair->travel, normal))) {
        self->best->contact = (ovl_contact){
            .time = time, .normal = normal, .point = ovl_advance(pair->offset, pair->travel, time)};
        self->best->edge_blur = 0;
        keep(self, midphase, false);
    }
}

static bool cast_parts(cast *self, const ovl_volume *target)
{
    const ovl_path *path = self->path;
    ovl_midphase midphase;
    ovl_begin_midphase(&midphase, path->mover, path->travel, target);
    bool is_ray = midphase.pair.mover.size == 0 && midphase.pair.radius == 0;

    // The limit leaves room for ties with a contact that is itself only just within it.
    ovl_visit_pairs(&midphase, ovl_latest_tie(path->limit) - midphase.skipped, false,
                    is_ray ? try_ray : try_cast, self);
    return self->met && finish_meeting(self, &midphase);
}

bool ovl_parts_meet(const ovl_path *path, const ovl_volume *target, ovl_meeting *meeting)
{
    return cast_parts(&(cast){.path = path, .best = meeting}, target);
}

void ovl_each_part_meets(const ovl_path *path, const ovl_volume *target, ovl_meeting_sink *sink,
                         void *context)
{
    ovl_meeting meeting;
    cast_parts(&(cast){.path = path, .best = &meeting, .sink = sink, .context = context}, target);
}

// The least gap so far, in the frame.
typedef struct gauge {
    const ovl_volume *asking, *other;
    double within;
    ovl_gap_sink *sink; // unless null, each gap goes to it, and none is kept
    void *context;

    bool found;
    ovl_gap best;
    double tolerance;
} gauge;

// Takes the best into the world. False if it is too wide.
static bool finish_gap(gauge *self, const ovl_midphase *midphase)
{
    ovl_gap *gap = &self->best;
    gap->normal = ovl_world_direction(midphase, gap->normal);
    gap->point = ovl_world_point(midphase, gap->point);

    // So close to a touch, the sign is left to the test that decides overlap.
    if (fabs(gap->distance) <= midphase->blur) {
        double depth = gap->distance < -self->tolerance ? gap->distance : 0;
        bool touches =
            self->sink ? ovl_parts_touch(&midphase->pair) : ovl_intersect(self->asking, self->other);
        gap->distance = touches ? depth : ovl_max(gap->distance, DBL_MIN);
    }
    bool near = gap->distance <= self->within + (self->within == 0 ? 0 : self->tolerance);
    gap->distance = ovl_min(gap->distance, self->within);
    return near;
}

static void try_gap(ovl_midphase *midphase, void *context)
{
    gauge *self = context;
    const ovl_part_pair *pair = &midphase->pair;
    ovl_gjk search;
    ovl_start_gjk(&search, pair);
    if (!ovl_settle_distance(&search, pair, midphase->limit)) {
        return;
    }
    ovl_vec3 normal = normal_of(&search, pair);
    double distance = search.simplex.distance;
    if (distance <= pair->tolerance) {
        distance = ovl_dot(ovl_sub(pair->offset, ovl_difference_support(pair, normal)), normal);
        distance = ovl_min(distance, 0);
    }
    double gap = distance - pair->radius;
    double lead = self->best.distance - gap;
    if (self->found && (fabs(lead) <= pair->tolerance
                            ? !ovl_has_lower_triangles(pair, self->best.triangle, self->best.own_triangle)
                            : lead < 0)) {
        return;
    }
    self->best = (ovl_gap){gap, normal, point_of(&search, pair), pair->target.triangle, pair->mover.triangle};
    self->tolerance = pair->tolerance;
    if (!self->sink) {
        self->found = true;
        midphase->limit = ovl_min(midphase->limit, ovl_max(distance, 0) + midphase->blur);
    } else if (finish_gap(self, midphase)) {
        self->sink(self->context, &self->best);
    }
}

static bool gauge_parts(gauge *self)
{
    ovl_volume boxes[2];
    ovl_midphase midphase;
    ovl_begin_midphase(&midphase, ovl_simplest(self->asking, &boxes[0]), (ovl_vec3){0, 0, 0},
                       ovl_simplest(self->other, &boxes[1]));
    double limit = ovl_max(self->within + midphase.pair.radius, 0) + midphase.blur;
    ovl_visit_pairs(&midphase, limit, true, try_gap, self);
    return self->found && finish_gap(self, &midphase);
}

bool ovl_find_gap(const ovl_volume *asking, const ovl_volume *other, double within, ovl_gap *gap)
{
    gauge self = {.asking = asking, .other = other, .within = within};
    bool near = gauge_parts(&self);
    if (self.found) {
        *gap = self.best;
    }
    return near;
}

void ovl_find_each_gap(const ovl_volume *asking, const ovl_volume *other, double within, ovl_gap_sink *sink,
                       void *context)
{
    gauge self = {.asking = asking,
                  .other = other,
                  .within = within,
                  .sink = ovl_is_mesh(other) ? sink : NULL,
                  .context = context};
    if (gauge_parts(&self)) {
        sink(context, &self.best);
    }
}
