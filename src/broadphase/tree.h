// An eight-way bounding volume tree in one array, with every leaf at the same depth.
//
// It is built in bulk along a Morton curve, then edited as an R-tree until the edits have cost
// about as much as building it again.
#pragma once

#include "base/sort.h"
#include "broadphase/kernel.h"

// Values of ovl_proxy.place that are not places.
#define OVL_ABSENT OVL_NONE
#define OVL_UNPLACED (OVL_NONE - 1) // wanted in the tree, but not yet in it

typedef union ovl_proxy {
    ovl_aabb box; // the body's bounds with a margin, which is what the tree holds
    struct {
        float low[3];
        uint32_t place; // leaf * OVL_FAN + child
        float high[3];
        // These are the broadphase's.
        bool stale;      // listed as one whose cached pairs no longer hold
        bool asks;       // its pairs are wanted
        uint16_t expiry; // the round, modulo 65,536, that its margin should last until
    };
} ovl_proxy;

typedef struct ovl_tree {
    ovl_memory *memory;
    ovl_workers *workers;
    ovl_kernel kernel;

    OVL_ARRAY(ovl_proxy) proxies;
    OVL_ARRAY(ovl_node) nodes; // empty, or holding a root
    uint32_t root;
    uint32_t height;     // levels above the leaves
    size_t built_leaves; // the first nodes, in the order of the curve
    float typical_size;  // of the proxies, when it was last built
    size_t wear;         // the cost of the edits since then

    uint64_t rebuilds;
    ovl_sorter sorter;
    OVL_ARRAY(uint8_t) rifts;
    ovl_indices groups;
} ovl_tree;

// Builds the tree anew from every proxy that is not absent, and leaves them in `sorter`, keyed by
// their places.
void ovl_tree_rebuild(ovl_tree *tree);

// Gives a proxy's leaf its new box, unless it has no leaf or has strayed too far from it.
// Threads may refit different proxies at once.
bool ovl_tree_refit(ovl_tree *tree, uint32_t proxy);

// Whether rebuilding is better than making these edits.
bool ovl_tree_is_due(const ovl_tree *tree, size_t insertions, size_t refits);

// Finishes a round of edits: puts the proxies that could not be refitted where they now belong,
// or rebuilds if that is due.
void ovl_tree_rehouse(ovl_tree *tree, const uint32_t *strays, size_t count, size_t refitted);

void ovl_tree_remove(ovl_tree *tree, uint32_t proxy);

// Receives visits to proxies, some at a time.
typedef void ovl_found(void *context, const uint32_t *visits, size_t count);

// Finds the proxies that meet each of up to OVL_QUERY_BATCH boxes. It allocates nothing.
void ovl_tree_query(const ovl_tree *tree, const ovl_aabb *boxes, size_t count, ovl_found *found,
                    void *context);

// Whether every proxy is in its leaf and every node within its parent.
bool ovl_tree_is_sound(const ovl_tree *tree);

void ovl_tree_free(ovl_tree *tree);

static inline ovl_aabb ovl_child_box(const ovl_node *node, uint32_t child)
{
    return (ovl_aabb){{node->low[0][child], node->low[1][child], node->low[2][child]},
                      {node->high[0][child], node->high[1][child], node->high[2][child]}};
}

static inline void ovl_set_child_box(ovl_node *node, uint32_t child, ovl_aabb box)
{
    for (int axis = 0; axis < 3; axis++) {
        node->low[axis][child] = box.low[axis];
        node->high[axis][child] = box.high[axis];
    }
}

static inline void ovl_prefetch_node(const ovl_node *node)
{
    for (size_t offset = 0; offset < sizeof *node; offset += OVL_CACHE_LINE)
        ovl_prefetch((const char *)node + offset);
}

// A query around a proxy will reach its leaf, which can be on its way meanwhile.
static inline void ovl_prefetch_leaf(const ovl_tree *tree, uint32_t proxy)
{
    uint32_t place = tree->proxies.items[proxy].place;
    if (place < OVL_UNPLACED)
        ovl_prefetch_node(&tree->nodes.items[place / OVL_FAN]);
}

static inline void ovl_clear_node(ovl_node *node)
{
    for (int axis = 0; axis < 3; axis++) {
        for (int child = 0; child < OVL_FAN; child++) {
            node->low[axis][child] = INFINITY;
            node->high[axis][child] = -INFINITY;
        }
    }
    memset(node->children, 0xFF, sizeof node->children);
}

static inline ovl_aabb ovl_node_box(const ovl_node *node)
{
    ovl_aabb box = ovl_child_box(node, 0);
    for (uint32_t child = 1; child < OVL_FAN; child++)
        box = ovl_aabb_union(box, ovl_child_box(node, child));
    return box;
}

// Roomier homes mean fewer strays to reinsert, and looser leaves to query.
static inline ovl_aabb ovl_home_around(ovl_aabb box)
{
    box = ovl_bare(box);
    return ovl_aabb_inflate(box, 0.75F * ovl_aabb_size(box));
}
