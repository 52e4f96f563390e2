#include "bench/measure/ledger.h"

#include "support/machine.h"

#include <assert.h>
#include <math.h>
#include <string.h>

// The system takes a core away for longer than this, so only after such a stretch is it asked whether it did.
#define SUSPECT_SECONDS 100e-6

#define UNCHARGED UINT32_MAX // in place of an entry

enum {
    CACHED_NAMES = 64,
    CALIBRATION_ZONES = 200,
    CALIBRATION_TRIES = 10
};

// The beginning or end of a zone is a *mark*, and the time between two goes to the innermost zone then open.
typedef struct clerk {
    ledger *account;
    ledger_frame frame;
    ARRAY(uint32_t) open; // entries
    bool in_loop;
    double last_mark, seconds_a_mark;
    stopwatch watch;
    bool has_worked[OVL_MAX_THREADS];
    struct {
        const char *name;
        uint32_t entry;
    } cache[CACHED_NAMES];
} clerk;

static uint32_t find_entry(ledger *account, const ovl_zone *zone)
{
    if (strcmp(zone->name, TIMED_ZONE) == 0)
        return UNNAMED_ENTRY;
    if (strcmp(zone->name, CHECKING_ZONE) == 0)
        return UNCHARGED;
    for (uint32_t i = 0; i < account->entries.count; i++)
        if (strcmp(account->entries.items[i].name, zone->name) == 0)
            return i;
    array_push(&account->entries, *zone);
    return (uint32_t)account->entries.count - 1;
}

static uint32_t entry_for(clerk *self, const ovl_zone *zone)
{
    size_t slot = (uintptr_t)zone->name / 4 % CACHED_NAMES;
    if (self->cache[slot].name != zone->name) {
        self->cache[slot].name = zone->name;
        self->cache[slot].entry = find_entry(self->account, zone);
    }
    return self->cache[slot].entry;
}

// Since it was last asked.
static double seconds_off_core(clerk *self)
{
    stop_stopwatch(&self->watch);
    double lost = self->watch.wall_seconds - self->watch.seconds;
    clear_stopwatch(&self->watch);
    start_stopwatch(&self->watch);
    return lost;
}

static void mark(clerk *self)
{
    double now = seconds_now(), seconds = now - self->last_mark;
    if (seconds > SUSPECT_SECONDS) {
        seconds -= fmin(seconds, seconds_off_core(self));
        now = seconds_now();
    }
    self->last_mark = now;
    uint32_t entry = self->open.count > 0 ? self->open.items[self->open.count - 1] : UNCHARGED;
    if (entry == UNCHARGED)
        return;
    charge *charged = &self->frame.charges.items[entry];
    charged->seconds += seconds - self->seconds_a_mark;
    charged->parallel_seconds += self->in_loop ? seconds - self->seconds_a_mark : 0;
}

static uint64_t begin_zone(void *context, const ovl_zone *zone)
{
    clerk *self = context;
    if (zone->kind == OVL_ZONE_WORK) {
        if (!self->has_worked[zone->worker])
            self->has_worked[zone->worker] = true;
        return 0;
    }
    mark(self);
    if (zone->kind == OVL_ZONE_LOOP) {
        self->in_loop = true;
        return 0;
    }
    uint32_t entry = entry_for(self, zone);
    array_push(&self->open, entry);
    if (entry == UNCHARGED)
        return 0;
    if (entry >= self->frame.charges.count)
        array_resize(&self->frame.charges, entry + 1);
    self->frame.charges.items[entry].count += entry != UNNAMED_ENTRY;
    return 0;
}

static void end_zone(void *context, const ovl_zone *zone, uint64_t begun)
{
    (void)begun;
    clerk *self = context;
    if (zone->kind == OVL_ZONE_WORK)
        return;
    mark(self);
    assert(self->open.count > 0 && self->in_loop == (zone->kind == OVL_ZONE_LOOP));
    self->open.count -= !self->in_loop;
    self->in_loop = false;
}

