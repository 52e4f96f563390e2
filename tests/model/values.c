// Random places, shapes and filters.
#include "generator.h"

#define GRID 25.0

double random_length(generator *g, double low, double high)
{
    double length = between(&g->dice, low, high);
    if (!g->on_grid)
        return length;
    length = GRID * round(length / GRID);
    return g->jitter > 0 && chance(&g->dice, 20) ? length + between(&g->dice, -g->jitter, g->jitter) : length;
}

// Worlds are flattish, as games are, and a third of offsets follow one axis.
ovl_vec3 random_offset(generator *g, double reach)
{
    static const ovl_vec3 masks[] = {{1, 1, 1}, {1, 1, 1}, {1, 1, 1}, {1, 1, 0}, {1, 1, 0},
                                     {1, 1, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    double height = ovl_min(reach, 60);
    ovl_vec3 offset;
    offset.x = random_length(g, -reach, reach);
    offset.y = random_length(g, -reach, reach);
    offset.z = random_length(g, -height, height);
    return ovl_mul(offset, PICK(&g->dice, masks));
}

ovl_vec3 random_place(generator *g)
{
    ovl_vec3 offset;
    offset.x = random_length(g, -g->extent, g->extent);
    offset.y = random_length(g, -g->extent, g->extent);
    offset.z = random_length(g, -40, 40);
    return ovl_add(ovl_add(g->origin, g->arenas[roll(&g->dice, g->arena_count)]), offset);
}

// Few of these have unit length.
ovl_quat random_rotation(generator *g)
{
    static const ovl_quat square[] = {{0, 0, 0, 1}, {0, 0, 0, 1},  {0, 0, 0, -3}, {0, 0, 1, 0},
                                      {0, 0, 1, 1}, {1, 0, 0, -1}, {1, 1, 1, 1}};
    if (g->on_grid || chance(&g->dice, 30))
        return PICK(&g->dice, square);
    ovl_quat q;
    q.x = between(&g->dice, -1, 1);
    q.y = between(&g->dice, -1, 1);
    q.z = between(&g->dice, -1, 1);
    q.w = between(&g->dice, 0.01, 1);
    if (g->upright && q.x < 0.8)
        q.x = q.y = 0;
    return q;
}

static ovl_vec3 random_scale(generator *g)
{
    static const double factors[] = {1, 1, 1, 1, 1, 2, 2, 0.5, 0.5, 0.5, 1.5, 0.75, -1, -1, -0.5, 0};
    ovl_vec3 scale;
    scale.x = scale.y = scale.z = PICK(&g->dice, factors);
    if (chance(&g->dice, 50)) {
        scale.y = PICK(&g->dice, factors);
        scale.z = PICK(&g->dice, factors);
    }
    return scale;
}

ovl_transform random_transform(generator *g, ovl_vec3 position)
{
    ovl_transform transform = ovl_identity();
    transform.position = position;
    if (chance(&g->dice, 50))
        transform.rotation = random_rotation(g);
    if (chance(&g->dice, 30))
        transform.scale = random_scale(g);
    return transform;
}

static double random_size(generator *g)
{
    size_t kind = roll(&g->dice, 40);
    if (kind == 0)
        return 0;
    return random_length(g, 15, kind == 1 ? 300 : 70);
}

ovl_shape random_shape(generator *g, bool plain)
{
    double x = random_size(g);
    double y = random_size(g);
    double z = random_size(g);
    size_t kind = roll(&g->dice, plain ? 8 : 12);
    if (kind < 5)
        return ovl_box(x, y, z);
    if (kind < 8)
        return ovl_sphere(x);
    return kind < 11 ? ovl_capsule(x, y + z) : (ovl_shape){OVL_SHAPE_NONE, {0, 0, 0}};
}

ovl_filter random_filter(generator *g)
{
    static const uint8_t channels[] = {0, 1, 2, OVL_CHANNEL_COUNT - 1};
    static const uint8_t responses[] = {OVL_IGNORE, OVL_OVERLAP, OVL_OVERLAP, OVL_BLOCK, OVL_BLOCK};
    ovl_filter filter = ovl_default_filter();
    filter.channel = PICK(&g->dice, channels);
    filter.collision = chance(&g->dice, 94);
    filter.events = chance(&g->dice, 90);
    if (chance(&g->dice, g->blocking))
        memset(filter.responses, OVL_BLOCK, sizeof filter.responses);
    bool mixed = chance(&g->dice, 30);
    for (size_t i = 0; i < COUNT_OF(channels) && mixed; i++)
        filter.responses[channels[i]] = PICK(&g->dice, responses);
    if (g->many_filters) {
        filter.channel = (uint8_t)roll(&g->dice, OVL_CHANNEL_COUNT);
        for (int left = 8; left > 0; left--) {
            size_t channel = roll(&g->dice, OVL_CHANNEL_COUNT);
            filter.responses[channel] = PICK(&g->dice, responses);
        }
    }
    return filter;
}

double random_unit(generator *g)
{
    static const double centimetres[] = {1, 100, 2.54, 0.1, 0.01};
    return PICK(&g->dice, centimetres);
}

static void spoil_transform(generator *g, ovl_transform *transform)
{
    static const double numbers[] = {NAN, INFINITY, -INFINITY, 0x1p51, -0x1p51};
    double *places[] = {&transform->position.x, &transform->position.z, &transform->scale.y,
                        &transform->rotation.w};
    size_t place = roll(&g->dice, COUNT_OF(places) + 1);
    if (place == COUNT_OF(places))
        transform->rotation = (ovl_quat){0};
    else
        *places[place] =
            numbers[roll(&g->dice, places[place] == &transform->rotation.w ? 3 : COUNT_OF(numbers))];
}

void spoil(generator *g, operation *op)
{
    size_t way = roll(&g->dice, 5);
    bool takes_mode = op->kind == OP_PLAY || op->kind == OP_ATTACH || op->kind == OP_DETACH;
    bool moves = op->kind >= OP_MOVE && op->kind <= OP_QUEUE_MOVES && !has(op, SHORTHAND);
    if (is_about_characters(op->kind))
        spoil_character(g, op);
    else if (has_entries(op->kind))
        spoil_arrays(g, op);
    else if (way == 0 && has(op, WITH_SHAPE))
        op->shape = chance(&g->dice, 50) ? ovl_sphere(-1) : ovl_box(1, NAN, 1);
    else if (way == 1 && has(op, WITH_FILTER))
        op->filter.channel = OVL_CHANNEL_COUNT;
    else if (way == 2 && has(op, WITH_FILTER))
        op->filter.responses[roll(&g->dice, OVL_CHANNEL_COUNT)] = OVL_BLOCK + 1;
    else if (way == 3 && moves)
        op->flags |= SWEEP | RELATIVE;
    else if (op->kind == OP_SET_UNIT)
        op->length = way < 3 ? 0 : NAN;
    else if (takes_mode)
        op->mode = op->kind == OP_DETACH ? OVL_SNAP : 3;
    else if (op->transforms.count > 0)
        spoil_transform(g, &op->transforms.items[roll(&g->dice, op->transforms.count)]);
    else if (op->parts != 0 && op->kind != OP_QUEUE_MOVES && op->kind != OP_POSE_BONES &&
             op->kind != OP_CAST_RAY)
        spoil_transform(g, &op->transform);
}
