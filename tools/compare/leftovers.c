#include "compare/leftovers.h"

#include <math.h>

enum {
    FEWEST_WORTH_CANCELLING = 4096,
    // Sorting puts equals near each other. The limit keeps a frame that is all differences linear.
    MOST_CANDIDATES = 256,
    CANCELLED = -1 // in place of a line number
};

static int compare_leftovers(const void *first_item, const void *second_item)
{
    const event *first = first_item;
    const event *second = second_item;
    event a = without_order(*first);
    event b = without_order(*second);
    int order = compare_subjects(&a, &b);
    if (order != 0)
        return order;
    double a_sum =
        a.time + a.gap + a.location.x + a.location.y + a.location.z + a.body.x + a.body.y + a.body.z;
    double b_sum =
        b.time + b.gap + b.location.x + b.location.y + b.location.z + b.body.x + b.body.y + b.body.z;
    if (a_sum != b_sum)
        return a_sum < b_sum ? -1 : 1;
    if (a.swept != b.swept)
        return a.swept ? 1 : -1;
    return (a.line > b.line) - (a.line < b.line);
}

// Steps `next` to the first live event of a sorted list that is not before `wanted`.
static void skip_to(const event_list *list, size_t *next, const event *wanted)
{
    for (; *next < list->count; ++*next) {
        event candidate = without_order(list->items[*next]);
        if (candidate.line != CANCELLED && compare_subjects(&candidate, wanted) >= 0)
            return;
    }
}

static event *find_equal(const event_list *list, size_t from, const event *wanted, double tolerance)
{
    for (size_t i = from; i < list->count && i < from + MOST_CANDIDATES; i++) {
        event candidate = without_order(list->items[i]);
        if (compare_subjects(&candidate, wanted) != 0)
            break;
        if (candidate.line != CANCELLED && !differing_key(wanted, &candidate, tolerance))
            return &list->items[i];
    }
    return NULL;
}

static void drop_cancelled(event_list *list)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].line != CANCELLED)
            list->items[kept++] = list->items[i];
    list->count = kept;
}

void cancel_leftovers(leftovers *left)
{
    event_list *expected = &left->events[EXPECTED];
    event_list *actual = &left->events[ACTUAL];
    if (expected->count > 0 && actual->count > 0) {
        qsort(expected->items, expected->count, sizeof(event), compare_leftovers);
        qsort(actual->items, actual->count, sizeof(event), compare_leftovers);
        size_t next = 0;
        for (size_t i = 0; i < expected->count; i++) {
            event wanted = without_order(expected->items[i]);
            skip_to(actual, &next, &wanted);
            event *equal = find_equal(actual, next, &wanted, left->tolerance);
            if (equal)
                equal->line = expected->items[i].line = CANCELLED;
        }
        drop_cancelled(expected);
        drop_cancelled(actual);
    }
    left->last_count = expected->count + actual->count;
}

void add_leftover(leftovers *left, int trace, const event *told)
{
    array_push(&left->events[trace], *told);
    // One lost line puts the rest of a frame out of step, and a scene with no steps is all one frame.
    size_t count = left->events[EXPECTED].count + left->events[ACTUAL].count;
    if (count >= 2 * left->last_count + FEWEST_WORTH_CANCELLING)
        cancel_leftovers(left);
}

const event *find_leftover(const leftovers *left, int trace, const event *like)
{
    const event *earliest = NULL;
    for (size_t i = 0; i < left->events[trace].count; i++) {
        const event *candidate = &left->events[trace].items[i];
        if (same_subjects(candidate, like) && (!earliest || candidate->line < earliest->line))
            earliest = candidate;
    }
    return earliest;
}

const event *earliest_leftover(const leftovers *left, int *trace)
{
    const event *earliest = NULL;
    int64_t least = INT64_MAX;
    for (int t = 0; t < TRACE_COUNT; t++) {
        for (size_t i = 0; i < left->events[t].count; i++) {
            const event *candidate = &left->events[t].items[i];
            int64_t read_before = candidate->place[EXPECTED] + candidate->place[ACTUAL];
            if (read_before < least) {
                least = read_before;
                earliest = candidate;
                *trace = t;
            }
        }
    }
    return earliest;
}

static void count_change(const event *expected, const event *actual, frame_totals *totals)
{
    totals->kinds[expected->kind].changed++;
    if (!differing_key(expected, actual, INFINITY)) {
        totals->numeric++;
        totals->widest_distance = fmax(totals->widest_distance, numeric_distance(expected, actual));
    }
}

void count_leftovers(leftovers *left, frame_totals *totals)
{
    event_list *expected = &left->events[EXPECTED];
    event_list *actual = &left->events[ACTUAL];
    for (size_t e = 0, a = 0; e < expected->count || a < actual->count; totals->differences++) {
        int order = e == expected->count ? 1 : -1;
        if (e < expected->count && a < actual->count) {
            event wanted = without_order(expected->items[e]);
            event found = without_order(actual->items[a]);
            order = compare_subjects(&wanted, &found);
            if (order == 0)
                count_change(&wanted, &found, totals);
        }
        if (order < 0)
            totals->kinds[expected->items[e].kind].missing++;
        if (order > 0)
            totals->kinds[actual->items[a].kind].extra++;
        e += order <= 0;
        a += order >= 0;
    }
    expected->count = actual->count = left->last_count = 0;
}

void free_leftovers(leftovers *left)
{
    array_free(&left->events[EXPECTED]);
    array_free(&left->events[ACTUAL]);
}
