// Characters: when they walk, and what follows from that. Where a walk goes is left to stage.c.
#include "model.h"

void set_character(model_component *c, const operation *op)
{
    if (!c->is_character)
        c->character =
            (model_character){.settings = {OVL_UNCHANGED, OVL_UNCHANGED, OVL_UNCHANGED, OVL_UNCHANGED},
                              .gait.ground_turn = {0, 0, 0, 1},
                              .ground = NOBODY,
                              .crusher = NOBODY};
    c->is_character = true;
    for (size_t i = 0; i < CHARACTER_SETTINGS; i++)
        if (op->settings[i] != OVL_UNCHANGED)
            c->character.settings[i] = op->settings[i];
}

ovl_character_info view_character(const model *m, const model_component *c)
{
    const double unit = m->centimetres_per_unit;
    double settings[CHARACTER_SETTINGS] = {45 / unit, 45, 980 / unit, 4000 / unit};
    for (size_t i = 0; i < CHARACTER_SETTINGS; i++)
        if (c->character.settings[i] != OVL_UNCHANGED)
            settings[i] = c->character.settings[i];
    const ovl_gait *gait = &c->character.gait;
    bool is_grounded = component_exists(m, c->character.ground);
    return (ovl_character_info){.step_height = settings[0],
                                .slope = settings[1],
                                .gravity = settings[2],
                                .fall_speed = settings[3],
                                .velocity = gait->velocity,
                                .ground_triangle = is_grounded ? gait->ground.triangle : OVL_NO_TRIANGLE,
                                .ground_normal = is_grounded ? gait->ground.normal : ovl_vec(0, 0, 0),
                                .ground_velocity = gait->ground_velocity,
                                .ground_turn = gait->ground_turn,
                                .crushed = gait->crushed,
                                .met_wall = gait->met_wall,
                                .met_ceiling = gait->met_ceiling};
}

static bool has_repeat(const meeting_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        for (size_t j = 0; j < i; j++)
            if (list->items[i].other == list->items[j].other)
                return true;
    return false;
}

static bool is_inside_a_blocker(const model *m, const model_component *c, ovl_vec3 position)
{
    ovl_transform pose = pose_of(m, c);
    pose.position = position;
    ovl_volume capsule = volume_at(c, &pose);
    double radius = clear_radius(&capsule);
    double rounding = 1e-5 * capsule.size.x + 0x1p-48 * (ovl_taxicab_length(position) + 1000);
    for (ident id = 0; id < m->component_count; id++) {
        const model_component *other = &m->components[id];
        if (is_clear_of(other, position, radius) || response_to_mover(m, c, other) != OVL_BLOCK)
            continue;
        ovl_volume blocker = volume_at(other, &other->body);
        ovl_gap gap;
        if (ovl_find_gap(&capsule, &blocker, 0, &gap) && gap.distance < -rounding)
            return true;
    }
    return false;
}

static const char *find_broken_promise(const model *m, const model_component *c, const gathered *met)
{
    const ovl_gait *gait = &c->character.gait;
    bool is_penetrating = false;
    for (size_t i = 0; i < met->hits.count; i++) {
        is_penetrating |= met->hits.items[i].contact.penetrating;
        if (response_to_mover(m, c, &m->components[met->hits.items[i].other]) != OVL_BLOCK)
            return "a character hits only blockers";
    }
    if (has_repeat(&met->hits) || has_repeat(&met->touches))
        return "a walk meets each component once";
    if (is_penetrating != gait->crushed)
        return "being crushed is a penetrating hit";
    if (gait->has_walked && !gait->crushed && is_solid(m, c) && is_inside_a_blocker(m, c, gait->position))
        return "a character that is not crushed ends inside nothing";
    return NULL;
}

static void count_walk(walk_counts *counts, const model_component *c, const staged_walk *taken)
{
    const ovl_gait *gait = &taken->character.gait;
    counts->all++;
    counts->grounded += taken->character.ground != NOBODY;
    counts->carried += ovl_taxicab_length(gait->ground_velocity) > 0;
    counts->crushed += gait->crushed;
    counts->reshaped += taken->is_reshaped;
    counts->attached += c->parent != NOBODY;
    counts->touching += taken->met.touches.count > 0;
}

gathered walk(model *m, model_component *c, move *wanted)
{
    staged_walk taken = walk_on_stage(m, c, &wanted->walk);
    count_walk(&m->walks, c, &taken);
    for (size_t i = 0; i < taken.met.hits.count; i++)
        m->walks.meetings += m->components[taken.met.hits.items[i].other].is_character;
    c->character = taken.character;
    if (taken.is_reshaped) {
        c->shape = taken.shape;
        note_change(m, c);
    }
    wanted->goal.position = c->character.gait.position;
    if (!m->broken_promise)
        m->broken_promise = find_broken_promise(m, c, &taken.met);
    return taken.met;
}

void queue_walk(model_component *c, const ovl_walk_def *def)
{
    c->queued.parts |= OVL_POSITION;
    c->queued.relative_parts &= ~(uint32_t)OVL_POSITION;
    c->queued.sweep = c->queued.teleport = false;
    c->queued.walks = true;
    c->queued.walk = *def;
}
