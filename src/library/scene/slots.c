// Taking and giving back the slots of actors, components, nodes, extras and characters.
#include "scene/bodies.h"
#include "scene/characters.h"
#include "scene/links.h"

#include <overlap/geometry.h>

// `next` is where the slot keeps its place in the chain.
static uint32_t take_spare(ovl_spares *spares, uint32_t next)
{
    uint32_t slot = spares->first;
    *spares = (ovl_spares){next, spares->count - 1};
    return slot;
}

static void add_spare(ovl_spares *spares, uint32_t slot, uint32_t *next)
{
    *next = spares->first;
    *spares = (ovl_spares){slot, spares->count + 1};
}

uint32_t ovl_add_actor(ovl_scene *scene, const ovl_actor_def *def)
{
    ovl_spares *spares = &scene->counts.spare_actors;
    uint32_t actor = (uint32_t)scene->actors.count;
    if (spares->count > 0)
        actor = take_spare(spares, scene->actors.items[spares->first].last);
    else if (ovl_extend_pages(scene->memory, &scene->actor_pages, actor + 1))
        OVL_PUSH(scene->memory, scene->actors, (ovl_actor_record){.generation = 1});
    if (ovl_failed(scene->memory))
        return OVL_NONE;
    if (spares->count > 0)
        ovl_prefetch(&scene->actors.items[spares->first]);
    ovl_actor_record *record = ovl_edit_actor(scene, actor);
    *record = (ovl_actor_record){.generation = record->generation,
                                 .first = OVL_NONE,
                                 .last = OVL_NONE,
                                 .alive = true,
                                 .playing = def->playing,
                                 .collision = def->collision,
                                 .self_overlap = def->self_overlap,
                                 .sync = def->sync,
                                 .user_data = def->user_data};
    scene->counts.actors++;
    return actor;
}

// Without steps, the entries of actors that were destroyed before they started would pile up.
void ovl_queue_play(ovl_scene *scene, uint32_t actor)
{
    if (scene->queued_plays.count > 2 * (size_t)scene->counts.actors) {
        size_t kept = 0;
        for (size_t i = 0; i < scene->queued_plays.count; i++)
            if (ovl_is_actor(scene, scene->queued_plays.items[i]))
                scene->queued_plays.items[kept++] = scene->queued_plays.items[i];
        scene->queued_plays.count = kept;
    }
    ovl_edit_actor(scene, actor)->play_queued = true;
    OVL_PUSH(scene->memory, scene->queued_plays, ovl_actor_handle(scene, actor));
}

// Gives an array an item for each slot. False if memory ran out.
static bool fill_with_none(ovl_scene *scene, ovl_indices *indices)
{
    if (!OVL_RESERVE(scene->memory, *indices, scene->states.count))
        return false;
    while (indices->count < scene->states.count)
        indices->items[indices->count++] = OVL_NONE;
    return true;
}

static uint32_t add_slot(ovl_scene *scene, uint32_t generation)
{
    ovl_memory *memory = scene->memory;
    if (scene->rotations.count > 0)
        OVL_PUSH(memory, scene->rotations, ovl_no_rotation());
    if (scene->queued_rotations.count > 0)
        OVL_PUSH(memory, scene->queued_rotations, ovl_no_rotation());
    OVL_PUSH(memory, scene->states, (ovl_state){.generation = generation});
    OVL_PUSH(memory, scene->bodies, (ovl_body){{0, 0, 0}, {0, 0, 0}});
    OVL_PUSH(memory, scene->goals, (ovl_vec3){0, 0, 0});
    OVL_PUSH(memory, scene->pairings, (ovl_pairing){0});
    OVL_PUSH(memory, scene->orders, 0);
    if (scene->node_indices.count > 0) {
        fill_with_none(scene, &scene->node_indices);
        fill_with_none(scene, &scene->parents);
    }
    if (scene->character_indices.count > 0)
        fill_with_none(scene, &scene->character_indices);
    OVL_PUSH(memory, scene->jumps, 0);
    OVL_PUSH(memory, scene->actor_siblings, (ovl_siblings){OVL_NONE, OVL_NONE});
    OVL_PUSH(memory, scene->lists, (ovl_overlap_list){.count = 0});
    ovl_extend_pages(memory, &scene->slot_pages, scene->states.count);
    return (uint32_t)scene->states.count - 1;
}

