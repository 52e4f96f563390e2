// Destroying components and actors.
#include "api/world.h"
#include "base/entries.h"

enum {
    LOOKAHEAD = 8
};

// Turns a child's transforms into world ones, so that losing its parent does not move it.
static void detach_in_place(ovl_scene *scene, uint32_t child)
{
    ovl_pin_published(scene, child);
    ovl_node *node = ovl_edit_node(scene, child);
    ovl_transform frame = ovl_socket_frame(scene, ovl_parent_of(scene, child), node->socket);
    node->relative = ovl_place(&frame, &node->relative);
    const ovl_block *open = &ovl_extras_of(scene, child)->scopes;
    ovl_scope *scopes = ovl_edit_block(&scene->pool, open);
    for (uint32_t i = 0; i < open->count; i++)
        scopes[i].saved = ovl_place(&frame, &scopes[i].saved);
    ovl_set_parent(scene, child, OVL_NONE, OVL_NO_SOCKET);
}

// Takes the doomed components, `stack[first, end)`, out of the scene, and pushes their orphans.
static void remove_from_scene(ovl_world *world, size_t first, size_t end)
{
    ovl_scene *scene = &world->scene;
    ovl_indices *stack = &world->tracker.stack;
    for (size_t i = first; i < end; i++) {
        if (ovl_first_child_of(scene, stack->items[i]) != OVL_NONE)
            ovl_pin_published(scene, stack->items[i]);
        ovl_set_parent(scene, stack->items[i], OVL_NONE, OVL_NO_SOCKET);
    }
    for (size_t i = first; i < end; i++) {
        uint32_t doomed = stack->items[i];
        for (uint32_t child; (child = ovl_first_child_of(scene, doomed)) != OVL_NONE;) {
            detach_in_place(scene, child);
            OVL_PUSH(scene->memory, *stack, child);
        }
        ovl_retire_component(scene, doomed);
    }
    if (world->tracker.delivery.callbacks.handler) // otherwise it can wait, and take many at once
        ovl_catch_up_with_scene(&world->tracker);
}

static void end_every_link(ovl_tracker *tracker, uint32_t component)
{
    const ovl_overlap_list *list = &tracker->scene->lists.items[component];
    size_t first = tracker->stack.count;
    OVL_APPEND(tracker->memory, tracker->stack, ovl_list_items(tracker->scene, list), list->count);
    for (size_t i = first; i < tracker->stack.count && !ovl_failed(tracker->memory); i++)
        ovl_end(tracker, component, tracker->stack.items[i]);
    tracker->stack.count = first;
}

// Destroys the components from `stack[first]` up, which are in creation order.
static void destroy_stacked(ovl_world *world, size_t first)
{
    ovl_tracker *tracker = &world->tracker;
    size_t end = tracker->stack.count;
    if (ovl_failed(&world->memory))
        return;
    remove_from_scene(world, first, end);
    for (size_t i = first; i < end; i++)
        end_every_link(tracker, tracker->stack.items[i]);
    ovl_sort_stacked(tracker, end);
    ovl_update_stacked(tracker, end);
    tracker->stack.count = first;
}

static void destroy_actor(ovl_world *world, uint32_t actor)
{
    ovl_scene *scene = &world->scene;
    size_t first = world->tracker.stack.count;
    for (uint32_t at = scene->actors.items[actor].first; at != OVL_NONE; at = ovl_next_in_actor(scene, at))
        OVL_PUSH(scene->memory, world->tracker.stack, at);
    ovl_retire_actor(scene, actor);
    destroy_stacked(world, first);
}

static void destroy_component(ovl_world *world, uint32_t component)
{
    uint32_t actor = ovl_actor_of(&world->scene, component);
    size_t first = world->tracker.stack.count;
    if (world->scene.actors.items[actor].first == component) {
        destroy_actor(world, actor);
    } else {
        OVL_PUSH(&world->memory, world->tracker.stack, component);
        destroy_stacked(world, first);
    }
}

ovl_status ovl_destroy_actor(ovl_world *world, ovl_actor actor)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    OVL_TRY(ovl_enter_actor(world, actor));
    OVL_RECORD(world, destroy_actor, actor);
    destroy_actor(world, actor.index);
    return ovl_leave(world);
}

ovl_status ovl_destroy_component(ovl_world *world, ovl_component component)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    OVL_TRY(ovl_enter_component(world, component));
    ovl_prefetch_slot(&world->scene, component.index);
    ovl_broadphase_expect_edit(world->tracker.broadphase, component.index);
    OVL_RECORD(world, destroy_component, component);
    destroy_component(world, component.index);
    return ovl_leave(world);
}

// A slot leads to its actor and its links, so it is fetched further ahead.
static void prefetch_doomed(const ovl_scene *scene, uint32_t near, uint32_t far)
{
    const ovl_overlap_list *list = &scene->lists.items[near];
    ovl_prefetch_slot(scene, far);
    ovl_prefetch(&scene->actors.items[ovl_actor_of(scene, near)]);
    for (uint32_t at = 0; !list->is_pooled && at < list->count; at++)
        ovl_prefetch(&scene->lists.items[list->inline_items[at]]);
}

// For the link limit, each entry is a call of its own.
static ovl_status destroy_together(ovl_world *world, const ovl_component *components, size_t count,
                                   size_t stride)
{
    bool passed_limit = false;
    OVL_RECORD(world, destroy_components, count, stride, components);
    for (size_t entry = 0; entry < count && !ovl_failed(&world->memory); entry++) {
        if (entry + 2 * (size_t)LOOKAHEAD < count)
            prefetch_doomed(&world->scene, ovl_component_entry(components, stride, entry + LOOKAHEAD).index,
                            ovl_component_entry(components, stride, entry + 2 * (size_t)LOOKAHEAD).index);
        ovl_component component = ovl_component_entry(components, stride, entry);
        world->tracker.past_limit = false;
        if (ovl_is_component(&world->scene, component))
            destroy_component(world, component.index);
        passed_limit |= world->tracker.past_limit;
    }
    world->tracker.past_limit = passed_limit;
    return ovl_leave(world);
}

ovl_status ovl_destroy_components(ovl_world *world, const ovl_component *components, size_t count,
                                  size_t stride, size_t *bad_entry)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    OVL_TRY(ovl_enter(world));
    OVL_TRY(ovl_check_list(&world->why, components, count, "components"));
    for (size_t entry = 0; entry < count; entry++)
        if (!ovl_is_component(&world->scene, ovl_component_entry(components, stride, entry)))
            return ovl_refuse_stale_entry(world, entry, bad_entry);
    if (!ovl_can_be_interrupted(world))
        return destroy_together(world, components, count, stride);
    ovl_status status = OVL_OK;
    for (size_t entry = 0; entry < count && !ovl_failed(&world->memory); entry++) {
        ovl_component component = ovl_component_entry(components, stride, entry);
        if (ovl_is_component(&world->scene, component))
            status = ovl_join_statuses(world, status, ovl_destroy_component(world, component));
    }
    return status;
}
