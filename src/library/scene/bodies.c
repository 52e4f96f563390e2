#include "scene/bodies.h"

#include "base/mix.h"

#include <overlap/geometry.h>

enum {
    MOST_SCANNED_IGNORES = 8
};

// A longer list has a hash table, by linear probing, in which each cell holds a position in the list or
// OVL_NONE. Returns the cell with `actor`, or the vacant one where it belongs.
static uint32_t find_ignored(const ovl_scene *scene, const ovl_extras *extras, ovl_actor actor)
{
    const ovl_actor *list = ovl_block_items(&scene->pool, &extras->ignores);
    const uint32_t *cells = ovl_block_items(&scene->pool, &extras->ignores_index);
    uint32_t mask = extras->ignores_index.count - 1;
    uint64_t hash = actor.index;
    ovl_mix(&hash, (uint64_t)actor.generation << 32);
    uint32_t cell = (uint32_t)(hash >> 32) & mask;
    while (cells[cell] != OVL_NONE && memcmp(&list[cells[cell]], &actor, sizeof actor) != 0)
        cell = (cell + 1) & mask;
    return cell;
}

static void index_ignores(ovl_scene *scene, ovl_extras *extras)
{
    ovl_block *index = &extras->ignores_index;
    ovl_block_free(&scene->pool, index);
    if (extras->ignores.count <= MOST_SCANNED_IGNORES)
        return;
    uint32_t cell_count = 2U << ovl_bit_width(extras->ignores.count - 1);
    if (!ovl_block_reserve(scene->memory, &scene->pool, index, cell_count, sizeof(uint32_t)))
        return;
    index->count = cell_count;
    uint32_t *cells = memset(ovl_edit_block(&scene->pool, index), 0xFF, cell_count * sizeof *cells);
    const ovl_actor *list = ovl_block_items(&scene->pool, &extras->ignores);
    for (uint32_t at = 0; at < extras->ignores.count; at++)
        cells[find_ignored(scene, extras, list[at])] = at;
}

static bool ignores(const ovl_scene *scene, uint32_t component, uint32_t other)
{
    if (!scene->pairings.items[component].has_ignores)
        return false;
    const ovl_extras *extras = ovl_extras_of(scene, component);
    uint32_t actor = ovl_actor_of(scene, other);
    if (extras->ignores_index.count == 0)
        return ovl_is_among(scene, actor, ovl_block_items(&scene->pool, &extras->ignores),
                            extras->ignores.count);
    const uint32_t *cells = ovl_block_items(&scene->pool, &extras->ignores_index);
    return cells[find_ignored(scene, extras, ovl_actor_handle(scene, actor))] != OVL_NONE &&
           scene->actors.items[actor].alive;
}

bool ovl_either_ignores(const ovl_scene *scene, uint32_t a, uint32_t b)
{
    return ignores(scene, a, b) || ignores(scene, b, a);
}

void ovl_count_cost(const ovl_scene *scene, ovl_cost cost, uint32_t component)
{
    scene->counter->count_cost(scene->counter->context, cost, ovl_component_handle(scene, component),
                               ovl_user_data_of(scene, component));
}

bool ovl_bodies_intersect(const ovl_scene *scene, uint32_t a, uint32_t b)
{
    OVL_ASSERT(ovl_has(scene, a, OVL_SOLID) && ovl_has(scene, b, OVL_SOLID));
    if (OVL_UNLIKELY(scene->counter)) {
        ovl_count_cost(scene, OVL_COST_EXACT_TEST, a);
        ovl_count_cost(scene, OVL_COST_EXACT_TEST, b);
    }
    ovl_volume first = ovl_volume_of(scene, a), second = ovl_volume_of(scene, b);
    return ovl_created_before(scene, a, b) ? ovl_intersect(&first, &second) : ovl_intersect(&second, &first);
}

