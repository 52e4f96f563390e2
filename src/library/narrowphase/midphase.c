// Finds the pairs of parts that two shapes may meet by.
#include "narrowphase/midphase.h"

#include "narrowphase/accuracy.h"

static void set_tolerances(ovl_midphase *self)
{
    ovl_part_pair *pair = &self->pair;
    double distance = ovl_taxicab_length(pair->offset);
    double mover = pair->mover.size + pair->mover.radius;
    double target = pair->target.size + pair->target.radius;
    pair->tolerance = ovl_part_tolerance(distance, mover, target, self->slop);
    pair->tie = ovl_part_tie(distance, ovl_min(mover, target), self->drift, pair->tolerance);
}

static double largest_half_extent(const ovl_volume *volume)
{
    return ovl_largest(volume->kind == OVL_SHAPE_GEOMETRY
                           ? ovl_own_extent(volume->geometry, volume->size).reach
                           : volume->size);
}

void ovl_begin_midphase(ovl_midphase *midphase, const ovl_volume *mover, ovl_vec3 travel,
                        const ovl_volume *target)
{
    ovl_part_pair *pair = &midphase->pair;
    ovl_quat rotation = target->kind == OVL_SHAPE_SPHERE ? (ovl_quat){0, 0, 0, 1} : target->rotation;
    midphase->mover = mover;
    midphase->target = target;
    midphase->frame = ovl_make_basis(rotation);
    const ovl_basis *turn = NULL;
    if (mover->kind != OVL_SHAPE_SPHERE) {
        ovl_quat relative = ovl_compose(ovl_conjugate(rotation), mover->rotation);
        midphase->turn = ovl_make_basis(relative);
        turn = ovl_is_unrotated(relative) ? NULL : &midphase->turn;
    }
    ovl_set_part(&pair->mover, mover, turn);
    ovl_set_part(&pair->target, target, NULL);
    pair->radius = pair->mover.radius + pair->target.radius;

    double bound = pair->mover.size + pair->target.size + pair->radius;
    ovl_vec3 offset = ovl_sub(mover->position, target->position);
    midphase->skipped = ovl_approach(mover->position, travel, target->position, bound, &offset);
    pair->offset = ovl_is_unrotated(rotation) ? offset : ovl_into_basis(&midphase->frame, offset);
    pair->travel = ovl_is_unrotated(rotation) ? travel : ovl_into_basis(&midphase->frame, travel);
    pair->end = 1 - midphase->skipped;

    midphase->mover_size = largest_half_extent(mover);
    midphase->drift = ovl_drift(target->position, ovl_taxicab_length(offset) + midphase->mover_size);
    midphase->slop =
        ovl_is_zero(travel) ? 0 : ovl_slop(midphase->mover_size, target->position, pair->target.size);
    set_tolerances(midphase);
    midphase->blur = 2 * pair->tie;
}

static ovl_extent turned_block(const ovl_basis *basis, ovl_extent block)
{
    ovl_basis spread = {ovl_abs(basis->x), ovl_abs(basis->y), ovl_abs(basis->z)};
    return (ovl_extent){ovl_out_of_basis(basis, block.centre), ovl_out_of_basis(&spread, block.reach)};
}

// The bounds of a shape's core, in its own frame.
static ovl_extent core_bounds(const ovl_volume *volume, const ovl_part *part)
{
    return volume->kind == OVL_SHAPE_GEOMETRY ? ovl_own_extent(volume->geometry, volume->size)
                                              : (ovl_extent){{0, 0, 0}, part->scale};
}

// How much a core's bounds must grow to find all that matters.
static double growth(const ovl_midphase *self)
{
    return self->blur + (self->by_distance ? 0 : self->pair.radius);
}

// A search of the target's triangles for `block`, which is in the frame but about the mover's position.
static ovl_bvh_search target_search(ovl_midphase *self, ovl_extent block)
{
    return (ovl_bvh_search){
        .mesh = self->target->geometry,
        .scale = self->target->size,
        .block = {ovl_add(block.centre, self->pair.offset), ovl_grow(block.reach, growth(self))},
        .travel = self->pair.travel,
        .by_distance = self->by_distance};
}

