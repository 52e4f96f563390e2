#include "bench/measure/costs.h"

#include "support/id_table.h"

#include <string.h>

enum {
    LISTED_FOR_EACH_KIND = 3
};

typedef struct counts {
    uint64_t of[COST_KIND_COUNT];
} counts;

// Counts, each under some bytes.
typedef struct tallies {
    id_table keys;
    ARRAY(counts) all;
} tallies;

static counts *counts_under(tallies *table, const void *key, size_t length)
{
    uint32_t index = id_table_add(&table->keys, key, length);
    if (index == table->all.count)
        array_push(&table->all, (counts){{0}});
    return &table->all.items[index];
}

static void clear_tallies(tallies *table)
{
    id_table_free(&table->keys);
    array_free(&table->all);
    *table = (tallies){0};
}

static void count_one(tallies *by_user_data, uint64_t user_data, cost_kind kind)
{
    counts_under(by_user_data, &user_data, sizeof user_data)->of[kind]++;
}

static void count_cost(void *context, ovl_cost cost, ovl_component component, uint64_t user_data)
{
    static const cost_kind kinds[] = {[OVL_COST_CANDIDATE] = COST_CANDIDATES,
                                      [OVL_COST_IGNORED] = COST_IGNORED,
                                      [OVL_COST_EXACT_TEST] = COST_EXACT_TESTS,
                                      [OVL_COST_CAST] = COST_CASTS};
    (void)component;
    count_one(context, user_data, kinds[cost]);
}

static bool count_events(void *context, const ovl_events *events, problem *why)
{
    (void)why;
    for (size_t i = 0; i < events->count; i++) {
        const ovl_event *event = &events->items[i];
        if (event->kind == OVL_EVENT_BEGIN || event->kind == OVL_EVENT_END || event->kind == OVL_EVENT_HIT) {
            count_one(context, event->self.user_data, COST_EVENTS);
            count_one(context, event->other.user_data, COST_EVENTS);
        }
    }
    return true;
}

// An input may give the same user data to another id once its next batch is prepared.
static void file_under_ids(tallies *by_user_data, const input *source, tallies *by_id)
{
    for (uint32_t i = 0; i < by_user_data->all.count; i++) {
        uint64_t user_data;
        char room[INPUT_NAME_ROOM];
        memcpy(&user_data, id_table_text(&by_user_data->keys, i), sizeof user_data);
        const char *id = source->name(source, user_data, false, room);
        counts *kept = counts_under(by_id, id, strlen(id));
        for (cost_kind kind = 0; kind < COST_KIND_COUNT; kind++)
            kept->of[kind] += by_user_data->all.items[i].of[kind];
    }
    clear_tallies(by_user_data);
}

static bool play(input *source, ovl_world *world, tallies *by_id, problem *why)
{
    tallies by_user_data = {0};
    const event_sink sink = {.on_events = count_events, .context = &by_user_data};
    ovl_set_profiler(world, &(ovl_profiler){sizeof(ovl_profiler), &by_user_data, NULL, NULL, count_cost});
    bool has_first_frame = true;
    input_state state;
    for (int64_t steps = 0; (state = source->prepare(source, why)) == INPUT_READY; steps = source->steps) {
        if (steps > 0 && has_first_frame)
            clear_tallies(by_id);
        has_first_frame = steps == 0;
        if (!source->apply(source, world, &sink, why))
            break;
        file_under_ids(&by_user_data, source, by_id);
    }
    ovl_set_profiler(world, NULL);
    clear_tallies(&by_user_data);
    return state == INPUT_DONE;
}

// The next with the most of a kind, after the one at `last`, in the order of their counts and then their
// places.
static size_t next_costliest(const tallies *by_id, cost_kind kind, size_t last)
{
    const counts *all = by_id->all.items;
    size_t best = SIZE_MAX;
    for (size_t i = 0; i < by_id->all.count; i++) {
        uint64_t count = all[i].of[kind];
        bool is_later =
            last == SIZE_MAX || count < all[last].of[kind] || (count == all[last].of[kind] && i > last);
        if (is_later && count > (best == SIZE_MAX ? 0 : all[best].of[kind]))
            best = i;
    }
    return best;
}

static void list_costliest(const tallies *by_id, component_costs *found)
{
    bool *is_listed = allocate(by_id->all.count, sizeof *is_listed);
    for (cost_kind kind = 0; kind < COST_KIND_COUNT; kind++) {
        for (size_t i = 0; i < by_id->all.count; i++)
            found->totals[kind] += by_id->all.items[i].of[kind];
        size_t at = SIZE_MAX;
        for (int rank = 0; rank < LISTED_FOR_EACH_KIND && (at = next_costliest(by_id, kind, at)) != SIZE_MAX;
             rank++) {
            if (is_listed[at])
                continue;
            is_listed[at] = true;
            component_cost cost;
            set_label(cost.id, id_table_text(&by_id->keys, (uint32_t)at));
            memcpy(cost.counts, by_id->all.items[at].of, sizeof cost.counts);
            array_push(&found->costliest, cost);
        }
    }
    free(is_listed);
}

bool count_costs(const recipe *how, component_costs *found, problem *why)
{
    recipe alone = *how;
    alone.threads = 1; // so that the counts need no lock
    replay run;
    tallies by_id = {0};
    *found = (component_costs){0};
    bool ok = start_replay(&run, &alone, why) && play(run.input, run.world, &by_id, why);
    finish_replay(&run);
    list_costliest(&by_id, found);
    clear_tallies(&by_id);
    return ok;
}
