// The one walk over logical state. Each function reads its fields from the scene, passes them, and when
// loading checks and stores them. To add a field, add it here, and its bytes to docs/binary-formats.md.
#pragma once

#include "scene/checks.h"
#include "scene/links.h"
#include "scene/order.h"
#include "scene/scopes.h"
#include "serial/character_walk.h"
#include "serial/history_walk.h"

// The fewest bytes that each can take.
enum {
    LEAST_ACTOR_BYTES = 4,
    LEAST_COMPONENT_BYTES = 12
};

// About how many bytes each takes in a world, the broadphase's share included, for the load limit.
enum {
    ACTOR_SLOT_MEMORY = 32,
    COMPONENT_SLOT_MEMORY = 256,
    COMPONENT_MEMORY = 512, // on top of its slot's
    LINK_END_MEMORY = 32
};

typedef struct census {
    uint32_t created; // components, ever
    size_t actors, vacant_actors, components, vacant_components;
} census;

// Returns whether the world remembers.
OVL_SPECIALISED bool pass_settings(ovl_pass *self)
{
    ovl_settings settings = self->scene->settings;
    ovl_pass_i64(self, &settings.frame);
    bool remembers = settings.history > 0;
    OVL_PASS_FLAGS(self, &settings.pull_back, &remembers);
    ovl_pass_number(self, &settings.centimetres_per_unit);
    if (OVL_LOADS_IF(self, ovl_check_centimetres_per_unit(NULL, settings.centimetres_per_unit) == OVL_OK,
                     "centimetres_per_unit is out of range"))
        self->scene->settings = settings;
    return remembers;
}

OVL_SPECIALISED census pass_census(ovl_pass *self)
{
    const ovl_scene_counts *counts = &self->scene->counts;
    census all = {counts->next_order, counts->actors, self->scene->actors.count - counts->actors,
                  counts->components, self->scene->states.count - counts->components};
    ovl_pass_u32(self, &all.created);
    ovl_pass_count(self, &all.actors, LEAST_ACTOR_BYTES);
    ovl_pass_count(self, &all.vacant_actors, 1);
    ovl_pass_count(self, &all.components, LEAST_COMPONENT_BYTES);
    ovl_pass_count(self, &all.vacant_components, 1);
    size_t actor_slots = all.actors + all.vacant_actors, slots = all.components + all.vacant_components;
    if (OVL_LOADS_IF(self,
                     all.actors <= OVL_MAX_COMPONENTS && all.components <= OVL_MAX_COMPONENTS &&
                         actor_slots <= OVL_MOST_SLOTS && slots <= OVL_MOST_SLOTS,
                     "it has more actors or components than a world can") &&
        ovl_claim_memory(self->coder, (uint64_t)actor_slots * ACTOR_SLOT_MEMORY +
                                          (uint64_t)slots * COMPONENT_SLOT_MEMORY +
                                          (uint64_t)all.components * COMPONENT_MEMORY))
        ovl_add_retired_slots(self->scene, actor_slots, slots);
    return all;
}

// When loading, makes a slot the next to be used, if it has not been mentioned before.
OVL_SPECIALISED bool offer_slot(ovl_pass *self, ovl_side side, bool is_actor)
{
    ovl_scene *scene = self->scene;
    uint32_t slot = side.component.index;
    if (is_actor &&
        OVL_LOADS_IF(self, slot < scene->actors.count && scene->actors.items[slot].generation == 0,
                     "an actor's slot is out of range, or comes twice"))
        ovl_offer_actor_slot(scene, side.actor);
    if (!is_actor &&
        OVL_LOADS_IF(self, slot < scene->states.count && scene->states.items[slot].generation == 0,
                     "a component's slot is out of range, or comes twice"))
        ovl_offer_component_slot(scene, side.component);
    return ovl_loads(self);
}

