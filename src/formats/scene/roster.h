// What a scene's names stand for in the world that it is played in.
#pragma once

#include "formats/scene/operation.h"

// A null handle means that the name was never used for that kind; a stale one, that it was destroyed.
typedef struct handles {
    ovl_component component;
    ovl_actor actor;
} handles;

// What the latest component and actor of one name have besides their handles.
typedef struct details {
    uint32_t owner;        // the name of the component's actor
    uint32_t root;         // the name of the actor's root, or NO_NAME
    ARRAY(uint32_t) bones; // sorted names; a bone's index is its place here
} details;

// All zeros but for `names` is empty.
typedef struct roster {
    const scene_names *names;
    ARRAY(handles) handles; // both by name
    ARRAY(details) details;
    ARRAY(ovl_geometry *) geometries; // by their own names; null until made
    const ovl_event *notification;    // gives "$self" and "$other"; null outside a handler
    ARRAY(ovl_actor) ignored[2];      // a handler's list is needed while a line's is in use
} roster;

// An operation's names as they stand now, and their handles: null for a name that it does not give.
typedef struct targets {
    uint32_t component_name, actor_name, parent_name;
    ovl_component component, parent;
    ovl_actor actor;
    const ovl_geometry *geometry;
    const char *destroyed; // the id of one that no longer exists, or null
} targets;

static inline const char *id_of(const roster *known, uint32_t name)
{
    return id_table_text(&known->names->ids, name);
}

static inline bool is_actor_event(unsigned kind)
{
    return kind == OVL_EVENT_ACTOR_BEGIN || kind == OVL_EVENT_ACTOR_END;
}

// Makes room for every name that has been read.
void grow_roster(roster *known);

bool find_targets(const roster *known, const ovl_world *world, const operation *op, targets *found,
                  problem *why);

// NO_NAME for the bone gives OVL_NO_SOCKET.
bool find_bone(const roster *known, uint32_t component, uint32_t bone_name, int32_t *index, problem *why);

// The actors in an operation's `ignore` or `ignores`, valid until the next such call.
bool find_ignored(roster *known, const operation *op, const ovl_actor **actors, size_t *count, problem *why);

// Makes the geometry of a `geometry` operation, and holds it under its name.
bool add_geometry(roster *known, const operation *op, problem *why);

void free_roster(roster *known);
