// Every AArch64 processor has NEON, so there is nothing to ask at run time.
#include "broadphase/kernel.h"

#ifdef OVL_ARM64
#include <arm_neon.h>

// For each set of four children, their numbers packed to the front.
static const uint32_t packed_children[16][4] = {
    {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
    {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3},
};

static inline uint32x4_t meet_on_axis(const ovl_tree_node *node, int first, const ovl_tree_query *box,
                                      int axis)
{
    return vandq_u32(vcleq_f32(vld1q_f32(&node->low[axis][first]), vdupq_n_f32(box->high[axis])),
                     vcgeq_f32(vld1q_f32(&node->high[axis][first]), vdupq_n_f32(box->low[axis])));
}

// Four children, from `first` on.
static inline size_t descend_half(const ovl_tree_node *node, int first, const ovl_tree_query *box,
                                  uint32_t query, uint32_t *next)
{
    // One sum gives the set in its low bits and the count above them.
    const uint32x4_t weights = {0x11, 0x12, 0x14, 0x18};
    uint32x4_t meets =
        vandq_u32(vandq_u32(meet_on_axis(node, first, box, 0), meet_on_axis(node, first, box, 1)),
                  meet_on_axis(node, first, box, 2));
    meets = vandq_u32(meets, vtstq_u32(vld1q_u32(&node->groups[first]), vdupq_n_u32(box->groups)));
    uint32_t sum = vaddvq_u32(vandq_u32(meets, weights));

    uint32x4_t children = vsliq_n_u32(vdupq_n_u32(query), vld1q_u32(&node->children[first]), OVL_QUERY_BITS);
    uint32x4_t bytes = vmlaq_n_u32(vdupq_n_u32(0x03020100), vld1q_u32(packed_children[sum & 15]), 0x04040404);
    vst1q_u32(next,
              vreinterpretq_u32_u8(vqtbl1q_u8(vreinterpretq_u8_u32(children), vreinterpretq_u8_u32(bytes))));
    return sum >> 4;
}

static size_t descend(const ovl_tree_node *nodes, const ovl_tree_query *queries, const uint32_t *visits,
                      size_t count, uint32_t *next)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const ovl_tree_node *node = &nodes[ovl_visit_target(visits[i])];
        uint32_t query = ovl_visit_query(visits[i]);
        found += descend_half(node, 0, &queries[query], query, next + found);
        found += descend_half(node, 4, &queries[query], query, next + found);
    }
    return found;
}

// The portable kernel's other loops are written in quads, which are NEON here.
bool ovl_neon_kernel(ovl_kernel *kernel)
{
    ovl_scalar_kernel(kernel);
    kernel->simd = OVL_SIMD_NEON;
    kernel->descend = descend;
    return true;
}

#else

bool ovl_neon_kernel(ovl_kernel *kernel)
{
    (void)kernel;
    return false;
}

#endif