bool ovl_reserve_slots(ovl_scene *scene, size_t actors, size_t components)
{
    ovl_memory *memory = scene->memory;
    size_t slots =
        scene->states.count + components - ovl_smaller(components, scene->counts.spare_components.count);
    actors -= ovl_smaller(actors, scene->counts.spare_actors.count);
    return OVL_RESERVE_MORE(memory, scene->actors, actors) &&
           OVL_RESERVE_MORE(memory, scene->changed, components) &&
           OVL_RESERVE(memory, scene->states, slots) && OVL_RESERVE(memory, scene->bodies, slots) &&
           OVL_RESERVE(memory, scene->goals, slots) && OVL_RESERVE(memory, scene->pairings, slots) &&
           OVL_RESERVE(memory, scene->orders, slots) && OVL_RESERVE(memory, scene->jumps, slots) &&
           OVL_RESERVE(memory, scene->actor_siblings, slots) && OVL_RESERVE(memory, scene->lists, slots);
}

static void join_actor(ovl_scene *scene, uint32_t component, uint32_t actor)
{
    ovl_actor_record *owner = ovl_edit_actor(scene, actor);
    scene->actor_siblings.items[component] = (ovl_siblings){owner->last, OVL_NONE};
    if (owner->last == OVL_NONE) {
        owner->first = component;
    } else {
        ovl_edit_state(scene, owner->last);
        scene->actor_siblings.items[owner->last].next = component;
    }
    owner->last = component;
}

static void leave_actor(ovl_scene *scene, uint32_t component)
{
    ovl_actor_record *owner = ovl_edit_actor(scene, ovl_actor_of(scene, component));
    ovl_siblings *siblings = scene->actor_siblings.items, own = siblings[component];
    if (own.previous != OVL_NONE)
        ovl_edit_state(scene, own.previous);
    if (own.next != OVL_NONE)
        ovl_edit_state(scene, own.next);
    *(own.previous == OVL_NONE ? &owner->first : &siblings[own.previous].next) = own.next;
    *(own.next == OVL_NONE ? &owner->last : &siblings[own.next].previous) = own.previous;
}

uint32_t ovl_add_component(ovl_scene *scene, uint32_t actor, uint64_t user_data)
{
    OVL_ASSERT(scene->counts.next_order < UINT32_MAX);
    ovl_spares *spares = &scene->counts.spare_components;
    uint32_t component = spares->count > 0
                             ? take_spare(spares, scene->actor_siblings.items[spares->first].next)
                             : add_slot(scene, 1);
    if (ovl_failed(scene->memory))
        return OVL_NONE;

    if (spares->count > 0) {
        ovl_prefetch_slot(scene, spares->first);
        ovl_prefetch_body(scene, spares->first);
        ovl_prefetch(&scene->orders.items[spares->first]);
        ovl_prefetch(&scene->jumps.items[spares->first]);
    }
    ovl_edit_state(scene, component)->flags = OVL_ALIVE;
    scene->bodies.items[component] = (ovl_body){{0, 0, 0}, {0, 0, 0}};
    scene->pairings.items[component] =
        (ovl_pairing){.actor = actor & 0xFFFFFF, .self_overlap = scene->actors.items[actor].self_overlap};
    scene->orders.items[component] = scene->counts.next_order++;
    join_actor(scene, component, actor);
    ovl_start_list(scene, component, user_data);
    scene->counts.components++;
    return component;
}

ovl_node *ovl_ensure_node(ovl_scene *scene, uint32_t component)
{
    if (ovl_has(scene, component, OVL_HAS_NODE))
        return ovl_edit_node(scene, component);
    if (!ovl_ensure_rotations(scene) || !fill_with_none(scene, &scene->parents) ||
        !fill_with_none(scene, &scene->node_indices))
        return NULL;
    ovl_spares *spares = &scene->counts.spare_nodes;
    uint32_t index = (uint32_t)scene->nodes.count;
    if (spares->count > 0)
        index = take_spare(spares, scene->nodes.items[spares->first].last_child);
    else if (!ovl_extend_pages(scene->memory, &scene->node_pages, index + 1) ||
             !OVL_RESIZE(scene->memory, scene->nodes, index + 1))
        return NULL;

    ovl_set_flag(scene, component, OVL_HAS_NODE, true);
    scene->node_indices.items[component] = index;
    ovl_node *node = ovl_edit_node(scene, component);
    *node = (ovl_node){.first_child = OVL_NONE,
                       .last_child = OVL_NONE,
                       .siblings = {OVL_NONE, OVL_NONE},
                       .socket = OVL_NO_SOCKET,
                       .extras = OVL_NONE,
                       .relative = ovl_body_transform(scene, component),
                       .body_scale = {1, 1, 1},
                       .shape_size = scene->bodies.items[component].size,
                       .queued_scale = {1, 1, 1}};
    return node;
}