OVL_SPECIALISED void pass_actor(ovl_pass *self, uint32_t slot, const ovl_actor_record *actor)
{
    ovl_side side = {.actor = {slot, actor->generation}, actor->user_data};
    ovl_actor_def def = {sizeof def, actor->playing, actor->collision, actor->self_overlap, actor->sync, 0};
    bool play_queued = actor->play_queued && !actor->playing;
    ovl_pass_side(self, &side, true, false);
    OVL_PASS_FLAGS(self, &def.playing, &def.collision, &def.self_overlap, &def.sync, &play_queued);
    def.user_data = side.user_data;
    if (!OVL_LOADS_IF(self, side.actor.generation != 0, "an actor's handle is null") ||
        !offer_slot(self, side, true) || ovl_add_actor(self->scene, &def) == OVL_NONE)
        return;
    if (play_queued && !def.playing)
        ovl_queue_play(self->scene, side.actor.index);
}

// Returns the component's slot, which when loading it makes. Its creation order is given as the number
// skipped since `*next_order`.
OVL_SPECIALISED uint32_t pass_identity(ovl_pass *self, uint32_t slot, uint32_t *next_order, uint32_t created)
{
    ovl_scene *scene = self->scene;
    ovl_side side = {0};
    uint32_t actor = 0, skipped = 0;
    if (!ovl_is_loading(self)) {
        side = scene->lists.items[slot].self;
        actor = ovl_actor_of(scene, slot);
        skipped = scene->orders.items[slot] - *next_order;
    }
    ovl_pass_side(self, &side, false, false);
    ovl_pass_u32(self, &actor);
    ovl_pass_u32(self, &skipped);
    uint64_t order = (uint64_t)*next_order + skipped;
    *next_order = (uint32_t)order + 1;
    if (!OVL_LOADS_IF(self, side.component.generation != 0, "a component's handle is null") ||
        !OVL_LOADS_IF(self, actor < scene->actors.count && scene->actors.items[actor].alive,
                      "a component's actor does not exist") ||
        !OVL_LOADS_IF(self, order < created, "the creation order is out of range") ||
        !offer_slot(self, side, false))
        return slot;
    scene->counts.next_order = (uint32_t)order;
    return ovl_add_component(scene, actor, side.user_data);
}

OVL_SPECIALISED void pass_collision(ovl_pass *self, uint32_t slot)
{
    ovl_scene *scene = self->scene;
    ovl_shape shape = ovl_shape_of(scene, slot);
    const ovl_geometry *geometry = ovl_geometry_of(scene, slot);
    ovl_packed_filter filter = ovl_filter_of(scene, slot);
    ovl_pass_shape(self, &shape, &geometry);
    ovl_pass_filter(self, &filter);
    if (!OVL_LOADS_IF(self, ovl_accept_component_shape(NULL, &shape, geometry) == OVL_OK,
                      "a shape's size is out of range"))
        return;
    ovl_store_shape(scene, slot, &shape, geometry);
    ovl_store_filter(scene, slot, filter);
    ovl_collision_changed(scene, slot);
}

// What is so of a component. The middle three say which of its fields follow.
typedef struct marks {
    bool kinematic, lagging, missed_publish, trusted;
    bool has_relative, queued, has_extras;
    bool held_back, character, flip_queued;
} marks;

// A save keeps the sign of a zero, and the hash must not see it.
OVL_SPECIALISED bool differs_from_body(const ovl_pass *self, uint32_t slot)
{
    ovl_transform body = ovl_body_transform(self->scene, slot);
    const ovl_transform *relative = &ovl_node_of(self->scene, slot)->relative;
    if (!OVL_HASHES)
        return !ovl_same_bits(relative, &body);
    return !ovl_same_vector(relative->position, body.position) ||
           !ovl_same_rotation(relative->rotation, body.rotation) ||
           !ovl_same_vector(relative->scale, body.scale);
}

