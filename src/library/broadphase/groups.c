#include "broadphase/groups.h"

#include "base/mix.h"

// The members of a group may all be candidates for each other, so they matter once their square passes the
// count of all bodies, times this.
enum {
    COST_PER_BODY = 16,
    FEWEST_THAT_MATTER = 32
};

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

static uint32_t size_of(const ovl_group *group)
{
    return group->members[0] + group->members[1];
}

// With no members.
static ovl_group group_of_one_filter(const ovl_pairing *pairing)
{
    return (ovl_group){.channels = 1U << pairing->channel,
                       .meets = pairing->meets,
                       .blocks = pairing->blocks,
                       .all_block = pairing->blocks,
                       .tracked = pairing->tracked != 0};
}

// How unlike two groups are, and 0 just if they stand for the same. Channels count for most.
static unsigned distance(const ovl_group *a, const ovl_group *b)
{
    return 8 * (ovl_popcount(a->channels ^ b->channels) + (unsigned)(a->tracked != b->tracked)) +
           ovl_popcount(a->meets ^ b->meets) + ovl_popcount(a->blocks ^ b->blocks) +
           ovl_popcount(a->all_block ^ b->all_block);
}

static bool are_alike(const ovl_group *a, const ovl_group *b)
{
    return a->channels == b->channels && a->meets == b->meets && a->blocks == b->blocks &&
           a->all_block == b->all_block && a->tracked == b->tracked;
}

// What two groups would lose by sharing: each member is found by searches that do not want it, and pairs of
// members that cannot overlap become candidates. The second is what makes a pile take quadratic time.
static uint64_t harm_of_sharing(const ovl_group *a, uint64_t a_size, const ovl_group *b, uint64_t b_size)
{
    ovl_group both = merged(a, b);
    uint64_t harm = a_size * distance(a, &both) + b_size * distance(b, &both);
    if (are_partners(&both, &both))
        harm += a_size * a_size * !are_partners(a, a) + b_size * b_size * !are_partners(b, b) +
                2 * a_size * b_size * !are_partners(a, b);
    return harm;
}

static uint32_t find_least_harm(const ovl_groups *groups, const ovl_group *newcomer)
{
    uint32_t best = 0;
    uint64_t least = UINT64_MAX;
    for (uint32_t i = 0; i < groups->count; i++) {
        uint64_t harm = harm_of_sharing(&groups->items[i], size_of(&groups->items[i]), newcomer, 1);
        best = harm < least ? i : best;
        least = harm < least ? harm : least;
    }
    return best;
}

static uint32_t vacancies(const ovl_groups *groups)
{
    return ~(groups->occupied[0] | groups->occupied[1]);
}

uint8_t ovl_group_for(ovl_groups *groups, const ovl_pairing *pairing)
{
    ovl_group own = group_of_one_filter(pairing);
    for (uint32_t i = 0; i < groups->count; i++)
        if (are_alike(&groups->items[i], &own))
            return (uint8_t)i;

    uint32_t index;
    if (vacancies(groups)) {
        index = ovl_trailing_zeros(vacancies(groups));
        groups->count += index == groups->count;
        groups->shared &= ~(1U << index);
        groups->items[index] = own;
    } else {
        index = find_least_harm(groups, &own);
        ovl_group *host = &groups->items[index];
        *host = merged(host, &own);
        host->planned = groups->shared >> index & 1 ? host->planned : size_of(host);
        groups->shared |= 1U << index;
        groups->imprecise = true;
    }
    find_partners(groups, index);
    return (uint8_t)index;
}

bool ovl_groups_are_outgrown(const ovl_groups *groups, size_t bodies)
{
    for (uint32_t shared = groups->shared; shared; shared &= shared - 1) {
        const ovl_group *group = &groups->items[ovl_trailing_zeros(shared)];
        uint64_t excess = size_of(group) - ovl_smaller(size_of(group), 2 * (size_t)group->planned);
        if (excess >= FEWEST_THAT_MATTER && excess * excess >= COST_PER_BODY * bodies)
            return true;
    }
    return groups->crowds_share && ovl_popcount(vacancies(groups)) >= OVL_MOST_GROUPS / 4;
}

// The bodies with a common filter: a run of those that have been sorted by their filters.
typedef struct crowd {
    uint32_t first, count;
    uint32_t group;
} crowd;

typedef struct dealer {
    const ovl_scene *scene;
    const uint64_t *keyed;
    OVL_ARRAY(crowd) crowds;
    uint32_t count, shared;
    ovl_group hands[OVL_MOST_GROUPS + 1]; // whose sizes are in `planned`
} dealer;