static uint32_t add_extras(ovl_scene *scene)
{
    ovl_spares *spares = &scene->counts.spare_extras;
    uint32_t index = (uint32_t)scene->extras.count;
    if (spares->count > 0)
        return take_spare(spares, scene->extras.items[spares->first].next_spare);
    if (ovl_extend_pages(scene->memory, &scene->extras_pages, index + 1))
        OVL_PUSH(scene->memory, scene->extras, (ovl_extras){.next_spare = OVL_NONE});
    return ovl_failed(scene->memory) ? OVL_NONE : index;
}

ovl_extras *ovl_ensure_extras(ovl_scene *scene, uint32_t component)
{
    if (!ovl_has(scene, component, OVL_HAS_NODE) && !ovl_ensure_node(scene, component))
        return NULL;
    uint32_t index = ovl_node_of(scene, component)->extras;
    if (index == OVL_NONE)
        index = ovl_edit_node(scene, component)->extras = add_extras(scene);
    if (index == OVL_NONE)
        return NULL;
    ovl_will_write(&scene->extras_pages, index);
    return &scene->extras.items[index];
}

ovl_character *ovl_ensure_character(ovl_scene *scene, uint32_t component)
{
    if (ovl_is_character(scene, component))
        return ovl_edit_character(scene, component);
    if (!fill_with_none(scene, &scene->character_indices))
        return NULL;
    ovl_spares *spares = &scene->counts.spare_characters;
    uint32_t index = (uint32_t)scene->characters.count;
    if (spares->count > 0)
        index = take_spare(spares, scene->characters.items[spares->first].next_spare);
    else if (!ovl_extend_pages(scene->memory, &scene->character_pages, index + 1) ||
             !OVL_RESIZE(scene->memory, scene->characters, index + 1))
        return NULL;
    ovl_edit_state(scene, component);
    scene->character_indices.items[component] = index;
    ovl_character *character = ovl_edit_character(scene, component);
    *character = (ovl_character){.settings = {OVL_UNCHANGED, OVL_UNCHANGED, OVL_UNCHANGED, OVL_UNCHANGED},
                                 .gait.ground_turn = ovl_no_rotation()};
    return character;
}

static void release_character(ovl_scene *scene, uint32_t component)
{
    add_spare(&scene->counts.spare_characters, scene->character_indices.items[component],
              &ovl_edit_character(scene, component)->next_spare);
    ovl_edit_state(scene, component);
    scene->character_indices.items[component] = OVL_NONE;
}

static void release_extras(ovl_scene *scene, uint32_t component, uint32_t index)
{
    ovl_extras *extras = ovl_ensure_extras(scene, component);
    scene->counts.open_scopes -= extras->scopes.count;
    scene->counts.gathered_touches -= extras->touches.count;
    ovl_block *blocks[] = {&extras->bones,  &extras->ignores, &extras->ignores_index, &extras->sweep_ignores,
                           &extras->scopes, &extras->touches, &extras->hits};
    for (size_t i = 0; i < sizeof blocks / sizeof(ovl_block *); i++)
        ovl_block_free(&scene->pool, blocks[i]);
    add_spare(&scene->counts.spare_extras, index, &extras->next_spare);
}

static void release_node(ovl_scene *scene, uint32_t component)
{
    ovl_node *node = ovl_edit_node(scene, component);
    OVL_ASSERT(scene->parents.items[component] == OVL_NONE && node->first_child == OVL_NONE);
    if (node->extras != OVL_NONE)
        release_extras(scene, component, node->extras);
    ovl_release_geometry(node->geometry);
    node->geometry = NULL;
    add_spare(&scene->counts.spare_nodes, scene->node_indices.items[component], &node->last_child);
    ovl_edit_state(scene, component);
    scene->node_indices.items[component] = OVL_NONE;
}

