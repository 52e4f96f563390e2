#include "convert/operations.h"

#include "serial/saved.h"
#include "serial/values.h"

typedef ARRAY(ovl_component) component_list;

// A slot's actor, or one with a null handle if it is vacant.
static ovl_saved_actor actor_in(const ovl_world *world, uint32_t slot)
{
    ovl_saved_actor actor = ovl_actor_to_save(world, slot);
    return ovl_actor_exists(world, actor.self.actor) ? actor : (ovl_saved_actor){0};
}

void add_destruction(scene_lines *lines)
{
    ovl_saved_settings settings = ovl_settings_to_save(lines->world);
    for (uint32_t slot = 0; slot < settings.actors + settings.vacant_actors; slot++) {
        ovl_actor actor = actor_in(lines->world, slot).self.actor;
        if (actor.generation)
            add_for_actor(lines, "destroy", actor);
    }
}

static void add_unattached(scene_lines *lines, const ovl_saved_component *saved)
{
    ovl_component_def def = ovl_default_component_def();
    ovl_actor_info actor;
    def.actor = actor_in(lines->world, saved->actor).self.actor;
    ovl_get_actor(lines->world, def.actor, &actor);
    def.unattached = actor.root.index != saved->self.component.index;
    def.kinematic = saved->kinematic;
    def.transform = saved->relative;
    def.shape = saved->shape;
    def.geometry = saved->geometry;
    def.filter = saved->filter;
    def.ignores = saved->ignores;
    def.ignore_count = saved->ignore_count;
    def.bones = saved->bones;
    def.bone_count = saved->bone_count;
    def.user_data = saved->self.user_data;
    add_new_component(lines, &def);
    for (uint32_t bone = 0; bone < saved->bone_count; bone++)
        if (!ovl_same_bits(&saved->bones[bone], &saved->edited_bones[bone]))
            put_bones(add_for_component(lines, "pose", saved->self.component), &saved->edited_bones[bone],
                      bone, 1, OVL_ALL_PARTS);
}

static void add_children(scene_lines *lines, ovl_component parent, component_list *children)
{
    size_t count = 0;
    ovl_get_children(lines->world, parent, NULL, 0, &count);
    array_resize(children, count);
    ovl_get_children(lines->world, parent, children->items, count, &count);
    for (size_t i = 0; i < count; i++) {
        ovl_component_info info;
        ovl_get_component(lines->world, children->items[i], &info);
        add_attachment(lines, children->items[i], parent, info.socket, OVL_KEEP_RELATIVE);
    }
}

// What waits for a step, or for a scope to end.
static void add_unfinished(scene_lines *lines, const ovl_saved_component *saved)
{
    for (int relative = 0; relative < 2; relative++) {
        ovl_move_def def = ovl_move_in_space(&saved->queued, relative);
        if (def.parts)
            add_move(lines, saved->self.component, &def, true);
    }
    for (size_t i = 0; i < saved->scope_count; i++)
        add_scope(lines, saved->self.component, saved->scopes[i].deferred, saved->scopes[i].require_events);
}

static void add_actors(scene_lines *lines, size_t slots, bool starting)
{
    for (uint32_t slot = 0; slot < slots; slot++) {
        ovl_saved_actor actor = actor_in(lines->world, slot);
        ovl_actor_def def = {sizeof def,         false,      actor.collision,
                             actor.self_overlap, actor.sync, actor.self.user_data};
        if (!starting && actor.self.actor.generation)
            add_new_actor(lines, &def);
        else if (starting && (actor.playing || actor.play_queued))
            add_play(lines, actor.self.actor, actor.playing ? OVL_PLAY_SILENT : OVL_PLAY_QUEUED);
    }
}

// Everything is put in place before its actor starts, so that nothing overlaps on the way there.
unsigned add_state(scene_lines *lines)
{
    const ovl_world *world = lines->world;
    ovl_saved_settings settings = ovl_settings_to_save(world);
    json_t *operation = add_operation(lines, "world");
    json_object_set_new(operation, "frame", json_integer(settings.frame));
    json_object_set_new(operation, "pull_back", json_boolean(settings.pull_back));
    put_number(operation, "centimetres_per_unit", settings.centimetres_per_unit);

    uint64_t *keys = allocate(settings.components + 1, sizeof *keys);
    ovl_list_in_creation_order(world, keys);
    unsigned losses = ovl_get_stats(world).links > 1 ? 1U << LOSS_LIST_ORDER : 0;
    component_list children = {0};
    add_actors(lines, settings.actors + settings.vacant_actors, false);
    for (size_t i = 0; i < settings.components; i++) {
        ovl_saved_component saved = ovl_component_to_save(world, (uint32_t)keys[i]);
        add_unattached(lines, &saved);
        if (saved.lagging || saved.trusted || saved.scope_count > 0)
            losses |= 1U << LOSS_UNSETTLED;
    }
    for (size_t i = 0; i < settings.components; i++)
        add_children(lines, ovl_component_to_save(world, (uint32_t)keys[i]).self.component, &children);
    add_actors(lines, settings.actors + settings.vacant_actors, true);
    for (size_t i = 0; i < settings.components; i++) {
        ovl_saved_component saved = ovl_component_to_save(world, (uint32_t)keys[i]);
        add_unfinished(lines, &saved);
    }
    array_free(&children);
    free(keys);
    return losses | (ovl_pending_events(world).count > 0 ? 1U << LOSS_UNSETTLED : 0);
}