static uint32_t hash_filter(const ovl_pairing *pairing)
{
    uint64_t hash = 0;
    ovl_mix(&hash, (uint64_t)pairing->meets << 32 | pairing->blocks);
    ovl_mix(&hash, 2U * pairing->channel + (pairing->tracked != 0));
    return (uint32_t)(hash >> 32);
}

// Merges the two hands that lose least by it, and moves the last into the place that this frees.
static void merge_hands(dealer *self)
{
    uint32_t kept = 0, freed = 1, last = --self->count;
    uint64_t least = UINT64_MAX;
    for (uint32_t a = 0; a < last; a++) {
        for (uint32_t b = a + 1; b <= last; b++) {
            uint64_t harm = harm_of_sharing(&self->hands[a], self->hands[a].planned, &self->hands[b],
                                            self->hands[b].planned);
            if (harm < least) {
                least = harm;
                kept = a;
                freed = b;
            }
        }
    }
    self->hands[kept] = merged(&self->hands[kept], &self->hands[freed]);
    self->hands[kept].planned += self->hands[freed].planned;
    self->hands[freed] = self->hands[last];
    self->shared = (self->shared & ~(uint32_t)((uint64_t)1 << freed)) | 1U << kept;
    for (crowd *at = self->crowds.items; at < self->crowds.items + self->crowds.count; at++)
        at->group = at->group == freed ? kept : at->group == last ? freed : at->group;
}

static ovl_group filter_at(const dealer *self, size_t at)
{
    return group_of_one_filter(&self->scene->pairings.items[ovl_value_of(self->keyed[at])]);
}

static void deal_to_crowds(dealer *self, size_t bodies)
{
    for (uint32_t first = 0, end; first < bodies; first = end) {
        ovl_group filter = filter_at(self, first);
        for (end = first + 1; end < bodies; end++) {
            ovl_group next = filter_at(self, end);
            if (!are_alike(&filter, &next))
                break;
        }
        filter.planned = end - first;
        if ((uint64_t)filter.planned * filter.planned * COST_PER_BODY < bodies)
            continue;
        OVL_PUSH(self->scene->memory, self->crowds, (crowd){first, filter.planned, self->count});
        self->hands[self->count++] = filter;
        if (self->count > OVL_MOST_GROUPS)
            merge_hands(self);
    }
}

// In place of a group, while they are dealt out.
#define UNDEALT OVL_MOST_GROUPS

static void enrol(ovl_groups *groups, const ovl_tree trees[2], uint32_t proxy, uint32_t group)
{
    trees->forest->proxies.items[proxy].group = (uint8_t)group;
    ovl_count_member(groups, group, ovl_tree_has(&trees[1], proxy));
}

void ovl_deal_groups(ovl_groups *groups, const ovl_scene *scene, const ovl_tree trees[2])
{
    ovl_forest *forest = trees->forest;
    size_t bodies = 0;
    if (!ovl_sorter_reset(forest->memory, forest->workers, &forest->sorter, trees[0].count + trees[1].count))
        return;
    for (int tree = 0; tree < 2; tree++) {
        for (uint32_t proxy = ovl_next_member(&trees[tree], 0); proxy != OVL_NONE;
             proxy = ovl_next_member(&trees[tree], proxy + 1)) {
            forest->sorter.keyed.items[bodies++] =
                ovl_keyed(hash_filter(&scene->pairings.items[proxy]), proxy);
            forest->proxies.items[proxy].group = UNDEALT;
        }
    }
    ovl_sort(forest->workers, &forest->sorter, 0, bodies, 32);
    dealer self = {.scene = scene, .keyed = forest->sorter.keyed.items};
    deal_to_crowds(&self, bodies);

    // Pairs that sharing let into the cache are still there, so it stays imprecise.
    *groups = (ovl_groups){
        .count = self.count, .imprecise = true, .crowds_share = self.shared != 0, .shared = self.shared};
    memcpy(groups->items, self.hands, sizeof groups->items);
    for (uint32_t i = 0; i < groups->count; i++)
        find_partners(groups, i);
    for (size_t i = 0; i < self.crowds.count; i++)
        for (uint32_t at = 0; at < self.crowds.items[i].count; at++)
            enrol(groups, trees, ovl_value_of(self.keyed[self.crowds.items[i].first + at]),
                  self.crowds.items[i].group);
    ovl_array_free(forest->memory, &self.crowds.raw);

    for (size_t i = 0; i < bodies; i++) {
        uint32_t proxy = ovl_value_of(self.keyed[i]);
        if (forest->proxies.items[proxy].group == UNDEALT)
            enrol(groups, trees, proxy, ovl_group_for(groups, &scene->pairings.items[proxy]));
    }
    for (uint32_t i = 0; i < groups->count; i++)
        groups->items[i].planned = size_of(&groups->items[i]);
}
