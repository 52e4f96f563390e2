#include "convert/operations.h"

#include "api/world.h"
#include "scene/characters.h"
#include "scene/order.h"
#include "scene/queued_moves.h"

// Only a capsule can be made a character, though it may have another shape later. Returns a bit for each
// loss.
static unsigned add_new_character(scene_lines *lines, const ovl_scene *scene, uint32_t slot,
                                  const ovl_component_def *def)
{
    const ovl_character *character = ovl_character_of(scene, slot);
    const ovl_character_settings *given = &character->settings;
    ovl_character_def settings = {sizeof settings, given->step_height, given->slope, given->gravity,
                                  given->fall_speed};
    ovl_component component = ovl_component_handle(scene, slot);
    ovl_component_def capsule = *def;
    bool is_capsule = def->shape.kind == OVL_SHAPE_CAPSULE;
    capsule.shape = is_capsule ? def->shape : ovl_capsule(0, 0);
    capsule.geometry = NULL;
    add_new_component(lines, &capsule);
    add_character(lines, component, &settings);

    ovl_change_def change = ovl_default_change_def();
    change.shape = &def->shape;
    change.geometry = def->geometry;
    unsigned losses = is_capsule ? 0 : 1U << add_change(lines, component, &change);
    return losses | (character->gait.has_walked ? 1U << LOSS_GAIT : 0);
}

static unsigned add_unattached(scene_lines *lines, const ovl_scene *scene, uint32_t slot)
{
    const ovl_extras *extras = ovl_extras_of(scene, slot);
    ovl_component_def def = ovl_default_component_def();
    def.actor = ovl_actor_handle(scene, ovl_actor_of(scene, slot));
    def.unattached = scene->actors.items[def.actor.index].first != slot;
    def.kinematic = ovl_has(scene, slot, OVL_KINEMATIC);
    def.transform = ovl_transform_of(scene, slot, OVL_RELATIVE);
    def.shape = ovl_shape_of(scene, slot);
    def.geometry = ovl_geometry_of(scene, slot);
    def.filter = ovl_unpack_filter(ovl_filter_of(scene, slot));
    def.ignores = ovl_block_items(&scene->pool, &extras->ignores);
    def.ignore_count = extras->ignores.count;
    def.bones = ovl_block_items(&scene->pool, &extras->bones);
    def.bone_count = ovl_bone_count(scene, slot);
    def.user_data = ovl_user_data_of(scene, slot);
    unsigned losses = 0;
    if (ovl_is_character(scene, slot))
        losses = add_new_character(lines, scene, slot, &def);
    else
        add_new_component(lines, &def);
    for (uint32_t bone = 0; bone < def.bone_count; bone++) {
        const ovl_transform *edited = &def.bones[def.bone_count + bone];
        if (!ovl_same_bits(&def.bones[bone], edited))
            put_bones(add_for_component(lines, "pose", ovl_component_handle(scene, slot)), edited, bone, 1,
                      OVL_ALL_PARTS);
    }
    return losses;
}

static void add_children(scene_lines *lines, const ovl_scene *scene, uint32_t parent)
{
    for (uint32_t child = ovl_first_child_of(scene, parent); child != OVL_NONE;
         child = ovl_node_of(scene, child)->siblings.next)
        add_attachment(lines, ovl_component_handle(scene, child), ovl_component_handle(scene, parent),
                       ovl_socket_of(scene, child), OVL_KEEP_RELATIVE);
}

// What waits for a step, or for a scope to end.
static void add_unfinished(scene_lines *lines, const ovl_scene *scene, uint32_t slot)
{
    ovl_component component = ovl_component_handle(scene, slot);
    ovl_queued_move queued = ovl_queued_move_of(scene, slot);
    for (int relative = 0; relative < 2; relative++) {
        ovl_move_def def = ovl_move_in_space(&queued, relative);
        if (def.parts)
            add_move(lines, component, &def, true);
    }
    if (queued.walk && ovl_kind_of(scene, slot) == OVL_SHAPE_CAPSULE) // anything else would stay where it is
        add_walk(lines, component, &ovl_character_of(scene, slot)->queued, true);
    if (ovl_is_flip_queued(scene, slot))
        add_queued_flip(lines, component);
    const ovl_block *open = &ovl_extras_of(scene, slot)->scopes;
    const ovl_scope *scopes = ovl_block_items(&scene->pool, open);
    for (size_t i = 0; i < open->count; i++)
        add_scope(lines, component, scopes[i].deferred, scopes[i].require_events);
}

static void add_actors(scene_lines *lines, const ovl_scene *scene, bool starting)
{
    for (uint32_t slot = 0; slot < scene->actors.count; slot++) {
        const ovl_actor_record *actor = &scene->actors.items[slot];
        ovl_actor_def def = {sizeof def,          false,       actor->collision,
                             actor->self_overlap, actor->sync, actor->user_data};
        if (actor->alive && !starting)
            add_new_actor(lines, &def);
        else if (actor->alive && (actor->playing || actor->play_queued))
            add_play(lines, ovl_actor_handle(scene, slot),
                     actor->playing ? OVL_PLAY_SILENT : OVL_PLAY_QUEUED);
    }
}

// Everything is put in place before its actor starts, so that nothing overlaps on the way there.
unsigned add_state(scene_lines *lines)
{
    const ovl_scene *scene = &lines->world->scene;
    json_t *operation = add_operation(lines, "world");
    json_object_set_new(operation, "frame", json_integer(scene->settings.frame));
    json_object_set_new(operation, "pull_back", json_boolean(scene->settings.pull_back));
    put_number(operation, "centimetres_per_unit", scene->settings.centimetres_per_unit);
    put_number(operation, "history", scene->settings.history);
    lines->first_frame = scene->settings.frame;

    ovl_memory memory;
    ovl_memory_init(&memory, NULL);
    ovl_indices slots = {0};
    must_have(ovl_list_by_creation(scene, &memory, &slots) ? &slots : NULL);
    bool unsettled = scene->counts.open_scopes > 0 || ovl_pending_events(lines->world).count > 0;
    unsigned losses = scene->counts.links > 1 ? 1U << LOSS_LIST_ORDER : 0;
    add_actors(lines, scene, false);
    for (size_t i = 0; i < slots.count; i++) {
        losses |= add_unattached(lines, scene, slots.items[i]);
        unsettled |= ovl_has(scene, slots.items[i], OVL_LAGGING | OVL_TRUSTED);
    }
    for (size_t i = 0; i < slots.count; i++)
        add_children(lines, scene, slots.items[i]);
    add_actors(lines, scene, true);
    for (size_t i = 0; i < slots.count; i++)
        add_unfinished(lines, scene, slots.items[i]);
    ovl_array_free(&memory, &slots.raw);
    return losses | (unsettled ? 1U << LOSS_UNSETTLED : 0);
}