OVL_SPECIALISED marks pass_marks(ovl_pass *self, uint32_t slot)
{
    const ovl_scene *scene = self->scene;
    const ovl_extras *extras = ovl_extras_of(scene, slot);
    marks is = {ovl_has(scene, slot, OVL_KINEMATIC),
                ovl_has(scene, slot, OVL_LAGGING),
                ovl_has(scene, slot, OVL_MISSED_PUBLISH),
                ovl_has(scene, slot, OVL_TRUSTED),
                ovl_has(scene, slot, OVL_HAS_NODE) && differs_from_body(self, slot),
                scene->states.items[slot].queued != 0,
                extras->ignores.count + extras->bones.count + extras->scopes.count > 0,
                ovl_has(scene, slot, OVL_HELD_BACK),
                ovl_is_character(scene, slot),
                ovl_is_flip_queued(scene, slot)};
    OVL_PASS_FLAGS(self, &is.kinematic, &is.lagging, &is.missed_publish, &is.trusted, &is.has_relative,
                   &is.queued, &is.has_extras, &is.held_back, &is.character, &is.flip_queued);
    (void)OVL_LOADS_IF(self, !(is.held_back || is.flip_queued) || self->coder->version >= 2,
                       "a component has an unknown flag");
    return is;
}

// A component that is being loaded has no parent yet, so whatever is written is also its pose.
OVL_SPECIALISED void pass_transforms(ovl_pass *self, uint32_t slot, marks is)
{
    ovl_scene *scene = self->scene;
    ovl_transform body = ovl_body_transform(scene, slot);
    ovl_pass_transform(self, &body, OVL_ALL_PARTS);
    ovl_transform published = is.lagging ? ovl_transform_of(scene, slot, OVL_PUBLISHED) : body;
    ovl_transform relative = is.has_relative ? ovl_transform_of(scene, slot, OVL_RELATIVE) : body;
    if (is.lagging)
        ovl_pass_transform(self, &published, OVL_ALL_PARTS);
    if (is.has_relative)
        ovl_pass_transform(self, &relative, OVL_ALL_PARTS);
    if (!OVL_LOADS_IF(self,
                      ovl_is_possible_transform(&body) && ovl_is_possible_transform(&published) &&
                          ovl_is_possible_transform(&relative),
                      "a transform is out of range"))
        return;
    if ((is.kinematic || is.lagging || is.has_relative || !ovl_is_in_range(body.position)) &&
        !ovl_ensure_node(scene, slot))
        return;
    ovl_write_parts(scene, slot, &body, OVL_ALL_PARTS, OVL_ALL_PARTS);
    ovl_publish(scene, slot, OVL_PUBLISH_TELEPORT);
    if (is.lagging) {
        ovl_write_parts(scene, slot, &published, OVL_ALL_PARTS, OVL_ALL_PARTS);
        ovl_publish(scene, slot, OVL_PUBLISH_LATE);
        ovl_pin_published(scene, slot);
    }
    if (is.lagging || is.has_relative)
        ovl_write_parts(scene, slot, &relative, OVL_ALL_PARTS, OVL_ALL_PARTS);
}

OVL_SPECIALISED void pass_queued_move(ovl_pass *self, uint32_t slot)
{
    ovl_queued_move move = ovl_queued_move_of(self->scene, slot);
    ovl_pass_choice(self, &move.parts, OVL_ALL_PARTS + 1);
    ovl_pass_choice(self, &move.relative_parts, OVL_ALL_PARTS + 1);
    OVL_PASS_FLAGS(self, &move.sweep, &move.teleport, &move.walk);
    ovl_pass_transform(self, &move.goal, move.parts);
    if (move.sweep)
        move.ignore =
            ovl_pass_list(self, move.ignore, &move.ignore_count, sizeof *move.ignore, ovl_pass_handle);
    if (move.walk)
        pass_queued_walk(self, slot);
    if (!OVL_LOADS_IF(self, ovl_are_given_transforms(&move.goal, 1), "a transform is out of range") ||
        !OVL_LOADS_IF(self, ovl_is_possible_move(&move), "a queued move contradicts itself"))
        return;
    for (int relative = 0; relative < 2 && move.parts; relative++) {
        ovl_move_def def = ovl_move_in_space(&move, relative);
        ovl_store_queued_move(self->scene, slot, &def);
    }
}

