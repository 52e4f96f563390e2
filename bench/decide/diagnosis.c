#include "bench/decide/diagnosis.h"

#include "bench/results/statistics.h"
#include "support/text.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

// Its own time is the reading of a recording, which the recorded program did not do.
#define READING_CALL "ovl_replay_frame"

// Of a frame's extra time, for a phase or call to be mentioned.
#define TELLING_SHARE 0.1
// The same for a burst of changes to be blamed for the step that follows.
#define BURST_SHARE 0.03
// Of a usual frame, for extra time to be worth a reason.
#define NOTABLE_SHARE 0.1
// Of the whole run, for advice on it to be worth taking.
#define HEAVY_SHARE 0.2

enum {
    MOST_MENTIONS = 3,
    LEAST_BURST = 10,
    MANY_A_FRAME = 100
};

const char *meaning_of(const char *name)
{
    static const char *const meanings[][2] = {{"publish", "writing the moves' transforms and bounds"},
                                              {"sweep", "queued sweeps and walks"},
                                              {"index", "refitting or rebuilding the trees"},
                                              {"query", "finding the pairs that changed"},
                                              {"merge", "linking pairs and posting events"},
                                              {"ovl_step", "the step outside its phases"},
                                              {READING_CALL, "reading the recording"},
                                              {UNNAMED, "the input's own work between calls"}};
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (strcmp(name, meanings[i][0]) == 0)
            return meanings[i][1];
    return "";
}

static bool starts_with_any(const char *name, const char *const *starts)
{
    while (*starts && strncmp(name, *starts, strlen(*starts)) != 0)
        starts++;
    return *starts != NULL;
}

// These leave most of their work to the next step.
static bool is_upheaval(const char *name)
{
    return starts_with_any(name, (const char *[]){"ovl_create_", "ovl_destroy_", "ovl_play", NULL});
}

// One entry of a frame, beside the same in a usual one.
typedef struct excess {
    const ovl_zone *zone;
    double ms, count, usual_count;
} excess;

static int largest_excess_first(const void *first, const void *second)
{
    double a = ((const excess *)first)->ms, b = ((const excess *)second)->ms;
    return (a < b) - (a > b);
}

__attribute__((format(printf, 2, 3))) static void say(slow_frame *slow, const char *format, ...)
{
    size_t used = strlen(slow->explanation);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(slow->explanation + used, sizeof slow->explanation - used, format, arguments);
    va_end(arguments);
}

static void mention(slow_frame *slow, const excess *part, bool has_usual)
{
    const char *name = part->zone->name;
    say(slow, "%s%s%.*f ms in ", *slow->explanation ? "; " : "", has_usual ? "+" : "", part->ms < 0.1 ? 3 : 2,
        part->ms);
    if (*meaning_of(name))
        say(slow, "%s (%s)", name, meaning_of(name));
    else
        say(slow, "%.0f call%s of %s", part->count, part->count == 1 ? "" : "s", name);
    if (has_usual && !*meaning_of(name) && part->count != part->usual_count)
        say(slow, " (usually %.0f)", part->usual_count);
}

// `parts` are sorted.
static const excess *find_cause(const excess *parts, size_t count, double extra_ms)
{
    if (parts->zone->kind != OVL_ZONE_PHASE)
        return parts;
    for (const excess *part = parts; part < parts + count && part->ms >= BURST_SHARE * extra_ms; part++)
        if (is_upheaval(part->zone->name) && part->count >= 2 * part->usual_count + LEAST_BURST)
            return part;
    return parts;
}

// Fills `parts`, largest first, and returns the extra time in them. With `only_the_load` it leaves out the
// replay's own work.
static double list_excesses(const ledger *account, const ledger_frame *frame, const ledger_frame *usual,
                            bool only_the_load, excess *parts, size_t *count)
{
    double extra_ms = 0;
    *count = 0;
    for (size_t i = 0; i < frame->charges.count; i++) {
        const ovl_zone *zone = &account->entries.items[i];
        charge own = charge_in(frame, i), other = charge_in(usual, i);
        bool is_load = i != UNNAMED_ENTRY && strcmp(zone->name, READING_CALL) != 0;
        if (is_load ? own.count == 0 : only_the_load)
            continue;
        parts[*count] = (excess){zone, 1000 * (own.seconds - other.seconds), own.count, other.count};
        extra_ms += fmax(0, parts[(*count)++].ms);
    }
    qsort(parts, *count, sizeof *parts, largest_excess_first);
    return extra_ms;
}

