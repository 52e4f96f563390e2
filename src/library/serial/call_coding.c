// The arguments of each call, as a recording holds them.
#include "base/float_mode.h"
#include "base/refusal.h"
#include "math/vector.h"
#include "scene/bulk_edits.h"
#include "serial/bulk_coding.h"
#include "serial/call.h"
#include "serial/shapes.h"
#include "serial/values.h"

// Codes `call->def` by a statement about `whole`.
#define CODE_DEF(type, coding)                                 \
    do {                                                       \
        ovl_##type whole = ovl_default_##type();               \
        ovl_fill_out(&whole, call->def, sizeof whole);         \
        (coding);                                              \
        if (coder->reading)                                    \
            call->def = ovl_keep(coder, &whole, sizeof whole); \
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

// The definition that many components share has no `component`, and so no identity.
static void code_component_def(ovl_coder *coder, const ovl_component *component, ovl_component_def *def)
{
    OVL_CODE_FLAGS(coder, &def->unattached, &def->kinematic);
    if (component)
        code_component_identity(coder, *component, &def->user_data);
    ovl_code_actor(coder, &def->actor);
    ovl_code_component(coder, &def->parent);
    ovl_code_socket(coder, &def->socket);
    ovl_code_transform(coder, &def->transform, OVL_ALL_PARTS);
    ovl_code_shape(coder, &def->shape, &def->geometry);
    ovl_code_filter(coder, &def->filter);
    ovl_code_actors(coder, &def->ignores, &def->ignore_count);
    ovl_code_bones(coder, &def->bones, &def->bone_count, OVL_ALL_PARTS);
}

static void code_new_component(ovl_coder *coder, ovl_component component, ovl_component_def *def)
{
    code_component_def(coder, &component, def);
}

// A reader's entries all have user data of their own.
static void code_identities(ovl_coder *coder, ovl_bulk_component_def *def, uint64_t user_data)
{
    uint64_t *read = coder->reading ? ovl_list_room(coder, def->count, sizeof *read) : NULL;
    for (size_t i = 0; i < def->count && ovl_is_sound(coder); i++) {
        if (def->user_data)
            ovl_read_entry(&user_data, sizeof user_data, def->user_data, def->user_data_stride, i);
        uint64_t coded = user_data;
        code_component_identity(coder, def->components[i], &coded);
        ovl_write_entry(read, 0, i, &coded, sizeof coded);
    }
    def->user_data = read;
}

// `components` has the handles that they got, packed.
static void code_bulk_component_def(ovl_coder *coder, ovl_bulk_component_def *def)
{
    ovl_component_def shared = def->shared ? *def->shared : ovl_default_component_def();
    bool floats = def->number_type == OVL_FLOAT, positions = def->positions, rotations = def->rotations,
         scales = def->scales, sizes = def->sizes;
    OVL_CODE_FLAGS(coder, &floats, &positions, &rotations, &scales, &sizes);
    ovl_number_type type = def->number_type = floats ? OVL_FLOAT : OVL_DOUBLE;
    code_component_def(coder, NULL, &shared);
    def->components = (ovl_component *)ovl_code_each_component(coder, def->components, &def->count, 0);
    code_identities(coder, def, shared.user_data);
    if (positions)
        def->positions = ovl_code_each_row(coder, type, def->positions, def->position_stride, def->count, 3);
    if (rotations)
        def->rotations = ovl_code_each_row(coder, type, def->rotations, def->rotation_stride, def->count, 4);
    if (scales)
        def->scales = ovl_code_each_row(coder, type, def->scales, def->scale_stride, def->count, 3);
    if (sizes)
        def->sizes = ovl_code_each_row(coder, type, def->sizes, def->size_stride, def->count,
                                       ovl_size_columns(&shared));
    def->shared = ovl_keep(coder, &shared, sizeof shared);
}

static void code_change_def(ovl_coder *coder, ovl_change_def *def)
{
    bool shapes = def->shape || def->geometry, filters = def->filter;
    OVL_CODE_FLAGS(coder, &shapes, &filters, &def->set_ignores);
    if (shapes) {
        ovl_shape shape = def->shape ? *def->shape : (ovl_shape){0};
        ovl_code_shape(coder, &shape, &def->geometry);
        def->shape = def->geometry ? NULL : ovl_keep(coder, &shape, sizeof shape);
    }
    if (filters) {
        ovl_filter filter = def->filter ? *def->filter : (ovl_filter){0};
        ovl_code_filter(coder, &filter);
        def->filter = ovl_keep(coder, &filter, sizeof filter);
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

static void code_character_def(ovl_coder *coder, ovl_character_def *def)
{
    double numbers[] = {def->step_height, def->slope, def->gravity, def->fall_speed};
    ovl_code_numbers(coder, numbers, 4);
    *def = (ovl_character_def){sizeof *def, numbers[0], numbers[1], numbers[2], numbers[3]};
}

static void code_walk_def(ovl_coder *coder, ovl_walk_def *def)
{
    ovl_vec3 upward = {def->jump, def->rise, def->half_height};
    bool has_more = ovl_bits_of(upward.x) | ovl_bits_of(upward.y) | ovl_bits_of(upward.z);
    OVL_CODE_FLAGS(coder, &has_more);
    ovl_code_numbers(coder, &def->seconds, 1);
    ovl_code_vector(coder, &def->velocity);
    if (has_more)
        ovl_code_vector(coder, &upward);
    *def = (ovl_walk_def){sizeof *def, def->seconds, def->velocity, upward.x, upward.y, upward.z};
}

void ovl_code_call(ovl_coder *coder, ovl_call *any)
{
    OVL_USE_DEFAULT_MODE(); // for a replay, and for the calls that only store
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
