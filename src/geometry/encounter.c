// Finds the couples of parts that two shapes may meet by.
#include "geometry/encounter.h"

#include "geometry/accuracy.h"

// A bound on the rounding error of the tests between parts, as a fraction of the lengths in them.
#define PART_ROUNDING 0x1p-46

static void set_tolerances(ovl_encounter *self)
{
    ovl_couple *couple = &self->couple;
    double distance = ovl_taxicab_length(couple->offset);
    double mover = couple->mover.size + couple->mover.radius;
    double target = couple->target.size + couple->target.radius;
    couple->tolerance = PART_ROUNDING * (distance + mover + target) + self->slop;
    couple->tie = OVL_TIE * (distance + ovl_min(mover, target)) + self->drift + 2 * couple->tolerance;
}

static double largest_half_extent(const ovl_volume *volume)
{
    return ovl_largest(volume->kind == OVL_SHAPE_GEOMETRY
                           ? ovl_own_extent(volume->geometry, volume->size).reach
                           : volume->size);
}

void ovl_begin_encounter(ovl_encounter *encounter, const ovl_volume *mover, ovl_vec3 travel,
                         const ovl_volume *target)
{
    ovl_couple *couple = &encounter->couple;
    ovl_quat rotation = target->kind == OVL_SHAPE_SPHERE ? (ovl_quat){0, 0, 0, 1} : target->rotation;
    encounter->mover = mover;
    encounter->target = target;
    encounter->frame = ovl_make_basis(rotation);
    const ovl_basis *turn = NULL;
    if (mover->kind != OVL_SHAPE_SPHERE) {
        ovl_quat relative = ovl_compose(ovl_conjugate(rotation), mover->rotation);
        encounter->turn = ovl_make_basis(relative);
        turn = ovl_is_unrotated(relative) ? NULL : &encounter->turn;
    }
    ovl_set_part(&couple->mover, mover, turn);
    ovl_set_part(&couple->target, target, NULL);
    couple->radius = couple->mover.radius + couple->target.radius;

    double bound = couple->mover.size + couple->target.size + couple->radius;
    ovl_vec3 offset = ovl_sub(mover->position, target->position);
    encounter->skipped = ovl_approach(mover->position, travel, target->position, bound, &offset);
    couple->offset = ovl_is_unrotated(rotation) ? offset : ovl_into_basis(&encounter->frame, offset);
    couple->travel = ovl_is_unrotated(rotation) ? travel : ovl_into_basis(&encounter->frame, travel);
    couple->end = 1 - encounter->skipped;

    encounter->mover_size = largest_half_extent(mover);
    encounter->drift = ovl_drift(target->position, ovl_taxicab_length(offset) + encounter->mover_size);
    encounter->slop =
        ovl_is_zero(travel) ? 0 : ovl_slop(encounter->mover_size, target->position, couple->target.size);
    set_tolerances(encounter);
    encounter->blur = 2 * couple->tie;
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
static double growth(const ovl_encounter *self)
{
    return self->blur + (self->by_distance ? 0 : self->couple.radius);
}

// A search of the target's triangles for `block`, which is in the frame but about the mover's position.
static ovl_walk target_walk(ovl_encounter *self, ovl_extent block)
{
    return (ovl_walk){
        .mesh = self->target->geometry,
        .scale = self->target->size,
        .block = {ovl_add(block.centre, self->couple.offset), ovl_grow(block.reach, growth(self))},
        .travel = self->couple.travel,
        .by_distance = self->by_distance};
}

static ovl_extent into_frame(const ovl_encounter *self, ovl_extent block)
{
    return self->couple.mover.turn ? turned_block(&self->turn, block) : block;
}

static void visit_target_triangle(void *context, uint32_t triangle)
{
    ovl_encounter *self = context;
    ovl_set_triangle(&self->couple.target, self->target->geometry, triangle);
    set_tolerances(self);
    self->visit(self, self->context);
}

// Visits the present part of the mover with each part of the target.
static void visit_targets(ovl_encounter *self)
{
    if (!ovl_is_mesh(self->target)) {
        set_tolerances(self);
        self->visit(self, self->context);
        return;
    }
    const ovl_part *part = &self->couple.mover;
    ovl_extent block;
    if (part->triangle == OVL_NO_TRIANGLE) {
        block = into_frame(self, core_bounds(self->mover, part));
    } else {
        ovl_vec3 low = ovl_lower(ovl_lower(part->own[0], part->own[1]), part->own[2]);
        ovl_vec3 high = ovl_upper(ovl_upper(part->own[0], part->own[1]), part->own[2]);
        block = (ovl_extent){ovl_scale(ovl_add(low, high), 0.5), ovl_scale(ovl_sub(high, low), 0.5)};
    }
    ovl_walk walk = target_walk(self, block);
    walk.limit = &self->limit;
    walk.context = self;
    walk.visit = visit_target_triangle;
    ovl_walk_mesh(&walk);
}

static void visit_mover_triangle(void *context, uint32_t triangle)
{
    ovl_encounter *self = context;
    ovl_set_triangle(&self->couple.mover, self->mover->geometry, triangle);
    visit_targets(self);
}

static void stop_walk(void *limit, uint32_t triangle)
{
    (void)triangle;
    *(double *)limit = -1;
}

// Between two meshes, a branch of the mover is followed only if it comes near some leaf of the target.
static bool is_near_target(void *context, ovl_extent bounds)
{
    ovl_encounter *self = context;
    double limit = self->limit;
    ovl_walk walk = target_walk(self, into_frame(self, bounds));
    walk.limit = &limit;
    walk.context = &limit;
    walk.visit = stop_walk;
    ovl_walk_mesh(&walk);
    return limit < 0;
}

// Searches the mover's triangles as if the target came to meet them.
static void visit_movers(ovl_encounter *self)
{
    const ovl_couple *couple = &self->couple;
    ovl_basis back = ovl_transposed(&self->turn);
    ovl_extent block = core_bounds(self->target, &couple->target);
    block = turned_block(&back, (ovl_extent){ovl_sub(block.centre, couple->offset), block.reach});
    ovl_walk walk = {.mesh = self->mover->geometry,
                     .scale = self->mover->size,
                     .block = {block.centre, ovl_grow(block.reach, growth(self))},
                     .travel = ovl_out_of_basis(&back, ovl_negate(couple->travel)),
                     .by_distance = self->by_distance,
                     .limit = &self->limit,
                     .context = self,
                     .visit = visit_mover_triangle,
                     .admit = ovl_is_mesh(self->target) ? is_near_target : NULL};
    ovl_walk_mesh(&walk);
}

void ovl_visit_couples(ovl_encounter *encounter, double limit, bool by_distance,
                       void (*visit)(ovl_encounter *encounter, void *context), void *context)
{
    encounter->limit = limit;
    encounter->by_distance = by_distance;
    encounter->visit = visit;
    encounter->context = context;
    if (ovl_is_mesh(encounter->mover)) {
        visit_movers(encounter);
    } else {
        visit_targets(encounter);
    }
}
