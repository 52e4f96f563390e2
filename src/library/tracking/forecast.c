// Puts each turn's ends and begins in the order of its diff, ahead of the merge and on every thread.
//
// That order depends on the list that a component has at its turn. Each earlier turn changes the list at most
// once, so it follows from the component's own changes alone, unless a handler steps in. A touch that does
// not last leaves it as it was. The turns of hierarchies, sweeps and very long lists are left to the merge.
#include "tracking/diff.h"
#include "tracking/plan.h"

enum {
    CHANGE_GRAIN = 1024,
    CHANGES_TOGETHER = 256,
    TURNS_TOGETHER = 32,
    LONGEST_LIST = 128
};

// A component that wants its earlier changes has a chain of them in the plan's `spare`, through their
// `other`.
#define UNWANTED 0U
#define END_OF_CHAIN 1U
#define FIRST_IN_CHAIN 2U // plus a change's index

typedef struct forecast {
    ovl_plan *plan;
    const ovl_scene *scene;
    bool runs_diffs; // the plan is large enough to share out
    atomic_bool wants_chains;
} forecast;

// A range has the turns that begin in it.
static inline bool is_first_of_turn(const ovl_change *changes, size_t at)
{
    return at == 0 || changes[at].order != changes[at - 1].order;
}

static inline bool leads_itself(const forecast *job, uint32_t component)
{
    return job->scene->nodes.count == 0 || !ovl_has_lineage(job->plan, component) ||
           job->plan->lineages.items[component].lead == component;
}

// An end and a begin can go in only one order. Returns whether the turn has no more than those. How many
// changes it has, and of which kinds, would each be a coin toss, so nothing branches on them.
static inline bool order_simple_turn(const forecast *job, ovl_change *first)
{
    ovl_change *last = first + (first[1].order == first->order);
    bool is_simple = (last[1].order != first->order) & (last->component == first->component) &
                     ((first->kind | last->kind) <= OVL_CHANGE_BEGIN) &
                     ((first == last) | (first->kind != last->kind)) & leads_itself(job, first->component);
    ovl_change *end = is_simple & first->kind ? last : first, *begin = is_simple & first->kind ? first : last;
    uint32_t ended = end->other, begun = begin->other;
    uint8_t end_kind = end->kind, begin_kind = begin->kind;
    last->other = begun;
    last->kind = begin_kind;
    first->other = ended;
    first->kind = end_kind;
    first->foresight = (uint8_t)(is_simple * OVL_ALWAYS_IN_ORDER);
    return is_simple;
}

static inline bool is_plain(const forecast *job, const ovl_change *first)
{
    bool is_plain = leads_itself(job, first->component);
    for (const ovl_change *at = first; at->order == first->order; at++)
        is_plain &= (at->component == first->component) & (at->kind != OVL_CHANGE_SWEEP);
    return is_plain;
}

static void sort_out_turns(void *context, ovl_range range)
{
    forecast *job = context;
    ovl_change *changes = job->plan->changes.items;
    for (size_t at = range.begin; at < range.end;) {
        ovl_change *turns[CHANGES_TOGETHER];
        size_t count = 0, others = 0;
        for (size_t end = ovl_smaller(at + CHANGES_TOGETHER, range.end); at < end; at++) {
            turns[count] = &changes[at];
            count += is_first_of_turn(changes, at);
        }
        for (size_t i = 0; i < count; i++) {
            turns[others] = turns[i];
            others += !order_simple_turn(job, turns[i]) & job->runs_diffs;
        }
        for (size_t i = 0; i < others; i++)
            if (is_plain(job, turns[i]))
                atomic_store_explicit(&job->plan->chains.items[turns[i]->component], END_OF_CHAIN,
                                      memory_order_relaxed);
        if (others > 0 && !atomic_load_explicit(&job->wants_chains, memory_order_relaxed))
            job->wants_chains = true;
    }
}

static void chain_changes(void *context, ovl_range range)
{
    const ovl_plan *plan = ((const forecast *)context)->plan;
    const ovl_change *changes = plan->changes.items;
    _Atomic uint32_t *chains = plan->chains.items;
    for (size_t at = range.begin; at < range.end;) {
        uint32_t wanted[CHANGES_TOGETHER] = {0};
        size_t count = 0;
        for (size_t end = ovl_smaller(at + CHANGES_TOGETHER, range.end); at < end; at++) {
            wanted[count] = (uint32_t)at;
            count += changes[at].kind != OVL_CHANGE_SWEEP &&
                     atomic_load_explicit(&chains[changes[at].other], memory_order_relaxed) != UNWANTED;
        }
        uint32_t earlier[CHANGES_TOGETHER];
        for (size_t i = 0; i < count; i++)
            earlier[i] = atomic_exchange_explicit(&chains[changes[wanted[i]].other],
                                                  FIRST_IN_CHAIN + wanted[i], memory_order_relaxed);
        for (size_t i = 0; i < count; i++) {
            plan->spare.items[wanted[i]] = changes[wanted[i]];
            plan->spare.items[wanted[i]].other = earlier[i];
        }
    }
}

// A list as it will be at its turn, with room to be scanned and diffed.
typedef struct draft {
    ovl_workers alone;
    uint32_t count;
    uint32_t items[2 * LONGEST_LIST + OVL_LINKS_PER_LINE];
} draft;

static inline uint32_t find(const draft *self, uint32_t other)
{
    uint32_t at = 0, matches;
    while (!(matches = ovl_match_16(self->items + at, other)))
        at += OVL_LINKS_PER_LINE;
    OVL_ASSERT(at + ovl_trailing_zeros(matches) < self->count);
    return at + ovl_trailing_zeros(matches);
}

