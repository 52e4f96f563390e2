// Plays the scene that the traces are of, to see where a pair's shapes were.
#pragma once

#include "compare/event.h"
#include "formats/input/input.h"

enum {
    SIDES = 2
};

// A component where it collides.
typedef struct body {
    bool exists;
    ovl_component handle;
    ovl_component_info info;
    ovl_transform transform;
    ovl_geometry_info geometry; // a copy, since the geometry may be gone by the time that it is described
} body;

typedef struct sighting {
    bool taken;
    int64_t frame, line;
    body bodies[SIDES];
    bool measured, linked;
    double gap;
    const char *obstacle; // why they cannot be linked, however close they are; or null
} sighting;

// All zeros has not started.
typedef struct scene_replay {
    input *scene;
    const id_table *ids;
    ovl_world *world;

    bool frame_ended; // with the latest batch
    int64_t frame;    // that ended last
    bool ended;
    bool in_frame; // something has happened since

    // By id, the component of that name, and then any one of the actor's.
    ARRAY(ovl_component) named[2];
    bool names_are_fresh;
} scene_replay;

// Takes over `scene`. The replay needs closing even after a failure.
bool start_scene_replay(scene_replay *played, input *scene, const id_table *ids, problem *why);

// Plays one batch. A scene that stops between steps ends its last frame there. `sink` may be null.
input_state play_batch(scene_replay *played, const event_sink *sink, problem *why);

// The event's two components now or, of two actors', the nearest two. A query has only an `other`.
sighting look_at(scene_replay *played, const event *subject);

void close_scene_replay(scene_replay *played);
