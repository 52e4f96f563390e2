// The library plays the recording; this supplies the bytes and passes the results on.
#include "formats/recording/recording.h"

#include "formats/recording/boxes.h"
#include "formats/recording/ids.h"
#include "support/numbers.h"
#include "support/text.h"

#include <inttypes.h>
#include <xxhash.h>

typedef struct recording {
    input base;
    input_options options;
    line_reader *file;
    XXH3_state_t *hash;
    ovl_replay *replay;
    ovl_replay_preview next;
    recorded_ids ids;
    uint64_t queries; // so far; each is labelled with its number
    ARRAY(query_answer) answers;
    box_watcher *boxes;
    problem departure; // its one warning
    bool gzip_is_cut;

    // The library's callbacks cannot fail, so a failure waits here until it returns.
    const event_sink *sink;
    bool failed;
    problem failure;
} recording;

static size_t read_file(void *context, void *bytes, size_t size)
{
    recording *self = context;
    size_t count = 0;
    const char *ahead = peek_bytes(self->file, 1, &count, &self->failure);
    self->gzip_is_cut = !ahead && lines_are_cut_short(self->file); // which is as if the recording were
    self->failed |= !ahead && !self->gzip_is_cut;
    if (!ahead)
        return 0;
    count = count < size ? count : size;
    memcpy(bytes, ahead, count);
    skip_bytes(self->file, count);
    XXH3_64bits_update(self->hash, bytes, count);
    return count;
}

static uint64_t identify(void *context, const ovl_identity_info *info)
{
    return identify_recorded(&((recording *)context)->ids, info);
}

static void pass_events(void *context, const ovl_events *events)
{
    recording *self = context;
    self->failed = self->failed || !self->sink->on_events(self->sink->context, events, &self->failure);
}

static void pass_query(recording *self, query asked, const ovl_placed_shape *shape,
                       const ovl_query_filter *filter)
{
    char label[NUMBER_ROOM];
    *write_unsigned(label, ++self->queries) = '\0';
    asked.frame = ovl_frame(self->ids.world);
    asked.label = label;
    asked.shape = shape->shape;
    asked.geometry = shape->geometry;
    asked.transform = shape->transform;
    asked.at = filter ? filter->at : NULL;
    asked.answers = self->answers.items;
    asked.answer_count = self->answers.count;
    if (self->sink->on_query)
        self->failed = self->failed || !self->sink->on_query(self->sink->context, &asked, &self->failure);
}

static void pass_cast(void *context, const ovl_cast_def *def, const ovl_cast_hit *hits, size_t count)
{
    recording *self = context;
    array_resize(&self->answers, count);
    for (size_t i = 0; i < count; i++)
        self->answers.items[i] = (query_answer){hits[i].user_data, hits[i].contact, 0};
    pass_query(self, (query){.kind = QUERY_CAST, .goal = def->goal}, &def->start, def->filter);
}

static void pass_near(void *context, const ovl_near_def *def, const ovl_near_hit *hits, size_t count)
{
    recording *self = context;
    array_resize(&self->answers, count);
    for (size_t i = 0; i < count; i++) {
        const ovl_gap *gap = &hits[i].gap;
        ovl_contact contact = {.normal = gap->normal, .point = gap->point, .triangle = gap->triangle};
        self->answers.items[i] = (query_answer){hits[i].user_data, contact, gap->distance};
    }
    pass_query(self, (query){.kind = QUERY_NEAR, .within = def->within}, &def->asking, def->filter);
}

static bool succeeded(const recording *self, ovl_status status, problem *why)
{
    if (self->failed)
        *why = self->failure;
    else if (status != OVL_OK)
        fail(why, "%s: %s", lines_name(self->file), ovl_replay_error(self->replay));
    return !self->failed && status == OVL_OK;
}

static void warn_of_departure(recording *self)
{
    ovl_departure departure;
    ovl_read_departure(self->replay, &departure, sizeof departure);
    if (!departure.departed)
        return;
    fail(&self->departure,
         "%s: an earlier release recorded it, and under today's rules it departs from that run in frame "
         "%" PRId64 "; from there its handlers' calls are made after the call that they were in, and %" PRIu64
         " %s refused",
         lines_name(self->file), departure.frame, departure.refused_calls,
         departure.refused_calls == 1 ? "call is" : "calls are");
    self->base.warnings = &self->departure;
    self->base.warning_count = 1;
}

