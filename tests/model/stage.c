// Where a walk goes is the engine's to say. The model asks it on a *stage*: a new world that holds only the
// character and what is around it, each just where the model has it. Nothing there is queued, lagging, cached
// or at rest, and the model has already decided what blocks and what may be touched. So a world in use must
// agree with the plainest immediate walk, however it took its own.
#include "api/world.h"
#include "model.h"
#include "scene/hierarchy.h"

#include <stdlib.h>

// The channels of a stage.
typedef enum role {
    BYSTANDER,
    TRIGGER,
    BLOCKER,
    WALKER
} role;

typedef struct stage {
    const model *model;
    const model_component *walker;
    ovl_world *world;
    ovl_component *handles; // by number; null for what is left out
} stage;

static void must(ovl_status status)
{
    if (status == OVL_OK)
        return;
    fprintf(stderr, "cannot set a stage: %s\n", ovl_status_message(status));
    abort();
}

static role role_of(const stage *s, const model_component *c)
{
    if (c == s->walker)
        return WALKER;
    if (response_to_mover(s->model, s->walker, c) == OVL_BLOCK)
        return BLOCKER;
    return is_touchable(s->model, s->walker, c) ? TRIGGER : BYSTANDER;
}

// Public calls would normalise the rotation again, refuse the sizes that scales multiply to, and make links.
static void put_on_stage(stage *s, const model_component *c, role part)
{
    ovl_actor_def actor = ovl_default_actor_def();
    ovl_component_def def = ovl_default_component_def();
    actor.playing = false;
    must(ovl_create_actor(s->world, &actor, &def.actor));
    def.shape = c->shape;
    def.geometry = c->geometry;
    def.user_data = (uint64_t)c->id;
    def.filter.channel = (uint8_t)part;
    memset(def.filter.responses, OVL_BLOCK, sizeof def.filter.responses);
    def.filter.responses[BYSTANDER] = OVL_IGNORE;
    def.filter.responses[TRIGGER] = OVL_OVERLAP;
    must(ovl_create_component(s->world, &def, &s->handles[c->id]));

    ovl_scene *scene = &s->world->scene;
    uint32_t slot = s->handles[c->id].index;
    ovl_transform place = part == WALKER ? pose_of(s->model, c) : c->body;
    ovl_write_parts(scene, slot, &place, OVL_ALL_PARTS, 0);
    ovl_publish(scene, slot, OVL_PUBLISH_NORMAL);
    ovl_edit_actor(scene, def.actor.index)->playing = is_solid(s->model, c);
    ovl_collision_changed(scene, slot);
    if (c->is_character)
        ovl_ensure_character(scene, slot);
}

// What is gone must still be told from nothing.
static ovl_component handle_on_stage(const stage *s, ident id)
{
    if (id == NOBODY)
        return (ovl_component){0, 0};
    return component_exists(s->model, id) ? s->handles[id] : (ovl_component){UINT32_MAX - 1, 1};
}

static void recall_last_walk(const stage *s)
{
    const model_character *own = &s->walker->character;
    const double *given = own->settings;
    ovl_scene *scene = &s->world->scene;
    uint32_t slot = s->handles[s->walker->id].index;
    ovl_store_character_settings(scene, slot,
                                 &(ovl_character_settings){given[0], given[1], given[2], given[3]});
    ovl_gait *gait = &ovl_edit_character(scene, slot)->gait;
    *gait = own->gait;
    gait->rest = 0;
    gait->crusher = handle_on_stage(s, own->crusher);
    gait->ground.component = handle_on_stage(s, own->ground);
    if (!component_exists(s->model, own->ground))
        return;
    uint32_t ground = gait->ground.component.index;
    gait->ground.jumps =
        scene->jumps.items[ground] - (s->model->components[own->ground].jumps != own->ground_jumps);
    for (ident id = 0; id < s->model->component_count; id++)
        if (s->handles[id].generation != 0 && id != own->ground && id != s->walker->id &&
            descends_from(s->model, id, own->ground))
            ovl_set_parent(scene, s->handles[id].index, ground, OVL_NO_SOCKET);
}

