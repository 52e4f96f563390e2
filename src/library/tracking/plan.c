#include "tracking/plan.h"

enum {
    GATHER_GRAIN = 2048
};

bool ovl_start_plan(ovl_plan *plan, const ovl_tracker *tracker)
{
    ovl_memory *memory = tracker->memory;
    size_t slots = tracker->scene->states.count;
    plan->stamp += 2;
    if (plan->stamp == 0) {
        plan->visits.count = 0;
        plan->stamp = 2;
    }
    while (plan->lists.count < tracker->workers->threads && !ovl_failed(memory))
        OVL_PUSH(memory, plan->lists, (ovl_plan_lists){.visited = 0});
    if (!OVL_RESERVE(memory, plan->visits, slots) ||
        !OVL_RESERVE(memory, plan->lineages, tracker->scene->nodes.count ? slots : 0))
        return false;
    if (plan->visits.count < slots)
        memset(plan->visits.items + plan->visits.count, 0, slots - plan->visits.count);
    plan->visits.count = slots;

    for (size_t i = 0; i < plan->lists.count; i++) {
        ovl_plan_lists *lists = &plan->lists.items[i];
        lists->changes.count = lists->sweeps.count = lists->hits.count = 0;
        lists->heads.count = lists->due_nodes.count = lists->unplanned.count = 0;
        lists->visited = lists->untrusted = 0;
    }
    return !ovl_failed(memory);
}

typedef struct planning {
    ovl_plan *plan;
    ovl_tracker *tracker;
    _Atomic uint64_t begins;
} planning;

// A pile has too many begins to plan. Giving up decides nothing: the merge then finds them by query.
static bool is_within_limit(planning *job, size_t count)
{
    uint64_t before = atomic_fetch_add_explicit(&job->begins, count, memory_order_relaxed);
    return before + count <= ovl_link_limit(job->tracker);
}

// When the merge reaches a component, or OVL_NONE if it does not.
static inline uint32_t order_of(const ovl_plan *plan, const uint32_t *orders, uint32_t component)
{
    if (ovl_has_lineage(plan, component))
        return plan->lineages.items[component].order;
    return orders[component] | (0 - (uint32_t)(plan->visits.items[component] != plan->stamp));
}

// Under one lead, both sides get the change, as the root's rule may leave it to the later.
static bool plan_changes(void *context, uint32_t worker, const ovl_component_pair *pairs, size_t count,
                         bool begin)
{
    planning *job = context;
    const ovl_plan *plan = job->plan;
    const uint32_t *orders = job->tracker->scene->orders.items;
    ovl_plan_lists *lists = &plan->lists.items[worker];
    for (size_t i = 0; i < count; i++) {
        ovl_prefetch_scattered(&orders[pairs[i].first]);
        ovl_prefetch_scattered(&orders[pairs[i].second]);
        ovl_prefetch_scattered(&plan->visits.items[pairs[i].first]);
        ovl_prefetch_scattered(&plan->visits.items[pairs[i].second]);
    }
    if ((begin && !is_within_limit(job, count)) ||
        !OVL_RESERVE_MORE(job->tracker->memory, lists->changes, 2 * count))
        return false;
    ovl_change *out = lists->changes.items + lists->changes.count;
    for (size_t i = 0; i < count; i++) {
        uint32_t a = pairs[i].first, b = pairs[i].second;
        uint32_t order_a = order_of(plan, orders, a), order_b = order_of(plan, orders, b);
        uint32_t order = order_a < order_b ? order_a : order_b;
        uint32_t swap = (a ^ b) & (0 - (uint32_t)(order_b < order_a)); // as a branch, it would be a coin toss
        *out = (ovl_change){order, a ^ swap, b ^ swap, begin, OVL_UNFORESEEN, 0};
        if (OVL_LIKELY(order_a != order_b)) {
            out++;
        } else if (order != OVL_NONE) {
            out[1] = (ovl_change){order, b, a, begin, OVL_UNFORESEEN, 0};
            out += 2;
        } else {
            OVL_PUSH(job->tracker->memory, lists->unplanned, a);
        }
    }
    lists->changes.count = (size_t)(out - lists->changes.items);
    return true;
}

typedef struct gathering {
    ovl_plan *plan;
    uint32_t firsts[OVL_MAX_THREADS + 1]; // where each worker's changes go
} gathering;

