#include "compare/event.h"

#include <float.h>
#include <math.h>
#include <xxhash.h>

const char *const trace_roles[TRACE_COUNT] = {"expected", "actual"};

event event_from_record(const trace_record *record, id_table *ids)
{
    event made = {
        .frame = record->frame,
        .line = record->line,
        .kind = record->kind,
        .self = id_table_add(ids, record->self, strlen(record->self)),
        .other = ID_NONE,
        .given = record->given,
        .swept = record->swept,
        .penetrating = record->penetrating,
        .crushed = record->crushed,
        .ground_hash = record->ground ? XXH3_64bits(record->ground, strlen(record->ground)) : 0,
        .time = record->time,
        .gap = record->gap,
        .location = record->location,
        .normal = record->normal,
        .position = record->position,
        .body = record->body,
    };
    if (record->other)
        made.other = id_table_add(ids, record->other, strlen(record->other));
    for (size_t i = 0; i < record->overlap_count; i++) {
        const char *id = record->overlaps[i];
        made.list_hash = XXH3_64bits_withSeed(id, strlen(id), made.list_hash);
        made.set_hash += XXH3_64bits(id, strlen(id));
    }
    return made;
}

event without_order(event told)
{
    told.list_hash = told.set_hash;
    if (told.other < told.self && !is_query(told.kind)) {
        uint32_t lower = told.other;
        told.other = told.self;
        told.self = lower;
        told.normal = ovl_vec(-told.normal.x, -told.normal.y, -told.normal.z);
    }
    return told;
}

int compare_subjects(const event *first, const event *second)
{
    if (first->kind != second->kind)
        return first->kind < second->kind ? -1 : 1;
    if (first->self != second->self)
        return first->self < second->self ? -1 : 1;
    return (first->other > second->other) - (first->other < second->other);
}

bool same_subjects(const event *first, const event *second)
{
    return first->kind == second->kind &&
           ((first->self == second->self && first->other == second->other) ||
            (first->self == second->other && first->other == second->self && !is_query(first->kind)));
}

// Rounding is forgiven, so that 0.301 is within 0.001 of 0.3. A tolerance of 0 forgives nothing.
static bool numbers_agree(double expected, double actual, double tolerance)
{
    double rounding = fmin(tolerance, DBL_EPSILON * fmax(fabs(expected), fabs(actual)));
    return fabs(expected - actual) <= tolerance + rounding;
}

static bool vectors_agree(ovl_vec3 expected, ovl_vec3 actual, double tolerance)
{
    return numbers_agree(expected.x, actual.x, tolerance) && numbers_agree(expected.y, actual.y, tolerance) &&
           numbers_agree(expected.z, actual.z, tolerance);
}

const char *differing_key(const event *expected, const event *actual, double tolerance)
{
    if (expected->swept != actual->swept)
        return "swept";
    if (!expected->given)
        return NULL;

    const struct {
        const char *name;
        unsigned bit;
        bool agrees;
    } keys[] = {
        {"time", TRACE_HAS_TIME, numbers_agree(expected->time, actual->time, tolerance)},
        {"gap", TRACE_HAS_GAP, numbers_agree(expected->gap, actual->gap, tolerance)},
        {"location", TRACE_HAS_LOCATION, vectors_agree(expected->location, actual->location, tolerance)},
        {"normal", TRACE_HAS_NORMAL, vectors_agree(expected->normal, actual->normal, tolerance)},
        {"penetrating", TRACE_HAS_PENETRATING, expected->penetrating == actual->penetrating},
        {"position", TRACE_HAS_POSITION, vectors_agree(expected->position, actual->position, tolerance)},
        {"body", TRACE_HAS_BODY, vectors_agree(expected->body, actual->body, tolerance)},
        {"overlaps", TRACE_HAS_OVERLAPS, expected->list_hash == actual->list_hash},
        {"ground", TRACE_HAS_GROUND, expected->ground_hash == actual->ground_hash},
        {"crushed", TRACE_HAS_CRUSHED, expected->crushed == actual->crushed},
    };
    for (size_t i = 0; i < sizeof keys / sizeof keys[0]; i++)
        if ((expected->given & keys[i].bit) && !((actual->given & keys[i].bit) && keys[i].agrees))
            return keys[i].name;
    return NULL;
}

static double widest_axis(ovl_vec3 first, ovl_vec3 second)
{
    return fmax(fabs(first.x - second.x), fmax(fabs(first.y - second.y), fabs(first.z - second.z)));
}

double numeric_distance(const event *expected, const event *actual)
{
    unsigned given = expected->given;
    double widest = given & TRACE_HAS_TIME ? fabs(expected->time - actual->time) : 0;
    if (given & TRACE_HAS_GAP)
        widest = fmax(widest, fabs(expected->gap - actual->gap));
    if (given & TRACE_HAS_LOCATION)
        widest = fmax(widest, widest_axis(expected->location, actual->location));
    if (given & TRACE_HAS_NORMAL)
        widest = fmax(widest, widest_axis(expected->normal, actual->normal));
    if (given & TRACE_HAS_POSITION)
        widest = fmax(widest, widest_axis(expected->position, actual->position));
    if (given & TRACE_HAS_BODY)
        widest = fmax(widest, widest_axis(expected->body, actual->body));
    return widest;
}
