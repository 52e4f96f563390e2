// The lanes' buffers, and gathering what they found into one order.
#include "tracking/plan.h"

enum {
    GATHER_GRAIN = 1024
};

size_t ovl_count_pairs(const ovl_plan *plan, bool linked)
{
    size_t count = 0;
    for (size_t lane = 0; lane < plan->lanes.count; lane++)
        count += plan->lanes.items[lane].pairs[linked].count;
    return count;
}

void ovl_plan_forget_pairs(ovl_plan *plan)
{
    for (size_t lane = 0; lane < plan->lanes.count; lane++)
        plan->lanes.items[lane].pairs[0].count = plan->lanes.items[lane].pairs[1].count = 0;
}

void ovl_plan_collect_pairs(const ovl_plan *plan, ovl_memory *memory, bool linked, ovl_array *bytes)
{
    for (size_t lane = 0; lane < plan->lanes.count; lane++) {
        const ovl_pairs *pairs = &plan->lanes.items[lane].pairs[linked];
        ovl_array_append(memory, bytes, pairs->items, pairs->count * sizeof(ovl_pair), 1);
    }
}

void ovl_plan_deal_pairs(ovl_plan *plan, ovl_memory *memory, uint32_t count, bool linked,
                         const ovl_pair *pairs, size_t pair_count)
{
    for (size_t lane = 0; lane < plan->lanes.count; lane++)
        plan->lanes.items[lane].pairs[linked].count = 0;
    for (size_t lane = 0; lane < count && pair_count > 0; lane++) {
        size_t begin = pair_count * lane / count, end = pair_count * (lane + 1) / count;
        OVL_APPEND(memory, plan->lanes.items[lane].pairs[linked], pairs + begin, end - begin);
    }
}

bool ovl_plan_set_lanes(ovl_plan *plan, ovl_memory *memory, uint32_t count)
{
    if (!OVL_RESERVE(memory, plan->lanes, count) || !OVL_RESERVE(memory, plan->round_lists, count))
        return false;
    for (; plan->lanes.count < count; plan->lanes.count++, plan->round_lists.count++) {
        memset(&plan->lanes.items[plan->lanes.count], 0, sizeof(ovl_lane));
        memset(&plan->round_lists.items[plan->lanes.count], 0, sizeof(ovl_round_lists));
    }
    for (int linked = 0; linked < 2; linked++) {
        ovl_array bytes = {0};
        ovl_plan_collect_pairs(plan, memory, linked, &bytes);
        ovl_plan_deal_pairs(plan, memory, count, linked, bytes.items, bytes.count / sizeof(ovl_pair));
        ovl_array_free(memory, &bytes);
    }
    return !ovl_failed(memory);
}

void ovl_plan_free(ovl_plan *plan, ovl_memory *memory)
{
    for (size_t i = 0; i < plan->lanes.count; i++) {
        ovl_lane *lane = &plan->lanes.items[i];
        ovl_round_lists *lists = &plan->round_lists.items[i];
        ovl_array *arrays[] = {&lane->pairs[0].raw,
                               &lane->pairs[1].raw,
                               &lane->previous_pairs[0].raw,
                               &lane->previous_pairs[1].raw,
                               &lane->region_ends[0].raw,
                               &lane->region_ends[1].raw,
                               &lane->changes.raw,
                               &lane->sweeps.raw,
                               &lane->hits.raw,
                               &lane->heads.raw,
                               &lane->due_rigs.raw,
                               &lists->refreshed.raw,
                               &lists->relinked.raw,
                               &lists->strays.raw};
        for (size_t array = 0; array < sizeof arrays / sizeof(ovl_array *); array++)
            ovl_array_free(memory, arrays[array]);
    }
    ovl_array_free(memory, &plan->lanes.raw);
    ovl_array_free(memory, &plan->round_lists.raw);
    ovl_array_free(memory, &plan->due.raw);
    ovl_array_free(memory, &plan->heads.raw);
    ovl_array_free(memory, &plan->gathered.raw);
    ovl_array_free(memory, &plan->changes.raw);
    ovl_sorter_free(memory, &plan->sorter);
}

typedef struct gathering {
    ovl_plan *plan;
    const uint32_t *orders;
} gathering;

static void key_lane(void *context, ovl_share share)
{
    const gathering *job = context;
    const ovl_lane *lane = &job->plan->lanes.items[share.lane];
    ovl_change *gathered = job->plan->gathered.items;
    uint64_t *keyed = job->plan->sorter.keyed.items;
    for (size_t i = 0, count = lane->changes.count, to = lane->first_change; i < count; i++, to++) {
        gathered[to] = lane->changes.items[i];
        keyed[to] = ovl_keyed(job->orders[gathered[to].lead], (uint32_t)to);
    }
}

static void arrange_share(void *context, ovl_share share)
{
    const ovl_plan *plan = context;
    const uint64_t *keyed = plan->sorter.keyed.items;
    const ovl_change *gathered = plan->gathered.items;
    ovl_change *changes = plan->changes.items;
    for (size_t i = share.begin; i < share.end; i++)
        changes[i] = gathered[ovl_value_of(keyed[i])];
}

// Changes with one lead stay in whatever order the lanes found them: the diff does not depend on it.
void ovl_sort_changes(ovl_plan *plan, const ovl_scene *scene)
{
    ovl_workers *workers = scene->broadphase.tree.workers;
    size_t count = 0;
    for (uint32_t lane = 0; lane < workers->lanes; lane++) {
        plan->lanes.items[lane].first_change = count;
        count += plan->lanes.items[lane].changes.count;
    }
    plan->changes.count = 0;
    if (!OVL_RESERVE(scene->memory, plan->gathered, count) ||
        !OVL_RESERVE(scene->memory, plan->changes, count + 1) ||
        !ovl_sorter_reset(scene->memory, workers, &plan->sorter, count))
        return;
    plan->changes.count = count;
    plan->changes.items[count] = (ovl_change){.lead = OVL_NONE};
    ovl_for_each_lane(workers, count, GATHER_GRAIN, key_lane, &(gathering){plan, scene->orders.items});
    ovl_sort(workers, &plan->sorter, 0, count, ovl_bit_width(scene->counts.next_order));
    ovl_parallel_for(workers, count, GATHER_GRAIN, arrange_share, plan);
}
