// The arguments of each call, as a recording holds them.
#include "base/refusal.h"
#include "serial/bulk_coding.h"
#include "serial/call.h"
#include "serial/shapes.h"
#include "serial/values.h"

// A caller's def may be null, or shorter than ours. `whole` holds the defaults.
OVL_SPECIALISED void fill_out(void *whole, const void *given, size_t size)
{
    if (given && *(const uint32_t *)given == size)
        memcpy(whole, given, size);
    else if (given)
        ovl_read_def(NULL, whole, given);
}

// A copy that a reader's record can point to. Null for a writer, and if memory ran out.
static inline void *keep(ovl_coder *coder, const void *value, size_t size)
{
    void *room = coder->reading ? ovl_list_room(coder, 1, size) : NULL;
    return room ? memcpy(room, value, size) : NULL;
}

// Codes `call->def` by a statement about `whole`.
#define CODE_DEF(type, coding)                         \
    do {                                               \
        ovl_##type whole = ovl_default_##type();       \
        fill_out(&whole, call->def, sizeof whole);     \
        (coding);                                      \
        call->def = keep(coder, &whole, sizeof whole); \
    } while (0)

static void code_callbacks(ovl_coder *coder, ovl_callback_set *set)
{
    OVL_CODE_FLAGS(coder, &set->handler, &set->before_attach, &set->after_attach, &set->should_sync);
    ovl_code_u32(coder, &set->handled_kinds);
}

static void code_limits(ovl_coder *coder, ovl_limits *def)
{
    ovl_code_u32(coder, &def->cascade_depth);
    ovl_code_u32(coder, &def->cascade_notifications);
    ovl_code_u64(coder, &def->links);
    if (def->cascade_depth == 0)
        ovl_reject(coder, "the cascade limit is 0");
}

static void code_actor_identity(ovl_coder *coder, ovl_actor actor, uint64_t *user_data)
{
    *user_data =
        ovl_code_identity(coder, (ovl_identity_info){.side = {.actor = actor, *user_data}, .is_actor = true});
}

static void code_component_identity(ovl_coder *coder, ovl_component component, uint64_t *user_data)
{
    *user_data = ovl_code_identity(coder, (ovl_identity_info){.side = {.component = component, *user_data}});
}

static void code_new_actor(ovl_coder *coder, ovl_actor actor, ovl_actor_def *def)
{
    OVL_CODE_FLAGS(coder, &def->playing, &def->collision, &def->self_overlap, &def->sync);
    code_actor_identity(coder, actor, &def->user_data);
}

static void code_replicate_def(ovl_coder *coder, ovl_replicate_def *def)
{
    ovl_code_component(coder, &def->parent);
    ovl_code_actor(coder, &def->parent_actor);
    ovl_code_socket(coder, &def->socket);
    ovl_code_transform(coder, &def->transform, OVL_ALL_PARTS);
}

static void code_new_component(ovl_coder *coder, ovl_component component, ovl_component_def *def)
{
    OVL_CODE_FLAGS(coder, &def->unattached, &def->kinematic);
    code_component_identity(coder, component, &def->user_data);
    ovl_code_actor(coder, &def->actor);
    ovl_code_component(coder, &def->parent);
    ovl_code_socket(coder, &def->socket);
    ovl_code_transform(coder, &def->transform, OVL_ALL_PARTS);
    ovl_code_shape(coder, &def->shape, &def->geometry);
    ovl_code_filter(coder, &def->filter);
    ovl_code_actors(coder, &def->ignores, &def->ignore_count);
    ovl_code_bones(coder, &def->bones, &def->bone_count, OVL_ALL_PARTS);
}

static void code_change_def(ovl_coder *coder, ovl_change_def *def)
{
    bool shapes = def->shape || def->geometry, filters = def->filter;
    OVL_CODE_FLAGS(coder, &shapes, &filters, &def->set_ignores);
    if (shapes) {
        ovl_shape shape = def->shape ? *def->shape : (ovl_shape){0};
        ovl_code_shape(coder, &shape, &def->geometry);
        def->shape = def->geometry ? NULL : keep(coder, &shape, sizeof shape);
    }
    if (filters) {
        ovl_filter filter = def->filter ? *def->filter : (ovl_filter){0};
        ovl_code_filter(coder, &filter);
        def->filter = keep(coder, &filter, sizeof filter);
    }
    if (def->set_ignores)
        ovl_code_actors(coder, &def->ignores, &def->ignore_count);
}

