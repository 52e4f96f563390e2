// The list of workloads, and each of them as an input.
#include "bench/workloads/workload.h"

#include "support/numbers.h"
#include "support/text.h"

#include <strings.h>

typedef struct listed_workload {
    const char *name;
    const workload_kind *kind;
    const char *summary;
} listed_workload;

static const listed_workload listed[] = {
    {"uniform", &uniform_workload, "similar boxes, all drifting"},
    {"crowd", &crowd_workload, "walkers on a plane among triggers, a few of them huge"},
    {"sleepy", &sleepy_workload, "one box in fifty moves"},
    {"clusters", &clusters_workload, "dense clumps of a thousand boxes"},
    {"mixed", &mixed_workload, "sizes that differ by up to 64 times"},
    {"teleport", &teleport_workload, "every box somewhere new in every frame"},
    {"irregular", &irregular_workload, "boxes that turn, sprint, rest and respawn at random"},
    {"characters", &characters_workload, "capsules with attachments and bones, among rotated triggers"},
    {"projectiles", &projectiles_workload, "sweeps through triggers and into walls"},
    {"churn", &churn_workload, "spawns in every frame, and handlers that destroy pickups"},
    {"still", &still_workload, "nothing moves"},
    {"exodus", &exodus_workload, "every occupant leaves one trigger, then comes back"},
    {"shuttle", &shuttle_workload, "that trigger leaves its occupants, then comes back"},
    {"demolition", &demolition_workload, "that trigger is destroyed, then made again"},
    {"dismantle", &dismantle_workload, "one parent's children are destroyed one by one, then made again"},
    {"straggler", &straggler_workload, "the crowd, with one walker 1e13 away"},
};

const char *workload_name(size_t index)
{
    return index < COUNT_OF(listed) ? listed[index].name : NULL;
}

void list_workloads(FILE *out)
{
    for (size_t i = 0; i < COUNT_OF(listed); i++)
        fprintf(out, "  %-13s%s\n", listed[i].name, listed[i].summary);
}

static const listed_workload *find_workload(const char *spec)
{
    size_t length = strcspn(spec, ":");
    for (size_t i = 0; i < COUNT_OF(listed); i++)
        if (strlen(listed[i].name) == length && strncasecmp(spec, listed[i].name, length) == 0)
            return &listed[i];
    return NULL;
}

bool is_workload(const char *spec)
{
    return find_workload(spec) != NULL;
}

static input_state prepare(input *base, problem *why)
{
    (void)why;
    workload *self = (workload *)base;
    if (base->steps == self->frames)
        return INPUT_DONE;
    self->frame = base->steps++;
    if (self->frame == 0)
        self->kind->create(self);
    else
        self->kind->advance(self);
    base->progress = (double)base->steps / (double)self->frames;
    return INPUT_READY;
}

static bool apply(input *base, ovl_world *world, const event_sink *sink, problem *why)
{
    workload *self = (workload *)base;
    if (self->kind->submit(self, world) != OVL_OK || ovl_step(world) != OVL_OK)
        return fail(why, "%s:%d: frame %lld: %s", self->name, self->count, (long long)self->frame,
                    ovl_last_error(world));
    ovl_events events = ovl_step_events(world);
    return sink->on_events(sink->context, &events, why);
}

static bool flatten(input *base, flat_frame *frame, problem *why)
{
    workload *self = (workload *)base;
    if (!self->kind->flatten)
        return fail(why, "it is not made of flat, unrotated boxes");
    if (self->immediate)
        return fail(why, "its moves are immediate");
    *frame = (flat_frame){.frame = self->frame, .id_limit = (uint32_t)self->count};
    self->kind->flatten(self, frame);
    return true;
}

static const char *name(const input *base, uint64_t user_data, bool is_actor, char room[INPUT_NAME_ROOM])
{
    (void)base;
    (void)is_actor;
    *write_unsigned(room, user_data) = '\0';
    return room;
}

static void close_workload(input *base)
{
    workload *self = (workload *)base;
    if (self->state)
        self->kind->destroy(self->state);
    free(self);
}

static uint64_t digest_of(const workload *self)
{
    uint64_t digest = self->immediate;
    for (const char *letter = self->name; *letter; letter++)
        digest = splitmix(digest + (uint64_t)*letter);
    digest = splitmix(digest + (uint64_t)self->count);
    digest = splitmix(digest + (uint64_t)self->frames);
    return splitmix(digest + self->random);
}

input *open_workload(const char *spec, const input_options *options, problem *why)
{
    const listed_workload *found = find_workload(spec);
    if (!found) {
        fail(why, "%s: there is no such workload", spec);
        return NULL;
    }
    const char *colon = strchr(spec, ':');
    uint64_t count = 0;
    if (!colon || !parse_unsigned(colon + 1, &count) || count < 1 || count > OVL_MAX_COMPONENTS) {
        fail(why, "%s: a workload needs a count from 1 to the limit of %d components, as in %s:10000", spec,
             OVL_MAX_COMPONENTS, found->name);
        return NULL;
    }
    workload *self = allocate(1, sizeof *self);
    *self = (workload){
        .base =
            {.prepare = prepare, .apply = apply, .flatten = flatten, .name = name, .close = close_workload},
        .kind = found->kind,
        .name = found->name,
        .count = (int32_t)count,
        .frames = options->frames > 0 ? options->frames : WORKLOAD_DEFAULT_FRAMES,
        .random = options->seed,
        .immediate = options->moves == MOVES_IMMEDIATE,
    };
    self->base.digest = digest_of(self);
    return &self->base;
}
