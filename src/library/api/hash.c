// The state hash. It reads what the behaviour names, field by field, and nothing of how that is stored, so a
// world that has been through a save file has the same.
#include "api/world.h"
#include "base/mix.h"
#include "mesh/geometry.h"

static void add_pair(uint64_t *hash, uint32_t first, uint32_t second)
{
    ovl_mix(hash, (uint64_t)first << 32 | second);
}

// Zero has two spellings, and NaN has many that differ between processors.
static void add_number(uint64_t *hash, double number)
{
    uint64_t bits = isnan(number) ? 1U : 0U;
    if (islessgreater(number, 0))
        memcpy(&bits, &number, sizeof bits);
    ovl_mix(hash, bits);
}

static void add_vector(uint64_t *hash, ovl_vec3 vector)
{
    add_number(hash, vector.x);
    add_number(hash, vector.y);
    add_number(hash, vector.z);
}

static void add_rotation(uint64_t *hash, ovl_quat rotation)
{
    add_vector(hash, (ovl_vec3){rotation.x, rotation.y, rotation.z});
    add_number(hash, rotation.w);
}

static void add_transform(uint64_t *hash, const ovl_transform *transform)
{
    add_vector(hash, transform->position);
    add_rotation(hash, transform->rotation);
    add_vector(hash, transform->scale);
}

static void add_indices(uint64_t *hash, const uint32_t *indices, size_t count)
{
    ovl_mix(hash, count);
    for (size_t i = 0; i < count; i++)
        ovl_mix(hash, indices[i]);
}

static void add_hits(uint64_t *hash, const ovl_scene *scene, const ovl_block *block)
{
    const ovl_hit *hits = ovl_block_items(&scene->pool, block);
    ovl_mix(hash, block->count);
    for (uint32_t i = 0; i < block->count; i++) {
        add_pair(hash, hits[i].component.index, hits[i].component.generation);
        add_number(hash, hits[i].contact.time);
        add_vector(hash, hits[i].contact.location);
        add_vector(hash, hits[i].contact.normal);
    }
}

static void add_actors(uint64_t *hash, const ovl_scene *scene, const ovl_block *block)
{
    const ovl_actor *actors = ovl_block_items(&scene->pool, block);
    ovl_mix(hash, block->count);
    for (uint32_t i = 0; i < block->count; i++)
        add_pair(hash, actors[i].index, actors[i].generation);
}

static void add_scopes(uint64_t *hash, const ovl_scene *scene, const ovl_extras *extras)
{
    const ovl_scope *scopes = ovl_block_items(&scene->pool, &extras->scopes);
    ovl_mix(hash, extras->scopes.count);
    for (uint32_t i = 0; i < extras->scopes.count; i++) {
        add_transform(hash, &scopes[i].saved);
        add_pair(hash, scopes[i].first_touch, scopes[i].first_hit);
        ovl_mix(hash,
                (uint64_t)(scopes[i].deferred | scopes[i].require_events << 1 | scopes[i].teleport << 2));
    }
    add_hits(hash, scene, &extras->touches);
    add_hits(hash, scene, &extras->hits);
}

// Each part is added only if it is in use, so an empty record counts for the same as none.
static void add_extras(uint64_t *hash, const ovl_scene *scene, uint32_t slot)
{
    const ovl_extras *extras = ovl_extras_of(scene, slot);
    if (ovl_has(scene, slot, OVL_LAGGING)) {
        ovl_transform published = ovl_transform_of(scene, slot, OVL_PUBLISHED);
        add_transform(hash, &published);
    }
    if (extras->ignores.count > 0)
        add_actors(hash, scene, &extras->ignores);
    if (scene->states.items[slot].queued & OVL_QUEUED_SWEEP && extras->sweep_ignores.count > 0)
        add_actors(hash, scene, &extras->sweep_ignores);
    const ovl_transform *bones = ovl_block_items(&scene->pool, &extras->bones);
    for (uint32_t i = 0; i < extras->bones.count; i++)
        add_transform(hash, &bones[i]);
    if (extras->scopes.count > 0)
        add_scopes(hash, scene, extras);
}

