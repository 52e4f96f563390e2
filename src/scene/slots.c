// Taking and giving back the slots of actors, components and rigs.
#include "scene/scene.h"

static uint32_t take_spare(ovl_indices *spare)
{
    return spare->count ? spare->items[--spare->count] : OVL_NONE;
}

uint32_t ovl_add_actor(ovl_scene *scene, const ovl_actor_def *def)
{
    uint32_t actor = take_spare(&scene->spare_actors);
    if (actor == OVL_NONE) {
        actor = (uint32_t)scene->actors.count;
        OVL_PUSH(scene->memory, scene->actors, (ovl_actor_record){.generation = 1});
    }
    if (ovl_failed(scene->memory))
        return OVL_NONE;
    ovl_actor_record *record = &scene->actors.items[actor];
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

static uint32_t add_slot(ovl_scene *scene)
{
    ovl_memory *memory = scene->memory;
    OVL_PUSH(memory, scene->states, (ovl_state){.generation = 1});
    OVL_PUSH(memory, scene->bodies, (ovl_body){{0, 0, 0}, {0, 0, 0}});
    OVL_PUSH(memory, scene->goals, (ovl_vec3){0, 0, 0});
    OVL_PUSH(memory, scene->pairings, (ovl_pairing){0});
    OVL_PUSH(memory, scene->orders, 0);
    OVL_PUSH(memory, scene->rig_indices, OVL_NONE);
    OVL_PUSH(memory, scene->fellows, (ovl_siblings){OVL_NONE, OVL_NONE});
    OVL_PUSH(memory, scene->edited, 0);
    ovl_broadphase_extend(&scene->broadphase);
    return (uint32_t)scene->states.count - 1;
}

// After four thousand million creations, closes the gaps that destroyed components have left.
static void renumber(ovl_scene *scene)
{
    ovl_tree *tree = &scene->broadphase.tree;
    size_t count = scene->orders.count;
    if (!ovl_sorter_reset(scene->memory, tree->workers, &tree->sorter, count))
        return;
    for (uint32_t slot = 0; slot < count; slot++)
        tree->sorter.keyed.items[slot] = ovl_keyed(scene->orders.items[slot], slot);
    ovl_sort(tree->workers, &tree->sorter, 0, count, 32);
    for (uint32_t rank = 0; rank < count; rank++)
        scene->orders.items[ovl_value_of(tree->sorter.keyed.items[rank])] = rank;
    scene->counts.next_order = (uint32_t)count;
}

uint32_t ovl_add_component(ovl_scene *scene, uint32_t actor, ovl_vec3 position)
{
    if (scene->counts.next_order == UINT32_MAX)
        renumber(scene);
    uint32_t component = take_spare(&scene->spare_components);
    if (component == OVL_NONE)
        component = add_slot(scene);
    if (ovl_failed(scene->memory))
        return OVL_NONE;

    ovl_actor_record *owner = &scene->actors.items[actor];
    scene->states.items[component].flags = OVL_ALIVE;
    scene->bodies.items[component] = (ovl_body){position, {0, 0, 0}};
    scene->pairings.items[component] =
        (ovl_pairing){.actor = actor & 0xFFFFFF, .self_overlap = owner->self_overlap};
    scene->orders.items[component] = scene->counts.next_order++;
    scene->fellows.items[component] = (ovl_siblings){owner->last, OVL_NONE};
    *(owner->last == OVL_NONE ? &owner->first : &scene->fellows.items[owner->last].next) = component;
    owner->last = component;
    scene->counts.components++;
    return component;
}

ovl_rig *ovl_ensure_rig(ovl_scene *scene, uint32_t component)
{
    if (ovl_has(scene, component, OVL_RIGGED))
        return ovl_rig_of(scene, component);
    uint32_t index = take_spare(&scene->spare_rigs);
    if (index == OVL_NONE) {
        if (!OVL_RESERVE_MORE(scene->memory, scene->rigs, 1))
            return NULL;
        index = (uint32_t)scene->rigs.count++;
    }
    const ovl_body *body = &scene->bodies.items[component];
    ovl_transform transform = ovl_identity();
    transform.position = body->position;
    scene->rigs.items[index] = (ovl_rig){.parent = OVL_NONE,
                                         .first_child = OVL_NONE,
                                         .last_child = OVL_NONE,
                                         .siblings = {OVL_NONE, OVL_NONE},
                                         .socket = OVL_NO_SOCKET,
                                         .lead = component,
                                         .first_change = OVL_NONE,
                                         .body_rotation = transform.rotation,
                                         .relative = transform,
                                         .published = transform,
                                         .body_scale = transform.scale,
                                         .shape_size = body->size};
    scene->rig_indices.items[component] = index;
    ovl_set_flag(scene, component, OVL_RIGGED, true);
    return &scene->rigs.items[index];
}

static void release_rig(ovl_scene *scene, uint32_t component)
{
    ovl_rig *rig = ovl_rig_of(scene, component);
    scene->counts.open_scopes -= rig->scopes.count;
    scene->counts.deferring -= ovl_has(scene, component, OVL_DEFERRING);
    ovl_block *blocks[] = {&rig->bones, &rig->ignored, &rig->scopes, &rig->touches, &rig->hits};
    for (size_t i = 0; i < sizeof blocks / sizeof(ovl_block *); i++)
        ovl_block_free(&scene->pool, blocks[i]);
    OVL_PUSH(scene->memory, scene->spare_rigs, scene->rig_indices.items[component]);
}

void ovl_retire_component(ovl_scene *scene, uint32_t component)
{
    ovl_actor_record *owner = &scene->actors.items[ovl_actor_of(scene, component)];
    ovl_siblings *fellows = scene->fellows.items, own = fellows[component];
    *(own.previous == OVL_NONE ? &owner->first : &fellows[own.previous].next) = own.next;
    *(own.next == OVL_NONE ? &owner->last : &fellows[own.next].previous) = own.previous;

    if (ovl_has(scene, component, OVL_RIGGED))
        release_rig(scene, component);
    ovl_state *state = &scene->states.items[component];
    *state = (ovl_state){.generation = state->generation + 1, .listed = state->listed};
    scene->pairings.items[component].tracked = 0;
    scene->broadphase.tree.proxies.items[component].asks = false;
    scene->edited.items[component] = ++scene->counts.edits;
    ovl_broadphase_remove(&scene->broadphase, component);
    scene->counts.components--;
    scene->counts.disturbed = true;
    OVL_PUSH(scene->memory, scene->dead_components, component);
}

void ovl_retire_actor(ovl_scene *scene, uint32_t actor)
{
    scene->actors.items[actor].alive = false;
    scene->actors.items[actor].generation++;
    scene->counts.actors--;
    OVL_PUSH(scene->memory, scene->dead_actors, actor);
}

// A slot whose generations have run out is never used again, so no handle comes back to life.
void ovl_reclaim(ovl_scene *scene)
{
    for (size_t i = 0; i < scene->dead_components.count; i++)
        if (scene->states.items[scene->dead_components.items[i]].generation != 0)
            OVL_PUSH(scene->memory, scene->spare_components, scene->dead_components.items[i]);
    for (size_t i = 0; i < scene->dead_actors.count; i++)
        if (scene->actors.items[scene->dead_actors.items[i]].generation != 0)
            OVL_PUSH(scene->memory, scene->spare_actors, scene->dead_actors.items[i]);
    scene->dead_components.count = scene->dead_actors.count = 0;
}

void ovl_sort_by_creation(const ovl_scene *scene, ovl_sorter *sorter, uint32_t *components, size_t count)
{
    ovl_workers *workers = scene->broadphase.tree.workers;
    if (count < 2 || !ovl_sorter_reset(scene->memory, workers, sorter, count))
        return;
    for (size_t i = 0; i < count; i++)
        sorter->keyed.items[i] = ovl_keyed(scene->orders.items[components[i]], components[i]);
    ovl_sort(workers, sorter, 0, count, ovl_bit_width(scene->counts.next_order));
    for (size_t i = 0; i < count; i++)
        components[i] = ovl_value_of(sorter->keyed.items[i]);
}