OVL_SPECIALISED void pass_bone(ovl_pass *self, void *bone)
{
    ovl_pass_transform(self, bone, OVL_ALL_PARTS);
}

OVL_SPECIALISED void pass_scope(ovl_pass *self, void *item)
{
    ovl_scope *scope = item;
    OVL_PASS_FLAGS(self, &scope->deferred, &scope->require_events, &scope->teleport);
    ovl_pass_transform(self, &scope->saved, OVL_ALL_PARTS);
    ovl_pass_u32(self, &scope->first_touch);
    ovl_pass_u32(self, &scope->first_hit);
}

OVL_SPECIALISED void pass_hit(ovl_pass *self, void *item)
{
    ovl_hit *hit = item;
    ovl_pass_handle(self, &hit->component);
    ovl_pass_contact(self, &hit->contact);
}

// Passes `count` items of a block from `first` on, or when loading appends some. Returns how many.
OVL_SPECIALISED size_t pass_block(ovl_pass *self, ovl_block *block, size_t first, size_t count,
                                  size_t item_size, ovl_item_pass *pass_item)
{
    ovl_scene *scene = self->scene;
    const char *held = count ? (const char *)ovl_block_items(&scene->pool, block) + first * item_size : NULL;
    const void *items = ovl_pass_list(self, held, &count, item_size, pass_item);
    if (ovl_loads(self))
        ovl_block_append(scene->memory, &scene->pool, block, items, count, item_size);
    return count;
}

OVL_SPECIALISED void pass_extras(ovl_pass *self, uint32_t slot)
{
    ovl_scene *scene = self->scene;
    size_t ignore_count = ovl_extras_of(scene, slot)->ignores.count, bone_count = ovl_bone_count(scene, slot);
    const ovl_actor *ignores = ovl_block_items(&scene->pool, &ovl_extras_of(scene, slot)->ignores);
    ignores = ovl_pass_list(self, ignores, &ignore_count, sizeof *ignores, ovl_pass_handle);
    if (OVL_LOADS_IF(self, ignore_count <= OVL_MAX_IGNORES, "a component ignores too many actors") &&
        ovl_ensure_extras(scene, slot))
        ovl_store_ignores(scene, slot, ignores, ignore_count);
    if (!ovl_goes_on(self))
        return;
    ovl_extras *extras = (ovl_extras *)ovl_extras_of(scene, slot);
    size_t read = pass_block(self, &extras->bones, 0, bone_count, sizeof(ovl_transform), pass_bone);
    size_t edited =
        pass_block(self, &extras->bones, bone_count, bone_count, sizeof(ovl_transform), pass_bone);
    pass_block(self, &extras->scopes, 0, extras->scopes.count, sizeof(ovl_scope), pass_scope);
    pass_block(self, &extras->touches, 0, extras->touches.count, sizeof(ovl_hit), pass_hit);
    pass_block(self, &extras->hits, 0, extras->hits.count, sizeof(ovl_hit), pass_hit);
    if (!OVL_LOADS_IF(self, read == edited && read <= OVL_MAX_BONES,
                      "a component's two buffers of bones differ in length, or are too long") ||
        !OVL_LOADS_IF(self, ovl_are_given_transforms(ovl_block_items(&scene->pool, &extras->bones), 2 * read),
                      "a transform is out of range") ||
        !OVL_LOADS_IF(self,
                      ovl_are_possible_scopes(ovl_block_items(&scene->pool, &extras->scopes),
                                              extras->scopes.count, extras->touches.count,
                                              extras->hits.count),
                      "a component's scopes contradict each other"))
        return;
    scene->counts.open_scopes += extras->scopes.count;
    scene->counts.gathered_touches += extras->touches.count;
    ovl_set_deferring(scene, slot, extras->scopes.count > 0 && ovl_innermost_scope(scene, slot)->deferred);
}