// `usual` has no charges for a frame that is explained on its own.
static slow_frame explain(const ledger *account, const ledger_frame *frame, const ledger_frame *usual)
{
    slow_frame slow = {.time = {frame->number, milliseconds_of(frame)}, .cause = UNNAMED};
    excess *parts = allocate(account->entries.count, sizeof *parts);
    size_t count;
    double usual_ms = milliseconds_of(usual);
    double extra_ms = list_excesses(account, frame, usual, true, parts, &count);
    if (slow.time.ms - usual_ms > NOTABLE_SHARE * usual_ms &&
        extra_ms < TELLING_SHARE * (slow.time.ms - usual_ms))
        extra_ms = list_excesses(account, frame, usual, false, parts, &count);
    const excess *cause = count > 0 ? find_cause(parts, count, extra_ms) : NULL;
    bool has_usual = usual->charges.count > 0;
    if (cause)
        snprintf(slow.cause, sizeof slow.cause, "%s", cause->zone->name);
    if (cause && extra_ms > NOTABLE_SHARE * usual_ms) {
        mention(&slow, cause, has_usual);
        for (size_t i = 0; i < count && i < MOST_MENTIONS && parts[i].ms >= TELLING_SHARE * extra_ms; i++)
            if (&parts[i] != cause)
                mention(&slow, &parts[i], has_usual);
    } else {
        say(&slow, "much like a usual frame");
    }
    free(parts);
    return slow;
}

// Each entry's median time and count.
static ledger_frame find_usual_frame(const ledger *account)
{
    const ledger_frame *frames = account->frames.items + first_counted_frame(account);
    size_t count = account->frames.count - first_counted_frame(account);
    double *seconds = allocate(count, sizeof *seconds), *counts = allocate(count, sizeof *counts);
    ledger_frame usual = {0};
    for (size_t entry = 0; entry < account->entries.count; entry++) {
        for (size_t i = 0; i < count; i++) {
            seconds[i] = charge_in(&frames[i], entry).seconds;
            counts[i] = charge_in(&frames[i], entry).count;
        }
        sort_values(seconds, count);
        sort_values(counts, count);
        array_push(&usual.charges, (charge){percentile_of(seconds, count, 50), 0,
                                            (uint32_t)percentile_of(counts, count, 50)});
    }
    free(seconds);
    free(counts);
    return usual;
}

typedef struct ranked_frame {
    double ms;
    const ledger_frame *frame;
} ranked_frame;

static int slowest_first(const void *first, const void *second)
{
    double a = ((const ranked_frame *)first)->ms, b = ((const ranked_frame *)second)->ms;
    return (a < b) - (a > b);
}

void explain_frames(profile *found, const ledger *account, size_t slowest)
{
    found->replays = account->replays;
    found->expenses = list_expenses(account, &found->total);
    found->first = explain(account, account->frames.items, &(ledger_frame){0});

    size_t count = account->frames.count - first_counted_frame(account);
    ranked_frame *ranked = allocate(count, sizeof *ranked);
    for (size_t i = 0; i < count; i++) {
        const ledger_frame *frame = &account->frames.items[first_counted_frame(account) + i];
        ranked[i] = (ranked_frame){milliseconds_of(frame), frame};
        array_push(&found->frames, (frame_time){frame->number, ranked[i].ms});
    }
    qsort(ranked, count, sizeof *ranked, slowest_first);
    found->usual_ms = ranked[count / 2].ms;
    ledger_frame usual = find_usual_frame(account);
    for (size_t i = 0; account->frames.count > 1 && i < count && i < slowest; i++)
        array_push(&found->slowest, explain(account, ranked[i].frame, &usual));
    array_free(&usual.charges);
    free(ranked);
}

#define ADVISE(found, ...) array_push(&(found)->advice, format_text(__VA_ARGS__))