static void gather_range(void *context, ovl_range range)
{
    const gathering *job = context;
    ovl_change *gathered = job->plan->spare.items;
    uint64_t *keyed = job->plan->sorter.keyed.items;
    for (size_t worker = 0, at = range.begin; at < range.end; worker++) {
        const ovl_change *found = job->plan->lists.items[worker].changes.items;
        for (size_t first = job->firsts[worker], end = ovl_smaller(job->firsts[worker + 1], range.end);
             at < end; at++) {
            gathered[at] = found[at - first];
            keyed[at] = ovl_keyed(gathered[at].order, (uint32_t)at);
        }
    }
}

static void arrange_range(void *context, ovl_range range)
{
    const ovl_plan *plan = context;
    const uint64_t *keyed = plan->sorter.keyed.items;
    const ovl_change *gathered = plan->spare.items;
    ovl_change *changes = plan->changes.items;
    for (size_t i = range.begin; i < range.end; i++)
        changes[i] = gathered[ovl_value_of(keyed[i])];
}

// Changes with one lead stay in whatever order the workers found them: the diff does not depend on it.
static void sort_changes(ovl_plan *plan, const ovl_tracker *tracker)
{
    gathering job;
    job.plan = plan;
    job.firsts[0] = 0;
    size_t count = 0;
    for (size_t worker = 0; worker < plan->lists.count; worker++) {
        count += plan->lists.items[worker].changes.count;
        job.firsts[worker + 1] = (uint32_t)count;
    }
    plan->changes.count = 0;
    if (ovl_failed(tracker->memory) || !OVL_RESERVE(tracker->memory, plan->spare, count) ||
        !OVL_RESERVE(tracker->memory, plan->changes, count + 1) ||
        !ovl_sorter_reset(tracker->memory, tracker->workers, &plan->sorter, count))
        return;
    plan->changes.count = count;
    plan->changes.items[count] = (ovl_change){.order = OVL_NONE};
    ovl_for_ranges(tracker->workers, count, GATHER_GRAIN, gather_range, &job);
    ovl_sort(tracker->workers, &plan->sorter, 0, count, ovl_bit_width(tracker->scene->counts.next_order));
    ovl_for_ranges(tracker->workers, count, GATHER_GRAIN, arrange_range, plan);
}

static void keep_only_sweeps(ovl_plan_lists *lists)
{
    size_t kept = 0;
    for (size_t i = 0; i < lists->changes.count; i++)
        if (lists->changes.items[i].kind == OVL_CHANGE_SWEEP)
            lists->changes.items[kept++] = lists->changes.items[i];
    lists->changes.count = kept;
}

// What has been held back is probably still piled up, and would only fill the pair cache.
void ovl_finish_plan(ovl_plan *plan, ovl_tracker *tracker)
{
    plan->complete = false;
    if (tracker->scene->counts.held_back)
        ovl_broadphase_skip_changes(tracker->broadphase);
    else
        plan->complete =
            ovl_broadphase_find_changes(tracker->broadphase, plan_changes, &(planning){plan, tracker, 0});
    tracker->scene->counts.held_back = false;
    for (size_t worker = 0; !plan->complete && worker < plan->lists.count; worker++)
        keep_only_sweeps(&plan->lists.items[worker]);
    for (size_t worker = 0; worker < plan->lists.count; worker++) {
        const ovl_indices *unplanned = &plan->lists.items[worker].unplanned;
        for (size_t i = 0; i < unplanned->count; i++)
            ovl_broadphase_relink(tracker->broadphase, unplanned->items[i]);
    }
    sort_changes(plan, tracker);
    if (plan->complete)
        ovl_forecast_turns(plan, tracker);
}

void ovl_free_plan(ovl_plan *plan, ovl_memory *memory)
{
    for (size_t i = 0; i < plan->lists.count; i++) {
        ovl_plan_lists *lists = &plan->lists.items[i];
        ovl_array *arrays[] = {&lists->changes.raw, &lists->sweeps.raw,    &lists->hits.raw,
                               &lists->heads.raw,   &lists->due_nodes.raw, &lists->unplanned.raw,
                               &lists->awaited.raw, &lists->walks.raw};
        for (size_t array = 0; array < sizeof arrays / sizeof(ovl_array *); array++)
            ovl_array_free(memory, arrays[array]);
        ovl_sorter_free(memory, &lists->sorter);
    }
    ovl_array *arrays[] = {&plan->lists.raw,   &plan->due.raw,   &plan->visits.raw, &plan->lineages.raw,
                           &plan->changes.raw, &plan->spare.raw, &plan->chains.raw};
    for (size_t array = 0; array < sizeof arrays / sizeof(ovl_array *); array++)
        ovl_array_free(memory, arrays[array]);
    ovl_sorter_free(memory, &plan->sorter);
}
