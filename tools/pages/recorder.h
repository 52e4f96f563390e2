// Records a world as moments, each holding what has changed since the one before.
// web/view/replay.js reads them, and describes their layout.
#pragma once

#include "compare/bodies.h"
#include "input/input.h"
#include "support/id_table.h"

#include <stdio.h>

// A moment's lists.
typedef enum change {
    CHANGE_GONE,
    CHANGE_MOVED,
    CHANGE_FORMED,
    CHANGE_LINKED,
    CHANGE_EVENTS,
    CHANGE_COUNT
} change;

// What the page knows of the component that has a name.
typedef struct known_component {
    int64_t seen; // the latest look that found it, or 0 if it is gone
    ovl_component handle;
    uint32_t actor; // a name
    bool solid;
    body body;
    uint64_t links_hash;
} known_component;

typedef ARRAY(char) json_list;

// Set the first two, and leave the rest zero.
typedef struct recorder {
    const input *source;
    const ovl_world *world;

    id_table names; // of components and actors alike
    ARRAY(known_component) known;
    ARRAY(uint32_t) name_in_slot;
    ARRAY(uint32_t) present; // names, at the latest look
    component_list components, overlaps;
    int64_t looks;
    json_list changes[CHANGE_COUNT];
} recorder;

void record_events(recorder *tape, const ovl_events *events);

// Looks at every component, and records how it has changed. Stops early past `most_bytes`.
void record_world(recorder *tape, size_t most_bytes);

// The size of the changes recorded and not yet written.
size_t recorded_bytes(const recorder *tape);

// Writes them as one JSON object, and starts the next moment. Returns the bytes written.
size_t write_moment(recorder *tape, int64_t frame, bool ends_frame, FILE *out);

void write_names(const recorder *tape, FILE *out);

void free_recorder(recorder *tape);
