// Other engines, as makers of exact begin and end lists from flat frames.
#pragma once

#include "bench/peers/peer_module.h"

// Null if the peer was not built or cannot run here. It stays loaded.
const peer_module *load_peer(const char *name, problem *why);

typedef struct peer_world peer_world;

// Valid until the next step.
typedef struct peer_events {
    pair_list begins, ends;
    uint32_t threads_used;
} peer_events;

// Null on failure.
peer_world *create_peer_world(const peer_module *module, const peer_setup *setup, problem *why);

// False if the peer gave up, after which the world can only be destroyed.
bool step_peer_world(peer_world *world, const flat_frame *frame, double seconds_allowed, peer_events *events);

void destroy_peer_world(peer_world *world);