OVL_SPECIALISED void pass_component(ovl_pass *self, uint32_t slot)
{
    ovl_scene *scene = self->scene;
    marks is = pass_marks(self, slot);
    pass_collision(self, slot);
    pass_transforms(self, slot, is);
    if (is.character)
        pass_character_settings(self, slot);
    if (is.queued)
        pass_queued_move(self, slot);
    if (is.has_extras)
        pass_extras(self, slot);
    if (is.flip_queued &&
        OVL_LOADS_IF(self, ovl_bone_count(scene, slot) > 0, "a flip is queued with no bones"))
        ovl_store_queued_flip(scene, slot);
    if (!OVL_LOADS_IF(self, !is.missed_publish || ovl_has(scene, slot, OVL_DEFERRING),
                      "a component's scopes contradict each other"))
        return;
    ovl_set_flag(scene, slot, OVL_KINEMATIC, is.kinematic);
    ovl_set_flag(scene, slot, OVL_MISSED_PUBLISH, is.missed_publish);
    ovl_set_trusted(scene, slot, is.trusted);
    if (is.held_back)
        ovl_mark_held_back(scene, slot);
    scene->changed.count = 0; // the broadphase will be built from the whole scene
}

OVL_SPECIALISED void pass_children(ovl_pass *self, uint32_t parent)
{
    ovl_scene *scene = self->scene;
    size_t count = 0;
    uint32_t child = ovl_first_child_of(scene, parent);
    for (uint32_t at = child; at != OVL_NONE; at = ovl_node_of(scene, at)->siblings.next)
        count++;
    ovl_pass_count(self, &count, 1);
    for (; count > 0 && ovl_goes_on(self); count--) {
        int32_t socket = ovl_is_loading(self) ? OVL_NO_SOCKET : ovl_socket_of(scene, child);
        ovl_pass_u32(self, &child);
        ovl_pass_socket(self, &socket);
        if (OVL_LOADS_IF(self, ovl_is_possible_child(scene, child, parent, socket),
                         "an attachment is impossible"))
            ovl_set_parent(scene, child, parent, socket);
        if (!ovl_is_loading(self))
            child = ovl_node_of(scene, child)->siblings.next;
    }
}

OVL_SPECIALISED void pass_overlaps(ovl_pass *self, uint32_t slot)
{
    ovl_scene *scene = self->scene;
    const ovl_overlap_list *list = &scene->lists.items[slot];
    size_t count = list->count;
    ovl_pass_count_of(self, &count, LINK_END_MEMORY);
    for (size_t at = 0; at < count && ovl_goes_on(self); at++) {
        uint32_t other = ovl_is_loading(self) ? 0 : ovl_list_items(scene, list)[at];
        ovl_pass_u32(self, &other);
        if (OVL_LOADS_IF(self,
                         ovl_is_living_slot(scene, other) && other != slot &&
                             !ovl_are_linked(scene, slot, other),
                         "an overlap list names something that it cannot"))
            ovl_append_link(scene, slot, other);
    }
}

OVL_SPECIALISED void pass_relations(ovl_pass *self, uint32_t slot)
{
    pass_children(self, slot);
    pass_overlaps(self, slot);
    if (ovl_is_character(self->scene, slot))
        pass_gait(self, slot);
}

// Once every list has been loaded, checks a component's links and counts those with later components.
OVL_SPECIALISED void adopt_links(ovl_pass *self, uint32_t slot)
{
    ovl_scene *scene = self->scene;
    const ovl_overlap_list *list = &scene->lists.items[slot];
    for (uint32_t at = 0; at < list->count; at++) {
        uint32_t other = ovl_list_items(scene, list)[at];
        if (OVL_LOADS_IF(self, ovl_are_linked(scene, other, slot),
                         "a link is in only one of its two overlap lists") &&
            slot < other)
            ovl_count_link(scene, list, &scene->lists.items[other]);
    }
    (void)OVL_LOADS_IF(self, ovl_are_links_possible(scene, slot), "a linked pair may not overlap");
}