static input_state finish(recording *self)
{
    self->base.digest = XXH3_64bits_digest(self->hash);
    return INPUT_DONE;
}

static input_state finish_cut_short(recording *self, const problem *why)
{
    if (!self->options.cut_short)
        return INPUT_FAILED;
    *self->options.cut_short = *why;
    return finish(self);
}

static input_state prepare_recording(input *base, problem *why)
{
    recording *self = (recording *)base;
    warn_of_departure(self);
    if (self->options.frames && base->steps == self->options.frames)
        return finish(self);
    bool is_first = !self->ids.world;
    ovl_status status = ovl_preview_replay(self->replay, &self->next, sizeof self->next);
    if (!succeeded(self, status, why))
        return self->failed || status != OVL_ERROR_CUT_SHORT || is_first ? INPUT_FAILED
                                                                         : finish_cut_short(self, why);
    if (ovl_replay_finished(self->replay) && self->gzip_is_cut) {
        *why = self->failure;
        return finish_cut_short(self, why);
    }
    if (ovl_replay_finished(self->replay))
        return finish(self);

    base->steps += self->options.batch_limit == 1 ? self->next.call_steps : self->next.frame_steps;
    base->knows_frame = true;
    base->frame = self->next.frame;
    base->progress = lines_progress(self->file);
    double share = self->options.frames ? (double)base->steps / (double)self->options.frames : 0;
    base->progress = base->progress >= 0 && share > base->progress ? share : base->progress;
    return INPUT_READY;
}

static bool apply_recording(input *base, ovl_world *world, const event_sink *sink, problem *why)
{
    recording *self = (recording *)base;
    self->ids.world = world;
    self->sink = sink;
    ovl_status status =
        (self->options.batch_limit == 1 ? ovl_replay_call : ovl_replay_frame)(self->replay, world);
    return succeeded(self, status, why);
}

static bool flatten_recording(input *base, flat_frame *frame, problem *why)
{
    recording *self = (recording *)base;
    if (!self->boxes)
        self->boxes = new_box_watcher();
    return watch_boxes(self->boxes, base, frame, why);
}

static const char *recorded_id(const input *base, uint64_t user_data, bool is_actor,
                               char room[INPUT_NAME_ROOM])
{
    (void)is_actor;
    (void)room;
    return id_table_text(&((const recording *)base)->ids.table, (uint32_t)user_data);
}

static void close_recording(input *base)
{
    recording *self = (recording *)base;
    free_box_watcher(self->boxes);
    ovl_destroy_replay(self->replay);
    free_recorded_ids(&self->ids);
    array_free(&self->answers);
    XXH3_freeState(self->hash);
    close_lines(self->file);
    free(self);
}

input *open_recording(line_reader *file, const input_options *options, problem *why)
{
    recording *self = allocate(1, sizeof *self);
    self->base = (input){.prepare = prepare_recording,
                         .apply = apply_recording,
                         .flatten = flatten_recording,
                         .name = recorded_id,
                         .close = close_recording};
    self->options = *options;
    self->file = file;
    self->hash = must_have(XXH3_createState());
    XXH3_64bits_reset(self->hash);

    ovl_replay_def def = ovl_default_replay_def();
    def.read = read_file;
    def.on_events = pass_events;
    def.on_cast = pass_cast;
    def.on_near = pass_near;
    def.identify = identify;
    def.context = self;
    ovl_status status = ovl_create_replay(&def, &self->replay);
    if (options->moves != MOVES_AS_WRITTEN)
        fail(why, "%s: --moves cannot change a recording's calls; 'overlap convert' makes it a scene first",
             lines_name(file));
    else if (status != OVL_OK)
        fail(why, "%s: %s", lines_name(file), ovl_status_message(status));
    else
        return &self->base;
    close_recording(&self->base);
    return NULL;
}

bool is_recording(const input *source)
{
    return source->prepare == prepare_recording;
}

ovl_replay *watch_recording(input *source)
{
    recording *self = (recording *)source;
    self->ids.permanent = true;
    return self->replay;
}