// A mark takes longer than many a call, so its own time is left out.
static void calibrate(clerk *self, const ovl_profiler *hooks)
{
    const ovl_zone zone = {TIMED_ZONE, OVL_ZONE_CALL, 0};
    double least = INFINITY;
    for (int attempt = 0; attempt < CALIBRATION_TRIES; attempt++) {
        double start = seconds_now();
        for (int i = 0; i < CALIBRATION_ZONES; i++)
            hooks->end_zone(self, &zone, hooks->begin_zone(self, &zone));
        least = fmin(least, seconds_now() - start);
    }
    self->seconds_a_mark = least / (2 * CALIBRATION_ZONES);
    self->frame.charges.count = 0;
}

static void close_frame(clerk *self, size_t index, int64_t number)
{
    ledger *account = self->account;
    if (index == account->frames.count)
        array_push(&account->frames, (ledger_frame){.number = number});
    ledger_frame *kept = &account->frames.items[index];
    size_t known = kept->charges.count;
    if (known < self->frame.charges.count)
        array_resize(&kept->charges, self->frame.charges.count);
    for (size_t i = 0; i < self->frame.charges.count; i++) {
        charge fresh = self->frame.charges.items[i];
        fresh.seconds = fmax(0, fresh.seconds);
        fresh.parallel_seconds = fmin(fmax(0, fresh.parallel_seconds), fresh.seconds);
        if (i >= known || fresh.seconds < kept->charges.items[i].seconds)
            kept->charges.items[i] = fresh;
    }
    self->frame.charges.count = 0;
    if (index == 0)
        memset(self->has_worked, 0, sizeof self->has_worked);
}

bool add_replay(ledger *account, recipe how, problem *why)
{
    if (account->entries.count == 0)
        array_push(&account->entries, (ovl_zone){UNNAMED, OVL_ZONE_CALL, 0});
    clerk self = {.account = account, .watch.discounts_preemption = how.threads <= available_cores()};
    const ovl_profiler hooks = {sizeof hooks, &self, begin_zone, end_zone, NULL};
    start_stopwatch(&self.watch);
    calibrate(&self, &hooks);
    how.profiler = &hooks;

    replay run;
    size_t played = 0;
    input_state state = start_replay(&run, &how, why) ? INPUT_READY : INPUT_FAILED;
    for (double seconds;
         state == INPUT_READY && (state = replay_frame(&run, NULL, &seconds, why)) == INPUT_READY;)
        close_frame(&self, played++, run.frame);
    finish_replay(&run);
    for (uint32_t worker = 0; worker < how.threads; worker++)
        if ((worker == 0 || self.has_worked[worker]) && worker >= account->threads_used)
            account->threads_used = worker + 1;
    array_free(&self.frame.charges);
    array_free(&self.open);
    account->replays++;
    return state == INPUT_DONE && (played > 0 || fail(why, "%s: there is nothing in it to time", how.spec));
}

void free_ledger(ledger *owned)
{
    for (size_t i = 0; i < owned->frames.count; i++)
        array_free(&owned->frames.items[i].charges);
    array_free(&owned->frames);
    array_free(&owned->entries);
}

double milliseconds_of(const ledger_frame *frame)
{
    double seconds = 0;
    for (size_t i = 0; i < frame->charges.count; i++)
        seconds += frame->charges.items[i].seconds;
    return 1000 * seconds;
}

static int costliest_first(const void *first, const void *second)
{
    double a = ((const expense *)first)->ms, b = ((const expense *)second)->ms;
    return (a < b) - (a > b);
}

expense_list list_expenses(const ledger *account, expense *total)
{
    expense_list listed = {0};
    *total = (expense){.name = "all"};
    for (size_t entry = 0; entry < account->entries.count; entry++) {
        expense sum = {0};
        snprintf(sum.name, sizeof sum.name, "%s", account->entries.items[entry].name);
        for (size_t i = first_counted_frame(account); i < account->frames.count; i++) {
            charge each = charge_in(&account->frames.items[i], entry);
            sum.count += each.count;
            sum.ms += 1000 * each.seconds;
            sum.serial_ms += 1000 * (each.seconds - each.parallel_seconds);
        }
        total->ms += sum.ms;
        total->serial_ms += sum.serial_ms;
        if (sum.count > 0 || entry == UNNAMED_ENTRY)
            array_push(&listed, sum);
    }
    if (listed.items)
        qsort(listed.items, listed.count, sizeof *listed.items, costliest_first);
    return listed;
}
