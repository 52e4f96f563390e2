// An eight-way bounding volume tree in one array, with every leaf at the same depth.
//
// It is built in bulk along a Morton curve, then edited as an R-tree until the edits have cost about as much
// as building it again. That would be a long pause for a large tree that changes little at a time. So a
// *lasting* tree mends itself after removals, and once large, is built again only if much of it changes
// at once.
#pragma once

#include "broadphase/kernel.h"
#include "threads/sort.h"

// A proxy's place while it is in no leaf. It is not OVL_NONE, whose bits would be a NaN in the proxy's box.
#define OVL_UNPLACED 0x10000000U

// A solid body, as the trees know it. It has the number of its component's slot.
typedef union ovl_proxy {
    ovl_aabb box; // the body's bounds with a margin
    struct {
        float low[3];
        uint32_t place; // leaf * OVL_FAN + child
        float high[3];
        uint16_t expiry; // the batch, modulo 65,536, that its margin should last until
        uint8_t group;
        uint8_t flags; // see state.h; the two highest bits stay clear, so that this lane is no NaN either
    };
} ovl_proxy;

typedef OVL_ARRAY(ovl_proxy) ovl_proxies;

// What only edits need of a node.
typedef union ovl_node_home {
    ovl_aabb box; // a leaf keeps a moving proxy while it stays in here
    struct {
        float low[3];
        uint32_t place; // in its parent, as node * OVL_FAN + child; OVL_UNPLACED for the root
    };
} ovl_node_home;

// What trees have in common that share one set of proxies.
typedef struct ovl_forest {
    ovl_memory *memory;
    ovl_workers *workers;
    ovl_kernel kernel;
    ovl_proxies proxies;
    uint64_t rebuilds;

    // Room for building.
    ovl_sorter sorter;
    OVL_ARRAY(uint8_t) splits; // how high a bit of the curve's key changes before each item
    ovl_indices node_ends;
} ovl_forest;

typedef struct ovl_tree {
    ovl_forest *forest;
    OVL_ARRAY(ovl_tree_node) nodes; // empty, or holding a root
    OVL_ARRAY(ovl_node_home) homes;
    OVL_ARRAY(uint64_t) members; // a bit for each proxy that belongs in it, placed or not
    size_t count;                // of members
    uint32_t root;
    uint32_t height;     // levels above the leaves
    size_t built_leaves; // the first nodes, in the order of the curve
    float typical_size;  // of the proxies, when it was last built
    size_t wear;         // the cost of the edits since then

    bool is_lapsed; // it has members and no nodes, and its members' places mean nothing
    bool is_lasting;
    size_t settled_count; // of members, when it was last built or a step began
    ovl_indices thinned;  // leaves that have lost a proxy since it was mended
    uint32_t spare_nodes; // one more than the first of a chain through their first children, or 0
} ovl_tree;

static inline bool ovl_tree_has(const ovl_tree *tree, uint32_t proxy)
{
    return tree->members.items[proxy / 64] >> proxy % 64 & 1;
}

// Makes a proxy a member, as yet unplaced. `members` must have room.
static inline void ovl_tree_add(ovl_tree *tree, uint32_t proxy)
{
    OVL_ASSERT(!ovl_tree_has(tree, proxy));
    tree->members.items[proxy / 64] |= (uint64_t)1 << proxy % 64;
    tree->count++;
}

// The first member from `proxy` on, or OVL_NONE.
static inline uint32_t ovl_next_member(const ovl_tree *tree, uint32_t proxy)
{
    for (; proxy / 64 < tree->members.count; proxy += 64 - proxy % 64) {
        uint64_t later = tree->members.items[proxy / 64] >> proxy % 64;
        if (later)
            return proxy + ovl_trailing_zeros(later);
    }
    return OVL_NONE;
}

void ovl_tree_remove(ovl_tree *tree, uint32_t proxy);

// Builds the tree anew, and so places every member. A lapsed tree only makes sure of the room to be restored.
void ovl_tree_rebuild(ovl_tree *tree);

// Builds a lapsed tree. Given workers of its own, it allocates nothing, and writes only to the tree, its
// members' proxies and the room for building.
void ovl_tree_restore(ovl_tree *tree, ovl_workers *own_workers);

// Gives a proxy's leaf its new box, unless it has no leaf or has strayed too far from it. Threads may refit
// different proxies at once.
bool ovl_tree_refit(ovl_tree *tree, uint32_t proxy);

// Shrinks a lasting tree's nodes to what they hold since its removals. Every member must be placed.
void ovl_tree_mend(ovl_tree *tree);

