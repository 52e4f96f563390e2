// Edits between rebuilds. Insertion and splitting follow Guttman, "R-trees", 1984.
#include "broadphase/tree.h"

#include <float.h>

// Wear is counted in refits. These are ratios of cost, so they hold for any size of tree.
enum {
    WEAR_OF_INSERTION = 3,
    WEAR_ALLOWED_PER_PROXY = 1,
    WEAR_ALWAYS_ALLOWED = 256,
    PROXIES_BUILT_PER_INSERTION = 32, // high, since insertion is serial and building is not
    PROXIES_PER_NEWCOMER = 3,   // past this a level is being loaded, and the loading pays for building it
    MOST_BUILT_UNNOTICED = 4096 // a lasting tree of more proxies is not built again for its wear
};

// Ancestors are shared between threads. They only ever widen, so the order does not matter.
static inline float load_shared(const float *face)
{
    return atomic_load_explicit((const _Atomic float *)face, memory_order_relaxed);
}

// `outwards` is -1 for a low face and 1 for a high one.
static inline void push_face(_Atomic float *face, float value, float outwards)
{
    float seen = atomic_load_explicit(face, memory_order_relaxed);
    while (value * outwards > seen * outwards &&
           !atomic_compare_exchange_weak_explicit(face, &seen, value, memory_order_relaxed,
                                                  memory_order_relaxed))
        continue;
}

static void widen_ancestors(ovl_tree *tree, uint32_t node, ovl_aabb box)
{
    const ovl_node_home *homes = tree->homes.items;
    for (uint32_t place = homes[node].place; place != OVL_UNPLACED; place = homes[place / OVL_FAN].place) {
        ovl_tree_node *parent = &tree->nodes.items[place / OVL_FAN];
        uint32_t child = place % OVL_FAN;
        ovl_quad low = {load_shared(&parent->low[0][child]), load_shared(&parent->low[1][child]),
                        load_shared(&parent->low[2][child]), 0};
        ovl_quad high = {load_shared(&parent->high[0][child]), load_shared(&parent->high[1][child]),
                         load_shared(&parent->high[2][child]), 0};
        uint32_t faces = (ovl_mask_bits(box.low < low) | ovl_mask_bits(box.high > high) << 4) & 0x77;
        if (faces == 0)
            return;
        for (; faces; faces &= faces - 1) {
            unsigned face = ovl_trailing_zeros(faces), axis = face & 3;
            bool is_high = face > 3;
            push_face((_Atomic float *)(is_high ? &parent->high[axis][child] : &parent->low[axis][child]),
                      is_high ? box.high[axis] : box.low[axis], is_high ? 1.0F : -1.0F);
        }
    }
}

bool ovl_tree_refit(ovl_tree *tree, uint32_t proxy)
{
    const ovl_proxy *moved = &tree->forest->proxies.items[proxy];
    uint32_t leaf = moved->place / OVL_FAN;
    if (tree->is_lapsed || moved->place == OVL_UNPLACED ||
        !ovl_aabb_contains(tree->homes.items[leaf].box, moved->box))
        return false;
    OVL_ASSERT(tree->nodes.items[leaf].children[moved->place % OVL_FAN] == proxy);
    ovl_set_child_box(&tree->nodes.items[leaf], moved->place % OVL_FAN, moved->box);
    widen_ancestors(tree, leaf, moved->box);
    return true;
}

typedef struct entry {
    ovl_aabb box;
    uint32_t target, groups;
} entry;

static void store_entry(ovl_tree *tree, uint32_t place, entry stored)
{
    ovl_tree_node *node = &tree->nodes.items[place / OVL_FAN];
    node->children[place % OVL_FAN] = stored.target;
    node->groups[place % OVL_FAN] = stored.groups;
    ovl_set_child_box(node, place % OVL_FAN, stored.box);
}

static void vacate(ovl_tree *tree, uint32_t place)
{
    store_entry(tree, place, (entry){ovl_empty_aabb(), OVL_NONE, 0});
}

