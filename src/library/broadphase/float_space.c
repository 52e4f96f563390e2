#include "broadphase/float_space.h"

// In sizes of a typical body: a world this wide needs no gaps, and no narrower gap is worth closing.
static const double widest_sharp_world = 0x1p16, narrowest_gap = 0x1p13;

// Bodies get this much room to roam on each side of a gap, in the same sizes. With many gaps it is less, or
// the room itself would make the world too wide.
static const double most_room = 0x1p11, least_room = 0x1p5;

static double along(ovl_vec3 vector, int axis)
{
    return axis == 0 ? vector.x : axis == 1 ? vector.y : vector.z;
}

// When a point reaches one of the gaps' ends, which are numbered in the order that it would pass them. It is
// 0 for those behind it, and 1 for those beyond its travel.
static double time_of_end(const ovl_intervals *axis, size_t end, double from, double by)
{
    size_t place = by > 0 ? end : 2 * axis->count - 3 - end;
    double distance = (place % 2 ? axis->items[place / 2 + 1].low : axis->items[place / 2].high) - from;
    return (distance > 0) != (by > 0) ? 0 : fabs(distance) < fabs(by) ? distance / by : 1;
}

double ovl_next_crossing(const ovl_float_space *space, ovl_vec3 start, ovl_vec3 travel, double after)
{
    OVL_ASSERT(space->has_gaps && after >= 0);
    double next = 1;
    for (int axis = 0; axis < 3; axis++) {
        double from = along(start, axis), by = along(travel, axis);
        for (size_t low = 0, high = 2 * (space->axes[axis].count - 1); by != 0 && low < high;) {
            size_t middle = (low + high) / 2;
            double time = time_of_end(&space->axes[axis], middle, from, by);
            if (time > after) {
                next = ovl_min(next, time);
                high = middle;
            } else {
                low = middle + 1;
            }
        }
    }
    return next;
}

bool ovl_is_clear_of_gaps(const ovl_float_space *space, ovl_aabb box)
{
    for (int axis = 0; axis < 3; axis++) {
        const ovl_interval *first = space->axes[axis].items, *last = first; // that the box reaches
        for (size_t count = space->axes[axis].count; count > 1; count -= count / 2)
            last = box.high[axis] >= last[count / 2].float_low ? last + count / 2 : last;
        if (last != first && box.low[axis] <= last->float_low)
            return false;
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

// The bodies in their order along an axis, each keyed by a cell of 2^-32 of its length.
typedef struct lineup {
    const uint64_t *keyed;
    size_t count;
    double low, cell;
} lineup;

static lineup line_up(const ovl_scene *scene, ovl_workers *workers, ovl_sorter *sorter, const survey *seen,
                      int axis)
{
    double low = along(seen->low, axis), cell = (along(seen->high, axis) - low) / (UINT32_MAX - 1.0);
    size_t count = 0;
    for (uint32_t slot = 0; slot < scene->states.count; slot++)
        if (counts(scene, slot))
            sorter->keyed.items[count++] =
                ovl_keyed((uint32_t)((along(scene->bodies.items[slot].position, axis) - low) / cell), slot);
    ovl_sort(workers, sorter, 0, count, 32);
    return (lineup){sorter->keyed.items, count, low, cell};
}

// What is surely empty between a body and the one before it. It is negative if they share a cell.
static double gap_before(const lineup *line, size_t body)
{
    return line->cell * (ovl_key_of(line->keyed[body]) - ovl_key_of(line->keyed[body - 1]) - 1.0);
}

// A gap is worth closing if it is several times as wide as the mean of those that stay open. So any number of
// crowds get an interval each, but bodies that are all far apart do not: floats tell those apart as they are,
// and a long cast pays for each gap that it crosses. Returns the width above which to close them.
static double choose_gaps(const lineup *line, double narrowest, size_t *closed)
{
    const double times_the_mean = 8;
    double width = line->cell * UINT32_MAX;
    for (;;) {
        double open = 0;
        *closed = 0;
        for (size_t i = 1; i < line->count; i++) {
            double gap = gap_before(line, i);
            *closed += gap > width;
            open += gap > width ? 0 : gap + line->cell;
        }
        double next = ovl_max(times_the_mean * open / (double)line->count, narrowest);
        if (next > 0.9 * width)
            return width;
        width = next;
    }
}

// Ends the last interval at each gap, and begins another. The ends are whole numbers, so that the intervals
// meet exactly.
static void close_gaps(ovl_memory *memory, ovl_intervals *axis, const lineup *line, double typical_size)
{
    size_t closed;
    double width = choose_gaps(line, narrowest_gap * typical_size + 4, &closed);
    double room =
        ovl_clamp(widest_sharp_world / (double)(closed + 1), least_room, most_room) * typical_size + 1;
    if (!OVL_RESERVE_MORE(memory, *axis, closed))
        return;
    for (size_t i = 1; i < line->count; i++) {
        double low = ceil(line->low + line->cell * (ovl_key_of(line->keyed[i - 1]) + 1) + room),
               high = floor(line->low + line->cell * ovl_key_of(line->keyed[i]) - room);
        if (gap_before(line, i) <= width || high <= low || fabs(low) + fabs(high) >= 0x1p51)
            continue;
        ovl_interval *last = &axis->items[axis->count - 1];
        last->high = low;
        axis->items[axis->count++] =
            (ovl_interval){.low = high, .high = OVL_FARTHEST, .origin = last->origin + (high - low)};
    }
}

static void centre_axis(ovl_float_space *space, int axis, double middle)
{
    double shift = floor(middle - ovl_interval_at(space, axis, middle)->origin);
    for (size_t i = 0; i < space->axes[axis].count; i++) {
        ovl_interval *interval = &space->axes[axis].items[i];
        interval->origin += shift;
        interval->float_low = (float)(interval->low - interval->origin);
        interval->float_high = (float)(interval->high - interval->origin);
    }
}

void ovl_fit_float_space(ovl_float_space *space, const ovl_scene *scene, ovl_workers *workers,
                         ovl_sorter *sorter)
{
    for (int axis = 0; axis < 3; axis++)
        if (!OVL_RESERVE(scene->memory, space->axes[axis], 1))
            return;
    survey seen = take_survey(scene);
    space->has_gaps = false;
    for (int axis = 0; axis < 3; axis++) {
        ovl_intervals *intervals = &space->axes[axis];
        intervals->items[0] = (ovl_interval){.low = -OVL_FARTHEST, .high = OVL_FARTHEST};
        intervals->count = 1;
        double low = along(seen.low, axis), high = along(seen.high, axis), middle = (low + high) / 2;
        if (high - low > ovl_max(widest_sharp_world * seen.typical_size, 1) &&
            ovl_sorter_reset(scene->memory, workers, sorter, seen.count)) {
            lineup line = line_up(scene, workers, sorter, &seen, axis);
            middle = along(scene->bodies.items[ovl_value_of(line.keyed[line.count / 2])].position, axis);
            close_gaps(scene->memory, intervals, &line, seen.typical_size);
        }
        centre_axis(space, axis, ovl_clamp(middle, -OVL_MAX_COORDINATE, OVL_MAX_COORDINATE));
        space->has_gaps |= intervals->count > 1;
    }
    space->origin = (ovl_vec3){space->axes[0].items[0].origin, space->axes[1].items[0].origin,
                               space->axes[2].items[0].origin};
}

void ovl_free_float_space(ovl_memory *memory, ovl_float_space *space)
{
    for (int axis = 0; axis < 3; axis++)
        ovl_array_free(memory, &space->axes[axis].raw);
}
