// Edits between rebuilds. Insertion and splitting follow Guttman, "R-trees", 1984.
#include "broadphase/tree.h"

// Wear is counted in refits. These are ratios of cost, so they hold for any size of tree.
enum {
    WEAR_OF_INSERTION = 8,
    WEAR_ALLOWED_PER_PROXY = 2,
    WEAR_ALWAYS_ALLOWED = 256,
    PROXIES_BUILT_PER_INSERTION = 32 // high, since insertion is serial and building is not
};

// Ancestors are shared between threads. They only ever widen, so the order does not matter.
static inline float load_shared(const float *bound)
{
    float seen;
    __atomic_load(bound, &seen, __ATOMIC_RELAXED);
    return seen;
}

// `outwards` is -1 for a low face and 1 for a high one.
static inline void push_face(float *bound, float value,
                             float outwards) // NOLINT(readability-non-const-parameter)
{
    float seen = load_shared(bound);
    while (value * outwards > seen * outwards &&
           !__atomic_compare_exchange(bound, &seen, &value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
}

static void widen_ancestors(ovl_node *nodes, uint32_t node, ovl_aabb box)
{
    for (uint32_t place = nodes[node].place; place != OVL_NONE; place = nodes[place / OVL_FAN].place) {
        ovl_node *parent = &nodes[place / OVL_FAN];
        uint32_t child = place % OVL_FAN;
        ovl_quad low = {load_shared(&parent->low[0][child]), load_shared(&parent->low[1][child]),
                        load_shared(&parent->low[2][child]), 0};
        ovl_quad high = {load_shared(&parent->high[0][child]), load_shared(&parent->high[1][child]),
                         load_shared(&parent->high[2][child]), 0};
        uint32_t faces = (ovl_mask_bits(box.low < low) | ovl_mask_bits(box.high > high) << 4) & 0x77;
        if (faces == 0)
            return;
        for (; faces; faces &= faces - 1) {
            int face = __builtin_ctz(faces), axis = face & 3;
            bool is_high = face > 3;
            push_face(is_high ? &parent->high[axis][child] : &parent->low[axis][child],
                      is_high ? box.high[axis] : box.low[axis], is_high ? 1.0F : -1.0F);
        }
    }
}

bool ovl_tree_refit(ovl_tree *tree, uint32_t proxy)
{
    const ovl_proxy *moved = &tree->proxies.items[proxy];
    if (moved->place >= OVL_UNPLACED)
        return false;
    ovl_node *leaf = &tree->nodes.items[moved->place / OVL_FAN];
    if (!ovl_aabb_contains(leaf->home, moved->box))
        return false;
    ovl_set_child_box(leaf, moved->place % OVL_FAN, moved->box);
    widen_ancestors(tree->nodes.items, moved->place / OVL_FAN, moved->box);
    return true;
}

// Ancestors keep their boxes, and an empty leaf stays, until the next rebuild.
void ovl_tree_remove(ovl_tree *tree, uint32_t proxy)
{
    uint32_t place = tree->proxies.items[proxy].place;
    tree->proxies.items[proxy].place = OVL_ABSENT;
    if (place >= OVL_UNPLACED)
        return;
    ovl_node *leaf = &tree->nodes.items[place / OVL_FAN];
    leaf->children[place % OVL_FAN] = OVL_NONE;
    ovl_set_child_box(leaf, place % OVL_FAN, ovl_empty_aabb());
    tree->wear++;
}

typedef struct entry {
    ovl_aabb box;
    uint32_t target;
} entry;

static void seat(ovl_tree *tree, uint32_t place, uint32_t height, entry seated)
{
    ovl_node *node = &tree->nodes.items[place / OVL_FAN];
    node->children[place % OVL_FAN] = seated.target;
    ovl_set_child_box(node, place % OVL_FAN, seated.box);
    if (height == 0)
        tree->proxies.items[seated.target].place = place;
    else
        tree->nodes.items[seated.target].place = place;
}

// The caller has made room.
static uint32_t add_node(ovl_tree *tree)
{
    tree->nodes.items[tree->nodes.count] = (ovl_node){.home = ovl_empty_aabb()};
    tree->nodes.items[tree->nodes.count].place = OVL_NONE;
    ovl_clear_node(&tree->nodes.items[tree->nodes.count]);
    return (uint32_t)tree->nodes.count++;
}

// Makes `entries` the node's only children, and returns the node as an entry for its parent.
static entry refill(ovl_tree *tree, uint32_t index, uint32_t height, const entry *entries, uint32_t count)
{
    ovl_node *node = &tree->nodes.items[index];
    ovl_clear_node(node);
    for (uint32_t child = 0; child < count; child++)
        seat(tree, index * OVL_FAN + child, height, entries[child]);
    ovl_aabb box = ovl_node_box(node);
    ovl_store_box(&node->home, ovl_home_around(box));
    return (entry){box, index};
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
        float least = INFINITY, most = -INFINITY;
        for (int i = 0; i < count; i++) {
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
    const ovl_node *node = &tree->nodes.items[index];
    entry entries[OVL_FAN + 1] = {[OVL_FAN] = extra};
    for (uint32_t child = 0; child < OVL_FAN; child++)
        entries[child] = (entry){ovl_child_box(node, child), node->children[child]};
    sort_by_widest_face(entries, OVL_FAN + 1);

    if (index == tree->root) {
        tree->root = add_node(tree);
        tree->height++;
        tree->nodes.items[index].place = tree->root * OVL_FAN;
    }
    seat(tree, node->place, height + 1, refill(tree, index, height, entries, OVL_FAN / 2));
    return refill(tree, add_node(tree), height, entries + OVL_FAN / 2, OVL_FAN / 2 + 1);
}

// The child that must grow least, leaning to small ones so that a giant does not attract everything.
static uint32_t choose_child(const ovl_node *node, ovl_aabb box)
{
    float costs[OVL_FAN] = {0};
    for (int axis = 0; axis < 3; axis++) {
        for (int child = 0; child < OVL_FAN; child++) {
            float low = node->low[axis][child], high = node->high[axis][child];
            float grown = ovl_maxf(high, box.high[axis]) - ovl_minf(low, box.low[axis]);
            costs[child] += 8 * grown - 7 * (high - low); // infinite where vacant
        }
    }
    uint32_t best = 0; // never vacant above the leaves
    for (uint32_t child = 1; child < OVL_FAN; child++)
        best = costs[child] < costs[best] ? child : best;
    return node->children[best];
}

static uint32_t find_vacancy(const ovl_node *node)
{
    uint32_t child = 0;
    while (child < OVL_FAN && node->children[child] != OVL_NONE)
        child++;
    return child;
}

static void insert(ovl_tree *tree, uint32_t proxy)
{
    // Every level may split, and the root gain a parent.
    if (!OVL_RESERVE_MORE(tree->memory, tree->nodes, tree->height + 2))
        return;
    if (tree->nodes.count == 0)
        tree->root = add_node(tree);
    ovl_node *nodes = tree->nodes.items;
    entry homeless = {tree->proxies.items[proxy].box, proxy};

    uint32_t index = tree->root;
    for (uint32_t height = tree->height; height > 0; height--)
        index = choose_child(&nodes[index], homeless.box);
    widen_ancestors(nodes, index, homeless.box);
    ovl_store_box(&nodes[index].home, ovl_aabb_union(nodes[index].home, ovl_home_around(homeless.box)));

    uint32_t height = 0;
    for (; find_vacancy(&nodes[index]) == OVL_FAN; height++) {
        homeless = split(tree, index, height, homeless);
        index = nodes[index].place / OVL_FAN;
    }
    seat(tree, index * OVL_FAN + find_vacancy(&nodes[index]), height, homeless);
}

bool ovl_tree_is_due(const ovl_tree *tree, size_t insertions, size_t refits)
{
    size_t size = tree->proxies.count, wear = tree->wear + refits + WEAR_OF_INSERTION * insertions;
    return wear > WEAR_ALLOWED_PER_PROXY * size + WEAR_ALWAYS_ALLOWED ||
           insertions * PROXIES_BUILT_PER_INSERTION > size + WEAR_ALWAYS_ALLOWED;
}

void ovl_tree_rehouse(ovl_tree *tree, const uint32_t *strays, size_t count, size_t refitted)
{
    if (ovl_tree_is_due(tree, count, refitted)) {
        ovl_tree_rebuild(tree);
        return;
    }
    tree->wear += refitted + WEAR_OF_INSERTION * count;
    for (size_t i = 0; i < count; i++) {
        ovl_tree_remove(tree, strays[i]);
        insert(tree, strays[i]);
    }
}

void ovl_tree_free(ovl_tree *tree)
{
    ovl_array_free(tree->memory, &tree->proxies.raw);
    ovl_array_free(tree->memory, &tree->nodes.raw);
    ovl_array_free(tree->memory, &tree->rifts.raw);
    ovl_array_free(tree->memory, &tree->groups.raw);
    ovl_sorter_free(tree->memory, &tree->sorter);
}
