// The coding of a save's records.
#include "serial/saved.h"

#include "serial/values.h"

// The fewest bytes that each can take.
enum {
    LEAST_ACTOR_BYTES = 4,
    LEAST_COMPONENT_BYTES = 12
};

void ovl_code_settings(ovl_coder *coder, ovl_saved_settings *settings)
{
    ovl_code_i64(coder, &settings->frame);
    OVL_CODE_FLAGS(coder, &settings->pull_back);
    ovl_code_numbers(coder, &settings->centimetres_per_unit, 1);
    ovl_code_u32(coder, &settings->created);
    ovl_code_count(coder, &settings->actors, LEAST_ACTOR_BYTES);
    ovl_code_count(coder, &settings->vacant_actors, 1);
    ovl_code_count(coder, &settings->components, LEAST_COMPONENT_BYTES);
    ovl_code_count(coder, &settings->vacant_components, 1);
}

static void code_identity(ovl_coder *coder, ovl_side *side, bool is_actor, bool in_event)
{
    ovl_code_component(coder, &side->component); // an actor's handle is coded alike
    ovl_identity_info info = {*side, NULL, coder->saves_begun, is_actor, in_event};
    side->user_data = ovl_code_identity(coder, info);
}

void ovl_code_saved_actor(ovl_coder *coder, ovl_saved_actor *actor)
{
    code_identity(coder, &actor->self, true, false);
    OVL_CODE_FLAGS(coder, &actor->playing, &actor->collision, &actor->self_overlap, &actor->sync,
                   &actor->play_queued);
}

static void code_queued_move(ovl_coder *coder, ovl_saved_move *move)
{
    move->parts = ovl_code_choice(coder, move->parts, OVL_ALL_PARTS + 1);
    move->relative_parts = ovl_code_choice(coder, move->relative_parts, OVL_ALL_PARTS + 1);
    OVL_CODE_FLAGS(coder, &move->sweep);
    ovl_code_transform(coder, &move->goal, move->parts);
    if (move->sweep)
        ovl_code_actors(coder, &move->ignore, &move->ignore_count);
}

static void code_scope(ovl_coder *coder, void *item)
{
    ovl_scope *scope = item;
    OVL_CODE_FLAGS(coder, &scope->deferred, &scope->require_events, &scope->teleport);
    ovl_code_transform(coder, &scope->saved, OVL_ALL_PARTS);
    ovl_code_u32(coder, &scope->first_touch);
    ovl_code_u32(coder, &scope->first_hit);
}

static void code_rare_parts(ovl_coder *coder, ovl_saved_component *self)
{
    ovl_code_actors(coder, &self->ignores, &self->ignore_count);
    ovl_code_bones(coder, &self->bones, &self->bone_count, OVL_ALL_PARTS);
    uint32_t edited_count = self->bone_count;
    ovl_code_bones(coder, &self->edited_bones, &edited_count, OVL_ALL_PARTS);
    if (edited_count != self->bone_count)
        ovl_reject(coder, "a component's two buffers of bones differ in length");
    self->scopes = ovl_code_list(coder, self->scopes, &self->scope_count, sizeof *self->scopes, code_scope);
    ovl_code_hits(coder, &self->touches, &self->touch_count);
    ovl_code_hits(coder, &self->hits, &self->hit_count);
}

void ovl_code_saved_component(ovl_coder *coder, ovl_saved_component *self, uint32_t least_order)
{
    code_identity(coder, &self->self, false, false);
    ovl_code_u32(coder, &self->actor);
    uint32_t destroyed_between = self->order - least_order;
    ovl_code_u32(coder, &destroyed_between);
    self->order = least_order + destroyed_between;
    bool displaced = !ovl_same_bits(&self->relative, &self->body), queued = self->queued.parts != 0;
    bool rare = self->ignore_count + self->bone_count + self->scope_count > 0;
    OVL_CODE_FLAGS(coder, &self->kinematic, &self->lagging, &self->missed_publish, &self->trusted, &displaced,
                   &queued, &rare);
    ovl_code_shape(coder, &self->shape, &self->geometry);
    ovl_code_filter(coder, &self->filter);
    ovl_code_transform(coder, &self->body, OVL_ALL_PARTS);
    if (self->lagging)
        ovl_code_transform(coder, &self->published, OVL_ALL_PARTS);
    else
        self->published = self->body;
    if (displaced)
        ovl_code_transform(coder, &self->relative, OVL_ALL_PARTS);
    else
        self->relative = self->body;
    if (queued)
        code_queued_move(coder, &self->queued);
    if (rare)
        code_rare_parts(coder, self);
}

static void code_child(ovl_coder *coder, void *item)
{
    ovl_saved_child *child = item;
    ovl_code_u32(coder, &child->slot);
    ovl_code_socket(coder, &child->socket);
}

static void code_slot(ovl_coder *coder, void *slot)
{
    ovl_code_u32(coder, slot);
}

void ovl_code_relations(ovl_coder *coder, ovl_saved_relations *self)
{
    self->children =
        ovl_code_list(coder, self->children, &self->child_count, sizeof *self->children, code_child);
    self->overlaps =
        ovl_code_list(coder, self->overlaps, &self->overlap_count, sizeof *self->overlaps, code_slot);
}

void ovl_code_event(ovl_coder *coder, ovl_event *event, ovl_contact *contact)
{
    event->kind = (uint16_t)ovl_code_choice(coder, event->kind, OVL_EVENT_AFTER_ATTACH + 1);
    event->flags =
        (uint16_t)ovl_code_choice(coder, event->flags, (OVL_EVENT_SWEPT | OVL_EVENT_DESTROYED) + 1);
    bool of_actors = event->kind > OVL_EVENT_END && event->kind != OVL_EVENT_HIT;
    code_identity(coder, &event->self, of_actors, true);
    if (event->kind <= OVL_EVENT_HIT)
        code_identity(coder, &event->other, of_actors, true);
    if (ovl_has_contact(event))
        ovl_code_contact(coder, contact);
}
