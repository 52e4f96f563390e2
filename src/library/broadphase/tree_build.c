// Builds the tree from the leaves up. Each level cuts the one below into nodes where the highest bits of the
// curve's keys change, as in Lauterbach et al., "Fast BVH Construction on GPUs", 2009, but eight ways.
#include "broadphase/curve.h"

enum {
    BUILD_GRAIN = 512,
    MOST_CHUNKS = 256,
    CHUNKS_PER_THREAD = 8,
    LOOKAHEAD = 32,
    THINNEST_FILL = 3, // proxies for each node, after any amount of editing
    // Above this height nodes are simply full, so that no spacing of proxies makes a tall tree.
    MOST_UNEVEN_HEIGHT = 12
};

// A level's children are cut into chunks, and each chunk makes nodes of its own.
typedef struct level {
    ovl_tree *tree;
    bool is_packed; // its nodes are simply full, so their number is known beforehand
    uint32_t height;
    size_t count;       // children: proxies at height 0, else nodes
    size_t first_child; // of nodes
    size_t chunks;
    uint32_t first_node[MOST_CHUNKS], node_count[MOST_CHUNKS];
    uint8_t *splits, *next_splits;
} level;

static size_t start_of_chunk(const level *self, size_t chunk)
{
    return self->count * chunk / self->chunks;
}

static size_t end_of_node(const level *self, size_t begin, size_t limit)
{
    if (limit - begin <= OVL_FAN)
        return limit;
    if (self->is_packed || self->height > MOST_UNEVEN_HEIGHT)
        return begin + OVL_FAN;
    unsigned best = 0; // the split, and below it the length, so that ties go to the fuller node
    for (unsigned length = 1; length <= OVL_FAN; length++) {
        unsigned score = (unsigned)self->splits[begin + length] << 4 | length;
        best = score > best ? score : best;
    }
    return begin + (best & 15);
}

// Writes where each node's children end, from the chunk's own start in `node_ends` on.
static void cut_chunk(void *job, ovl_range chunk)
{
    level *self = job;
    size_t at = start_of_chunk(self, chunk.begin), end = start_of_chunk(self, chunk.end);
    uint32_t *ends = self->tree->forest->node_ends.items + at, count = 0;
    for (; at < end; count++) {
        at = end_of_node(self, at, end);
        ends[count] = (uint32_t)at;
    }
    self->node_count[chunk.begin] = count;
}

// Returns the box around them. Vacant places are given as empty boxes, so that nothing branches.
static inline ovl_aabb set_child_boxes(ovl_tree_node *node, const ovl_aabb *const boxes[OVL_FAN])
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

// Until a node has a parent, its home holds its plain box, and its groups in place of its place.
static void fill_node(const level *self, uint32_t index, size_t begin, uint32_t count)
{
    ovl_tree *tree = self->tree;
    ovl_tree_node *node = &tree->nodes.items[index];
    ovl_node_home *homes = tree->homes.items;
    ovl_proxy *proxies = tree->forest->proxies.items;
    const ovl_aabb empty = ovl_empty_aabb(), *boxes[OVL_FAN];
    for (int child = 0; child < OVL_FAN; child++) {
        boxes[child] = &empty;
        node->children[child] = OVL_NONE;
        node->groups[child] = 0;
    }
    uint32_t groups = 0;
    for (uint32_t child = 0; self->height == 0 && child < count; child++) {
        uint32_t proxy = node->children[child] =
            ovl_value_of(tree->forest->sorter.keyed.items[begin + child]);
        groups |= node->groups[child] = 1U << proxies[proxy].group;
        boxes[child] = &proxies[proxy].box;
    }
    for (uint32_t child = 0; self->height > 0 && child < count; child++) {
        uint32_t below = node->children[child] = (uint32_t)(self->first_child + begin + child);
        groups |= node->groups[child] = homes[below].place;
        homes[below].place = 0;
        boxes[child] = &homes[below].box;
    }
    homes[index].box = set_child_boxes(node, boxes);
    homes[index].place = groups;

    for (uint32_t child = 0; self->height == 0 && child < count; child++)
        proxies[node->children[child]].place = index * OVL_FAN + child;
    for (uint32_t child = 0; self->height > 0 && child < count; child++) {
        homes[node->children[child]].box = ovl_home_around(homes[node->children[child]].box);
        homes[node->children[child]].place = index * OVL_FAN + child;
    }
}