// Whether rebuilding is better than making these edits.
bool ovl_tree_is_due(const ovl_tree *tree, size_t insertions, size_t refits);

// Finishes a round of edits, removals included: puts the members that could not be refitted where they now
// belong, or rebuilds if that is due.
void ovl_tree_insert(ovl_tree *tree, const uint32_t *reinserts, size_t count, size_t refitted);

// Receives visits to proxies, some at a time. Returns false to stop the search.
typedef bool ovl_visits_sink(void *context, const uint32_t *visits, size_t count);

// Finds the proxies that meet each of up to OVL_QUERY_BATCH queries. It allocates nothing.
bool ovl_tree_search(const ovl_tree *tree, const ovl_tree_query *queries, size_t count, ovl_visits_sink *sink,
                     void *context);

// Whether every member is in its leaf, and every node within its parent.
bool ovl_tree_is_sound(const ovl_tree *tree);

// These give back the room that a larger world needed. The tree is built again.
void ovl_tree_trim(ovl_tree *tree);
void ovl_forest_trim(ovl_forest *forest);

void ovl_tree_free(ovl_tree *tree);
void ovl_forest_free_room(ovl_forest *forest);
void ovl_forest_free(ovl_forest *forest);

// Keeps searches from finding a placed proxy, or lets them again. Threads may do so for different proxies.
static inline void ovl_tree_show(const ovl_tree *tree, uint32_t proxy, bool shown)
{
    const ovl_proxy *placed = &tree->forest->proxies.items[proxy];
    OVL_ASSERT(placed->place != OVL_UNPLACED);
    tree->nodes.items[placed->place / OVL_FAN].groups[placed->place % OVL_FAN] = (uint32_t)shown
                                                                                 << placed->group;
}

static inline ovl_aabb ovl_child_box(const ovl_tree_node *node, uint32_t child)
{
    return (ovl_aabb){{node->low[0][child], node->low[1][child], node->low[2][child]},
                      {node->high[0][child], node->high[1][child], node->high[2][child]}};
}

static inline void ovl_set_child_box(ovl_tree_node *node, uint32_t child, ovl_aabb box)
{
    for (int axis = 0; axis < 3; axis++) {
        node->low[axis][child] = box.low[axis];
        node->high[axis][child] = box.high[axis];
    }
}

static inline uint32_t ovl_node_groups(const ovl_tree_node *node)
{
    uint32_t groups = 0;
    for (int child = 0; child < OVL_FAN; child++)
        groups |= node->groups[child];
    return groups;
}

static inline ovl_quad ovl_load_quad(const float *from)
{
    ovl_quad quad;
    memcpy(&quad, from, sizeof quad);
    return quad;
}

static inline ovl_aabb ovl_node_box(const ovl_tree_node *node)
{
    ovl_quad lows[4] = {[3] = {0}}, highs[4] = {[3] = {0}};
    for (int axis = 0; axis < 3; axis++) {
        lows[axis] = ovl_quad_min(ovl_load_quad(node->low[axis]), ovl_load_quad(node->low[axis] + 4));
        highs[axis] = ovl_quad_max(ovl_load_quad(node->high[axis]), ovl_load_quad(node->high[axis] + 4));
    }
    ovl_transpose(lows);
    ovl_transpose(highs);
    return (ovl_aabb){ovl_quad_min(ovl_quad_min(lows[0], lows[1]), ovl_quad_min(lows[2], lows[3])),
                      ovl_quad_max(ovl_quad_max(highs[0], highs[1]), ovl_quad_max(highs[2], highs[3]))};
}

// A bit for each child that the query wants and meets.
static inline uint32_t ovl_children_meeting(const ovl_tree_node *node, const ovl_tree_query *query)
{
    uint32_t meeting = 0;
    for (int first = 0; first < OVL_FAN; first += 4) {
        ovl_int_quad meets = (ovl_load_ints(&node->groups[first]) & (int32_t)query->groups) != 0;
        for (int axis = 0; axis < 3; axis++)
            meets &= (ovl_load_quad(&node->low[axis][first]) <= query->high[axis]) &
                     (ovl_load_quad(&node->high[axis][first]) >= query->low[axis]);
        meeting |= ovl_mask_bits(meets) << first;
    }
    return meeting;
}

static inline void ovl_prefetch_node(const ovl_tree_node *node)
{
    ovl_prefetch_scattered_bytes(node, sizeof *node);
}

// Roomier homes mean fewer reinsertions, and looser leaves to search.
static inline ovl_aabb ovl_home_around(ovl_aabb box)
{
    box = ovl_bare(box);
    return ovl_aabb_inflate(box, 0.75F * ovl_aabb_size(box));
}
