// Other engines, each an engine module, as makers of exact begin and end lists from flat frames.
#pragma once

#include "support/problem.h"

#include <overlap/engine_module.h>

typedef struct peer {
    const char *name; // its file's, without the extension, and unlike any other engine's
    const ovl_engine *module;
} peer;

// Those that the project has adapters for.
extern const char *const bundled_peers[3];

// Whether an item of --engines is a path, rather than a name.
bool is_module_path(const char *item);

// Loads a module by its path or a bundled peer's name, for good. Returns its number, from 1, or else 0.
uint32_t load_peer(const char *item, problem *why);

const peer *peer_numbered(uint32_t number);

// At least 1.
uint32_t count_strategies(const ovl_engine *module);

typedef struct peer_world peer_world;

// Each pair is the lower id times 2^32, plus the higher.
typedef struct pair_list {
    const uint64_t *pairs;
    size_t count;
} pair_list;

// Valid until the next step.
typedef struct peer_events {
    pair_list begins, ends;
    const ovl_engine_hit *hits; // one for each of the frame's rays
    const double *centres;      // x, y and z for each of its walks
    uint32_t threads_used;
} peer_events;

// Null on failure.
peer_world *create_peer_world(const peer *engine, const ovl_engine_setup *setup, problem *why);

// After a failure the world can only be destroyed.
bool step_peer_world(peer_world *world, const ovl_engine_frame *frame, double seconds_allowed,
                     peer_events *events, problem *why);

void destroy_peer_world(peer_world *world);
