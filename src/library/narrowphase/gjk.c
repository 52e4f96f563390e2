// Gilbert, Johnson and Keerthi, "A Fast Procedure for Computing the Distance Between Complex Objects in
// Three-Dimensional Space", 1988; and van den Bergen, "Ray Casting against General Convex Objects with
// Application to Continuous Collision Detection", 2004.
//
// Cores are polytopes, so a search ends on the very face, edge or corner that is nearest.
#include "narrowphase/gjk.h"

// A cast that passes a rounded edge at a tangent halves its way in, and takes about 30.
#define MOST_STEPS 256

// Going from an edge to the face beside it can shorten the distance by less than its last bit.
#define MOST_STALLS 3

void ovl_start_gjk(ovl_gjk *search, const ovl_part_pair *pair)
{
    // Most triangles near a shape are ruled out by their own plane.
    ovl_vec3 apart =
        ovl_sub(ovl_add(pair->offset, ovl_corner(&pair->mover, 0)), ovl_corner(&pair->target, 0));
    ovl_vec3 guess = {0, 0, 0};
    if (pair->target.triangle != OVL_NO_TRIANGLE) {
        guess = ovl_face_normal(&pair->target, 0);
        guess = ovl_dot(guess, apart) < 0 ? ovl_negate(guess) : guess;
    }
    if (ovl_is_zero(guess)) {
        guess = ovl_is_zero(apart) ? (ovl_vec3){0, 0, 1} : ovl_unit(apart);
    }
    search->simplex.count = 0;
    search->simplex.distance = (double)INFINITY;
    search->simplex.normal = search->separator = guess;
    search->time = 0;
    search->offset = pair->offset;
    search->stalls = 0;
}

// Adds the corner that is furthest towards the mover, and sets `least` to a lower bound on the distance.
// If no corner can shorten the distance, it returns false and `least` is the distance.
static bool add_corner(ovl_gjk *search, const ovl_part_pair *pair, double *least)
{
    ovl_simplex *simplex = &search->simplex;
    ovl_vec3 on_target = ovl_support(&pair->target, simplex->normal);
    ovl_vec3 point = ovl_sub(on_target, ovl_support(&pair->mover, ovl_negate(simplex->normal)));
    *least = ovl_dot(ovl_sub(search->offset, point), simplex->normal);
    bool helps = simplex->distance - *least > pair->tolerance / 2 && search->stalls < MOST_STALLS;
    for (int i = 0; i < simplex->count && helps; i++) {
        helps = !ovl_is_zero(ovl_sub(simplex->corners[i].point, point));
    }
    if (!helps) {
        *least = simplex->distance;
        return false;
    }
    OVL_ASSERT(simplex->count < 4);
    simplex->corners[simplex->count++] = (ovl_simplex_corner){point, on_target, 0};
    return true;
}

static void reduce(ovl_gjk *search, const ovl_part_pair *pair)
{
    double before = search->simplex.distance;
    ovl_reduce_simplex(&search->simplex, search->offset, pair->tolerance / 8);
    search->stalls = search->simplex.distance < before ? 0 : search->stalls + 1;
}

bool ovl_advance_to_contact(ovl_gjk *search, const ovl_part_pair *pair, double limit)
{
    for (int step = 0; step < MOST_STEPS; step++) {
        double least;
        bool added = add_corner(search, pair, &least);
        double gap = least - pair->radius;
        if (gap > pair->tolerance || !added) {
            // Nothing can be met before this plane is.
            double closing = -ovl_dot(search->simplex.normal, pair->travel);
            if (!(closing > 0) || !(gap - pair->tolerance <= closing * (pair->end - search->time))) {
                return false;
            }
            search->time = ovl_min(search->time + gap / closing, pair->end);
            if (search->time > limit) {
                return false;
            }
            search->offset = ovl_advance(pair->offset, pair->travel, search->time);
            search->separator = search->simplex.normal;
            search->simplex.distance = (double)INFINITY;
        }
        reduce(search, pair);
        if (search->simplex.distance - pair->radius <= pair->tolerance) {
            break;
        }
    }
    return true;
}

bool ovl_settle_distance(ovl_gjk *search, const ovl_part_pair *pair, double limit)
{
    // Half, so that what is left is clearly within the tolerance that decides a touch.
    for (int step = 0; step < MOST_STEPS && search->simplex.distance > pair->tolerance / 2; step++) {
        double least;
        bool added = add_corner(search, pair, &least);
        if (!(least <= limit)) {
            return false;
        }
        if (!added) {
            break;
        }
        reduce(search, pair);
    }
    // A body that scales have carried to infinity has no tolerance, and so no search and no distance.
    return isless(search->simplex.distance, (double)INFINITY);
}
