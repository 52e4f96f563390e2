#include "serial/query_coding.h"

#include "math/vector.h"
#include "serial/bytes.h"
#include "serial/shapes.h"
#include "serial/values.h"

// The bits of a query's first integer. Its lane is above them.
enum {
    ENTERING = 1 << 0,
    FROM_GOAL = 1 << 1, // its position is told against the latest goal, and not the latest position
    NEW_SHAPE = 1 << 2,
    NEW_TURN = 1 << 3, // rotation or scale
    NEW_VIEW = 1 << 4,
    NEW_BLOCKERS = 1 << 5,
    IGNORES = 1 << 6,
    LANE_SHIFT = 7
};

enum {
    MOST_NUMBERS = 6,
    FLOAT_SHIFT = 29, // the low bits of a double that are 0 if it was a float
    MOST_CODE = 13
};

// The bits of ovl_question.view.
enum {
    FILTERED = 1 << 0,
    PAST = 1 << 1,
    EACH_TRIANGLE = 1 << 2
};

// Any query's arguments. Those that its kind lacks are null.
typedef struct arguments {
    ovl_placed_shape *placed;
    const ovl_query_filter **filter;
    bool *entering;
    ovl_vec3 *goal;
    double *within;
} arguments;

void ovl_start_lanes(ovl_coder *coder, ovl_question *latest)
{
    coder->latest_questions = latest;
    for (size_t lane = 0; lane < OVL_LANES; lane++)
        latest[lane] = (ovl_question){
            .shape = ovl_sphere(0), .transform = ovl_identity(), .filter = ovl_default_query_filter()};
}

// Numbers that are near each other share their high bytes, so only the low bytes of their XOR are stored.
// Four bits say how many, or 8 more than that if the XOR was shifted down first.
OVL_SPECIALISED void write_differences(ovl_coder *coder, const uint64_t *differences, size_t count)
{
    unsigned char aside[MOST_NUMBERS * (1 + sizeof(uint64_t))];
    bool in_place = (size_t)(coder->end - coder->at) >= sizeof aside;
    unsigned char *bytes = in_place ? coder->at : aside;
    size_t size = (count + 1) / 2;
    uint32_t codes = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = differences[i];
        bool shifted = (bits != 0) & (bits << (64 - FLOAT_SHIFT) == 0);
        bits >>= shifted * FLOAT_SHIFT;
        unsigned length = (ovl_bit_width(bits | 1) + 7) / 8 - (bits == 0);
        codes |= (length + 8U * shifted) << 4 * i;
        ovl_put_64(bytes + size, bits);
        size += length;
    }
    for (size_t i = 0; i < (count + 1) / 2; i++)
        bytes[i] = (unsigned char)(codes >> 8 * i);
    if (in_place)
        coder->at += size;
    else
        ovl_code_bytes(coder, aside, size);
}

static void read_differences(ovl_coder *coder, uint64_t *differences, size_t count)
{
    unsigned char codes[MOST_NUMBERS / 2], bytes[(MOST_NUMBERS + 1) * sizeof(uint64_t)] = {0};
    unsigned lengths[MOST_NUMBERS], shifts[MOST_NUMBERS], size = 0;
    ovl_code_bytes(coder, codes, (count + 1) / 2);
    for (size_t i = 0; i < count; i++) {
        unsigned code = codes[i / 2] >> i % 2 * 4 & 15;
        if (code > MOST_CODE)
            ovl_reject(coder, "a number's length is unknown");
        shifts[i] = code > 8 ? FLOAT_SHIFT : 0;
        size += lengths[i] = code > 8 ? code - 8 : code;
    }
    ovl_code_bytes(coder, bytes, size);
    for (size_t i = 0, at = 0; i < count; at += lengths[i++])
        differences[i] =
            lengths[i] ? (ovl_get_64(bytes + at) & UINT64_MAX >> (64 - 8 * lengths[i])) << shifts[i] : 0;
}

static uint64_t difference(double a, double b)
{
    return ovl_bits_of(a) ^ ovl_bits_of(b);
}

static double changed(double number, uint64_t by)
{
    return ovl_number_from_bits(ovl_bits_of(number) ^ by);
}

static ovl_vec3 changed_vector(ovl_vec3 v, const uint64_t *by)
{
    return (ovl_vec3){changed(v.x, by[0]), changed(v.y, by[1]), changed(v.z, by[2])};
}

static int count_shared(ovl_vec3 a, ovl_vec3 b)
{
    return !difference(a.x, b.x) + !difference(a.y, b.y) + !difference(a.z, b.z);
}

