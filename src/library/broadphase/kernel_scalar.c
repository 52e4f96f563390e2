// The portable kernel, and the definition of what the others must give.
#include "broadphase/tree.h"

static size_t descend(const ovl_tree_node *nodes, const ovl_tree_query *queries, const uint32_t *visits,
                      size_t count, uint32_t *next)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const ovl_tree_node *node = &nodes[ovl_visit_target(visits[i])];
        uint32_t query = ovl_visit_query(visits[i]), meeting = ovl_children_meeting(node, &queries[query]);
        for (int child = 0; child < OVL_FAN; child++) {
            next[found] = ovl_visit(node->children[child], query);
            found += meeting >> child & 1;
        }
    }
    return found;
}

static void retest(ovl_retest *pass, const ovl_cached_pair *pairs, size_t count)
{
    ovl_retest in = *pass;
    for (size_t i = 0; i < count; i++) {
        ovl_prefetch_pairs(in.bounds, pairs + i, 1);
        ovl_cached_pair pair = pairs[i];
        const ovl_bounds *a = ovl_bounds_at(in.bounds, pair.first),
                         *b = ovl_bounds_at(in.bounds, pair.second);
        uint32_t stamp = a->stamp > b->stamp ? a->stamp : b->stamp;
        size_t keep = stamp - in.oldest_stamp < in.stamp_limit - in.oldest_stamp;
        size_t unchanged = (size_t)(stamp < in.now) | ovl_bounds_confirm(a, b, in.intersecting);
        *in.unchanged = *in.undecided = pair;
        in.unchanged += keep & unchanged;
        in.undecided += keep & ~unchanged;
    }
    *pass = in;
}

typedef ovl_quad wide;
typedef ovl_int_quad wide_mask;
typedef uint32_t wide_bits __attribute__((vector_size(16)));

#define LANES 4
#define KERNEL_FUNCTION OVL_SPECIALISED
#define wide_min ovl_quad_min
#define wide_max ovl_quad_max
#define wide_sqrt ovl_quad_sqrt
#define wide_select ovl_select
#define lane_bits ovl_mask_bits

KERNEL_FUNCTION void load_lanes(const ovl_quad *const quads[LANES], wide rows[4])
{
    for (int row = 0; row < 4; row++)
        rows[row] = *quads[row];
    ovl_transpose(rows);
}

#include "broadphase/kernel_shapes.h"

static void classify(ovl_float_bodies firsts, ovl_float_bodies seconds, const ovl_cached_pair *pairs,
                     size_t count, ovl_verdicts *verdicts)
{
    classify_blocks(firsts, seconds, pairs, count, verdicts);
}

KERNEL_FUNCTION void store_lanes(wide rows[4], void *quads)
{
    ovl_transpose(rows);
    memcpy(quads, rows, 4 * sizeof *rows);
}

KERNEL_FUNCTION size_t pack_lanes(uint32_t *to, wide_bits lanes, unsigned set)
{
    size_t count = 0;
    for (int lane = 0; lane < LANES; lane++) {
        to[count] = lanes[lane];
        count += set >> lane & 1;
    }
    return count;
}

// Which has the group, in the last field.
static inline size_t level_in(const ovl_filed_box *box, unsigned field)
{
    return (field < 4 ? box->low : box->high) >> (16 * (field % 4) + OVL_PLACE_BITS - OVL_LEVEL_BITS) &
           (field < 7 ? OVL_LEVELS - 1 : OVL_ROLE_GROUP);
}

// A product brings one bit of each of eight bytes together.
KERNEL_FUNCTION void slice_bits(const ovl_filed_box boxes[32], ovl_box_set bits[8][OVL_LEVEL_BITS],
                                size_t word)
{
    for (unsigned field = 0; field < 8; field += field == 2 ? 2 : 1) {
        uint64_t levels[4] = {0};
        for (unsigned i = 0; i < 32; i++)
            levels[i / 8] |= (uint64_t)level_in(&boxes[i], field) << 8 * (i % 8);
        for (unsigned bit = 0; bit < OVL_LEVEL_BITS; bit++) {
            uint32_t sliced = 0;
            for (unsigned i = 0; i < 4; i++)
                sliced |= (uint32_t)((levels[i] >> bit & 0x0101010101010101U) * 0x0102040810204080U >> 56)
                          << 8 * i;
            bits[field][bit][word] = sliced;
        }
    }
}

#include "broadphase/kernel_tiles.h"

static void cut(const ovl_tile_grid *grid, const ovl_tile_source *source, uint32_t first, ovl_cut_boxes *cut)
{
    cut_blocks(*grid, *source, first, cut);
}

static void tabulate(ovl_tile_table *table, const ovl_filed_box *block, size_t count,
                     const ovl_tile_partners *partners)
{
    make_table(table, block, count, partners);
}

static void take_candidates(ovl_matching *matching)
{
    take_blocks(matching);
}

static void look_up(ovl_matching *matching, size_t count)
{
    const ovl_tile_table *table = &matching->table;
    size_t found = 0, first = (size_t)(matching->askers - matching->block);
    for (uint32_t i = 0; i < count; i++) {
        const ovl_filed_box *box = &matching->askers[i];
        ovl_box_set common = table->partners[level_in(box, 7)];
        for (unsigned axis = 0; axis < 3; axis++)
            common &= table->axes[axis].begun[level_in(box, 4 + axis)] &
                      table->axes[axis].lasting[level_in(box, axis)];
        uint32_t set[OVL_SET_WORDS + 1] = {0}, earlier = (uint32_t)ovl_smaller(first + i, OVL_SET_BITS);
        memcpy(set, &common, sizeof common);
        set[earlier / 32] &= ~(UINT32_MAX << earlier % 32);
        for (uint32_t word = 0; 32 * word < earlier; word++) {
            matching->words[found] = set[word];
            matching->tags[found] = i * OVL_SET_BITS + 32 * word;
            found += set[word] != 0;
        }
    }
    matching->word_count = found;
}

bool ovl_scalar_kernel(ovl_kernel *kernel)
{
    *kernel =
        (ovl_kernel){OVL_SIMD_SCALAR, 2, descend, cut, tabulate, look_up, take_candidates, retest, classify};
    return true;
}