static void fill_chunk(void *job, ovl_range chunk)
{
    const level *self = job;
    const ovl_forest *forest = self->tree->forest;
    size_t begin = start_of_chunk(self, chunk.begin), end = start_of_chunk(self, chunk.end), fetched = begin;
    const uint32_t *ends = forest->node_ends.items + begin;
    for (uint32_t made = 0; made < self->node_count[chunk.begin]; begin = ends[made++]) {
        uint32_t index = self->first_node[chunk.begin] + made;
        self->next_splits[index - self->first_node[0]] = self->splits[begin];
        if (self->height == 0 && fetched < begin + LOOKAHEAD)
            for (size_t last = ovl_smaller(fetched + LOOKAHEAD, end); fetched < last; fetched++)
                ovl_prefetch_scattered(
                    &forest->proxies.items[ovl_value_of(forest->sorter.keyed.items[fetched])]);
        fill_node(self, index, begin, (uint32_t)(ends[made] - begin));
    }
}

// Puts a level's children under new nodes, which become the children of the next.
static bool build_level(level *self)
{
    ovl_tree *tree = self->tree;
    ovl_workers *workers = tree->forest->workers;
    // A chunk always makes a node, so it must have several children for the levels to shrink.
    size_t most = ovl_smaller(MOST_CHUNKS, (size_t)CHUNKS_PER_THREAD * workers->threads);
    self->chunks =
        ovl_smaller(self->count / ovl_grain(workers, BUILD_GRAIN), ovl_smaller(self->count / OVL_FAN, most));
    self->chunks += self->chunks == 0;

    ovl_for_tasks(workers, self->chunks, self->chunks > 1, cut_chunk, self);
    size_t first = tree->nodes.count, end = first;
    for (size_t chunk = 0; chunk < self->chunks; chunk++) {
        self->first_node[chunk] = (uint32_t)end;
        end += self->node_count[chunk];
    }
    if (!OVL_RESIZE(tree->forest->memory, tree->nodes, end) ||
        !OVL_RESIZE(tree->forest->memory, tree->homes, end))
        return false;
    ovl_for_tasks(workers, self->chunks, self->chunks > 1, fill_chunk, self);

    uint8_t *spent = self->splits;
    self->splits = self->next_splits;
    self->next_splits = spent;
    self->first_child = first;
    self->count = end - first;
    return true;
}

static bool reserve_nodes(ovl_tree *tree, size_t count)
{
    return OVL_RESERVE(tree->forest->memory, tree->nodes, count) &&
           OVL_RESERVE(tree->forest->memory, tree->homes, count);
}

static bool reserve_building_room(ovl_forest *forest, size_t count)
{
    return OVL_RESERVE(forest->memory, forest->node_ends, count) &&
           OVL_RESERVE(forest->memory, forest->splits, count) &&
           ovl_sorter_reset(forest->memory, forest->workers, &forest->sorter, count);
}

static void build(ovl_tree *tree, bool is_packed)
{
    ovl_forest *forest = tree->forest;
    tree->nodes.count = tree->homes.count = 0;
    tree->height = 0;
    tree->settled_count = tree->count;
    tree->wear = tree->built_leaves = tree->thinned.count = tree->spare_nodes = 0;
    // Nodes split as a lasting tree is edited, and to move them all to a larger array would be a pause too.
    size_t room = tree->is_lasting ? tree->count / THINNEST_FILL : 0;
    if (tree->count == 0 || !reserve_building_room(forest, tree->count) || !reserve_nodes(tree, room))
        return;
    if (tree->is_lapsed) { // each chunk of each level may end in a node that is not full
        reserve_nodes(tree, tree->count / (OVL_FAN - 1) + (size_t)MOST_UNEVEN_HEIGHT * CHUNKS_PER_THREAD);
        return;
    }
    ovl_order_along_curve(tree);
    forest->rebuilds++;

    // The sort is over, so its spare buffer can hold every other level's splits.
    level self = {tree, is_packed, .count = tree->count, .splits = forest->splits.items,
                  (uint8_t *)forest->sorter.spare.items};
    for (;; self.height++) {
        if (!build_level(&self)) {
            tree->nodes.count = tree->homes.count = 0;
            return;
        }
        if (self.height == 0)
            tree->built_leaves = self.count;
        if (self.count == 1)
            break;
    }
    tree->root = (uint32_t)self.first_child;
    tree->height = self.height;
    ovl_node_home *root = &tree->homes.items[tree->root];
    root->box = ovl_home_around(root->box);
    root->place = OVL_UNPLACED;
}

void ovl_tree_rebuild(ovl_tree *tree)
{
    build(tree, false);
}

void ovl_tree_restore(ovl_tree *tree, ovl_workers *own_workers)
{
    ovl_forest *forest = tree->forest, own = *forest;
    own.workers = own_workers;
    tree->forest = own_workers ? &own : forest;
    tree->is_lapsed = false;
    build(tree, own_workers);
    OVL_ASSERT(!own_workers || own.sorter.keyed.capacity + own.sorter.spare.capacity ==
                                   forest->sorter.keyed.capacity + forest->sorter.spare.capacity);
    tree->forest = forest;
}
