// Builds the tree from the leaves up. Each level cuts the one below into groups at the widest rifts
// of the curve, as in Lauterbach et al., "Fast BVH Construction on GPUs", 2009, but eight ways.
#include "broadphase/curve.h"

enum {
    BUILD_GRAIN = 384,
    LOOKAHEAD = 32,
    // Above this height groups are simply full, so that no spacing of proxies makes a tall tree.
    MOST_UNEVEN_HEIGHT = 12
};

typedef struct level {
    ovl_tree *tree;
    uint32_t height;
    size_t count;       // children to group: proxies at height 0, else nodes
    size_t first_child; // of nodes
    size_t first_node[OVL_MAX_THREADS], node_count[OVL_MAX_THREADS]; // that each lane makes
    uint8_t *rifts, *next_rifts;
} level;

static size_t end_of_group(const level *self, size_t begin, size_t limit)
{
    if (limit - begin <= OVL_FAN)
        return limit;
    if (self->height > MOST_UNEVEN_HEIGHT)
        return begin + OVL_FAN;
    unsigned best = 0; // the rift, and below it the length, so that ties go to the longer group
    for (unsigned length = 1; length <= OVL_FAN; length++) {
        unsigned score = (unsigned)self->rifts[begin + length] << 4 | length;
        best = score > best ? score : best;
    }
    return begin + (best & 15);
}

// Writes the end of each group from `groups[share.begin]` on.
static void cut_share(void *job, ovl_share share)
{
    level *self = job;
    uint32_t *ends = self->tree->groups.items + share.begin;
    size_t count = 0;
    for (size_t at = share.begin; at < share.end; count++) {
        at = end_of_group(self, at, share.end);
        ends[count] = (uint32_t)at;
    }
    self->node_count[share.lane] = count;
}

// Returns the box around them. Vacant places are given as empty boxes, so that nothing branches.
static inline ovl_aabb set_child_boxes(ovl_node *node, const ovl_aabb *const boxes[OVL_FAN])
{
    ovl_aabb whole = ovl_empty_aabb();
    for (int first = 0; first < OVL_FAN; first += 4) {
        ovl_quad lows[4], highs[4];
        for (int i = 0; i < 4; i++) {
            lows[i] = boxes[first + i]->low;
            highs[i] = boxes[first + i]->high;
            whole = ovl_aabb_union(whole, *boxes[first + i]);
        }
        ovl_transpose(lows);
        ovl_transpose(highs);
        for (int axis = 0; axis < 3; axis++) {
            memcpy(&node->low[axis][first], &lows[axis], sizeof(ovl_quad));
            memcpy(&node->high[axis][first], &highs[axis], sizeof(ovl_quad));
        }
    }
    return whole;
}

// Until a node has a parent, its `home` holds its plain box.
static void fill_leaf(const level *self, uint32_t index, size_t begin, size_t end)
{
    ovl_node *leaf = &self->tree->nodes.items[index];
    ovl_proxy *proxies = self->tree->proxies.items;
    uint64_t *items = self->tree->sorter.keyed.items + begin;
    const ovl_aabb empty = ovl_empty_aabb(), *boxes[OVL_FAN];
    for (int child = 0; child < OVL_FAN; child++) {
        boxes[child] = &empty;
        leaf->children[child] = OVL_NONE;
    }
    for (uint32_t child = 0; child < end - begin; child++) {
        uint32_t proxy = ovl_value_of(items[child]);
        leaf->children[child] = proxy;
        boxes[child] = &proxies[proxy].box;
        proxies[proxy].place = index * OVL_FAN + child;
        items[child] = ovl_keyed(index * OVL_FAN + child, proxy);
    }
    leaf->home = set_child_boxes(leaf, boxes);
}

static void fill_branch(const level *self, uint32_t index, size_t begin, size_t end)
{
    ovl_node *nodes = self->tree->nodes.items, *children = nodes + self->first_child + begin;
    const ovl_aabb empty = ovl_empty_aabb(), *boxes[OVL_FAN];
    for (uint32_t child = 0; child < OVL_FAN; child++) {
        bool present = child < end - begin;
        boxes[child] = present ? &children[child].home : &empty;
        nodes[index].children[child] = present ? (uint32_t)(children - nodes) + child : OVL_NONE;
    }
    nodes[index].home = set_child_boxes(&nodes[index], boxes);
    for (uint32_t child = 0; child < end - begin; child++) {
        children[child].home = ovl_home_around(children[child].home);
        children[child].place = index * OVL_FAN + child;
    }
}

static void fill_share(void *job, ovl_share share)
{
    const level *self = job;
    const ovl_tree *tree = self->tree;
    const uint32_t *ends = tree->groups.items + share.begin;
    size_t begin = share.begin, fetched = share.begin;
    for (size_t group = 0; group < self->node_count[share.lane]; begin = ends[group++]) {
        uint32_t index = (uint32_t)(self->first_node[share.lane] + group);
        self->next_rifts[index - self->first_node[0]] = self->rifts[begin];
        if (self->height > 0) {
            fill_branch(self, index, begin, ends[group]);
            continue;
        }
        if (fetched < begin + LOOKAHEAD)
            for (size_t end = ovl_smaller(fetched + LOOKAHEAD, share.end); fetched < end; fetched++)
                ovl_prefetch(&tree->proxies.items[ovl_value_of(tree->sorter.keyed.items[fetched])]);
        fill_leaf(self, index, begin, ends[group]);
    }
}

// Groups a level's children under new nodes, which become the children of the next.
static bool build_level(level *self)
{
    ovl_tree *tree = self->tree;
    // A lane always makes a node, so lanes must be fewer than children for the levels to shrink.
    ovl_workers alone = {.threads = 1, .lanes = 1};
    ovl_workers *workers = self->count > (size_t)OVL_FAN * tree->workers->lanes ? tree->workers : &alone;

    ovl_parallel_for(workers, self->count, BUILD_GRAIN, cut_share, self);
    size_t first = tree->nodes.count, end = first;
    for (uint32_t lane = 0; lane < ovl_lane_count(workers, self->count, BUILD_GRAIN); lane++) {
        self->first_node[lane] = end;
        end += self->node_count[lane];
    }
    if (!OVL_RESIZE(tree->memory, tree->nodes, end))
        return false;
    ovl_parallel_for(workers, self->count, BUILD_GRAIN, fill_share, self);

    uint8_t *spent = self->rifts;
    self->rifts = self->next_rifts;
    self->next_rifts = spent;
    self->first_child = first;
    self->count = end - first;
    return true;
}

void ovl_tree_rebuild(ovl_tree *tree)
{
    tree->nodes.count = 0;
    tree->height = 0;
    tree->wear = tree->built_leaves = 0;
    tree->rebuilds++;
    size_t count = ovl_order_along_curve(tree);
    tree->sorter.keyed.count = count;
    if (count == 0 || !OVL_RESERVE(tree->memory, tree->groups, count))
        return;

    // The sort is over, so its spare buffer can hold every other level's rifts.
    level self = {tree, .count = count, .rifts = tree->rifts.items, (uint8_t *)tree->sorter.spare.items};
    for (;; self.height++) {
        if (!build_level(&self)) {
            tree->nodes.count = 0;
            return;
        }
        if (self.height == 0)
            tree->built_leaves = self.count;
        if (self.count == 1)
            break;
    }
    tree->root = (uint32_t)self.first_child;
    tree->height = self.height;
    ovl_node *root = &tree->nodes.items[tree->root];
    root->home = ovl_home_around(root->home);
    root->place = OVL_NONE;
}