// Ancestors keep their boxes and groups, and an empty leaf stays, until it is mended or the tree is rebuilt.
static void take_from_leaf(ovl_tree *tree, uint32_t proxy)
{
    uint32_t *place = &tree->forest->proxies.items[proxy].place;
    if (*place != OVL_UNPLACED && !tree->is_lapsed) {
        vacate(tree, *place);
        if (tree->is_lasting)
            OVL_PUSH(tree->forest->memory, tree->thinned, *place / OVL_FAN);
    }
    *place = OVL_UNPLACED;
    tree->wear++;
}

void ovl_tree_remove(ovl_tree *tree, uint32_t proxy)
{
    OVL_ASSERT(ovl_tree_has(tree, proxy));
    take_from_leaf(tree, proxy);
    tree->members.items[proxy / 64] &= ~((uint64_t)1 << proxy % 64);
    tree->count--;
}

static void seat(ovl_tree *tree, uint32_t place, uint32_t height, entry seated)
{
    store_entry(tree, place, seated);
    if (height == 0)
        tree->forest->proxies.items[seated.target].place = place;
    else
        tree->homes.items[seated.target].place = place;
}

// The caller has made room.
static uint32_t add_node(ovl_tree *tree)
{
    uint32_t index = tree->spare_nodes - 1;
    if (tree->spare_nodes) {
        tree->spare_nodes = tree->nodes.items[index].children[0];
    } else {
        index = (uint32_t)tree->nodes.count++;
        tree->homes.count++;
    }
    tree->homes.items[index].box = ovl_empty_aabb();
    tree->homes.items[index].place = OVL_UNPLACED;
    for (uint32_t child = 0; child < OVL_FAN; child++)
        vacate(tree, index * OVL_FAN + child);
    return index;
}

// Makes `entries` the node's only children, and returns the node as an entry for its parent.
static entry refill(ovl_tree *tree, uint32_t index, uint32_t height, const entry *entries, uint32_t count)
{
    for (uint32_t child = 0; child < OVL_FAN; child++) {
        if (child < count)
            seat(tree, index * OVL_FAN + child, height, entries[child]);
        else
            vacate(tree, index * OVL_FAN + child);
    }
    ovl_aabb box = ovl_node_box(&tree->nodes.items[index]);
    ovl_store_box(&tree->homes.items[index].box, ovl_home_around(box));
    return (entry){box, index, ovl_node_groups(&tree->nodes.items[index])};
}

static float face_of(const entry *self, int face)
{
    return face < 3 ? self->box.low[face % 3] : self->box.high[face % 3];
}

// Sorting by a face rather than by the centre also parts large boxes from small ones.
static void sort_by_widest_face(entry *entries, int count)
{
    int widest = 0;
    float widest_spread = 0;
    for (int face = 0; face < 6; face++) {
        float least = face_of(&entries[0], face), most = least;
        for (int i = 1; i < count; i++) {
            least = ovl_minf(least, face_of(&entries[i], face));
            most = ovl_maxf(most, face_of(&entries[i], face));
        }
        if (most - least > widest_spread) {
            widest = face;
            widest_spread = most - least;
        }
    }
    for (int i = 1; i < count; i++) {
        entry held = entries[i];
        int at = i;
        for (; at > 0 && face_of(&entries[at - 1], widest) > face_of(&held, widest); at--)
            entries[at] = entries[at - 1];
        entries[at] = held;
    }
}

// Shares a full node's children and `extra` with a new sibling, which it returns.
static entry split(ovl_tree *tree, uint32_t index, uint32_t height, entry extra)
{
    const ovl_tree_node *node = &tree->nodes.items[index];
    entry entries[OVL_FAN + 1] = {[OVL_FAN] = extra};
    for (uint32_t child = 0; child < OVL_FAN; child++)
        entries[child] = (entry){ovl_child_box(node, child), node->children[child], node->groups[child]};
    sort_by_widest_face(entries, OVL_FAN + 1);

    if (index == tree->root) {
        tree->root = add_node(tree);
        tree->height++;
        tree->homes.items[index].place = tree->root * OVL_FAN;
    }
    seat(tree, tree->homes.items[index].place, height + 1, refill(tree, index, height, entries, OVL_FAN / 2));
    return refill(tree, add_node(tree), height, entries + OVL_FAN / 2, OVL_FAN / 2 + 1);
}

