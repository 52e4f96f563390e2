// Reading actors and components.
#include "api/world.h"

bool ovl_actor_exists(const ovl_world *world, ovl_actor actor)
{
    return ovl_world_status(world) == OVL_OK && ovl_is_actor(&world->scene, actor);
}

bool ovl_component_exists(const ovl_world *world, ovl_component component)
{
    return ovl_world_status(world) == OVL_OK && ovl_is_component(&world->scene, component);
}

static ovl_status check_read(const ovl_world *world, bool exists, const void *out)
{
    OVL_TRY(ovl_world_status(world));
    if (!exists)
        return OVL_ERROR_STALE_HANDLE;
    return out ? OVL_OK : OVL_ERROR_INVALID_ARGUMENT;
}

ovl_status ovl_read_actor(const ovl_world *world, ovl_actor actor, ovl_actor_info *out, size_t size)
{
    OVL_TRY(check_read(world, ovl_actor_exists(world, actor), out));
    const ovl_actor_record *record = &world->scene.actors.items[actor.index];
    ovl_actor_info info = {.playing = record->playing,
                           .collision = record->collision,
                           .self_overlap = record->self_overlap,
                           .sync = record->sync,
                           .root = ovl_component_handle(&world->scene, record->first),
                           .user_data = record->user_data};
    ovl_write_sized(out, size, &info, sizeof info);
    return OVL_OK;
}

ovl_status ovl_read_component(const ovl_world *world, ovl_component component, ovl_component_info *out,
                              size_t size)
{
    OVL_USE_DEFAULT_MODE();
    OVL_TRY(check_read(world, ovl_component_exists(world, component), out));
    const ovl_scene *scene = &world->scene;
    uint32_t slot = component.index;
    ovl_component_info info = {.actor = ovl_actor_handle(scene, ovl_actor_of(scene, slot)),
                               .parent = ovl_component_handle(scene, ovl_parent_of(scene, slot)),
                               .socket = ovl_socket_of(scene, slot),
                               .kinematic = ovl_has(scene, slot, OVL_KINEMATIC),
                               .solid = ovl_has(scene, slot, OVL_SOLID),
                               .lagging = ovl_has(scene, slot, OVL_LAGGING),
                               .deferring = ovl_has(scene, slot, OVL_DEFERRING),
                               .scope_depth = ovl_extras_of(scene, slot)->scopes.count,
                               .bone_count = ovl_bone_count(scene, slot),
                               .shape = ovl_shape_of(scene, slot),
                               .filter = ovl_unpack_filter(ovl_filter_of(scene, slot)),
                               .user_data = ovl_user_data_of(scene, slot),
                               .geometry = ovl_geometry_of(scene, slot)};
    ovl_write_sized(out, size, &info, sizeof info);
    return OVL_OK;
}

ovl_status ovl_get_transform(const ovl_world *world, ovl_component component, ovl_transform_kind kind,
                             ovl_transform *transform)
{
    OVL_USE_DEFAULT_MODE();
    OVL_TRY(check_read(world, ovl_component_exists(world, component), transform));
    if ((unsigned)kind > OVL_BODY)
        return OVL_ERROR_INVALID_ARGUMENT;
    *transform = ovl_transform_of(&world->scene, component.index, kind);
    return OVL_OK;
}

ovl_status ovl_get_socket(const ovl_world *world, ovl_component component, int32_t socket,
                          ovl_transform *transform)
{
    OVL_USE_DEFAULT_MODE();
    if (socket == OVL_NO_SOCKET)
        return ovl_get_transform(world, component, OVL_PUBLISHED, transform);
    OVL_TRY(check_read(world, ovl_component_exists(world, component), transform));
    if ((uint32_t)socket >= ovl_bone_count(&world->scene, component.index))
        return OVL_ERROR_UNKNOWN_BONE;
    *transform = ovl_socket_frame(&world->scene, component.index, socket);
    return OVL_OK;
}