static inline uint32_t generation_of(const ovl_scene *scene, uint32_t slot, bool is_actor)
{
    return is_actor ? scene->actors.items[slot].generation : scene->states.items[slot].generation;
}

// Each is the handle that the slot will have next: first the spare ones, in the order that they will be
// used, and then those whose generations have run out.
OVL_SPECIALISED void pass_vacant_slots(ovl_pass *self, size_t count, bool of_actors)
{
    const ovl_scene *scene = self->scene;
    bool loading = ovl_is_loading(self);
    ovl_side *read = loading ? ovl_list_room(self->coder, count, sizeof *read) : NULL;
    ovl_spares spares = of_actors ? scene->counts.spare_actors : scene->counts.spare_components;
    for (uint32_t i = 0, slot = spares.first, retired = 0; i < count && ovl_goes_on(self); i++) {
        if (!loading && i >= spares.count) {
            size_t slots = of_actors ? scene->actors.count : scene->states.count;
            while (retired < slots && generation_of(scene, retired, of_actors) != 0)
                retired++;
            if (retired == slots) // a handler is hashing, and the rest are still being destroyed
                break;
            slot = retired++;
        }
        ovl_component handle = {slot, loading ? 0 : generation_of(scene, slot, of_actors)};
        ovl_pass_handle(self, &handle);
        if (loading)
            read[i].component = handle;
        else
            slot = of_actors ? scene->actors.items[slot].last : scene->actor_siblings.items[slot].next;
    }
    while (loading && count-- > 0 && ovl_goes_on(self))
        offer_slot(self, read[count], of_actors);
}

// A save has the components in creation order, which `by_creation` lists, or when loading comes to list. A
// hash has no memory to sort them in, so it gives null and takes them by slot.
OVL_SPECIALISED void pass_scene(ovl_pass *self, ovl_indices *by_creation)
{
    ovl_scene *scene = self->scene;
    bool loading = ovl_is_loading(self);
    bool remembers = pass_settings(self);
    census all = pass_census(self);
    for (uint32_t slot = 0; slot < (loading ? all.actors : scene->actors.count) && ovl_goes_on(self); slot++)
        if (loading || scene->actors.items[slot].alive)
            pass_actor(self, slot, loading ? &(ovl_actor_record){0} : &scene->actors.items[slot]);

    for (uint32_t i = 0, next_order = 0;
         i < (OVL_HASHES ? scene->states.count : all.components) && ovl_goes_on(self); i++) {
        if (OVL_HASHES && !ovl_has(scene, i, OVL_ALIVE))
            continue;
        uint32_t slot = OVL_HASHES || loading ? i : by_creation->items[i];
        slot = pass_identity(self, slot, &next_order, all.created);
        if (ovl_goes_on(self))
            pass_component(self, slot);
        if (OVL_HASHES)
            pass_relations(self, slot);
        if (loading) {
            OVL_PUSH(scene->memory, *by_creation, slot);
            ovl_forget_lists(self->coder);
        }
    }
    // In a save these come last, as they name later components too.
    for (uint32_t i = 0; !OVL_HASHES && i < all.components && ovl_goes_on(self); i++)
        pass_relations(self, by_creation->items[i]);
    for (uint32_t i = 0; i < all.components && ovl_loads(self); i++)
        adopt_links(self, by_creation->items[i]);

    pass_vacant_slots(self, all.vacant_actors, true);
    pass_vacant_slots(self, all.vacant_components, false);
    if (loading)
        scene->counts.next_order = all.created;
    if (remembers)
        pass_history(self);
}
