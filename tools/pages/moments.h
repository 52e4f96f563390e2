// Records a world as moments, each holding what has changed since the one before.
// web/view/replay.js reads them, and describes their layout.
#pragma once

#include "formats/input/input.h"
#include "pages/forms.h"
#include "pages/poses.h"

#include <stdio.h>

enum {
    MOST_FACES = 2000000 // at once, counting each use of a geometry; the page draws them without a GPU
};

// A moment's lists.
typedef enum change {
    CHANGE_GEOMETRIES,
    CHANGE_GONE,
    CHANGE_MOVED,
    CHANGE_FORMED,
    CHANGE_LINKED,
    CHANGE_STOOD,
    CHANGE_JUMPED,
    CHANGE_EVENTS,
    CHANGE_COUNT
} change;

// A character's. All zeros is that of any other component.
typedef struct stance {
    uint32_t ground; // a name, or ID_NONE
    uint32_t triangle;
    bool is_character, crushed;
} stance;

// What the page knows of the component that has a name.
typedef struct known_component {
    int64_t seen; // the latest look that found it, or 0 if it is gone
    ovl_component handle;
    uint32_t actor; // a name
    uint32_t flags;
    form form;
    pose_trail pose;
    bool has_changed; // since the last step
    uint64_t links_hash;
    stance stance;
} known_component;

typedef ARRAY(ovl_component) component_array;

// Set the first two, and leave the rest zero.
typedef struct moment_tape {
    const input *source;
    const ovl_world *world;

    id_table names;      // of components, actors and queries alike
    id_table geometries; // their hashes
    ARRAY(known_component) known;
    ARRAY(uint32_t) name_in_slot;
    ARRAY(uint32_t) present; // names, at the latest look
    component_array components, overlaps;
    int64_t batches;  // applied so far; the caller counts them
    bool has_skipped; // the caller did not look after one of them, since the last moment
    int64_t looks;
    uint32_t last_moved; // the name that ends the list of poses
    size_t poses;        // in all
    size_t faces;        // of the components' geometries, at the latest look
    json_list changes[CHANGE_COUNT];
} moment_tape;

void record_events(moment_tape *tape, const ovl_events *events);
void record_query(moment_tape *tape, const query *asked);

// Looks at every component, and records how it has changed. Stops early past `most_bytes`.
// The moment is of no use if that happens, or if `faces` is then past MOST_FACES.
void record_world(moment_tape *tape, bool has_stepped, size_t most_bytes);

// The size of the changes recorded and not yet written.
size_t recorded_bytes(const moment_tape *tape);

// Writes them as one JSON object, and starts the next moment. Returns the bytes written.
size_t write_moment(moment_tape *tape, int64_t frame, bool ends_frame, FILE *out);

// As a JSON array, which is empty for null.
void write_names(const id_table *table, FILE *out);

void free_tape(moment_tape *tape);