// False if the list is too long, or two changes come under one lead, where their order is that of its walk.
static inline bool draft_list(const forecast *job, uint32_t component, uint32_t chain, draft *list)
{
    const ovl_overlap_list *held = &job->scene->lists.items[component];
    const ovl_change *earlier[LONGEST_LIST];
    size_t count = 0;
    for (; chain != END_OF_CHAIN && held->count + count < LONGEST_LIST; count++) {
        const ovl_change *change = &job->plan->spare.items[chain - FIRST_IN_CHAIN];
        size_t at = count;
        for (; at > 0 && earlier[at - 1]->order >= change->order; at--) {
            if (earlier[at - 1]->order == change->order)
                return false;
            earlier[at] = earlier[at - 1];
        }
        earlier[at] = change;
        chain = change->other;
    }
    if (held->count + count >= LONGEST_LIST)
        return false;
    list->count = held->count;
    if (held->is_pooled)
        memcpy(list->items, ovl_list_items(job->scene, held), held->count * sizeof *list->items);
    else
        memcpy(list->items, held->inline_items, sizeof held->inline_items);
    for (size_t i = 0; i < count; i++) {
        if (earlier[i]->kind == OVL_CHANGE_BEGIN) {
            list->items[list->count++] = earlier[i]->component;
        } else {
            uint32_t at = find(list, earlier[i]->component);
            list->items[at] = list->items[--list->count];
        }
    }
    return true;
}

static void order_turn(const forecast *job, ovl_sorter *sorter, ovl_change *first, uint32_t chain,
                       draft *list)
{
    const ovl_change *end = first;
    while (end->order == first->order)
        end++;
    if (end - first > LONGEST_LIST || !draft_list(job, first->component, chain, list))
        return;
    ovl_diff_lists both = {list->items, list->items + list->count, list->count, 0};
    for (const ovl_change *change = first; change < end; change++) {
        if (change->kind == OVL_CHANGE_BEGIN)
            both.newcomers[both.newcomer_count++] = change->other;
        else
            list->items[find(list, change->other)] |= OVL_GONE;
    }
    ovl_order_diff(job->scene, &list->alone, sorter, first->component, &both);
    OVL_ASSERT(both.old_count + both.newcomer_count == end - first);
    for (uint32_t i = 0; i < end - first; i++) {
        first[i].kind = i < both.old_count ? OVL_CHANGE_END : OVL_CHANGE_BEGIN;
        first[i].other = (i < both.old_count ? both.old[i] : both.newcomers[i - both.old_count]) & ~OVL_GONE;
    }
    first->foresight = OVL_IN_ORDER;
}

// Follows them all at once, so that their cache misses overlap.
static void prefetch_chains(const ovl_plan *plan, const uint32_t *chains, size_t count)
{
    uint32_t links[TURNS_TOGETHER];
    for (const uint32_t *from = chains; count > 0; from = links) {
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            uint32_t link = from[i];
            links[kept] = link;
            kept += link != END_OF_CHAIN;
        }
        for (count = 0; count < kept; count++)
            links[count] = plan->spare.items[links[count] - FIRST_IN_CHAIN].other;
    }
}

static void order_turns(void *context, ovl_range range)
{
    const forecast *job = context;
    const ovl_plan *plan = job->plan;
    ovl_change *changes = plan->changes.items;
    draft list = {.alone.threads = 1};
    for (size_t at = range.begin; at < range.end;) {
        ovl_change *turns[TURNS_TOGETHER];
        uint32_t chains[TURNS_TOGETHER];
        size_t count = 0;
        for (; at < range.end && count < TURNS_TOGETHER; at++) {
            turns[count] = &changes[at];
            chains[count] =
                atomic_load_explicit(&plan->chains.items[changes[at].component], memory_order_relaxed);
            count += (chains[count] != UNWANTED) & is_first_of_turn(changes, at);
        }
        for (size_t i = 0; i < count; i++) {
            atomic_store_explicit(&plan->chains.items[turns[i]->component], UNWANTED, memory_order_relaxed);
            ovl_prefetch(&job->scene->lists.items[turns[i]->component]);
        }
        prefetch_chains(plan, chains, count);
        for (size_t i = 0; i < count; i++)
            ovl_prefetch_list_items(job->scene, turns[i]->component);
        for (size_t i = 0; i < count; i++)
            order_turn(job, &plan->lists.items[range.worker].sorter, turns[i], chains[i], &list);
    }
}

void ovl_forecast_turns(ovl_plan *plan, const ovl_tracker *tracker)
{
    size_t slots = tracker->scene->states.count, count = plan->changes.count;
    forecast job = {plan, tracker->scene, ovl_worth_splitting(tracker->workers, count, CHANGE_GRAIN), false};
    if (job.runs_diffs && !OVL_RESERVE(tracker->memory, plan->chains, slots))
        return;
    while (job.runs_diffs && plan->chains.count < slots)
        atomic_init(&plan->chains.items[plan->chains.count++], UNWANTED);
    ovl_for_ranges(tracker->workers, count, CHANGE_GRAIN, sort_out_turns, &job);
    if (!job.wants_chains)
        return;
    ovl_for_ranges(tracker->workers, count, CHANGE_GRAIN, chain_changes, &job);
    ovl_for_ranges(tracker->workers, count, CHANGE_GRAIN, order_turns, &job);
}