// A caller's list, of which only `capacity` items are stored but all are counted.
typedef struct listing {
    const ovl_world *world;
    ovl_component *items;
    size_t capacity;
    size_t *count;
} listing;

static ovl_status start_listing(const listing *list, bool exists)
{
    OVL_TRY(check_read(list->world, exists, list->count));
    *list->count = 0;
    return ovl_check_list(NULL, list->items, list->capacity, "the list");
}

// By the handle in its list, which a component keeps while its ends are being delivered.
static void add_to_listing(const listing *list, uint32_t slot)
{
    if (*list->count < list->capacity)
        list->items[*list->count] = list->world->scene.lists.items[slot].self.component;
    ++*list->count;
}

ovl_status ovl_get_overlaps(const ovl_world *world, ovl_component component, ovl_component *items,
                            size_t capacity, size_t *count)
{
    listing list = {world, items, capacity, count};
    OVL_TRY(start_listing(&list, ovl_component_exists(world, component)));
    const ovl_overlap_list *overlaps = &world->scene.lists.items[component.index];
    for (uint32_t at = 0; at < overlaps->count && at < capacity; at++)
        add_to_listing(&list, ovl_list_items(&world->scene, overlaps)[at]);
    *count = overlaps->count;
    return OVL_OK;
}

ovl_status ovl_get_children(const ovl_world *world, ovl_component component, ovl_component *items,
                            size_t capacity, size_t *count)
{
    listing list = {world, items, capacity, count};
    OVL_TRY(start_listing(&list, ovl_component_exists(world, component)));
    for (uint32_t child = ovl_first_child_of(&world->scene, component.index); child != OVL_NONE;
         child = ovl_node_of(&world->scene, child)->siblings.next)
        add_to_listing(&list, child);
    return OVL_OK;
}

ovl_status ovl_get_ignores(const ovl_world *world, ovl_component component, ovl_actor *items, size_t capacity,
                           size_t *count)
{
    OVL_TRY(check_read(world, ovl_component_exists(world, component), count));
    OVL_TRY(ovl_check_list(NULL, items, capacity, "the list"));
    const ovl_block *ignores = &ovl_extras_of(&world->scene, component.index)->ignores;
    const ovl_actor *actors = ovl_block_items(&world->scene.pool, ignores);
    for (size_t i = 0; i < ignores->count && i < capacity; i++)
        items[i] = actors[i];
    *count = ignores->count;
    return OVL_OK;
}

ovl_status ovl_get_actor_components(const ovl_world *world, ovl_actor actor, ovl_component *items,
                                    size_t capacity, size_t *count)
{
    listing list = {world, items, capacity, count};
    OVL_TRY(start_listing(&list, ovl_actor_exists(world, actor)));
    const ovl_scene *scene = &world->scene;
    for (uint32_t at = scene->actors.items[actor.index].first; at != OVL_NONE;
         at = ovl_next_in_actor(scene, at))
        add_to_listing(&list, at);
    return OVL_OK;
}

ovl_status ovl_get_components(const ovl_world *world, ovl_component *items, size_t capacity, size_t *count)
{
    listing list = {world, items, capacity, count};
    OVL_TRY(start_listing(&list, true));
    for (uint32_t slot = 0; slot < world->scene.states.count; slot++)
        if (ovl_has(&world->scene, slot, OVL_ALIVE))
            add_to_listing(&list, slot);
    return OVL_OK;
}

bool ovl_linked(const ovl_world *world, ovl_component first, ovl_component second)
{
    return ovl_component_exists(world, first) && ovl_component_exists(world, second) &&
           first.index != second.index && ovl_are_linked(&world->scene, first.index, second.index);
}

bool ovl_actors_linked(const ovl_world *world, ovl_actor first, ovl_actor second)
{
    return ovl_actor_exists(world, first) && ovl_actor_exists(world, second) &&
           ovl_are_actors_linked(&world->scene, first.index, second.index);
}