static ovl_quad swap_halves(ovl_quad quad)
{
    return (ovl_quad){quad[2], quad[3], quad[0], quad[1]};
}

static ovl_quad swap_neighbours(ovl_quad quad)
{
    return (ovl_quad){quad[1], quad[0], quad[3], quad[2]};
}

// The child that must grow least, and of equals the smallest. One that is far larger than the rest pays for
// the excess, so that a giant does not attract everything. To favour small ones any further would let them
// creep over their neighbours, one insertion at a time.
static uint32_t choose_child(const ovl_tree_node *node, ovl_aabb box)
{
    ovl_quad costs[2] = {{0}}, sizes[2] = {{0}}, zero = ovl_splat(0);
    for (size_t half = 0; half < 2; half++) {
        for (int axis = 0; axis < 3; axis++) {
            ovl_quad low = ovl_load_quad(node->low[axis] + 4 * half),
                     high = ovl_load_quad(node->high[axis] + 4 * half);
            costs[half] +=
                ovl_quad_max(box.high[axis] - high, zero) + ovl_quad_max(low - box.low[axis], zero);
            sizes[half] += high - low;
        }
        sizes[half] = ovl_quad_max(sizes[half], zero);
    }
    uint32_t vacant = ovl_match_8(node->children, OVL_NONE);
    OVL_ASSERT(ovl_popcount(vacant) < OVL_FAN); // only a leaf may be empty
    ovl_quad large = sizes[0] + sizes[1];
    large += swap_halves(large);
    large = (large + swap_neighbours(large)) * (2 / (float)(OVL_FAN - ovl_popcount(vacant)));
    for (size_t half = 0; half < 2; half++) {
        costs[half] += 0x1p-20F * sizes[half] + 0.125F * ovl_quad_max(sizes[half] - large, zero);
        costs[half] =
            ovl_select(ovl_load_ints(node->children + 4 * half) == -1, ovl_splat(FLT_MAX), costs[half]);
    }
    ovl_quad least = ovl_quad_min(costs[0], costs[1]);
    least = ovl_quad_min(least, swap_halves(least));
    least = ovl_quad_min(least, swap_neighbours(least));
    return ovl_trailing_zeros(ovl_mask_bits(costs[0] == least) | ovl_mask_bits(costs[1] == least) << 4);
}

static uint32_t find_vacancy(const ovl_tree_node *node)
{
    return ovl_trailing_zeros(ovl_match_8(node->children, OVL_NONE) | 1U << OVL_FAN);
}

static void insert(ovl_tree *tree, uint32_t proxy)
{
    // Every level may split, and the root gain a parent.
    ovl_memory *memory = tree->forest->memory;
    if (!OVL_RESERVE_MORE(memory, tree->nodes, tree->height + 2) ||
        !OVL_RESERVE_MORE(memory, tree->homes, tree->height + 2))
        return;
    if (tree->nodes.count == 0)
        tree->root = add_node(tree);
    ovl_tree_node *nodes = tree->nodes.items;
    const ovl_proxy *placed = &tree->forest->proxies.items[proxy];
    entry homeless = {ovl_bare(placed->box), proxy, 1U << placed->group};

    uint32_t index = tree->root;
    for (uint32_t height = tree->height; height > 0; height--) {
        uint32_t child = choose_child(&nodes[index], homeless.box);
        ovl_set_child_box(&nodes[index], child,
                          ovl_aabb_union(ovl_child_box(&nodes[index], child), homeless.box));
        nodes[index].groups[child] |= homeless.groups;
        index = nodes[index].children[child];
    }
    ovl_aabb *home = &tree->homes.items[index].box;
    ovl_store_box(home, ovl_aabb_union(*home, ovl_home_around(homeless.box)));

    uint32_t height = 0;
    for (; find_vacancy(&nodes[index]) == OVL_FAN; height++) {
        homeless = split(tree, index, height, homeless);
        index = tree->homes.items[index].place / OVL_FAN;
    }
    seat(tree, index * OVL_FAN + find_vacancy(&nodes[index]), height, homeless);
}