void ovl_retire_component(ovl_scene *scene, uint32_t component)
{
    ovl_will_destroy(scene, component);
    leave_actor(scene, component);
    if (ovl_has(scene, component, OVL_HAS_NODE))
        release_node(scene, component);
    if (ovl_is_character(scene, component))
        release_character(scene, component);
    scene->counts.deferring -= ovl_has(scene, component, OVL_DEFERRING);
    scene->counts.trusted -= ovl_has(scene, component, OVL_TRUSTED);
    scene->counts.components--;

    ovl_state *state = ovl_edit_state(scene, component);
    *state = (ovl_state){state->generation + 1, 0, 0, state->pending};
    scene->pairings.items[component].tracked = 0;
    scene->pairings.items[component].has_ignores = false;
    scene->lists.items[component].destroyed = true;
    OVL_PUSH(scene->memory, scene->changed, component | OVL_ALTERED);
    OVL_PUSH(scene->memory, scene->dead_components, component);
}

void ovl_retire_actor(ovl_scene *scene, uint32_t actor)
{
    ovl_actor_record *record = ovl_edit_actor(scene, actor);
    record->alive = false;
    record->generation++;
    scene->counts.actors--;
    OVL_PUSH(scene->memory, scene->dead_actors, actor);
}

void ovl_add_retired_slots(ovl_scene *scene, size_t actors, size_t components)
{
    ovl_extend_pages(scene->memory, &scene->actor_pages, actors);
    while (scene->actors.count < actors && !ovl_failed(scene->memory))
        OVL_PUSH(scene->memory, scene->actors, (ovl_actor_record){.generation = 0});
    ovl_overlap_list empty = {.destroyed = true};
    memset(empty.inline_items, 0xFF, sizeof empty.inline_items); // OVL_NONE
    while (scene->states.count < components) {
        uint32_t slot = add_slot(scene, 0);
        if (ovl_failed(scene->memory))
            return;
        scene->lists.items[slot] = empty;
    }
}

// A slot whose generations have run out is never used again, so no handle comes back to life.
void ovl_offer_actor_slot(ovl_scene *scene, ovl_actor handle)
{
    ovl_actor_record *record = ovl_edit_actor(scene, handle.index);
    record->generation = handle.generation;
    if (handle.generation != 0)
        add_spare(&scene->counts.spare_actors, handle.index, &record->last);
}

void ovl_offer_component_slot(ovl_scene *scene, ovl_component handle)
{
    ovl_edit_state(scene, handle.index)->generation = handle.generation;
    if (handle.generation != 0)
        add_spare(&scene->counts.spare_components, handle.index,
                  &scene->actor_siblings.items[handle.index].next);
}

void ovl_reclaim(ovl_scene *scene)
{
    for (size_t i = 0; i < scene->dead_components.count; i++)
        ovl_offer_component_slot(scene, ovl_component_handle(scene, scene->dead_components.items[i]));
    for (size_t i = 0; i < scene->dead_actors.count; i++)
        ovl_offer_actor_slot(scene, ovl_actor_handle(scene, scene->dead_actors.items[i]));
    scene->dead_components.count = scene->dead_actors.count = 0;
}

static uint32_t *edit_next_spare(ovl_scene *scene, uint32_t slot, bool is_actor)
{
    if (is_actor)
        return &ovl_edit_actor(scene, slot)->last;
    ovl_edit_state(scene, slot);
    return &scene->actor_siblings.items[slot].next;
}

void ovl_bring_spare_forward(ovl_scene *scene, uint32_t place, bool of_actors)
{
    ovl_spares *spares = of_actors ? &scene->counts.spare_actors : &scene->counts.spare_components;
    uint32_t slot = (uint32_t)(of_actors ? scene->actors.count : scene->states.count), generation = 1;
    if (place == 0)
        return;
    if (place == spares->count) {
        ovl_add_retired_slots(scene, scene->actors.count + of_actors, scene->states.count + !of_actors);
    } else {
        uint32_t *link = &spares->first;
        while (place-- > 0)
            link = edit_next_spare(scene, *link, of_actors);
        slot = *link;
        *link = *edit_next_spare(scene, slot, of_actors);
        spares->count--;
        generation = of_actors ? scene->actors.items[slot].generation : scene->states.items[slot].generation;
    }
    if (ovl_failed(scene->memory))
        return;
    if (of_actors)
        ovl_offer_actor_slot(scene, (ovl_actor){slot, generation});
    else
        ovl_offer_component_slot(scene, (ovl_component){slot, generation});
}