static void set_stage(stage *s, ovl_vec3 centre, double reach)
{
    const model *m = s->model;
    const model_character *own = &s->walker->character;
    ovl_world_def def = ovl_default_world_def();
    def.threads = 1;
    def.centimetres_per_unit = m->centimetres_per_unit;
    must(ovl_create_world(&def, &s->world));
    s->handles = must_allocate((size_t)m->component_count, sizeof *s->handles);
    for (ident id = 0; id < m->component_count; id++) {
        const model_component *c = &m->components[id];
        bool is_named = c == s->walker || id == own->ground || id == own->crusher;
        s->handles[id] = (ovl_component){0, 0};
        if (c->exists && (is_named || (!is_clear_of(c, centre, reach) && role_of(s, c) != BYSTANDER)))
            put_on_stage(s, c, role_of(s, c));
    }
    recall_last_walk(s);
    ovl_catch_up_with_scene(&s->world->tracker);
}

static ident number_on_stage(const stage *s, ovl_component handle)
{
    ovl_component_info info;
    return ovl_get_component(s->world, handle, &info) == OVL_OK ? (ident)info.user_data : NOBODY;
}

static meeting_list meetings_of(model *m, const ovl_hits *hits, size_t first, size_t count)
{
    meeting_list all = {0};
    for (size_t i = first; i < first + count; i++) {
        ident other = (ident)hits->items[i].user_data;
        APPEND(m->memory, all, ((meeting){other, hits->items[i].contact, m->components[other].user_data}));
    }
    return all;
}

static staged_walk walk_within(model *m, const model_component *c, const ovl_walk_def *def, double reach)
{
    stage s = {.model = m, .walker = c};
    set_stage(&s, pose_of(m, c).position, reach);
    ovl_scene *scene = &s.world->scene;
    ovl_hits *hits = &s.world->tracker.hits;
    ovl_walking walking = {.walker = s.handles[c->id].index, .def = def, .room = &s.world->walk_room};
    ovl_view all = ovl_view_of_all(scene, s.world->tracker.broadphase);
    ovl_contacts contacts = ovl_take_walk(&all, &walking, hits);
    ovl_store_walk(scene, &walking);

    staged_walk taken = {.character = c->character, .is_reshaped = walking.half_height > 0};
    model_character *after = &taken.character;
    after->gait = walking.gait;
    after->ground = number_on_stage(&s, walking.gait.ground.component);
    after->ground_jumps = after->ground == NOBODY ? 0 : m->components[after->ground].jumps;
    after->crusher = number_on_stage(&s, walking.gait.crusher);
    taken.shape = ovl_shape_of(scene, walking.walker);
    taken.met.touches = meetings_of(m, hits, contacts.first, contacts.touch_count);
    taken.met.hits = meetings_of(m, hits, contacts.first + contacts.touch_count, contacts.hit_count);
    ovl_destroy_world(s.world);
    free(s.handles);
    return taken;
}

// Most walks stay close to where they began. Any other is taken again with the whole world on the stage.
staged_walk walk_on_stage(model *m, const model_component *c, const ovl_walk_def *def)
{
    const double usual_way = 100;
    ovl_transform pose = pose_of(m, c);
    ovl_volume capsule = volume_at(c, &pose);
    ovl_character_info before = view_character(m, c);
    double speed = ovl_length(def->velocity) + def->jump + def->rise + ovl_length(c->character.gait.flight);
    double reach = 2 * (clear_radius(&capsule) + def->half_height * fabs(pose.scale.z) + usual_way) +
                   before.step_height + speed * def->seconds;
    staged_walk taken = walk_within(m, c, def, reach);
    bool stayed_close = ovl_length(ovl_sub(taken.character.gait.position, pose.position)) < usual_way &&
                        ovl_length(taken.character.gait.ground_velocity) * def->seconds < usual_way;
    return stayed_close ? taken : walk_within(m, c, def, INFINITY);
}
