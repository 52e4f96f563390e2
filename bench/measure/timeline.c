#include "bench/measure/timeline.h"

#include "support/machine.h"

#include <inttypes.h>
#include <string.h>

// A frame may make a million calls. Those that are shorter than this, and as close, become one slice.
#define BRIEF_SECONDS 20e-6

#define MIXED_CALLS "short calls"

typedef struct slice {
    const char *name;
    ovl_zone_kind kind;
    double start, end;
    size_t depth, count;
    bool is_brief; // each of them
} slice;

// One thread's, for the frame so far.
typedef struct track {
    ARRAY(slice) open, closed;
} track;

typedef struct timeline {
    track tracks[OVL_MAX_THREADS];
    const char *shared; // the zone whose loop is running, which its work is named for
    double origin;
} timeline;

static uint64_t begin_zone(void *context, const ovl_zone *zone)
{
    timeline *self = context;
    track *own = &self->tracks[zone->worker];
    if (zone->kind == OVL_ZONE_LOOP)
        self->shared = own->open.count > 0 ? own->open.items[own->open.count - 1].name : zone->name;
    const char *name = zone->kind == OVL_ZONE_WORK ? self->shared : zone->name;
    slice begun = {
        .name = name, .kind = zone->kind, .depth = own->open.count, .count = 1, .start = seconds_now()};
    array_push(&own->open, begun);
    return 0;
}

static bool can_join(const track *own, const slice *last, const slice *next)
{
    bool are_siblings = last->depth == next->depth &&
                        (next->depth == 0 || last->start >= own->open.items[next->depth - 1].start);
    if (!are_siblings || last->kind != next->kind || next->start - last->end > BRIEF_SECONDS)
        return false;
    return next->kind == OVL_ZONE_WORK
               ? last->name == next->name
               : next->kind == OVL_ZONE_CALL && next->depth > 0 && last->is_brief && next->is_brief;
}

static void end_zone(void *context, const ovl_zone *zone, uint64_t begun)
{
    (void)begun;
    track *own = &((timeline *)context)->tracks[zone->worker];
    slice ended = own->open.items[--own->open.count];
    ended.end = seconds_now();
    ended.is_brief = ended.end - ended.start < BRIEF_SECONDS;
    slice *last = own->closed.count > 0 ? &own->closed.items[own->closed.count - 1] : NULL;
    if (last && can_join(own, last, &ended)) {
        last->name = last->name == ended.name ? ended.name : MIXED_CALLS;
        last->end = ended.end;
        last->count++;
    } else {
        array_push(&own->closed, ended);
    }
}

// The names are the library's and the benchmark's own, so none needs escaping.
static void write_slice(FILE *out, const timeline *self, const slice *each, uint32_t worker, int64_t frame)
{
    static const char *const kinds[] = {[OVL_ZONE_PHASE] = "phase",
                                        [OVL_ZONE_CALL] = "call",
                                        [OVL_ZONE_LOOP] = "loop",
                                        [OVL_ZONE_WORK] = "work"};
    if (strcmp(each->name, TIMED_ZONE) == 0)
        fprintf(out, ",\n{\"name\":\"frame %" PRId64 "\",\"cat\":\"frame\"", frame);
    else
        fprintf(out, ",\n{\"name\":\"%s\",\"cat\":\"%s\"", each->name, kinds[each->kind]);
    fprintf(out,
            ",\"ph\":\"X\",\"pid\":1,\"tid\":%u,\"ts\":%.3f,\"dur\":%.3f,\"args\":{\"frame\":%" PRId64
            ",\"count\":%zu}}",
            worker + 1, 1e6 * (each->start - self->origin), 1e6 * (each->end - each->start), frame,
            each->count);
}

static void write_frame(FILE *out, timeline *self, uint32_t threads, int64_t frame)
{
    for (uint32_t worker = 0; worker < threads; worker++) {
        track *own = &self->tracks[worker];
        for (size_t i = 0; i < own->closed.count; i++)
            write_slice(out, self, &own->closed.items[i], worker, frame);
        own->closed.count = 0;
    }
}

bool write_timeline(FILE *out, recipe how, problem *why)
{
    fputs("{\"traceEvents\":[\n{\"name\":\"process_name\",\"ph\":\"M\",\"pid\":1,\"tid\":1,\"args\":{"
          "\"name\":\"overlap\"}}",
          out);
    for (uint32_t worker = 0; worker < how.threads; worker++)
        fprintf(out,
                ",\n{\"name\":\"thread_name\",\"ph\":\"M\",\"pid\":1,\"tid\":%u,\"args\":{\"name\":\"worker "
                "%u%s\"}}",
                worker + 1, worker, worker == 0 ? ", the caller" : "");
    timeline self = {.origin = seconds_now()};
    const ovl_profiler hooks = {sizeof hooks, &self, begin_zone, end_zone, NULL};
    how.profiler = &hooks;
    replay run;
    input_state state = start_replay(&run, &how, why) ? INPUT_READY : INPUT_FAILED;
    for (double seconds;
         state == INPUT_READY && (state = replay_frame(&run, NULL, &seconds, why)) == INPUT_READY;)
        write_frame(out, &self, how.threads, run.frame);
    finish_replay(&run);
    fputs("\n]}\n", out);
    for (uint32_t worker = 0; worker < how.threads; worker++) {
        array_free(&self.tracks[worker].open);
        array_free(&self.tracks[worker].closed);
    }
    return state == INPUT_DONE;
}
