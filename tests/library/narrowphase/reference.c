// The difference of two points, one in each core, is an offset plus a sum of vectors with weights from
// -1 to 1, and a sweep is one vector more. The distance is then a least-squares problem with bounds,
// solved here by trying every way of holding weights at a bound that leaves at most three free.
#include "reference.h"

typedef struct vectors {
    ovl_vec3 items[7];
    int count;
} vectors;

static void add_vector(vectors *list, ovl_vec3 v)
{
    if (ovl_dot(v, v) > 0) {
        list->items[list->count++] = v;
    }
}

static ovl_vec3 rotated(ovl_quat q, ovl_vec3 v)
{
    ovl_quat result = ovl_compose(ovl_compose(q, (ovl_quat){v.x, v.y, v.z, 0}), ovl_conjugate(q));
    return ovl_vec(result.x, result.y, result.z);
}

// Returns the radius.
static double add_core(vectors *list, const ovl_volume *volume)
{
    ovl_vec3 size = volume->size;
    if (volume->kind != OVL_SHAPE_BOX) {
        add_vector(list, rotated(volume->rotation, ovl_vec(0, 0, size.z - size.x)));
        return size.x;
    }
    add_vector(list, rotated(volume->rotation, ovl_vec(size.x, 0, 0)));
    add_vector(list, rotated(volume->rotation, ovl_vec(0, size.y, 0)));
    add_vector(list, rotated(volume->rotation, ovl_vec(0, 0, size.z)));
    return 0;
}

// Takes the free vectors out one at a time, each by the weight that the later ones cannot make up.
// Every weight is kept in bounds, so the result is always the distance between two real points.
static double least_length(ovl_vec3 residual, const vectors *free)
{
    for (int i = free->count - 1; i >= 0; i--) {
        ovl_vec3 own = free->items[i];
        if (i == 1) {
            own = ovl_cross(free->items[0], ovl_cross(own, free->items[0]));
        } else if (i == 2) {
            own = ovl_cross(free->items[0], free->items[1]);
        }
        double rate = ovl_dot(own, free->items[i]);
        double weight = rate == 0 ? 0 : ovl_clamp(ovl_dot(own, residual) / rate, -1, 1);
        residual = ovl_advance(residual, free->items[i], -weight);
    }
    return ovl_length(residual);
}

static double search(const vectors *all, int next, ovl_vec3 residual, vectors *free)
{
    if (next == all->count) {
        return least_length(residual, free);
    }
    ovl_vec3 v = all->items[next];
    double best = ovl_min(search(all, next + 1, ovl_add(residual, v), free),
                          search(all, next + 1, ovl_sub(residual, v), free));
    if (free->count < 3) {
        free->items[free->count++] = v;
        best = ovl_min(best, search(all, next + 1, residual, free));
        free->count--;
    }
    return best;
}

double reference_gap(const ovl_volume *mover, ovl_vec3 travel, const ovl_volume *target)
{
    vectors all = {.count = 0};
    vectors free = {.count = 0};
    double radius = add_core(&all, mover);
    radius += add_core(&all, target);
    add_vector(&all, ovl_scale(travel, 0.5));
    return search(&all, 0, ovl_advance(ovl_sub(mover->position, target->position), travel, 0.5), &free) -
           radius;
}

double reference_time(const ovl_volume *mover, ovl_vec3 travel, const ovl_volume *target, double gap)
{
    double low = 0;
    double high = 1;
    for (int i = 0; i < 36; i++) {
        double middle = (low + high) / 2;
        if (reference_gap(mover, ovl_scale(travel, middle), target) <= gap) {
            high = middle;
        } else {
            low = middle;
        }
    }
    return high;
}

double reference_support(const ovl_volume *volume, ovl_vec3 direction)
{
    vectors core = {.count = 0};
    double reach = add_core(&core, volume);
    for (int i = 0; i < core.count; i++) {
        reach += fabs(ovl_dot(core.items[i], direction));
    }
    return reach;
}

double reference_depth(const ovl_volume *mover, const ovl_volume *target, ovl_vec3 direction)
{
    return reference_support(mover, direction) + reference_support(target, direction) -
           ovl_dot(ovl_sub(mover->position, target->position), direction);
}
