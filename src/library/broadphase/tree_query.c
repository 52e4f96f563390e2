// Queries go down the tree a level at a time and many together, so the kernel runs long loops with no
// branches, and the cache misses of different queries overlap.
#include "broadphase/tree.h"

enum {
    SLICE = 128,        // visits taken at once, which bounds the stack that a level needs
    CACHED_NODES = 4096 // a smaller tree is not worth prefetching
};

typedef struct search {
    const ovl_tree *tree;
    const ovl_tree_query *queries;
    ovl_visits_sink *sink;
    void *context;
} search;

// The two lowest levels are most of the tree, and the rest stays in the cache.
static void prefetch_nodes(const ovl_tree *tree, uint32_t height, const uint32_t *visits, size_t count)
{
    if (height < 2 && tree->nodes.count > CACHED_NODES)
        for (size_t i = 0; i < count; i++)
            ovl_prefetch_node(&tree->nodes.items[ovl_visit_target(visits[i])]);
}

static bool descend(const search *self, uint32_t height, const uint32_t *visits, size_t count)
{
    const ovl_tree *tree = self->tree;
    uint32_t next[SLICE * OVL_FAN];
    for (size_t done = 0; done < count; done += SLICE) {
        size_t taken = ovl_smaller(SLICE, count - done);
        prefetch_nodes(tree, height, visits + done, taken);
        size_t reached =
            tree->forest->kernel.descend(tree->nodes.items, self->queries, visits + done, taken, next);
        if (reached > 0 && !(height > 0 ? descend(self, height - 1, next, reached)
                                        : self->sink(self->context, next, reached)))
            return false;
    }
    return true;
}

bool ovl_tree_search(const ovl_tree *tree, const ovl_tree_query *queries, size_t count, ovl_visits_sink *sink,
                     void *context)
{
    OVL_ASSERT(count <= OVL_QUERY_BATCH && !tree->is_lapsed);
    if (tree->nodes.count == 0 || count == 0)
        return true;
    uint32_t visits[OVL_QUERY_BATCH];
    for (uint32_t query = 0; query < count; query++)
        visits[query] = ovl_visit(tree->root, query);
    return descend(&(search){tree, queries, sink, context}, tree->height, visits, count);
}

static bool is_sound_below(const ovl_tree *tree, uint32_t index, uint32_t height, size_t *proxies)
{
    const ovl_tree_node *node = &tree->nodes.items[index];
    for (uint32_t child = 0; child < OVL_FAN; child++) {
        uint32_t target = node->children[child], place = index * OVL_FAN + child;
        ovl_aabb box = ovl_child_box(node, child);
        if (target == OVL_NONE) {
            if (node->groups[child] != 0)
                return false;
        } else if (height == 0) {
            const ovl_proxy *proxy = &tree->forest->proxies.items[target];
            ++*proxies;
            if (proxy->place != place || node->groups[child] != 1U << proxy->group ||
                !ovl_tree_has(tree, target) || !ovl_aabb_contains(box, proxy->box) ||
                !ovl_aabb_contains(proxy->box, box))
                return false;
        } else {
            const ovl_tree_node *below = &tree->nodes.items[target];
            if (tree->homes.items[target].place != place || !ovl_aabb_contains(box, ovl_node_box(below)) ||
                ovl_node_groups(below) & ~node->groups[child] ||
                !is_sound_below(tree, target, height - 1, proxies))
                return false;
        }
    }
    return true;
}

bool ovl_tree_is_sound(const ovl_tree *tree)
{
    size_t reached = 0;
    return (tree->nodes.count == 0 || is_sound_below(tree, tree->root, tree->height, &reached)) &&
           reached == (tree->is_lapsed ? 0 : tree->count);
}