// Shrinks a leaf's ancestors to what they now hold, and frees the nodes that hold nothing.
static void mend_above(ovl_tree *tree, uint32_t index)
{
    for (uint32_t place; (place = tree->homes.items[index].place) != OVL_UNPLACED; index = place / OVL_FAN) {
        ovl_tree_node *node = &tree->nodes.items[index], *parent = &tree->nodes.items[place / OVL_FAN];
        entry held = {ovl_node_box(node), index, ovl_node_groups(node)};
        if (ovl_match_8(node->children, OVL_NONE) == (1U << OVL_FAN) - 1) {
            vacate(tree, place);
            tree->homes.items[index].place = OVL_UNPLACED; // as a leaf may be listed twice
            node->children[0] = tree->spare_nodes;
            tree->spare_nodes = index + 1;
            continue;
        }
        if (held.groups == parent->groups[place % OVL_FAN] &&
            ovl_aabb_contains(held.box, ovl_child_box(parent, place % OVL_FAN)))
            return;
        store_entry(tree, place, held);
        ovl_store_box(&tree->homes.items[index].box, ovl_home_around(held.box));
    }
}

void ovl_tree_mend(ovl_tree *tree)
{
    if (tree->count == 0) // which would leave a root with no children
        ovl_tree_rebuild(tree);
    for (size_t i = 0; i < tree->thinned.count; i++)
        mend_above(tree, tree->thinned.items[i]);
    tree->thinned.count = 0;
}

bool ovl_tree_is_due(const ovl_tree *tree, size_t insertions, size_t refits)
{
    if (insertions * PROXIES_BUILT_PER_INSERTION > tree->count + WEAR_ALWAYS_ALLOWED ||
        tree->thinned.count > tree->count + WEAR_ALWAYS_ALLOWED)
        return true;
    if (tree->is_lasting && tree->count > MOST_BUILT_UNNOTICED)
        return tree->count > tree->settled_count + tree->settled_count / PROXIES_PER_NEWCOMER;
    size_t wear = tree->wear + refits + WEAR_OF_INSERTION * insertions;
    return wear > WEAR_ALLOWED_PER_PROXY * tree->count + WEAR_ALWAYS_ALLOWED;
}

void ovl_tree_insert(ovl_tree *tree, const uint32_t *reinserts, size_t count, size_t refitted)
{
    if (tree->is_lapsed || ovl_tree_is_due(tree, count, refitted)) {
        ovl_tree_rebuild(tree);
        return;
    }
    tree->wear += refitted + WEAR_OF_INSERTION * count;
    for (size_t i = 0; i < count; i++) {
        take_from_leaf(tree, reinserts[i]);
        insert(tree, reinserts[i]);
    }
    // Removals alone may go on until a rebuild is cheaper.
    if (count > 0)
        ovl_tree_mend(tree);
}

static void free_nodes(ovl_tree *tree)
{
    ovl_array_free(tree->forest->memory, &tree->nodes.raw);
    ovl_array_free(tree->forest->memory, &tree->homes.raw);
    ovl_array_free(tree->forest->memory, &tree->thinned.raw);
}

void ovl_tree_trim(ovl_tree *tree)
{
    free_nodes(tree);
    ovl_tree_rebuild(tree);
}

void ovl_tree_free(ovl_tree *tree)
{
    free_nodes(tree);
    ovl_array_free(tree->forest->memory, &tree->members.raw);
    *tree = (ovl_tree){.forest = tree->forest};
}

void ovl_forest_free_room(ovl_forest *forest)
{
    ovl_array_free(forest->memory, &forest->splits.raw);
    ovl_array_free(forest->memory, &forest->node_ends.raw);
    ovl_sorter_free(forest->memory, &forest->sorter);
}

void ovl_forest_trim(ovl_forest *forest)
{
    ovl_forest_free_room(forest);
    ovl_array_trim(forest->memory, &forest->proxies.raw);
}

void ovl_forest_free(ovl_forest *forest)
{
    ovl_forest_free_room(forest);
    ovl_array_free(forest->memory, &forest->proxies.raw);
}
