#include "broadphase/float_space.h"

// In sizes of a typical body: a world this wide needs no gaps, and no narrower gap is worth closing.
static const double widest_sharp_world = 0x1p16, narrowest_gap = 0x1p13;

static double along(ovl_vec3 vector, int axis)
{
    return axis == 0 ? vector.x : axis == 1 ? vector.y : vector.z;
}

double ovl_next_crossing(const ovl_float_space *space, ovl_vec3 start, ovl_vec3 travel, double after)
{
    double next = 1;
    for (int axis = 0; axis < 3; axis++) {
        const ovl_interval *intervals = space->intervals[axis];
        double from = along(start, axis), by = along(travel, axis);
        for (uint32_t i = 0; i + 1 < space->counts[axis]; i++) {
            const double distances[2] = {intervals[i].high - from, intervals[i + 1].low - from};
            for (int end = 0; end < 2; end++) {
                double time = fabs(distances[end]) < fabs(by) ? distances[end] / by : 1;
                next = time > after ? ovl_min(next, time) : next;
            }
        }
    }
    return next;
}

bool ovl_is_clear_of_gaps(const ovl_float_space *space, ovl_aabb box)
{
    for (int axis = 0; axis < 3; axis++) {
        for (uint32_t i = 1; i < space->counts[axis]; i++) {
            float gap = space->intervals[axis][i].float_low;
            if (box.low[axis] <= gap && gap <= box.high[axis])
                return false;
        }
    }
    return true;
}

typedef struct survey {
    ovl_vec3 low, high; // of the positions
    double typical_size;
    size_t count;
} survey;

static bool counts(const ovl_scene *scene, uint32_t slot)
{
    const ovl_body *body = &scene->bodies.items[slot];
    return ovl_has(scene, slot, OVL_SOLID) && ovl_is_measurable(body->position, body->size);
}

// The typical size is the geometric mean, to within a factor of two, and leaves out points.
static survey take_survey(const ovl_scene *scene)
{
    survey seen = {
        {OVL_FARTHEST, OVL_FARTHEST, OVL_FARTHEST}, {-OVL_FARTHEST, -OVL_FARTHEST, -OVL_FARTHEST}, 1, 0};
    uint64_t exponents = 0, sized = 0;
    for (uint32_t slot = 0; slot < scene->states.count; slot++) {
        if (!counts(scene, slot))
            continue;
        const ovl_body *body = &scene->bodies.items[slot];
        ovl_vec3 at = body->position;
        seen.low =
            (ovl_vec3){ovl_min(seen.low.x, at.x), ovl_min(seen.low.y, at.y), ovl_min(seen.low.z, at.z)};
        seen.high =
            (ovl_vec3){ovl_max(seen.high.x, at.x), ovl_max(seen.high.y, at.y), ovl_max(seen.high.z, at.z)};
        seen.count++;
        double size = ovl_taxicab_length(body->size);
        uint64_t bits;
        memcpy(&bits, &size, sizeof bits);
        exponents += bits >> 52;
        sized += size > 0;
    }
    if (sized > 0)
        memcpy(&seen.typical_size, &(uint64_t){exponents / sized << 52}, sizeof seen.typical_size);
    return seen;
}

typedef struct gap {
    double low, high;
} gap;

// The widest gaps so far, in the order of the axis.
typedef struct gap_list {
    gap items[OVL_MOST_INTERVALS];
    uint32_t count;
} gap_list;

static void offer_gap(gap_list *gaps, gap offered)
{
    gaps->items[gaps->count++] = offered;
    if (gaps->count < OVL_MOST_INTERVALS)
        return;
    gap *narrowest = gaps->items, *end = gaps->items + gaps->count;
    for (gap *at = gaps->items; at < end; at++)
        narrowest = at->high - at->low < narrowest->high - narrowest->low ? at : narrowest;
    memmove(narrowest, narrowest + 1, (size_t)(end - narrowest - 1) * sizeof(gap));
    gaps->count--;
}

// Sorts the bodies along an axis, a cell of 2^-32 of its length at a time. Returns the median coordinate.
static double find_gaps(const ovl_scene *scene, ovl_workers *workers, ovl_sorter *sorter, const survey *seen,
                        int axis, gap_list *gaps)
{
    double low = along(seen->low, axis), cell = (along(seen->high, axis) - low) / (UINT32_MAX - 1.0);
    size_t count = 0;
    for (uint32_t slot = 0; slot < scene->states.count; slot++)
        if (counts(scene, slot))
            sorter->keyed.items[count++] =
                ovl_keyed((uint32_t)((along(scene->bodies.items[slot].position, axis) - low) / cell), slot);
    ovl_sort(workers, sorter, 0, count, 32);

    // Bodies get room to roam on each side of a gap. Its ends are whole numbers, so the intervals meet
    // exactly.
    const uint64_t *keyed = sorter->keyed.items;
    double room = narrowest_gap * seen->typical_size / 4 + 1;
    for (size_t i = 1; i < count; i++) {
        gap between = {ceil(low + cell * (ovl_key_of(keyed[i - 1]) + 1) + room),
                       floor(low + cell * ovl_key_of(keyed[i]) - room)};
        if (between.high - between.low > 2 * room && fabs(between.low) + fabs(between.high) < 0x1p51)
            offer_gap(gaps, between);
    }
    return along(scene->bodies.items[ovl_value_of(keyed[count / 2])].position, axis);
}

static void lay_out_axis(ovl_float_space *space, int axis, const gap_list *gaps, double middle)
{
    ovl_interval *intervals = space->intervals[axis];
    double closed = 0;
    space->counts[axis] = gaps->count + 1;
    for (uint32_t i = 0; i <= gaps->count; i++) {
        closed += i > 0 ? gaps->items[i - 1].high - gaps->items[i - 1].low : 0;
        intervals[i] = (ovl_interval){.low = i > 0 ? gaps->items[i - 1].high : -OVL_FARTHEST,
                                      .high = i < gaps->count ? gaps->items[i].low : OVL_FARTHEST,
                                      .origin = closed};
    }
    double shift = floor(middle - ovl_interval_at(space, axis, middle)->origin);
    for (uint32_t i = 0; i <= gaps->count; i++) {
        intervals[i].origin += shift;
        intervals[i].float_low = (float)(intervals[i].low - intervals[i].origin);
        intervals[i].float_high = (float)(intervals[i].high - intervals[i].origin);
    }
    space->has_gaps |= gaps->count > 0;
}

void ovl_fit_float_space(ovl_float_space *space, const ovl_scene *scene, ovl_workers *workers,
                         ovl_sorter *sorter)
{
    survey seen = take_survey(scene);
    space->has_gaps = false;
    for (int axis = 0; axis < 3; axis++) {
        gap_list gaps = {.count = 0};
        double low = along(seen.low, axis), high = along(seen.high, axis), middle = (low + high) / 2;
        if (high - low > ovl_max(widest_sharp_world * seen.typical_size, 1) &&
            ovl_sorter_reset(scene->memory, workers, sorter, seen.count))
            middle = find_gaps(scene, workers, sorter, &seen, axis, &gaps);
        lay_out_axis(space, axis, &gaps, ovl_clamp(middle, -OVL_MAX_COORDINATE, OVL_MAX_COORDINATE));
    }
    space->origin = (ovl_vec3){space->intervals[0][0].origin, space->intervals[1][0].origin,
                               space->intervals[2][0].origin};
}
