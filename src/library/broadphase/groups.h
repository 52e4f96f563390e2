// Bodies with the same filter form a group, and each node of a tree knows which groups lie below it. A search
// thus passes over whole subtrees that its filter would reject, such as a pool of bullets that ignore each
// other.
//
// A world may have any number of filters, but a node has one word for its groups. So where there are more
// filters than bits, those that lose least by it share a group, which then stands for anything that a member
// might do. That costs candidates and never loses one. The choice goes by how many bodies have each filter,
// and is made again when that has changed much.
#pragma once

#include "broadphase/tree.h"
#include "scene/scene.h"

enum {
    OVL_MOST_GROUPS = 32
};

typedef struct ovl_group {
    uint32_t channels, meets, blocks; // of any member
    uint32_t all_block;               // the channels that every member blocks
    bool tracked;                     // any member
    uint32_t partners;                // the groups whose members may overlap its own
    uint32_t planned;                 // if it is shared, the members that it had when that was decided
    uint32_t members[2];              // in the resting tree and the moving one
} ovl_group;

// All zeros is empty.
typedef struct ovl_groups {
    uint32_t count;
    bool imprecise;       // some pair of partners' members may not overlap after all
    bool crowds_share;    // even the common filters were too many, when they were last dealt out
    uint32_t shared;      // the groups that stand for several filters
    uint32_t occupied[3]; // the groups with members in each tree
    ovl_group items[OVL_MOST_GROUPS];
} ovl_groups;

// The group for a filter. Count a member in it before asking for another.
uint8_t ovl_group_for(ovl_groups *groups, const ovl_pairing *pairing);

// Whether a shared group has grown so much, or so many have come free, that it pays to deal the filters out
// again.
bool ovl_groups_are_outgrown(const ovl_groups *groups, size_t bodies);

// Gives each of the two trees' members its group anew, the common filters first. The trees must then be
// rebuilt.
void ovl_deal_groups(ovl_groups *groups, const ovl_scene *scene, const ovl_tree trees[2]);

static inline void ovl_count_member(ovl_groups *groups, unsigned group, unsigned tree)
{
    groups->items[group].members[tree]++;
    groups->occupied[tree] |= 1U << group;
}

static inline void ovl_uncount_member(ovl_groups *groups, unsigned group, unsigned tree)
{
    OVL_ASSERT(groups->items[group].members[tree] > 0);
    if (--groups->items[group].members[tree] == 0)
        groups->occupied[tree] &= ~(1U << group);
}

// The groups with a body on one of `channels` that does not ignore all of `meeting`, unless that is 0.
// Here and below, a shift by `i` would be vectorised through floats, which raises an exception at 31.
static inline uint32_t ovl_wanted_groups(const ovl_groups *groups, uint32_t channels, uint32_t meeting)
{
    uint32_t wanted = 0;
    for (uint32_t i = groups->count; i-- > 0;) {
        const ovl_group *group = &groups->items[i];
        wanted = wanted << 1 | (uint32_t)(((group->channels & channels) != 0) &
                                          ((meeting == 0) | ((group->meets & meeting) != 0)));
    }
    return wanted;
}

// The groups with a body that a sweep by a member of one may meet, or may be blocked by.
static inline uint32_t ovl_groups_met(const ovl_groups *groups, unsigned index, bool blocked)
{
    const ovl_group *own = &groups->items[index];
    uint32_t met = 0;
    for (uint32_t i = groups->count; i-- > 0;) {
        const ovl_group *group = &groups->items[i];
        met = met << 1 | (uint32_t)(group->channels & (blocked ? own->blocks : own->meets) &&
                                    own->channels & (blocked ? group->blocks : group->meets));
    }
    return met & (groups->occupied[0] | groups->occupied[1]);
}
