// Arguments for the API, good and bad, chosen by a fuzzer's bytes.
#pragma once

#include "tests/model/dice.h"
#include "tests/model/operation.h"

#include <float.h>
#include <math.h>

enum {
    HANDLES = 16,
    ARRAY = 4 // the longest array given to a call
};

typedef struct session {
    dice dice;
    ovl_world *world;
    ovl_snapshot *snapshot;
    ovl_component components[HANDLES];
    ovl_actor actors[HANDLES];
    ovl_geometry *geometries[ARRAY];
    unsigned calls_left;
} session;

static inline bool rarely(session *s)
{
    return roll(&s->dice, 64) == 63;
}

static inline bool flag(session *s)
{
    return roll(&s->dice, 2) == 1;
}

// Usually below `limit`.
static inline uint32_t enumerator(session *s, uint32_t limit)
{
    const uint32_t wrong[] = {limit, limit + 1, INT32_MAX, UINT32_MAX};
    return rarely(s) ? PICK(&s->dice, wrong) : (uint32_t)roll(&s->dice, limit);
}

static inline double number(session *s)
{
    static const double odd[] = {1e15, -1e15, 1e15,  1e9, 1e-9, 1e-160,  1e-300,   DBL_TRUE_MIN,
                                 -0.0, 0.1,   1e-15, -1,  2e15, DBL_MAX, INFINITY, NAN};
    size_t choice = roll(&s->dice, 256);
    return choice < 256 - COUNT_OF(odd) ? (double)(choice % 16) / 4 : odd[255 - choice];
}

static inline ovl_vec3 vector(session *s)
{
    ovl_vec3 v;
    v.x = number(s);
    v.y = number(s);
    v.z = number(s);
    return v;
}

static inline ovl_transform transform(session *s)
{
    ovl_transform t = ovl_identity();
    t.position = vector(s);
    if (flag(s)) {
        ovl_vec3 axis = vector(s);
        t.rotation = (ovl_quat){axis.x, axis.y, axis.z, number(s)};
    }
    if (flag(s))
        t.scale = vector(s);
    return t;
}

static inline ovl_shape shape(session *s)
{
    ovl_shape_kind kind = (ovl_shape_kind)enumerator(s, OVL_SHAPE_CAPSULE + 1);
    return (ovl_shape){kind, vector(s)};
}

static inline ovl_walk_def walk_def(session *s)
{
    ovl_walk_def def = ovl_default_walk_def();
    def.seconds = number(s);
    def.velocity = vector(s);
    def.jump = flag(s) ? number(s) : 0;
    def.rise = flag(s) ? number(s) : 0;
    def.half_height = flag(s) ? number(s) : 0;
    return def;
}

// Null, as often as not.
static inline const ovl_geometry *geometry(session *s)
{
    return flag(s) ? PICK(&s->dice, s->geometries) : NULL;
}

static inline ovl_placed_shape placed_shape(session *s)
{
    ovl_placed_shape placed;
    placed.shape = shape(s);
    placed.geometry = geometry(s);
    placed.transform = transform(s);
    return placed;
}

static inline ovl_filter filter(session *s)
{
    ovl_filter f = ovl_default_filter();
    if (flag(s)) {
        ovl_apply_profile(&f, (ovl_profile)enumerator(s, OVL_PROFILE_NO_COLLISION + 1));
        f.channel = (uint8_t)enumerator(s, OVL_CHANNEL_COUNT);
        f.responses[1] = (uint8_t)enumerator(s, OVL_BLOCK + 1);
        f.events = !rarely(s);
    }
    return f;
}

// One that was issued, or null; or, rarely, a forgery.
static inline ovl_component component(session *s)
{
    ovl_component handle = PICK(&s->dice, s->components);
    if (rarely(s)) {
        handle.index += enumerator(s, 3);
        handle.generation += enumerator(s, 3);
    }
    return handle;
}

static inline ovl_actor actor(session *s)
{
    ovl_component_info info;
    ovl_actor handle = PICK(&s->dice, s->actors);
    if (flag(s) && ovl_get_component(s->world, component(s), &info) == OVL_OK)
        handle = info.actor;
    if (rarely(s)) {
        handle.index += enumerator(s, 3);
        handle.generation += enumerator(s, 3);
    }
    return handle;
}

static inline int32_t socket_index(session *s)
{
    return flag(s) ? (int32_t)enumerator(s, ARRAY) : OVL_NO_SOCKET;
}

static inline void *or_null(session *s, void *pointer)
{
    return rarely(s) ? NULL : pointer;
}

// Every definition starts with its size, which may claim less than is there. Half a pointer is a wild one,
// which no call could refuse, so it is cut between words.
static inline void *definition(session *s, void *def)
{
    uint32_t *size = def;
    if (rarely(s))
        *size = (uint32_t)(roll(&s->dice, *size) / sizeof(void *) * sizeof(void *));
    return or_null(s, def);
}

typedef struct arrays {
    size_t count;
    ovl_component components[ARRAY];
    ovl_actor actors[ARRAY];
    ovl_transform transforms[ARRAY];
} arrays;

static inline arrays fill_arrays(session *s)
{
    arrays a = {.count = roll(&s->dice, ARRAY + 1)};
    for (size_t i = 0; i < a.count; i++) {
        a.components[i] = component(s);
        a.actors[i] = actor(s);
        a.transforms[i] = transform(s);
    }
    return a;
}
