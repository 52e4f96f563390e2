// A tree matched with itself. Leaves go down it in batches, as queries do, and each that reaches a later leaf
// has all of its children tested against all of that one's.
#include "broadphase/tree.h"

enum {
    SLICE = 128 // visits taken at once, which bounds the stack that a level needs
};

// The bits of a leaf's match with itself that pair a child with a later one.
#define LATER_CHILDREN UINT64_C(0x0080C0E0F0F8FCFE)

typedef struct batch {
    const ovl_tree *tree;
    const ovl_tree_joiner *join;
    uint32_t first_leaf;
    ovl_tree_query leaves[OVL_QUERY_BATCH];
} batch;

static bool report_matches(const batch *self, const uint32_t *visits, const uint64_t *matches, size_t count)
{
    const ovl_tree_node *nodes = self->tree->nodes.items;
    ovl_cached_pair pairs[SLICE + OVL_FAN * OVL_FAN];
    size_t held = 0;
    for (size_t i = 0; i < count; i++) {
        const ovl_tree_node *own = &nodes[self->first_leaf + ovl_visit_query(visits[i])],
                            *other = &nodes[ovl_visit_target(visits[i])];
        for (uint64_t bits = matches[i]; bits; bits &= bits - 1) {
            unsigned first = ovl_trailing_zeros(bits) / OVL_FAN, second = ovl_trailing_zeros(bits) % OVL_FAN;
            pairs[held] = ovl_pair_of_proxies(own->children[first], other->children[second]);
            held +=
                (self->join->partners[ovl_trailing_zeros(own->groups[first])] & other->groups[second]) != 0;
        }
        if (held >= SLICE || i + 1 == count) {
            if (!self->join->sink(self->join->context, pairs, held))
                return false;
            held = 0;
        }
    }
    return true;
}

static bool match_leaves(const batch *self, uint32_t *visits, size_t count)
{
    OVL_ASSERT(count <= SLICE);
    uint64_t matches[SLICE];
    self->tree->forest->kernel.match(self->tree->nodes.items, self->first_leaf, visits, count, matches);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        bool itself = ovl_visit_target(visits[i]) == self->first_leaf + ovl_visit_query(visits[i]);
        visits[kept] = visits[i];
        matches[kept] = matches[i] & (LATER_CHILDREN | ((uint64_t)itself - 1));
        kept += matches[kept] != 0;
    }
    return report_matches(self, visits, matches, kept);
}

// The nodes of a level are in order, so those before the batch's own ancestor hold nothing later.
static size_t keep_later(const batch *self, uint32_t height, uint32_t *visits, size_t count)
{
    uint32_t earliest = self->first_leaf, each_its_own = height == 0 ? UINT32_MAX : 0;
    for (uint32_t level = 0; level < height; level++)
        earliest = self->tree->homes.items[earliest].place / OVL_FAN;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t visit = visits[kept] = visits[i];
        kept += ovl_visit_target(visit) >= earliest + (ovl_visit_query(visit) & each_its_own);
    }
    return kept;
}

static bool join_at(const batch *self, uint32_t height, uint32_t *visits, size_t count)
{
    const ovl_tree *tree = self->tree;
    uint32_t next[SLICE * OVL_FAN];
    for (size_t i = 0; height == 0 && i < count; i++)
        ovl_prefetch_node(&tree->nodes.items[ovl_visit_target(visits[i])]);
    for (size_t done = 0; done < count; done += SLICE) {
        size_t taken = ovl_smaller(SLICE, count - done);
        if (height == 0) {
            if (!match_leaves(self, visits + done, taken))
                return false;
            continue;
        }
        size_t reached =
            tree->forest->kernel.descend(tree->nodes.items, self->leaves, visits + done, taken, next);
        if (!join_at(self, height - 1, next, keep_later(self, height - 1, next, reached)))
            return false;
    }
    return true;
}

static ovl_tree_query query_for_leaf(const batch *self, uint32_t leaf)
{
    uint32_t place = self->tree->homes.items[leaf].place, wanted = 0;
    const ovl_tree_node *parent = &self->tree->nodes.items[place / OVL_FAN];
    for (uint32_t groups = parent->groups[place % OVL_FAN]; groups; groups &= groups - 1)
        wanted |= self->join->partners[ovl_trailing_zeros(groups)];
    return ovl_make_query(ovl_child_box(parent, place % OVL_FAN), wanted, leaf);
}

bool ovl_tree_join(const ovl_tree *tree, uint32_t first, uint32_t end, const ovl_tree_joiner *join)
{
    OVL_ASSERT(tree->wear == 0 && end <= tree->built_leaves);
    batch self;
    self.tree = tree;
    self.join = join;
    for (self.first_leaf = first; self.first_leaf < end; self.first_leaf += OVL_QUERY_BATCH) {
        uint32_t visits[OVL_QUERY_BATCH],
            count = (uint32_t)ovl_smaller(OVL_QUERY_BATCH, end - self.first_leaf);
        for (uint32_t i = 0; i < count; i++) {
            if (tree->height > 0)
                self.leaves[i] = query_for_leaf(&self, self.first_leaf + i);
            visits[i] = ovl_visit(tree->root, i);
        }
        if (!join_at(&self, tree->height, visits, count))
            return false;
    }
    return true;
}