static ovl_extent into_frame(const ovl_midphase *self, ovl_extent block)
{
    return self->pair.mover.turn ? turned_block(&self->turn, block) : block;
}

static void visit_target_triangle(void *context, uint32_t triangle)
{
    ovl_midphase *self = context;
    ovl_set_triangle(&self->pair.target, self->target->geometry, triangle);
    set_tolerances(self);
    self->visit(self, self->context);
}

// Visits the present part of the mover with each part of the target.
static void visit_targets(ovl_midphase *self)
{
    if (!ovl_is_mesh(self->target)) {
        set_tolerances(self);
        self->visit(self, self->context);
        return;
    }
    const ovl_part *part = &self->pair.mover;
    ovl_extent block;
    if (part->triangle == OVL_NO_TRIANGLE) {
        block = into_frame(self, core_bounds(self->mover, part));
    } else {
        ovl_vec3 low = ovl_lower(ovl_lower(part->own[0], part->own[1]), part->own[2]);
        ovl_vec3 high = ovl_upper(ovl_upper(part->own[0], part->own[1]), part->own[2]);
        block = (ovl_extent){ovl_scale(ovl_add(low, high), 0.5), ovl_scale(ovl_sub(high, low), 0.5)};
    }
    ovl_bvh_search search = target_search(self, block);
    search.limit = &self->limit;
    search.context = self;
    search.visit = visit_target_triangle;
    if (part->size == 0 && self->pair.radius == 0 && !self->by_distance) {
        ovl_trace_bvh(&search);
    } else {
        ovl_search_bvh(&search);
    }
}

static void visit_mover_triangle(void *context, uint32_t triangle)
{
    ovl_midphase *self = context;
    ovl_set_triangle(&self->pair.mover, self->mover->geometry, triangle);
    visit_targets(self);
}

static void stop_search(void *limit, uint32_t triangle)
{
    (void)triangle;
    *(double *)limit = -1;
}

// Between two meshes, a branch of the mover is followed only if it comes near some leaf of the target.
static bool is_near_target(void *context, ovl_extent bounds)
{
    ovl_midphase *self = context;
    double limit = self->limit;
    ovl_bvh_search search = target_search(self, into_frame(self, bounds));
    search.limit = &limit;
    search.context = &limit;
    search.visit = stop_search;
    ovl_search_bvh(&search);
    return limit < 0;
}

// Searches the mover's triangles as if the target came to meet them.
static void visit_movers(ovl_midphase *self)
{
    const ovl_part_pair *pair = &self->pair;
    ovl_basis back = ovl_transposed(&self->turn);
    ovl_extent block = core_bounds(self->target, &pair->target);
    block = turned_block(&back, (ovl_extent){ovl_sub(block.centre, pair->offset), block.reach});
    ovl_bvh_search search = {.mesh = self->mover->geometry,
                             .scale = self->mover->size,
                             .block = {block.centre, ovl_grow(block.reach, growth(self))},
                             .travel = ovl_out_of_basis(&back, ovl_negate(pair->travel)),
                             .by_distance = self->by_distance,
                             .limit = &self->limit,
                             .context = self,
                             .visit = visit_mover_triangle,
                             .admit = ovl_is_mesh(self->target) ? is_near_target : NULL};
    ovl_search_bvh(&search);
}

void ovl_visit_pairs(ovl_midphase *midphase, double limit, bool by_distance,
                     void (*visit)(ovl_midphase *midphase, void *context), void *context)
{
    midphase->limit = limit;
    midphase->by_distance = by_distance;
    midphase->visit = visit;
    midphase->context = context;
    if (ovl_is_mesh(midphase->mover)) {
        visit_movers(midphase);
    } else {
        visit_targets(midphase);
    }
}