static double share_of(const profile *found, const char *name, double *count)
{
    for (size_t i = 0; i < found->expenses.count; i++) {
        if (strcmp(found->expenses.items[i].name, name) == 0) {
            *count += found->expenses.items[i].count / (double)found->frames.count;
            return found->expenses.items[i].ms / found->total.ms;
        }
    }
    return 0;
}

static void advise_on_calls(profile *found)
{
    static const struct {
        const char *calls[4];
        const char *what, *remedy;
    } habits[] = {{{"ovl_move", "ovl_move_to"},
                   "immediate moves",
                   "Queue them with ovl_queue_moves, so that one step makes them together and on threads. "
                   "Their events then come in that step."},
                  {{"ovl_walk"},
                   "immediate walks",
                   "Queue them with ovl_queue_walks, so that the step shares them among threads."},
                  {{"ovl_queue_move", "ovl_queue_move_to", "ovl_queue_walk"},
                   "moves and walks that are queued singly",
                   "Give them to one call of ovl_queue_moves or ovl_queue_walks."},
                  {{"ovl_cast_nearest", "ovl_cast_any"},
                   "single casts",
                   "Give those that do not depend on each other to ovl_cast_nearest_batch, "
                   "ovl_cast_any_batch or ovl_cast_rays, which use threads."},
                  {{"ovl_cast_all", "ovl_cast_ray", "ovl_cast_shape"},
                   "casts for every hit",
                   "Where the first is enough, ovl_cast_nearest stops sooner, and its batch uses threads."},
                  {{"ovl_overlap_placed", "ovl_overlap_shape"},
                   "single overlap queries",
                   "Give them to ovl_overlap_shapes, which uses threads."}};
    for (size_t i = 0; i < COUNT_OF(habits); i++) {
        double share = 0, count = 0;
        for (const char *const *call = habits[i].calls; *call; call++)
            share += share_of(found, *call, &count);
        if (share >= HEAVY_SHARE && count >= MANY_A_FRAME)
            ADVISE(found, "%.0f %s a frame take %.0f%% of the time. %s", count, habits[i].what, 100 * share,
                   habits[i].remedy);
    }
}

static void advise_on_components(profile *found)
{
    const uint64_t *totals = found->costs.totals;
    double many = MANY_A_FRAME * (double)found->frames.count;
    double ignored = (double)totals[COST_IGNORED], events = (double)totals[COST_EVENTS], merges = 0;
    if (ignored >= many && ignored >= HEAVY_SHARE * (double)totals[COST_CANDIDATES])
        ADVISE(found,
               "%.0f%% of the candidates are set aside only by lists of ignores. Put those components on "
               "channels that ignore each other, and they will not be looked at.",
               100 * ignored / (double)totals[COST_CANDIDATES]);
    for (size_t i = 0; i < found->costs.costliest.count; i++) {
        const component_cost *cost = &found->costs.costliest.items[i];
        // The total has both sides of each event.
        double own = (double)cost->counts[COST_EVENTS], share = 2 * own / events;
        if (own >= many && share >= HEAVY_SHARE && share_of(found, "merge", &merges) >= HEAVY_SHARE)
            ADVISE(found,
                   "Component %s is in %.0f%% of the events, which one thread must post. If some go unused, "
                   "have it ignore those channels.",
                   cost->id, 100 * share);
    }
}

void give_advice(profile *found)
{
    const double worthwhile_ms = 0.2, spike = 2;
    advise_on_calls(found);
    advise_on_components(found);
    for (size_t i = 0; i < found->slowest.count; i++) {
        const slow_frame *slow = &found->slowest.items[i];
        if (slow->time.ms >= spike * found->usual_ms && is_upheaval(slow->cause)) {
            ADVISE(found,
                   "A burst of %s makes frame %lld take %.1f times as long as usual. Spread such bursts over "
                   "several frames.",
                   slow->cause, (long long)slow->time.frame, slow->time.ms / found->usual_ms);
            break;
        }
    }
    double parallel = 1 - found->total.serial_ms / found->total.ms;
    if (found->threads == 1 && parallel >= 0.5 && found->usual_ms >= worthwhile_ms)
        ADVISE(found,
               "%.0f%% of the time is in loops that threads can share. overlap tune says how many would pay.",
               100 * parallel);
}
