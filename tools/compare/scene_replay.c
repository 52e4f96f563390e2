#include "compare/scene_replay.h"

typedef ARRAY(body) body_list;

bool start_scene_replay(scene_replay *played, input *scene, const id_table *ids, problem *why)
{
    *played = (scene_replay){.scene = scene, .ids = ids};
    ovl_status status = ovl_create_world(NULL, &played->world);
    return status == OVL_OK || fail(why, "%s", ovl_status_message(status));
}

static bool ignore_events(void *context, const ovl_events *events, problem *why)
{
    (void)context;
    (void)events;
    (void)why;
    return true;
}

input_state play_batch(scene_replay *played, const event_sink *sink, problem *why)
{
    static const event_sink deaf = {.on_events = ignore_events};
    input *scene = played->scene;
    int64_t steps = scene->steps;
    input_state state = played->ended ? INPUT_DONE : scene->prepare(scene, why);
    played->ended = state == INPUT_DONE;
    if (state == INPUT_FAILED || (state == INPUT_DONE && !played->in_frame))
        return state;
    if (state == INPUT_READY && !scene->apply(scene, played->world, sink ? sink : &deaf, why))
        return INPUT_FAILED;
    played->names_are_fresh = false;
    played->frame_ended = state == INPUT_DONE || scene->steps > steps;
    played->in_frame = !played->frame_ended;
    if (played->frame_ended)
        played->frame = ovl_frame(played->world) - (state == INPUT_READY);
    return INPUT_READY;
}

static void note_name(scene_replay *played, uint64_t user_data, bool is_actor, ovl_component component)
{
    char room[INPUT_NAME_ROOM];
    const char *name = played->scene->name(played->scene, user_data, is_actor, room);
    uint32_t id = id_table_find(played->ids, name, strlen(name));
    if (id != ID_NONE)
        played->named[is_actor].items[id] = component;
}

static void refresh_names(scene_replay *played)
{
    size_t count = 0;
    ovl_get_components(played->world, NULL, 0, &count);
    ovl_component *components = allocate(count, sizeof *components);
    ovl_get_components(played->world, components, count, &count);
    for (size_t i = 0; i < count; i++) {
        ovl_component_info info;
        ovl_actor_info actor;
        ovl_get_component(played->world, components[i], &info);
        ovl_get_actor(played->world, info.actor, &actor);
        note_name(played, info.user_data, false, components[i]);
        note_name(played, actor.user_data, true, components[i]);
    }
    free(components);
    played->names_are_fresh = true;
}

static body read_body(const ovl_world *world, ovl_component handle)
{
    body found = {.exists = true, .handle = handle};
    ovl_get_component(world, handle, &found.info);
    ovl_get_transform(world, handle, OVL_BODY, &found.transform);
    found.geometry = ovl_get_geometry_info(found.info.geometry);
    return found;
}

// The component with that id, or the actor's components.
static body_list find_bodies(scene_replay *played, uint32_t id, bool of_actor)
{
    body_list found = {0};
    if (id == ID_NONE)
        return found;
    if (played->named[of_actor].count < id_table_count(played->ids)) {
        array_resize(&played->named[0], id_table_count(played->ids));
        array_resize(&played->named[1], id_table_count(played->ids));
        played->names_are_fresh = false;
    }
    const ovl_component *named = &played->named[of_actor].items[id];
    if (!played->names_are_fresh && !ovl_component_exists(played->world, *named))
        refresh_names(played);
    if (!ovl_component_exists(played->world, *named))
        return found;
    array_push(&found, read_body(played->world, *named));
    if (!of_actor)
        return found;

    ovl_actor actor = found.items[0].info.actor;
    size_t count = 0;
    ovl_get_actor_components(played->world, actor, NULL, 0, &count);
    ovl_component *handles = allocate(count, sizeof *handles);
    ovl_get_actor_components(played->world, actor, handles, count, &count);
    found.count = 0;
    for (size_t i = 0; i < count; i++)
        array_push(&found, read_body(played->world, handles[i]));
    free(handles);
    return found;
}

static bool ignores_actor_of(const ovl_world *world, const body *first, const body *second)
{
    size_t count = 0;
    ovl_get_ignores(world, first->handle, NULL, 0, &count);
    ovl_actor *actors = allocate(count, sizeof *actors);
    ovl_get_ignores(world, first->handle, actors, count, &count);
    bool ignores = false;
    for (size_t i = 0; i < count; i++)
        ignores |= memcmp(&actors[i], &second->info.actor, sizeof *actors) == 0;
    free(actors);
    return ignores;
}

static const char *find_obstacle(const ovl_world *world, const body *first, const body *second)
{
    const ovl_filter *a = &first->info.filter;
    const ovl_filter *b = &second->info.filter;
    int response = a->responses[b->channel];
    if (b->responses[a->channel] < response)
        response = b->responses[a->channel];
    if (!first->info.solid || !second->info.solid)
        return "one has collision off or is not playing";
    if (ignores_actor_of(world, first, second) || ignores_actor_of(world, second, first))
        return "one ignores the other's actor";
    if (response != OVL_OVERLAP)
        return response == OVL_BLOCK ? "they block each other" : "one ignores the other's channel";
    return a->events && b->events ? NULL : "one has events off";
}

static ovl_placed_shape placed_shape(const body *of)
{
    return (ovl_placed_shape){of->info.shape, of->info.geometry, of->transform};
}

// Of two actors' components, the nearest two that could be linked, or else the nearest two.
static void consider_pair(const ovl_world *world, sighting *seen, const body *first, const body *second)
{
    if (first->info.shape.kind == OVL_SHAPE_NONE || second->info.shape.kind == OVL_SHAPE_NONE)
        return;
    const char *obstacle = find_obstacle(world, first, second);
    bool hindered = obstacle != NULL;
    bool best_hindered = !seen->measured || seen->obstacle;
    ovl_placed_shape asking = placed_shape(first), other = placed_shape(second);
    ovl_gap gap;
    if ((hindered && !best_hindered) || ovl_measure_gap(&asking, &other, &gap) != OVL_OK ||
        (seen->measured && hindered == best_hindered && gap.distance >= seen->gap))
        return;
    seen->measured = true;
    seen->gap = gap.distance;
    seen->obstacle = obstacle;
    seen->bodies[0] = *first;
    seen->bodies[1] = *second;
}

sighting look_at(scene_replay *played, const event *subject)
{
    sighting seen = {.taken = true, .frame = played->frame, .line = played->scene->line};
    bool of_actors = names_actors(subject->kind);
    body_list sides[SIDES] = {
        find_bodies(played, is_query(subject->kind) ? ID_NONE : subject->self, of_actors),
        find_bodies(played, subject->other, of_actors)};
    for (int side = 0; side < SIDES; side++)
        if (sides[side].count > 0)
            seen.bodies[side] = sides[side].items[0];
    for (size_t i = 0; i < sides[0].count; i++)
        for (size_t j = 0; j < sides[1].count; j++)
            consider_pair(played->world, &seen, &sides[0].items[i], &sides[1].items[j]);
    seen.linked = seen.measured && ovl_linked(played->world, seen.bodies[0].handle, seen.bodies[1].handle);
    array_free(&sides[0]);
    array_free(&sides[1]);
    return seen;
}

void close_scene_replay(scene_replay *played)
{
    ovl_destroy_world(played->world);
    if (played->scene)
        played->scene->close(played->scene);
    array_free(&played->named[0]);
    array_free(&played->named[1]);
    *played = (scene_replay){0};
}