// Likewise only what differs from a component with no node.
static void add_node(uint64_t *hash, const ovl_scene *scene, uint32_t slot, const ovl_transform *body)
{
    const ovl_node *node = ovl_node_of(scene, slot);
    if (ovl_parent_of(scene, slot) != OVL_NONE) {
        add_pair(hash, ovl_parent_of(scene, slot), (uint32_t)node->socket);
        ovl_mix(hash, node->siblings.next);
    }
    if (!ovl_same_vector(node->relative.position, body->position) ||
        !ovl_same_rotation(node->relative.rotation, body->rotation) ||
        !ovl_same_vector(node->relative.scale, body->scale))
        add_transform(hash, &node->relative);
    if (!ovl_is_unit_scale(body->scale))
        add_vector(hash, body->scale);
    if (scene->states.items[slot].queued & OVL_SCALE && !ovl_is_unit_scale(node->queued_scale))
        add_vector(hash, node->queued_scale);
    if (node->geometry)
        ovl_mix(hash, node->geometry->info.hash);
    add_extras(hash, scene, slot);
}

static uint64_t hash_component(const ovl_scene *scene, uint32_t slot)
{
    const unsigned storage = OVL_TRUSTED | OVL_TURNED | OVL_SCALED | OVL_HAS_NODE;
    const ovl_state *state = &scene->states.items[slot];
    uint64_t hash = 1;
    add_pair(&hash, state->generation, (state->flags & ~storage) << 8 | state->queued);
    if (!(state->flags & OVL_ALIVE))
        return hash;
    const ovl_pairing *pairing = &scene->pairings.items[slot];
    ovl_transform body = ovl_body_transform(scene, slot);
    add_pair(&hash, pairing->meets, pairing->blocks);
    add_pair(&hash, pairing->actor, pairing->channel);
    ovl_mix(&hash, scene->orders.items[slot]);
    add_vector(&hash, body.position);
    add_vector(&hash, ovl_shape_of(scene, slot).size);
    if (!ovl_is_no_rotation(body.rotation))
        add_rotation(&hash, body.rotation);
    if (state->queued & OVL_POSITION)
        add_vector(&hash, scene->goals.items[slot]);
    if (state->queued & OVL_ROTATION)
        add_rotation(&hash, scene->queued_rotations.items[slot]);
    if (state->flags & OVL_HAS_NODE)
        add_node(&hash, scene, slot, &body);
    const ovl_overlap_list *list = &scene->lists.items[slot];
    add_indices(&hash, ovl_list_items(scene, list), list->count);
    return hash;
}

static uint32_t flags_of(const ovl_actor_record *actor)
{
    if (!actor->alive)
        return 0;
    return (uint32_t)(1 | actor->playing << 1 | actor->collision << 2 | actor->self_overlap << 3 |
                      actor->sync << 4 | (actor->play_queued && !actor->playing) << 5);
}

uint64_t ovl_state_hash(const ovl_world *world)
{
    if (ovl_world_status(world) != OVL_OK)
        return 0;
    const ovl_scene *scene = &world->scene;
    uint64_t hash = 1;
    ovl_mix(&hash, (uint64_t)world->frame);
    add_pair(&hash, world->pull_back, (uint32_t)scene->states.count);
    add_number(&hash, world->centimetres_per_unit);
    // Each component has a chain of its own, so that the processor can work on several at once.
    for (uint32_t slot = 0; slot < scene->states.count; slot++)
        ovl_mix(&hash, hash_component(scene, slot));
    for (size_t slot = 0; slot < scene->actors.count; slot++)
        add_pair(&hash, scene->actors.items[slot].generation, flags_of(&scene->actors.items[slot]));
    // The order of the spare slots decides the handles to come.
    ovl_spares spare = scene->counts.spare_components;
    for (; spare.count > 0; spare.count--, spare.first = scene->actor_siblings.items[spare.first].next)
        ovl_mix(&hash, spare.first);
    for (spare = scene->counts.spare_actors; spare.count > 0;
         spare.count--, spare.first = scene->actors.items[spare.first].last)
        ovl_mix(&hash, spare.first);
    return hash ? hash : 1;
}