ovl_packed_filter ovl_pack_filter(const ovl_filter *filter)
{
    ovl_packed_filter packed = {filter->channel, 0, 0, filter->collision, filter->events};
    for (unsigned channel = 0; channel < OVL_CHANNEL_COUNT; channel++) {
        packed.meets |= (uint32_t)(filter->responses[channel] != OVL_IGNORE) << channel;
        packed.blocks |= (uint32_t)(filter->responses[channel] == OVL_BLOCK) << channel;
    }
    return packed;
}

ovl_filter ovl_unpack_filter(ovl_packed_filter packed)
{
    ovl_filter filter = {(uint8_t)packed.channel, packed.collision, packed.events, {0}};
    for (unsigned channel = 0; channel < OVL_CHANNEL_COUNT; channel++)
        filter.responses[channel] = (uint8_t)((packed.meets >> channel & 1) + (packed.blocks >> channel & 1));
    return filter;
}

void ovl_store_shape(ovl_scene *scene, uint32_t component, const ovl_shape *shape,
                     const ovl_geometry *geometry)
{
    OVL_ASSERT((shape->kind == OVL_SHAPE_GEOMETRY) == (geometry != NULL));
    ovl_will_change_body(scene, component);
    // A capsule wider than it is tall must remember its radius, in case it is stretched later.
    bool squat = shape->kind == OVL_SHAPE_CAPSULE && shape->size.x > shape->size.z;
    if (squat || geometry || ovl_has(scene, component, OVL_HAS_NODE)) {
        ovl_node *node = ovl_ensure_node(scene, component);
        if (!node)
            return;
        ovl_retain_geometry(geometry);
        ovl_release_geometry(node->geometry);
        node->geometry = geometry;
        node->shape_size = shape->size;
    }
    ovl_set_flag(scene, component, OVL_SHAPE_BITS, false);
    ovl_set_flag(scene, component, shape->kind, true);
    scene->bodies.items[component].size = ovl_scaled_size(shape, ovl_body_transform(scene, component).scale);
}

void ovl_store_filter(ovl_scene *scene, uint32_t component, ovl_packed_filter filter)
{
    ovl_set_flag(scene, component, OVL_COLLISION, filter.collision);
    ovl_set_flag(scene, component, OVL_EVENTS, filter.events);
    ovl_pairing *pairing = &scene->pairings.items[component];
    pairing->meets = filter.meets;
    pairing->blocks = filter.blocks;
    pairing->channel = filter.channel % OVL_CHANNEL_COUNT;
}

void ovl_store_ignores(ovl_scene *scene, uint32_t component, const ovl_actor *actors, size_t count)
{
    if (count == 0 && !scene->pairings.items[component].has_ignores)
        return;
    ovl_extras *extras = ovl_ensure_extras(scene, component);
    if (!extras)
        return;
    extras->ignores.count = 0;
    ovl_block_append(scene->memory, &scene->pool, &extras->ignores, actors, count, sizeof *actors);
    index_ignores(scene, extras);
    ovl_edit_state(scene, component);
    scene->pairings.items[component].has_ignores = extras->ignores.count > 0;
}

void ovl_collision_changed(ovl_scene *scene, uint32_t component)
{
    const ovl_actor_record *actor = &scene->actors.items[ovl_actor_of(scene, component)];
    bool solid = ovl_kind_of(scene, component) != OVL_SHAPE_NONE &&
                 ovl_has(scene, component, OVL_COLLISION) && actor->collision && actor->playing;
    if (component < scene->history.marks.count && solid != ovl_has(scene, component, OVL_SOLID))
        ovl_will_change_solidity(scene, component);
    ovl_set_flag(scene, component, OVL_SOLID, solid);
    bool tracked = solid && ovl_has(scene, component, OVL_EVENTS);
    scene->pairings.items[component].tracked = (uint32_t)tracked << scene->pairings.items[component].channel;
    OVL_PUSH(scene->memory, scene->changed, component | OVL_ALTERED);
}
