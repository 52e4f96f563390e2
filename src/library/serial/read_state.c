// The records of a save into a world. They may be hostile, so each is checked before the scene is given it.
#include "api/arguments.h"
#include "scene/copy.h"
#include "scene/links.h"
#include "scene/queued_moves.h"
#include "serial/saved.h"
#include "serial/values.h"

// The state is built here, beside the world's own.
typedef struct loader {
    ovl_coder *coder;
    ovl_saved_settings settings;
    ovl_scene scene;
    ovl_event_log events;
    ovl_indices by_creation; // the components' slots
} loader;

static bool goes_on(loader *self)
{
    return ovl_failed(self->scene.memory) ? ovl_run_out_of_memory(self->coder) : ovl_is_sound(self->coder);
}

static bool require(loader *self, bool holds, const char *cause)
{
    return goes_on(self) && (holds || ovl_reject(self->coder, cause));
}

static bool read_settings(loader *self)
{
    ovl_saved_settings *settings = &self->settings;
    ovl_code_settings(self->coder, settings);
    size_t actor_slots = settings->actors + settings->vacant_actors;
    size_t component_slots = settings->components + settings->vacant_components;
    if (!require(self, ovl_check_centimetres_per_unit(NULL, settings->centimetres_per_unit) == OVL_OK,
                 "centimetres_per_unit is out of range") ||
        !require(self,
                 settings->actors <= OVL_MAX_COMPONENTS && settings->components <= OVL_MAX_COMPONENTS &&
                     actor_slots <= OVL_MOST_SLOTS && component_slots <= OVL_MOST_SLOTS,
                 "it has more actors or components than a world can"))
        return false;
    ovl_add_retired_slots(&self->scene, actor_slots, component_slots);
    return goes_on(self);
}

// Each makes a slot the next to be used, if it has not been mentioned before.
static bool offer_actor(loader *self, ovl_actor handle)
{
    ovl_scene *scene = &self->scene;
    if (!require(self,
                 handle.index < scene->actors.count && scene->actors.items[handle.index].generation == 0,
                 "an actor's slot is out of range, or comes twice"))
        return false;
    ovl_offer_actor_slot(scene, handle);
    return true;
}

static bool offer_component(loader *self, ovl_component handle)
{
    ovl_scene *scene = &self->scene;
    if (!require(self,
                 handle.index < scene->states.count && scene->states.items[handle.index].generation == 0,
                 "a component's slot is out of range, or comes twice"))
        return false;
    ovl_offer_component_slot(scene, handle);
    return true;
}

static void read_actor(loader *self)
{
    ovl_saved_actor saved = {0};
    ovl_code_saved_actor(self->coder, &saved);
    ovl_actor handle = saved.self.actor;
    if (!require(self, handle.generation != 0, "an actor's handle is null") || !offer_actor(self, handle))
        return;
    ovl_actor_def def = {sizeof def,         saved.playing, saved.collision,
                         saved.self_overlap, saved.sync,    saved.self.user_data};
    if (ovl_add_actor(&self->scene, &def) == OVL_NONE || !saved.play_queued || saved.playing)
        return;
    ovl_edit_actor(&self->scene, handle.index)->play_queued = true;
    OVL_PUSH(self->scene.memory, self->scene.queued_plays, handle);
}