// The position is told against `origin`, a goal against the position, and `within` against the latest.
OVL_SPECIALISED void code_place(ovl_coder *coder, arguments query, ovl_question *latest, ovl_vec3 origin)
{
    size_t count = query.goal ? 6 : query.within ? 4 : 3;
    ovl_vec3 *at = &query.placed->transform.position;
    uint64_t by[MOST_NUMBERS] = {difference(at->x, origin.x), difference(at->y, origin.y),
                                 difference(at->z, origin.z)};
    if (query.goal) {
        by[3] = difference(query.goal->x, at->x);
        by[4] = difference(query.goal->y, at->y);
        by[5] = difference(query.goal->z, at->z);
    } else if (query.within) {
        by[3] = difference(*query.within, latest->within);
    }
    if (coder->reading) {
        read_differences(coder, by, count);
        *at = changed_vector(origin, by);
        if (query.goal)
            *query.goal = changed_vector(*at, by + 3);
        else if (query.within)
            *query.within = changed(latest->within, by[3]);
    } else {
        write_differences(coder, by, count);
    }
    latest->transform.position = *at;
    latest->goal = query.goal ? *query.goal : latest->goal;
    latest->within = query.within ? *query.within : latest->within;
}

static void code_view(ovl_coder *coder, ovl_query_filter *filter)
{
    uint32_t left_out = ~filter->channels;
    ovl_code_u32(coder, &left_out);
    filter->channels = ~left_out;
    filter->trace_channel = ovl_code_choice(coder, filter->trace_channel, OVL_CHANNEL_COUNT);
    filter->least_response = ovl_code_choice(coder, filter->least_response, OVL_BLOCK + 1);
}

static bool is_same_view(const ovl_query_filter *a, const ovl_query_filter *b)
{
    return a->channels == b->channels && a->trace_channel == b->trace_channel &&
           a->least_response == b->least_response;
}

// Compares bits, so that the sign of a zero is kept.
static bool differ(const void *a, const void *b, size_t size)
{
    return memcmp(a, b, size) != 0;
}

static unsigned view_of(arguments query, const ovl_query_filter *filter)
{
    return (*query.filter ? FILTERED : 0) | (filter->at ? PAST : 0) |
           (filter->each_triangle ? EACH_TRIANGLE : 0);
}

void ovl_code_instant(ovl_coder *coder, ovl_instant *at, ovl_instant before)
{
    int64_t later = (int64_t)((uint64_t)at->frame - (uint64_t)before.frame);
    ovl_code_i64(coder, &later);
    uint64_t by = difference(at->fraction, before.fraction);
    if (coder->reading)
        read_differences(coder, &by, 1);
    else
        write_differences(coder, &by, 1);
    *at = (ovl_instant){(int64_t)((uint64_t)before.frame + (uint64_t)later), changed(before.fraction, by)};
}

OVL_SPECIALISED unsigned find_news(arguments query, const ovl_query_filter *filter,
                                   const ovl_question *latest)
{
    const ovl_shape *shape = &query.placed->shape;
    const ovl_transform *now = &query.placed->transform, *before = &latest->transform;
    bool filtered = *query.filter;
    unsigned news = query.entering && *query.entering ? ENTERING : 0;
    if (count_shared(now->position, latest->goal) > count_shared(now->position, before->position))
        news |= FROM_GOAL;
    if (query.placed->geometry || shape->kind != latest->shape.kind ||
        differ(&shape->size, &latest->shape.size, sizeof shape->size))
        news |= NEW_SHAPE;
    if (differ(&now->rotation, &before->rotation, sizeof now->rotation) ||
        differ(&now->scale, &before->scale, sizeof now->scale))
        news |= NEW_TURN;
    if (view_of(query, filter) != latest->view || (filtered && !is_same_view(filter, &latest->filter)))
        news |= NEW_VIEW;
    if (filtered && differ(&filter->blockers_of, &latest->filter.blockers_of, sizeof filter->blockers_of))
        news |= NEW_BLOCKERS;
    return news | (filter->ignore_count > 0 ? IGNORES : 0);
}

// Version 1 has every argument whole.
static void read_whole_query(ovl_coder *coder, arguments query)
{
    if (query.entering)
        OVL_CODE_FLAGS(coder, query.entering);
    ovl_code_shape(coder, &query.placed->shape, &query.placed->geometry);
    ovl_code_transform(coder, &query.placed->transform, OVL_ALL_PARTS);
    if (query.goal)
        ovl_code_vector(coder, query.goal);
    if (query.within)
        ovl_code_numbers(coder, query.within, 1);
    if (!ovl_code_choice(coder, 0, 2))
        return;
    ovl_query_filter filter = ovl_default_query_filter();
    code_view(coder, &filter);
    ovl_code_component(coder, &filter.blockers_of);
    ovl_code_actors(coder, &filter.ignore, &filter.ignore_count);
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): every query has a place for its filter
    *query.filter = ovl_keep(coder, &filter, sizeof filter);
}

