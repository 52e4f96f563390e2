// What an adapter to another engine exports. Each is a module, loaded only when it is asked for, so
// that `overlap` starts without the peer's libraries and on processors that the peer cannot use.
#pragma once

#include "input/input.h"

enum {
    PEER_MODULE_VERSION = 1,
    PEER_STRATEGIES = 2
};

typedef struct peer_setup {
    uint32_t id_limit; // over the whole input
    uint32_t threads;
    uint32_t strategy;
} peer_setup;

// Pairs of ids, made by pair_key.
typedef struct pair_list {
    const uint64_t *pairs;
    size_t count;
} pair_list;

// Valid until the next step.
typedef struct candidates {
    const pair_list *lists;
    size_t list_count;
    uint32_t threads_used;
} candidates;

typedef struct peer_module {
    uint32_t version;
    uint32_t max_boxes;
    // Ways to set the peer up, of which the faster depends on the input. The first is never very slow.
    const char *strategies[PEER_STRATEGIES];

    // Null if the peer's library was not built as its headers say.
    void *(*create)(const peer_setup *setup);

    // Finds at least every intersecting pair in which a box was added or moved, except pairs of resting
    // boxes. It may give up once `seconds_allowed` have passed: it then returns false, and is spoilt.
    bool (*step)(void *peer, const flat_frame *frame, double seconds_allowed, candidates *found);

    void (*destroy)(void *peer);
} peer_module;

OVL_API const peer_module *overlap_peer_module(void);

static inline uint64_t pair_key(uint32_t first, uint32_t second)
{
    return first < second ? (uint64_t)first << 32 | second : (uint64_t)second << 32 | first;
}

// More than single precision can lose in a bound whose centre and half extent add up to `reach`.
static inline double float_slack(double reach)
{
    return reach * 0x1p-21 + 0x1p-120;
}