// Products of rotations drift from unit length, but never by this much.
static bool is_rotation(ovl_quat q)
{
    if (!ovl_is_rotation(q) || !ovl_is_in_range((ovl_vec3){q.x, q.y, q.z}) || fabs(q.w) > 2)
        return false;
    return fabs(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < 1e-6;
}

// A deep hierarchy can multiply positions and scales past any limit, so only what a caller gave has one.
static bool is_given_transform(const ovl_transform *transform)
{
    return ovl_check_transform(NULL, transform, OVL_ALL_PARTS) == OVL_OK && is_rotation(transform->rotation);
}

static bool are_transforms_valid(const ovl_saved_component *saved)
{
    bool valid = is_rotation(saved->body.rotation) && is_rotation(saved->published.rotation) &&
                 is_rotation(saved->relative.rotation) &&
                 (!saved->queued.parts || is_given_transform(&saved->queued.goal));
    for (uint32_t i = 0; i < saved->bone_count; i++)
        valid = valid && is_given_transform(&saved->bones[i]) && is_given_transform(&saved->edited_bones[i]);
    for (size_t i = 0; i < saved->scope_count; i++)
        valid = valid && is_rotation(saved->scopes[i].saved.rotation);
    return valid;
}

static bool is_queued_move_valid(const ovl_saved_move *move)
{
    return !(move->relative_parts & ~move->parts) &&
           (!move->sweep || move->parts & ~move->relative_parts & OVL_POSITION);
}

static bool is_deferring(const ovl_saved_component *saved)
{
    return saved->scope_count > 0 && saved->scopes[saved->scope_count - 1].deferred;
}

// A scope inside a deferred one is deferred, and only those gather anything.
static bool are_scopes_valid(const ovl_saved_component *saved)
{
    ovl_scope outer = {.deferred = false};
    for (size_t i = 0; i < saved->scope_count; outer = saved->scopes[i++]) {
        const ovl_scope *scope = &saved->scopes[i];
        if (outer.deferred ? !scope->deferred || scope->first_touch < outer.first_touch ||
                                 scope->first_hit < outer.first_hit
                           : scope->first_touch > 0 || scope->first_hit > 0)
            return false;
    }
    if (!is_deferring(saved) && (saved->missed_publish || saved->touch_count + saved->hit_count > 0))
        return false;
    return saved->scope_count <= OVL_MAX_SCOPE_DEPTH && outer.first_touch <= saved->touch_count &&
           outer.first_hit <= saved->hit_count;
}

static bool check_component(loader *self, ovl_saved_component *saved)
{
    const ovl_scene *scene = &self->scene;
    return require(self, saved->self.component.generation != 0, "a component's handle is null") &&
           require(self, saved->actor < scene->actors.count && scene->actors.items[saved->actor].alive,
                   "a component's actor does not exist") &&
           require(self, ovl_accept_component_shape(NULL, &saved->shape, saved->geometry) == OVL_OK,
                   "a shape's size is out of range") &&
           require(self, saved->order >= scene->counts.next_order && saved->order < self->settings.created,
                   "the creation order is out of range") &&
           require(self, saved->ignore_count <= OVL_MAX_IGNORES, "a component ignores too many actors") &&
           require(self, are_transforms_valid(saved), "a transform is out of range") &&
           require(self, is_queued_move_valid(&saved->queued), "a queued move contradicts itself") &&
           require(self, are_scopes_valid(saved), "a component's scopes contradict each other");
}

// It has no parent yet, so whatever is written is also its pose, and can be published.
static void place_component(ovl_scene *scene, uint32_t slot, const ovl_saved_component *saved)
{
    bool displaced = !ovl_same_bits(&saved->relative, &saved->body);
    bool far = !ovl_is_in_range(saved->body.position);
    if ((saved->kinematic || saved->lagging || displaced || far) && !ovl_ensure_node(scene, slot))
        return;
    ovl_set_flag(scene, slot, OVL_KINEMATIC, saved->kinematic);
    ovl_write_parts(scene, slot, &saved->body, OVL_ALL_PARTS, OVL_ALL_PARTS);
    ovl_publish(scene, slot, OVL_PUBLISH_TELEPORT);
    if (saved->lagging) {
        ovl_write_parts(scene, slot, &saved->published, OVL_ALL_PARTS, OVL_ALL_PARTS);
        ovl_publish(scene, slot, OVL_PUBLISH_LATE);
        ovl_pin_published(scene, slot);
    }
    if (saved->lagging || displaced)
        ovl_write_parts(scene, slot, &saved->relative, OVL_ALL_PARTS, OVL_ALL_PARTS);
}

static void store_rare_parts(ovl_scene *scene, uint32_t slot, const ovl_saved_component *saved)
{
    ovl_extras *extras = ovl_ensure_extras(scene, slot);
    if (!extras)
        return;
    ovl_memory *memory = scene->memory;
    ovl_pool *pool = &scene->pool;
    ovl_block_append(memory, pool, &extras->bones, saved->bones, saved->bone_count, sizeof *saved->bones);
    ovl_block_append(memory, pool, &extras->bones, saved->edited_bones, saved->bone_count,
                     sizeof *saved->bones);
    ovl_block_append(memory, pool, &extras->scopes, saved->scopes, saved->scope_count, sizeof *saved->scopes);
    ovl_block_append(memory, pool, &extras->touches, saved->touches, saved->touch_count,
                     sizeof *saved->touches);
    ovl_block_append(memory, pool, &extras->hits, saved->hits, saved->hit_count, sizeof *saved->hits);
    scene->counts.open_scopes += extras->scopes.count;
    scene->counts.deferring += is_deferring(saved);
    ovl_set_flag(scene, slot, OVL_DEFERRING, is_deferring(saved));
    ovl_set_flag(scene, slot, OVL_MISSED_PUBLISH, saved->missed_publish);
}

static void read_component(loader *self)
{
    ovl_scene *scene = &self->scene;
    ovl_saved_component saved = {0};
    ovl_code_saved_component(self->coder, &saved, scene->counts.next_order);
    if (!check_component(self, &saved) || !offer_component(self, saved.self.component))
        return;
    scene->counts.next_order = saved.order;
    uint32_t slot = ovl_add_component(scene, saved.actor, saved.self.user_data);
    if (slot == OVL_NONE)
        return;
    OVL_PUSH(scene->memory, self->by_creation, slot);
    ovl_store_shape(scene, slot, &saved.shape, saved.geometry);
    ovl_store_filter(scene, slot, &saved.filter);
    ovl_store_ignores(scene, slot, saved.ignores, saved.ignore_count);
    ovl_collision_changed(scene, slot);
    ovl_set_trusted(scene, slot, saved.trusted);
    place_component(scene, slot, &saved);
    for (int relative = 0; relative < 2 && saved.queued.parts; relative++) {
        ovl_move_def move = ovl_move_in_space(&saved.queued, relative);
        ovl_store_queued_move(scene, slot, &move);
    }
    if (saved.bone_count + saved.scope_count > 0)
        store_rare_parts(scene, slot, &saved);
    scene->changed.count = 0; // the broadphase will be built from the whole scene
}

static bool is_alive(const ovl_scene *scene, uint32_t slot)
{
    return slot < scene->states.count && ovl_has(scene, slot, OVL_ALIVE);
}

static bool can_attach(const ovl_scene *scene, ovl_saved_child child, uint32_t parent)
{
    return is_alive(scene, child.slot) && ovl_parent_of(scene, child.slot) == OVL_NONE &&
           child.socket < (int32_t)ovl_bone_count(scene, parent) &&
           !ovl_is_at_or_under(scene, parent, child.slot) &&
           ovl_depth_of(scene, parent) + ovl_height_of(scene, child.slot) <= OVL_MAX_HIERARCHY_DEPTH;
}

// A link is counted when its second side is read, since that is when both are known to have it.
static void read_relations(loader *self, uint32_t slot, uint64_t *halves)
{
    ovl_scene *scene = &self->scene;
    ovl_saved_relations saved = {0};
    ovl_code_relations(self->coder, &saved);
    for (size_t i = 0; i < saved.child_count; i++) {
        ovl_saved_child child = saved.children[i];
        if (!goes_on(self) || !require(self, can_attach(scene, child, slot), "an attachment is impossible"))
            return;
        ovl_set_parent(scene, child.slot, slot, child.socket);
    }
    for (size_t i = 0; i < saved.overlap_count && goes_on(self); i++) {
        uint32_t other = saved.overlaps[i];
        if (!require(self, is_alive(scene, other) && other != slot && !ovl_are_linked(scene, slot, other),
                     "an overlap list names something that it cannot"))
            return;
        ovl_append_link(scene, slot, other);
        ++*halves;
        if (!ovl_created_before(scene, other, slot) || !goes_on(self) || !ovl_are_linked(scene, other, slot))
            continue;
        const ovl_overlap_list *first = &scene->lists.items[slot], *second = &scene->lists.items[other];
        scene->counts.links++;
        if (first->compound | second->compound)
            ovl_count_actor_link(scene, first, second);
    }
}

static void read_vacant_slots(loader *self)
{
    size_t actors = self->settings.vacant_actors, count = actors + self->settings.vacant_components;
    ovl_side *slots = ovl_list_room(self->coder, count, sizeof *slots);
    for (size_t i = 0; i < count && goes_on(self); i++)
        ovl_code_component(self->coder, &slots[i].component);
    while (count-- > 0 && goes_on(self))
        if (count < actors)
            offer_actor(self, slots[count].actor);
        else
            offer_component(self, slots[count].component);
}

static void read_events(loader *self)
{
    size_t count = 0;
    ovl_code_count(self->coder, &count, 1);
    for (size_t i = 0; i < count && goes_on(self); i++) {
        ovl_event event = {0};
        ovl_contact contact = {0};
        ovl_code_event(self->coder, &event, &contact);
        if (ovl_has_contact(&event)) {
            event.contact = (uint32_t)self->events.contacts.count;
            OVL_PUSH(self->scene.memory, self->events.contacts, contact);
        }
        OVL_PUSH(self->scene.memory, self->events.events, event);
    }
}

static bool read_records(loader *self)
{
    if (!read_settings(self))
        return false;
    for (size_t i = 0; i < self->settings.actors && goes_on(self); i++, ovl_forget_lists(self->coder))
        read_actor(self);
    for (size_t i = 0; i < self->settings.components && goes_on(self); i++, ovl_forget_lists(self->coder))
        read_component(self);
    uint64_t halves = 0;
    for (size_t i = 0; i < self->by_creation.count && goes_on(self); i++, ovl_forget_lists(self->coder))
        read_relations(self, self->by_creation.items[i], &halves);
    if (!require(self, halves == 2 * self->scene.counts.links,
                 "a link is in only one of its two overlap lists"))
        return false;
    for (size_t i = 0; i < self->by_creation.count && goes_on(self); i++)
        require(self, ovl_are_links_possible(&self->scene, self->by_creation.items[i]),
                "a linked pair may not overlap");
    read_vacant_slots(self);
    read_events(self);
    self->scene.counts.next_order = self->settings.created;
    return require(self, !self->coder->holds_one_state || ovl_bytes_left(self->coder) == 0,
                   "other bytes follow its end");
}

ovl_status ovl_read_state(ovl_world *world, ovl_coder *coder)
{
    if (ovl_in_callback(world))
        return ovl_refuse_plainly(world, OVL_ERROR_IN_CALLBACK);
    // The new state takes the world's memory, but running out must not fail the world.
    bool had_failed = atomic_exchange(&world->memory.failed, false);
    loader self = {.coder = coder, .scene = {.memory = &world->memory}};
    coder->saves_begun++;
    if (read_records(&self)) {
        ovl_settings settings = {self.settings.frame, self.settings.pull_back,
                                 self.settings.centimetres_per_unit};
        if (!ovl_exchange_state(world, &self.scene, &self.events, &settings))
            ovl_run_out_of_memory(coder);
    }
    ovl_free_scene(&self.scene);
    ovl_free_log(&world->memory, &self.events);
    ovl_array_free(&world->memory, &self.by_creation.raw);
    if (ovl_is_sound(coder))
        return ovl_leave(world);
    world->memory.failed = had_failed;
    return coder->fault.status;
}