// Each part is put into the lane's memory and coded there, so a reader and a writer remember the same.
OVL_SPECIALISED void code_query(ovl_coder *coder, arguments query)
{
    if (coder->version == 1) {
        read_whole_query(coder, query);
        return;
    }
    ovl_placed_shape *placed = query.placed;
    ovl_query_filter filter = ovl_default_query_filter();
    ovl_fill_out(&filter, *query.filter, sizeof filter);
    unsigned news = coder->reading ? 0 : find_news(query, &filter, &coder->latest_questions[coder->lane]);
    news = ovl_code_choice(coder, coder->lane << LANE_SHIFT | news, OVL_LANES << LANE_SHIFT);
    ovl_question *latest = &coder->latest_questions[coder->skims ? 0 : news >> LANE_SHIFT];

    if (news & NEW_SHAPE) {
        latest->shape = placed->shape;
        ovl_code_shape(coder, &latest->shape, &placed->geometry);
    }
    if (news & NEW_TURN) {
        ovl_code_transform(coder, &placed->transform, OVL_ROTATION | OVL_SCALE);
        latest->transform.rotation = placed->transform.rotation;
        latest->transform.scale = placed->transform.scale;
    }
    code_place(coder, query, latest, news & FROM_GOAL ? latest->goal : latest->transform.position);
    if (news & NEW_VIEW) {
        latest->view = ovl_code_choice(coder, view_of(query, &filter), 2 * EACH_TRIANGLE);
        filter.blockers_of = news & NEW_BLOCKERS ? filter.blockers_of : latest->filter.blockers_of;
        latest->filter = filter;
        if (latest->view & FILTERED)
            code_view(coder, &latest->filter);
    }
    if (news & NEW_BLOCKERS) {
        ovl_code_component(coder, &filter.blockers_of);
        latest->filter.blockers_of = filter.blockers_of;
    }
    if (news & IGNORES)
        ovl_code_actors(coder, &filter.ignore, &filter.ignore_count);
    if (latest->view & PAST) {
        ovl_instant at = filter.at ? *filter.at : latest->at;
        ovl_code_instant(coder, &at, latest->at);
        latest->at = at;
    }
    if (!coder->reading)
        return;

    placed->shape = latest->shape;
    placed->transform = latest->transform;
    latest->filter.ignore = filter.ignore;
    latest->filter.ignore_count = filter.ignore_count;
    latest->filter.each_triangle = latest->view & EACH_TRIANGLE;
    latest->filter.at = latest->view & PAST ? ovl_keep(coder, &latest->at, sizeof latest->at) : NULL;
    *query.filter = latest->view & FILTERED ? ovl_keep(coder, &latest->filter, sizeof filter) : NULL;
    if (query.entering)
        *query.entering = news & ENTERING;
}

void ovl_code_overlap_query(ovl_coder *coder, ovl_placed_shape *shape, const ovl_query_filter **filter)
{
    code_query(coder, (arguments){.placed = shape, .filter = filter});
}

void ovl_code_cast(ovl_coder *coder, ovl_cast_def *def)
{
    code_query(coder, (arguments){&def->start, &def->filter, .entering = &def->entering, .goal = &def->goal});
}

void ovl_code_near(ovl_coder *coder, ovl_near_def *def)
{
    code_query(coder, (arguments){&def->asking, &def->filter, .within = &def->within});
}

// The caller's defs are as far apart as the first one is long.
void ovl_code_casts(ovl_coder *coder, const ovl_cast_def **defs, size_t *count)
{
    ovl_code_count(coder, count, 1 + MOST_NUMBERS / 2);
    ovl_cast_def *read = coder->reading ? ovl_list_room(coder, *count, sizeof *read) : NULL;
    for (size_t i = 0; i < *count && ovl_is_sound(coder); i++) {
        ovl_cast_def def = ovl_default_cast_def();
        if (!read)
            ovl_fill_out(&def, (const char *)*defs + i * (*defs)->size, sizeof def);
        ovl_code_cast(coder, &def);
        if (read)
            read[i] = def;
    }
    *defs = coder->reading ? read : *defs;
}

// The caller nearly always had room for all, which then costs one bit.
void ovl_code_found(ovl_coder *coder, ovl_found *found)
{
    bool has_bit = coder->version > 1;
    unsigned word =
        ovl_code_choice(coder, (unsigned)found->count << 1 | (found->stored < found->count), UINT32_MAX);
    found->count = word >> has_bit;
    found->stored = !has_bit || word & 1
                        ? ovl_code_choice(coder, (unsigned)found->stored, (unsigned)found->count + 1)
                        : found->count;
}