static void code_move_def(ovl_coder *coder, ovl_move_def *def)
{
    bool position = def->parts & OVL_POSITION, rotation = def->parts & OVL_ROTATION,
         scale = def->parts & OVL_SCALE;
    bool ignores = def->ignore_count > 0;
    OVL_CODE_FLAGS(coder, &position, &rotation, &scale, &def->offset, &def->relative, &def->sweep,
                   &def->teleport, &ignores);
    def->parts = (position ? OVL_POSITION : 0U) | (rotation ? OVL_ROTATION : 0U) | (scale ? OVL_SCALE : 0U);
    ovl_code_transform(coder, &def->transform, def->parts);
    if (ignores)
        ovl_code_actors(coder, &def->ignore, &def->ignore_count);
}

static void code_update_def(ovl_coder *coder, ovl_update_def *def)
{
    OVL_CODE_FLAGS(coder, &def->notify, &def->use_overlaps);
    ovl_code_hits(coder, &def->touches, &def->touch_count);
    if (def->use_overlaps)
        ovl_code_components(coder, &def->overlaps, &def->overlap_count);
}

static void code_scope_def(ovl_coder *coder, ovl_scope_def *def)
{
    OVL_CODE_FLAGS(coder, &def->deferred, &def->require_events);
}

static void code_query_filter(ovl_coder *coder, const ovl_query_filter **given)
{
    bool present = *given;
    OVL_CODE_FLAGS(coder, &present);
    if (!present)
        return;
    ovl_query_filter filter = ovl_default_query_filter();
    fill_out(&filter, *given, sizeof filter);
    uint32_t left_out = ~filter.channels;
    ovl_code_u32(coder, &left_out);
    filter.channels = ~left_out;
    filter.trace_channel = ovl_code_choice(coder, filter.trace_channel, OVL_CHANNEL_COUNT);
    filter.least_response = ovl_code_choice(coder, filter.least_response, OVL_BLOCK + 1);
    ovl_code_component(coder, &filter.blockers_of);
    ovl_code_actors(coder, &filter.ignore, &filter.ignore_count);
    *given = keep(coder, &filter, sizeof filter);
}

static void code_placed_shape(ovl_coder *coder, ovl_placed_shape *placed)
{
    ovl_code_shape(coder, &placed->shape, &placed->geometry);
    ovl_code_transform(coder, &placed->transform, OVL_ALL_PARTS);
}

static void code_cast_def(ovl_coder *coder, ovl_cast_def *def)
{
    OVL_CODE_FLAGS(coder, &def->entering);
    code_placed_shape(coder, &def->start);
    ovl_code_vector(coder, &def->goal);
    code_query_filter(coder, &def->filter);
}

// The caller's defs are as far apart as the first one is long.
static void code_casts(ovl_coder *coder, const ovl_cast_def **defs, size_t *count)
{
    ovl_code_count(coder, count, 3 * sizeof(float));
    ovl_cast_def *read = coder->reading ? ovl_list_room(coder, *count, sizeof *read) : NULL;
    for (size_t i = 0; i < *count && ovl_is_sound(coder); i++) {
        ovl_cast_def def = ovl_default_cast_def();
        if (!read)
            fill_out(&def, (const char *)*defs + i * (*defs)->size, sizeof def);
        code_cast_def(coder, &def);
        if (read)
            read[i] = def;
    }
    *defs = read;
}

static void code_near_def(ovl_coder *coder, ovl_near_def *def)
{
    code_placed_shape(coder, &def->asking);
    ovl_code_numbers(coder, &def->within, 1);
    code_query_filter(coder, &def->filter);
}

static void code_found(ovl_coder *coder, ovl_found *found)
{
    found->count = ovl_code_choice(coder, (unsigned)found->count, UINT32_MAX);
    found->stored = ovl_code_choice(coder, (unsigned)found->stored, (unsigned)found->count + 1);
}

void ovl_code_call(ovl_coder *coder, ovl_call *any)
{
    switch (any->opcode) {
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are statements
#define ARGUMENT(type, name, coding) coding;
#define NO_RESULT
#define CALL(opcode, name, arguments)         \
    case opcode: {                            \
        ovl_##name##_call *call = &any->name; \
        (void)call;                           \
        arguments break;                      \
    }
#define SPECIAL CALL
#define QUERY CALL
#include "serial/call_table.h"
        // NOLINTEND(bugprone-macro-parentheses)
    default:
        ovl_reject(coder, "a callback's bracket is out of place");
    }
}
