#include "formats/scene/roster.h"

void grow_roster(roster *known)
{
    array_resize(&known->handles, id_table_count(&known->names->ids));
    array_resize(&known->details, known->handles.count);
    array_resize(&known->geometries, id_table_count(&known->names->geometries));
}

// Replaces "$self" or "$other". A component stands for its actor, and an actor for its root.
static uint32_t real_name(const roster *known, uint32_t name, bool wants_actor)
{
    const ovl_event *event = known->notification;
    if (!event || (name != NAME_SELF && name != NAME_OTHER))
        return name;
    name = (uint32_t)(name == NAME_SELF ? event->self : event->other).user_data;
    if (wants_actor == is_actor_event(event->kind))
        return name;
    return wants_actor ? known->details.items[name].owner : known->details.items[name].root;
}

static bool find_component(const roster *known, uint32_t name, ovl_component *component, problem *why)
{
    const handles *named = &known->handles.items[name];
    *component = named->component;
    return component->generation || fail(why, "unknown component \"%.200s\"%s", id_of(known, name),
                                         named->actor.generation ? "; that is an actor's id" : "");
}

static bool find_actor(const roster *known, uint32_t name, ovl_actor *actor, problem *why)
{
    const handles *named = &known->handles.items[name];
    *actor = named->actor;
    return actor->generation || fail(why, "unknown actor \"%.200s\"%s", id_of(known, name),
                                     named->component.generation ? "; that is a component's id" : "");
}

bool find_targets(const roster *known, const ovl_world *world, const operation *op, targets *found,
                  problem *why)
{
    *found = (targets){.component_name = real_name(known, op->component, false),
                       .actor_name = real_name(known, op->actor, true),
                       .parent_name = real_name(known, op->parent, false)};
    if (found->component_name != NO_NAME && op->kind != OP_COMPONENT) {
        if (!find_component(known, found->component_name, &found->component, why))
            return false;
        if (!ovl_component_exists(world, found->component))
            found->destroyed = id_of(known, found->component_name);
    }
    if (found->actor_name != NO_NAME && op->kind != OP_ACTOR) {
        if (!find_actor(known, found->actor_name, &found->actor, why))
            return false;
        if (!ovl_actor_exists(world, found->actor))
            found->destroyed = id_of(known, found->actor_name);
    }
    if (found->parent_name != NO_NAME) {
        if (!find_component(known, found->parent_name, &found->parent, why))
            return false;
        if (!ovl_component_exists(world, found->parent))
            found->destroyed = id_of(known, found->parent_name);
    }
    if (op->geometry == NO_NAME || op->kind == OP_GEOMETRY)
        return true;
    found->geometry = known->geometries.items[op->geometry];
    return found->geometry ||
           fail(why, "unknown geometry \"%.200s\"", id_table_text(&known->names->geometries, op->geometry));
}

static int compare_names(const void *first, const void *second)
{
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

bool find_bone(const roster *known, uint32_t component, uint32_t bone_name, int32_t *index, problem *why)
{
    *index = OVL_NO_SOCKET;
    if (bone_name == NO_NAME)
        return true;
    const char *text = id_table_text(&known->names->bones, bone_name);
    if (component == NO_NAME)
        return fail(why, "socket \"%.200s\" needs a parent", text);
    const details *owner = &known->details.items[component];
    const uint32_t *found = owner->bones.count ? bsearch(&bone_name, owner->bones.items, owner->bones.count,
                                                         sizeof bone_name, compare_names)
                                               : NULL;
    if (!found)
        return fail(why, "unknown socket or bone \"%.200s\" in component \"%.200s\"", text,
                    id_of(known, component));
    *index = (int32_t)(found - owner->bones.items);
    return true;
}

bool find_ignored(roster *known, const operation *op, const ovl_actor **actors, size_t *count, problem *why)
{
    bool nested = known->notification != NULL;
    *count = op->lists ? op->lists->ignore.count : 0;
    if (*count == 0)
        return true;
    array_resize(&known->ignored[nested], *count);
    *actors = known->ignored[nested].items;
    for (size_t i = 0; i < *count; i++)
        if (!find_actor(known, real_name(known, op->lists->ignore.items[i], true),
                        &known->ignored[nested].items[i], why))
            return false;
    return true;
}

bool add_geometry(roster *known, const operation *op, problem *why)
{
    const char *id = id_table_text(&known->names->geometries, op->geometry);
    if (known->geometries.items[op->geometry])
        return fail(why, "geometry \"%.200s\" exists already", id);
    const geometry_source *source = &op->lists->source;
    ovl_geometry_def def = ovl_default_geometry_def();
    def.kind = source->kind;
    def.points = source->mesh.points.items;
    def.point_count = source->mesh.points.count;
    def.triangles = source->mesh.triangles.items;
    def.triangle_count = source->mesh.triangles.count;
    if (source->kind == OVL_GEOMETRY_HEIGHT_FIELD) {
        def.heights = source->heights.items;
        def.columns = source->columns;
        def.rows = source->heights.count / source->columns;
        def.cell_x = source->cell[0];
        def.cell_y = source->cell[1];
    }
    ovl_refusal refusal;
    return ovl_create_geometry(&def, &known->geometries.items[op->geometry], &refusal) == OVL_OK ||
           fail(why, "geometry \"%.200s\": %s", id, refusal.message);
}

void free_roster(roster *known)
{
    for (size_t i = 0; i < known->details.count; i++)
        array_free(&known->details.items[i].bones);
    for (size_t i = 0; i < known->geometries.count; i++)
        ovl_release_geometry(known->geometries.items[i]);
    array_free(&known->handles);
    array_free(&known->details);
    array_free(&known->geometries);
    array_free(&known->ignored[0]);
    array_free(&known->ignored[1]);
}
