// A world into the records of a save.
#include "api/world.h"
#include "scene/links.h"
#include "serial/saved.h"
#include "serial/values.h"

#include <stdlib.h>

ovl_saved_settings ovl_settings_to_save(const ovl_world *world)
{
    const ovl_scene *scene = &world->scene;
    return (ovl_saved_settings){.frame = world->frame,
                                .pull_back = world->pull_back,
                                .centimetres_per_unit = world->centimetres_per_unit,
                                .created = scene->counts.next_order,
                                .actors = scene->counts.actors,
                                .vacant_actors = scene->actors.count - scene->counts.actors,
                                .components = scene->counts.components,
                                .vacant_components = scene->states.count - scene->counts.components};
}

ovl_saved_actor ovl_actor_to_save(const ovl_world *world, uint32_t slot)
{
    const ovl_actor_record *actor = &world->scene.actors.items[slot];
    return (ovl_saved_actor){.self = {.actor = {slot, actor->generation}, actor->user_data},
                             .playing = actor->playing,
                             .collision = actor->collision,
                             .self_overlap = actor->self_overlap,
                             .sync = actor->sync,
                             .play_queued = actor->play_queued && !actor->playing};
}

static ovl_saved_move queued_move_of(const ovl_scene *scene, uint32_t slot)
{
    unsigned queued = scene->states.items[slot].queued;
    ovl_saved_move move = {.parts = queued & OVL_ALL_PARTS,
                           .relative_parts = queued >> OVL_RELATIVE_SHIFT & OVL_ALL_PARTS,
                           .sweep = queued & OVL_QUEUED_SWEEP};
    if (queued & OVL_POSITION)
        move.goal.position = scene->goals.items[slot];
    if (queued & OVL_ROTATION)
        move.goal.rotation = scene->queued_rotations.items[slot];
    if (queued & OVL_SCALE)
        move.goal.scale =
            ovl_has(scene, slot, OVL_HAS_NODE) ? ovl_node_of(scene, slot)->queued_scale : ovl_vec(1, 1, 1);
    if (move.sweep) {
        move.ignore = ovl_block_items(&scene->pool, &ovl_extras_of(scene, slot)->sweep_ignores);
        move.ignore_count = ovl_extras_of(scene, slot)->sweep_ignores.count;
    }
    return move;
}

ovl_saved_component ovl_component_to_save(const ovl_world *world, uint32_t slot)
{
    const ovl_scene *scene = &world->scene;
    const ovl_extras *extras = ovl_extras_of(scene, slot);
    uint32_t bone_count = ovl_bone_count(scene, slot);
    const ovl_transform *bones = bone_count ? ovl_block_items(&scene->pool, &extras->bones) : NULL;
    return (ovl_saved_component){.self = scene->lists.items[slot].self,
                                 .actor = ovl_actor_of(scene, slot),
                                 .order = scene->orders.items[slot],
                                 .kinematic = ovl_has(scene, slot, OVL_KINEMATIC),
                                 .lagging = ovl_has(scene, slot, OVL_LAGGING),
                                 .missed_publish = ovl_has(scene, slot, OVL_MISSED_PUBLISH),
                                 .trusted = ovl_has(scene, slot, OVL_TRUSTED),
                                 .shape = ovl_shape_of(scene, slot),
                                 .geometry = ovl_geometry_of(scene, slot),
                                 .filter = ovl_filter_of(scene, slot),
                                 .relative = ovl_transform_of(scene, slot, OVL_RELATIVE),
                                 .published = ovl_transform_of(scene, slot, OVL_PUBLISHED),
                                 .body = ovl_transform_of(scene, slot, OVL_BODY),
                                 .queued = queued_move_of(scene, slot),
                                 .ignores = ovl_block_items(&scene->pool, &extras->ignores),
                                 .bones = bones,
                                 .edited_bones = bones ? bones + bone_count : NULL,
                                 .scopes = ovl_block_items(&scene->pool, &extras->scopes),
                                 .touches = ovl_block_items(&scene->pool, &extras->touches),
                                 .hits = ovl_block_items(&scene->pool, &extras->hits),
                                 .ignore_count = extras->ignores.count,
                                 .scope_count = extras->scopes.count,
                                 .touch_count = extras->touches.count,
                                 .hit_count = extras->hits.count,
                                 .bone_count = bone_count};
}

