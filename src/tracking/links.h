// Overlap lists, and the count of links between each pair of actors.
#pragma once

#include "base/table.h"
#include "scene/scene.h"

#include <overlap/events.h>

enum {
    OVL_NEAR_LINKS = 6,    // fit in the party itself
    OVL_SCAN = 32,         // a longer list has room for a multiple of this many, compared at once
    OVL_SCANNED_LINKS = 64 // a list with room for more has its positions in a table
};

// One cache line with all that the serial merge needs of a component: what its events say of it,
// and its list. It stays as it is when the component is destroyed, so that its ends can name it.
// A list keeps its unused places at OVL_NONE.
typedef struct ovl_party {
    ovl_side self, owner;
    union {
        uint32_t near[OVL_NEAR_LINKS];
        ovl_block far;
    };
    uint32_t count;
    bool is_far;
    bool is_indexed;
    bool compound; // its actor has had other components
    bool destroyed;
} ovl_party;

typedef struct ovl_links {
    ovl_memory *memory;
    OVL_ARRAY(ovl_party) parties;
    ovl_pool pool;
    ovl_table positions; // (owner, other), for long lists only
    // Two actors of one component each are linked just when those are, so only pairs with a
    // compound actor are counted here.
    ovl_table actor_pairs;
    uint64_t count;
} ovl_links;

// Valid until any list next grows or shrinks.
static inline uint32_t *ovl_list_of(const ovl_links *links, ovl_party *party)
{
    return party->is_far ? (uint32_t *)(links->pool.lines.items + party->far.line) : party->near;
}

static inline void ovl_prefetch_list(const ovl_links *links, uint32_t component)
{
    const uint32_t *list = ovl_list_of(links, &links->parties.items[component]);
    ovl_prefetch(list);
    ovl_prefetch((const char *)list + OVL_CACHE_LINE);
}

static inline uint32_t ovl_list_capacity(const ovl_party *party)
{
    return party->is_far ? party->far.line_count * (uint32_t)(OVL_CACHE_LINE / sizeof(uint32_t))
                         : OVL_NEAR_LINKS;
}

static inline uint64_t ovl_match_scan(const uint32_t *list, uint32_t other)
{
    return ovl_match_16(list, other) | ovl_match_16(list + 16, other) << 16;
}

// Where `other` is in `owner`'s list, or OVL_NONE.
static inline uint32_t ovl_find_link(const ovl_links *links, uint32_t owner, uint32_t other)
{
    ovl_party *party = &links->parties.items[owner];
    uint64_t matches;
    if (!party->is_far) {
        const uint32_t *near = (const uint32_t *)((const char *)party + offsetof(ovl_party, near));
        matches = ovl_match_8(near, other) & ((1U << OVL_NEAR_LINKS) - 1); // the last two are not the list's
    } else if (!party->is_indexed) {
        const uint32_t *list = ovl_list_of(links, party);
        matches = ovl_match_scan(list, other);
        if (party->count > OVL_SCAN)
            matches |= ovl_match_scan(list + OVL_SCAN, other) << OVL_SCAN;
    } else {
        const ovl_table_entry *entry = ovl_table_find(&links->positions, ovl_table_key(owner, other));
        return entry ? entry->value : OVL_NONE;
    }
    return (uint32_t)__builtin_ctzll(matches | 1ULL << 63) | (0 - (uint32_t)(matches == 0));
}

static inline bool ovl_are_linked(const ovl_links *links, uint32_t a, uint32_t b)
{
    return ovl_find_link(links, a, b) != OVL_NONE;
}

// Gives a new component its party, and makes its actor compound if it is not the first.
void ovl_enrol(ovl_links *links, ovl_scene *scene, uint32_t component, uint64_t user_data);

// The rare halves of what follows.
void ovl_append_link_slowly(ovl_links *links, uint32_t owner, uint32_t other);
void ovl_remove_link_slowly(ovl_links *links, uint32_t owner, uint32_t at);
bool ovl_count_actor_link(ovl_links *links, const ovl_party *a, const ovl_party *b);
bool ovl_uncount_actor_link(ovl_links *links, const ovl_party *a, const ovl_party *b);

static inline void ovl_append_link(ovl_links *links, uint32_t owner, uint32_t other)
{
    ovl_party *party = &links->parties.items[owner];
    if (party->is_indexed || party->count == ovl_list_capacity(party))
        ovl_append_link_slowly(links, owner, other);
    else
        ovl_list_of(links, party)[party->count++] = other;
}

static inline void ovl_swap_remove(uint32_t *list, uint32_t *count, uint32_t at)
{
    uint32_t last = --*count;
    list[at] = list[last];
    list[last] = OVL_NONE;
}

// A far list comes back well below the near capacity, so that one about that long does not go to and fro.
static inline void ovl_remove_link(ovl_links *links, uint32_t owner, uint32_t at)
{
    ovl_party *party = &links->parties.items[owner];
    if (party->is_far && (party->is_indexed || party->count <= OVL_NEAR_LINKS / 2))
        ovl_remove_link_slowly(links, owner, at);
    else
        ovl_swap_remove(ovl_list_of(links, party), &party->count, at);
}

// For two components that are not linked. Returns whether this linked two different actors.
static inline bool ovl_link(ovl_links *links, uint32_t a, uint32_t b)
{
    const ovl_party *first = &links->parties.items[a], *second = &links->parties.items[b];
    ovl_append_link(links, a, b);
    ovl_append_link(links, b, a);
    links->count++;
    return !(first->compound | second->compound) || ovl_count_actor_link(links, first, second);
}

// For `b` at position `at` of `a`'s list. Returns whether this unlinked two different actors.
static inline bool ovl_unlink(ovl_links *links, uint32_t a, uint32_t at, uint32_t b)
{
    const ovl_party *first = &links->parties.items[a], *second = &links->parties.items[b];
    if (ovl_failed(links->memory)) // a link may have been left half made
        return false;
    uint32_t back = ovl_find_link(links, b, a);
    ovl_remove_link(links, a, at);
    ovl_remove_link(links, b, back);
    links->count--;
    return !(first->compound | second->compound) || ovl_uncount_actor_link(links, first, second);
}

bool ovl_are_actors_linked(const ovl_links *links, const ovl_scene *scene, uint32_t a, uint32_t b);
