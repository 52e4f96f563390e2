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
    OVL_ASSERT(count <= OVL_QUERY_BATCH);
    if (tree->nodes.count == 0 || count == 0)
        return true;
    uint32_t visits[OVL_QUERY_BATCH];
    for (uint32_t query = 0; query < count; query++)
        visits[query] = ovl_visit(tree->root, query);
    return descend(&(search){tree, queries, sink, context}, tree->height, visits, count);
}

typedef struct join {
    search members;
    const ovl_leaf_run *run;
    ovl_tree_query leaves[OVL_QUERY_BATCH];
} join;

// Has each proxy of a leaf visit each later leaf that the leaf has reached.
static bool join_leaves(const join *self, const uint32_t *reached, size_t count)
{
    const ovl_leaf_run *run = self->run;
    uint32_t visits[SLICE + OVL_FAN];
    size_t held = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t own = ovl_visit_query(reached[i]), other = ovl_visit_target(reached[i]);
        for (uint32_t child = 0; child < OVL_FAN; child++)
            visits[held + child] = ovl_visit(other, 0) + run->first_queries[own] + child;
        held += other > run->first_leaf + own
                    ? (size_t)(run->first_queries[own + 1] - run->first_queries[own])
                    : 0;
        if (held >= SLICE - OVL_FAN || i + 1 == count) {
            if (!descend(&self->members, 0, visits, held))
                return false;
            held = 0;
        }
    }
    return true;
}

// The nodes of a level are in order, so those before the run's own ancestor hold nothing later.
static bool join_below(const join *self, uint32_t height, const uint32_t *visits, size_t count)
{
    const ovl_tree *tree = self->members.tree;
    uint32_t next[SLICE * OVL_FAN], ancestor = self->run->first_leaf;
    for (uint32_t level = 1; level < height; level++)
        ancestor = tree->homes.items[ancestor].place / OVL_FAN;
    for (size_t done = 0; done < count; done += SLICE) {
        size_t kept = 0,
               reached = tree->forest->kernel.descend(tree->nodes.items, self->leaves, visits + done,
                                                      ovl_smaller(SLICE, count - done), next);
        for (size_t i = 0; i < reached; i++) {
            next[kept] = next[i];
            kept += ovl_visit_target(next[i]) >= ancestor;
        }
        if (!(height > 1 ? join_below(self, height - 1, next, kept) : join_leaves(self, next, kept)))
            return false;
    }
    return true;
}

static bool join_within_leaves(const join *self)
{
    const ovl_leaf_run *run = self->run;
    const ovl_tree *tree = self->members.tree;
    uint32_t visits[OVL_QUERY_BATCH + OVL_FAN], found[OVL_QUERY_BATCH * OVL_FAN];
    for (uint32_t leaf = 0; leaf < run->leaf_count; leaf++)
        for (uint32_t child = 0; child < OVL_FAN; child++)
            visits[run->first_queries[leaf] + child] =
                ovl_visit(run->first_leaf + leaf, 0) + run->first_queries[leaf] + child;
    size_t kept = 0, count = tree->forest->kernel.descend(tree->nodes.items, run->queries, visits,
                                                          run->first_queries[run->leaf_count], found);
    for (size_t i = 0; i < count; i++) {
        found[kept] = found[i];
        kept += ovl_visit_target(found[i]) > run->queries[ovl_visit_query(found[i])].asker;
    }
    return self->members.sink(self->members.context, found, kept);
}

bool ovl_tree_join(const ovl_tree *tree, const ovl_leaf_run *run, ovl_visits_sink *sink, void *context)
{
    OVL_ASSERT(tree->wear == 0 && run->first_leaf + run->leaf_count <= tree->built_leaves);
    join self;
    self.members = (search){tree, run->queries, sink, context};
    self.run = run;
    uint32_t visits[OVL_QUERY_BATCH], count = 0;
    for (uint32_t leaf = 0; tree->height > 0 && leaf < run->leaf_count; leaf++) {
        uint32_t groups = 0, place = tree->homes.items[run->first_leaf + leaf].place;
        for (uint32_t query = run->first_queries[leaf]; query < run->first_queries[leaf + 1]; query++)
            groups |= run->queries[query].groups;
        self.leaves[leaf] =
            ovl_make_query(ovl_child_box(&tree->nodes.items[place / OVL_FAN], place % OVL_FAN), groups, leaf);
        visits[count++] = ovl_visit(tree->root, leaf);
    }
    return join_within_leaves(&self) && join_below(&self, tree->height, visits, count);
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
                !(tree->members.items[target / 64] >> target % 64 & 1) ||
                !ovl_aabb_contains(box, proxy->box) || !ovl_aabb_contains(proxy->box, box))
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
           reached == tree->count;
}