static int compare_keys(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

void ovl_list_in_creation_order(const ovl_world *world, uint64_t *keys)
{
    const ovl_scene *scene = &world->scene;
    size_t count = 0;
    bool in_order = true;
    for (uint32_t slot = 0; slot < scene->states.count; slot++) {
        if (!ovl_has(scene, slot, OVL_ALIVE))
            continue;
        keys[count] = (uint64_t)scene->orders.items[slot] << 32 | slot;
        in_order = in_order && (count == 0 || keys[count - 1] < keys[count]);
        count++;
    }
    if (!in_order)
        qsort(keys, count, sizeof *keys, compare_keys);
}

static void write_relations(ovl_coder *coder, const ovl_scene *scene, uint32_t slot)
{
    const ovl_overlap_list *list = &scene->lists.items[slot];
    ovl_saved_relations relations = {.overlaps = ovl_list_items(scene, list), .overlap_count = list->count};
    uint32_t first = ovl_first_child_of(scene, slot);
    for (uint32_t child = first; child != OVL_NONE; child = ovl_node_of(scene, child)->siblings.next)
        relations.child_count++;
    ovl_saved_child *children = ovl_list_room(coder, relations.child_count, sizeof *children);
    if (!ovl_is_sound(coder))
        return;
    relations.children = children;
    for (uint32_t child = first; child != OVL_NONE; child = ovl_node_of(scene, child)->siblings.next)
        *children++ = (ovl_saved_child){child, ovl_socket_of(scene, child)};
    ovl_code_relations(coder, &relations);
}

// Each is the handle that the slot will have next: first those that wait to be used again, the next one
// first, and then those whose generations have run out.
static void write_vacant_slots(ovl_coder *coder, const ovl_scene *scene)
{
    ovl_spares spares = scene->counts.spare_actors;
    for (uint32_t at = spares.first; spares.count-- > 0; at = scene->actors.items[at].last)
        ovl_code_actor(coder, &(ovl_actor){at, scene->actors.items[at].generation});
    for (uint32_t at = 0; at < scene->actors.count; at++)
        if (scene->actors.items[at].generation == 0)
            ovl_code_actor(coder, &(ovl_actor){at, 0});

    spares = scene->counts.spare_components;
    for (uint32_t at = spares.first; spares.count-- > 0; at = scene->actor_siblings.items[at].next)
        ovl_code_component(coder, &(ovl_component){at, scene->states.items[at].generation});
    for (uint32_t at = 0; at < scene->states.count; at++)
        if (scene->states.items[at].generation == 0)
            ovl_code_component(coder, &(ovl_component){at, 0});
}

static void write_events(ovl_coder *coder, ovl_events events)
{
    ovl_code_count(coder, &events.count, 1);
    for (size_t i = 0; i < events.count; i++) {
        ovl_event event = events.items[i];
        ovl_contact contact = ovl_has_contact(&event) ? events.contacts[event.contact] : (ovl_contact){0};
        ovl_code_event(coder, &event, &contact);
    }
}

void ovl_write_state(ovl_coder *coder, const ovl_world *world)
{
    const ovl_scene *scene = &world->scene;
    ovl_saved_settings settings = ovl_settings_to_save(world);
    size_t key_bytes = (settings.components + 1) * sizeof(uint64_t);
    uint64_t *keys = ovl_try_allocate(coder->memory, key_bytes);
    if (!keys) {
        ovl_run_out_of_memory(coder);
        return;
    }
    ovl_list_in_creation_order(world, keys);

    ovl_code_settings(coder, &settings);
    for (uint32_t slot = 0; slot < scene->actors.count && ovl_is_sound(coder); slot++)
        if (scene->actors.items[slot].alive) {
            ovl_saved_actor actor = ovl_actor_to_save(world, slot);
            ovl_code_saved_actor(coder, &actor);
        }
    for (size_t i = 0; i < settings.components && ovl_is_sound(coder); i++) {
        ovl_saved_component component = ovl_component_to_save(world, (uint32_t)keys[i]);
        ovl_code_saved_component(coder, &component, i > 0 ? (uint32_t)(keys[i - 1] >> 32) + 1 : 0);
    }
    for (size_t i = 0; i < settings.components && ovl_is_sound(coder); i++) {
        write_relations(coder, scene, (uint32_t)keys[i]);
        ovl_forget_lists(coder);
    }
    write_vacant_slots(coder, scene);
    write_events(coder, ovl_pending_events(world));
    ovl_release(coder->memory, keys, key_bytes);
}
