#include "broadphase/groups.h"

static bool are_partners(const ovl_group *a, const ovl_group *b)
{
    bool always_block = !(a->channels & ~b->all_block) && !(b->channels & ~a->all_block);
    return a->tracked && b->tracked && a->channels & b->meets && b->channels & a->meets && !always_block;
}

static void find_partners(ovl_groups *groups, uint32_t index)
{
    ovl_group *group = &groups->items[index];
    group->partners = 0;
    for (uint32_t other = 0; other < groups->count; other++) {
        uint32_t partners = are_partners(group, &groups->items[other]);
        groups->items[other].partners = (groups->items[other].partners & ~(1U << index)) | partners << index;
        group->partners |= partners << other;
    }
}

static ovl_group merged(const ovl_group *group, const ovl_group *newcomer)
{
    ovl_group both = *group;
    both.channels |= newcomer->channels;
    both.meets |= newcomer->meets;
    both.blocks |= newcomer->blocks;
    both.all_block &= newcomer->all_block;
    both.tracked |= newcomer->tracked;
    return both;
}

// How unlike two groups are. Sharing a channel counts for most.
static unsigned distance(const ovl_group *a, const ovl_group *b)
{
    return 128 * (unsigned)(a->channels != b->channels) + 64 * (unsigned)(a->tracked != b->tracked) +
           ovl_popcount(a->meets ^ b->meets) + ovl_popcount(a->blocks ^ b->blocks);
}

uint8_t ovl_group_for(ovl_groups *groups, const ovl_pairing *pairing)
{
    ovl_group own = {1U << pairing->channel,
                     pairing->meets,
                     pairing->blocks,
                     pairing->blocks,
                     pairing->tracked != 0,
                     0,
                     {0, 0}};
    for (uint32_t i = 0; i < groups->count; i++) {
        const ovl_group *group = &groups->items[i];
        if (group->channels == own.channels && group->meets == own.meets && group->blocks == own.blocks &&
            group->all_block == own.blocks && group->tracked == own.tracked)
            return (uint8_t)i;
    }

    uint32_t vacant = ~(groups->occupied[0] | groups->occupied[1]), index = 0;
    if (vacant) {
        index = ovl_trailing_zeros(vacant);
        groups->count += index == groups->count;
        groups->items[index] = own;
    } else {
        for (uint32_t i = 1; i < OVL_MOST_GROUPS; i++)
            index = distance(&groups->items[i], &own) < distance(&groups->items[index], &own) ? i : index;
        groups->imprecise = true;
        groups->items[index] = merged(&groups->items[index], &own);
    }
    find_partners(groups, index);
    return (uint8_t)index;
}
