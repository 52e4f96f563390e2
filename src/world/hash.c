// The state hash. It reads what the behaviour names, field by field, and nothing that only serves
// speed: the tree, the cache and the pools differ with the thread count.
#include "world/world.h"

// A step of SplitMix64's mixer; each is a bijection, so one differing word always shows.
static void add(uint64_t *hash, uint64_t word)
{
    uint64_t mixed = (*hash ^ word) * 0xBF58476D1CE4E5B9U;
    *hash = mixed ^ mixed >> 29;
}

static void add_pair(uint64_t *hash, uint32_t first, uint32_t second)
{
    add(hash, (uint64_t)first << 32 | second);
}

// Zero has two spellings, and NaN has many that differ between processors.
static void add_number(uint64_t *hash, double number)
{
    uint64_t bits = isnan(number) ? 1U : 0U;
    if (number < 0 || number > 0)
        memcpy(&bits, &number, sizeof bits);
    add(hash, bits);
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
    add(hash, count);
    for (size_t i = 0; i < count; i++)
        add(hash, indices[i]);
}

static void add_hits(uint64_t *hash, const ovl_scene *scene, const ovl_block *block)
{
    const ovl_hit *hits = ovl_block_items(&scene->pool, block);
    add(hash, block->count);
    for (uint32_t i = 0; i < block->count; i++) {
        add_pair(hash, hits[i].component.index, hits[i].component.generation);
        add_number(hash, hits[i].contact.time);
        add_vector(hash, hits[i].contact.location);
        add_vector(hash, hits[i].contact.normal);
    }
}

static void add_scopes(uint64_t *hash, const ovl_scene *scene, const ovl_rig *rig)
{
    const ovl_scope *scopes = ovl_block_items(&scene->pool, &rig->scopes);
    for (uint32_t i = 0; i < rig->scopes.count; i++) {
        add_transform(hash, &scopes[i].saved);
        add_pair(hash, scopes[i].first_touch, scopes[i].first_hit);
        add(hash, (uint64_t)(scopes[i].deferred | scopes[i].require_events << 1 | scopes[i].teleport << 2));
    }
    add_hits(hash, scene, &rig->touches);
    add_hits(hash, scene, &rig->hits);
}

static void add_rig(uint64_t *hash, const ovl_scene *scene, const ovl_rig *rig, unsigned queued)
{
    add_pair(hash, rig->parent, (uint32_t)rig->socket);
    add_pair(hash, rig->first_child, rig->siblings.next);
    add_transform(hash, &rig->relative);
    add_transform(hash, &rig->published);
    add_rotation(hash, rig->body_rotation);
    add_vector(hash, rig->body_scale);
    add_vector(hash, rig->shape_size);
    if (queued & OVL_ROTATION)
        add_rotation(hash, rig->queued_rotation);
    if (queued & OVL_SCALE)
        add_vector(hash, rig->queued_scale);

    const ovl_actor *ignored = ovl_block_items(&scene->pool, &rig->ignored);
    for (uint32_t i = 0; queued & OVL_QUEUED_SWEEP && i < rig->ignored.count; i++)
        add_pair(hash, ignored[i].index, ignored[i].generation);
    const ovl_transform *bones = ovl_block_items(&scene->pool, &rig->bones);
    for (uint32_t i = 0; i < rig->bones.count; i++)
        add_transform(hash, &bones[i]);
    add_pair(hash, rig->bones.count, rig->scopes.count);
    if (rig->scopes.count > 0)
        add_scopes(hash, scene, rig);
}

static uint64_t hash_component(const ovl_world *world, uint32_t slot)
{
    const ovl_scene *scene = &world->scene;
    const ovl_state *state = &scene->states.items[slot];
    uint64_t hash = 1;
    add_pair(&hash, state->generation, (uint32_t)state->flags << 8 | state->queued);
    if (!(state->flags & OVL_ALIVE))
        return hash;
    const ovl_pairing *pairing = &scene->pairings.items[slot];
    add_pair(&hash, pairing->meets, pairing->blocks);
    add_pair(&hash, pairing->actor, pairing->channel);
    add(&hash, scene->orders.items[slot]);
    add_vector(&hash, scene->bodies.items[slot].position);
    add_vector(&hash, scene->bodies.items[slot].size);
    if (state->queued & OVL_POSITION)
        add_vector(&hash, scene->goals.items[slot]);
    if (state->flags & OVL_RIGGED)
        add_rig(&hash, scene, ovl_rig_of(scene, slot), state->queued);
    ovl_party *party = &world->tracker.links.parties.items[slot];
    add_indices(&hash, ovl_list_of(&world->tracker.links, party), party->count);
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
    add(&hash, (uint64_t)world->frame);
    add_pair(&hash, world->pull_back, (uint32_t)scene->states.count);
    // Each component has a chain of its own, so that the processor can work on several at once.
    for (uint32_t slot = 0; slot < scene->states.count; slot++)
        add(&hash, hash_component(world, slot));
    for (size_t slot = 0; slot < scene->actors.count; slot++)
        add_pair(&hash, scene->actors.items[slot].generation, flags_of(&scene->actors.items[slot]));
    add_indices(&hash, scene->spare_components.items, scene->spare_components.count);
    add_indices(&hash, scene->spare_actors.items, scene->spare_actors.count);
    return hash ? hash : 1;
}
