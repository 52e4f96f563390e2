// Overlap lists, and the count of links between each pair of actors.
#pragma once

#include "base/table.h"
#include "scene/scene.h"

enum {
    OVL_NEAR_LINKS = 6,
    OVL_SCANNED_LINES = 4 // a list in more lines than this has its positions in a table
};

// One cache line with all that the serial merge needs of a component: its list, and what its
// events say of it. It stays as it is when the component is destroyed, so that its ends can name it.
typedef struct ovl_party {
    uint64_t user_data, actor_user_data;
    ovl_actor actor;
    uint32_t generation;
    uint32_t count;
    union {
        uint32_t near[OVL_NEAR_LINKS];
        ovl_block far;
    };
    uint32_t capacity;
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
    return party->capacity > OVL_NEAR_LINKS ? (uint32_t *)(links->pool.lines.items + party->far.line)
                                            : party->near;
}

static inline bool ovl_is_indexed(const ovl_party *party)
{
    return party->capacity > OVL_SCANNED_LINES * (OVL_CACHE_LINE / sizeof(uint32_t));
}

// Where `other` is in `owner`'s list, or OVL_NONE.
static inline uint32_t ovl_find_link(const ovl_links *links, uint32_t owner, uint32_t other)
{
    ovl_party *party = &links->parties.items[owner];
    if (ovl_is_indexed(party)) {
        const ovl_table_entry *entry = ovl_table_find(&links->positions, ovl_table_key(owner, other));
        return entry ? entry->value : OVL_NONE;
    }
    // Lists keep their unused places at OVL_NONE, so whole runs are compared with no early exit.
    const uint32_t *list = ovl_list_of(links, party);
    uint32_t found = 0;
    if (party->capacity == OVL_NEAR_LINKS) {
        for (uint32_t at = 0; at < OVL_NEAR_LINKS; at++)
            found |= (0 - (uint32_t)(list[at] == other)) & (at + 1);
    } else {
        for (uint32_t at = 0, end = party->capacity & ~15U; at < end; at++)
            found |= (0 - (uint32_t)(list[at] == other)) & (at + 1);
    }
    return found - 1;
}

static inline bool ovl_are_linked(const ovl_links *links, uint32_t a, uint32_t b)
{
    return ovl_find_link(links, a, b) != OVL_NONE;
}

// Gives a new component its party, and makes its actor compound if it is not the first.
void ovl_enrol(ovl_links *links, ovl_scene *scene, uint32_t component, uint64_t user_data);

// For two components that are not linked. Returns whether this linked two different actors.
bool ovl_link(ovl_links *links, uint32_t a, uint32_t b);

// For `b` at position `at` of `a`'s list. Returns whether this unlinked two different actors.
bool ovl_unlink(ovl_links *links, uint32_t a, uint32_t at, uint32_t b);

bool ovl_are_actors_linked(const ovl_links *links, const ovl_scene *scene, uint32_t a, uint32_t b);
