// The list of workloads, and each of them as an input.
#include "bench/workloads/catalogue.h"

#include "bench/workloads/cliffs.h"
#include "formats/input/applying.h"
#include "support/numbers.h"
#include "support/text.h"

#include <strings.h>

extern const workload_kind uniform_workload, crowd_workload, sleepy_workload, clusters_workload,
    mixed_workload, teleport_workload, irregular_workload, characters_workload, projectiles_workload,
    throng_workload, convoy_workload, churn_workload, still_workload, exodus_workload, shuttle_workload,
    demolition_workload, dismantle_workload, straggler_workload, arena_workload, limbs_workload,
    rays_workload, mesh_rays_workload, room_rays_workload, short_rays_workload, walk_alone_workload,
    walk_crowd_workload, hitboxes_workload, past_hitboxes_workload, server_tick_workload;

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
    {"throng", &throng_workload, "a packed crowd whose queued sweeps block each other"},
    {"convoy", &convoy_workload, "such pawns in one line, nose to tail"},
    {"churn", &churn_workload, "spawns in every frame, and handlers that destroy pickups"},
    {"arena", &arena_workload, "that many characters roam, ride lifts, jostle at doors, shoot and look"},
    {"still", &still_workload, "nothing moves"},
    {"exodus", &exodus_workload, "every occupant leaves one trigger, then comes back"},
    {"shuttle", &shuttle_workload, "that trigger leaves its occupants, then comes back"},
    {"demolition", &demolition_workload, "that trigger is destroyed, then made again"},
    {"dismantle", &dismantle_workload, "one parent's children are destroyed one by one, then made again"},
    {"straggler", &straggler_workload, "the crowd, with one walker 1e13 away"},
    {"limbs", &limbs_workload, "the shapes of characters, each moved directly"},
    {"rays", &rays_workload, "nearest-hit rays among turned boxes, spheres and capsules"},
    {"mesh_rays", &mesh_rays_workload, "nearest-hit rays over a mesh of that many triangles"},
    {"room_rays", &room_rays_workload, "such rays through a level of rooms"},
    {"short_rays", &short_rays_workload, "rays of a few metres in those rooms"},
    {"walk_alone", &walk_alone_workload, "that many characters walk a mesh level, and ignore each other"},
    {"walk_crowd", &walk_crowd_workload, "the same, but they block each other"},
    {"hitboxes", &hitboxes_workload, "players with hitboxes on bones shoot among still walls"},
    {"past_hitboxes", &past_hitboxes_workload, "the same, but each shot is judged in the past"},
    {"server_tick", &server_tick_workload, "the example server's tick, with a player for every twenty"},
};

#define TWIN_SUFFIX ".plain"

const char *workload_name(size_t index)
{
    if (index < COUNT_OF(listed))
        return listed[index].name;
    const cliff *found = cliff_at(index - COUNT_OF(listed));
    return found ? found->name : NULL;
}

char *cliffs_suite_spec(size_t index)
{
    const cliff *found = cliff_at(index / 2);
    return found ? format_text("%s%s:%d", found->name, index % 2 ? TWIN_SUFFIX : "", found->usual_count)
                 : NULL;
}

void list_workloads(FILE *out)
{
    for (size_t i = 0; i < COUNT_OF(listed); i++)
        fprintf(out, "  %-16s%s\n", listed[i].name, listed[i].summary);
    fputs("\nWorkloads of the cliffs suite. NAME" TWIN_SUFFIX " is the twin, without the awkward feature:\n",
          out);
    for (size_t i = 0; cliff_at(i); i++)
        fprintf(out, "  %-22s%s\n", cliff_at(i)->name, cliff_at(i)->summary);
}

static bool is_spelt(const char *spec, const char *name, const char *suffix)
{
    size_t length = strlen(name), whole = strcspn(spec, ":");
    return whole == length + strlen(suffix) && strncasecmp(spec, name, length) == 0 &&
           strncasecmp(spec + length, suffix, whole - length) == 0;
}

// Its kind is null if there is no such workload.
static workload find_workload(const char *spec)
{
    for (size_t i = 0; i < COUNT_OF(listed); i++)
        if (is_spelt(spec, listed[i].name, ""))
            return (workload){.kind = listed[i].kind, .name = listed[i].name};
    for (size_t i = 0; cliff_at(i); i++) {
        const cliff *each = cliff_at(i);
        bool plain = is_spelt(spec, each->name, TWIN_SUFFIX);
        if (plain || is_spelt(spec, each->name, ""))
            return (workload){.kind = &cliff_workload, .name = each->name, .cliff = each, .plain = plain};
    }
    return (workload){0};
}

bool is_workload(const char *spec)
{
    return find_workload(spec).kind != NULL;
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

static ovl_status play_frame(workload *self, ovl_world *world)
{
    TRY(self->kind->submit(self, world));
    if (!self->stepless)
        return step_world(self, world);
    if (self->sink && !send_pending_events(self->sink, world, self->why))
        self->sink = NULL;
    return ovl_set_frame(world, self->frame + 1);
}

static bool apply(input *base, ovl_world *world, const event_sink *sink, problem *why)
{
    workload *self = (workload *)base;
    self->sink = sink;
    self->why = why;
    if (!accepted(world, play_frame(self, world), why))
        return fail(why, "%s:%d: frame %lld: %s", self->name, self->count, (long long)self->frame,
                    self->refusal.message[0] ? self->refusal.message : why->text);
    return self->sink != NULL;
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
    uint64_t digest = self->immediate + 2U * self->plain;
    for (const char *letter = self->name; *letter; letter++)
        digest = splitmix(digest + (uint64_t)*letter);
    digest = splitmix(digest + (uint64_t)self->count);
    digest = splitmix(digest + (uint64_t)self->frames);
    return splitmix(digest + self->random);
}

input *open_workload(const char *spec, const input_options *options, problem *why)
{
    workload found = find_workload(spec);
    if (!found.kind) {
        fail(why, "%s: there is no such workload", spec);
        return NULL;
    }
    const char *colon = strchr(spec, ':');
    uint64_t count = 0;
    if (!colon || !parse_unsigned(colon + 1, &count) || count < 1 || count > OVL_MAX_COMPONENTS) {
        fail(why, "%s: a workload needs a count from 1 to the limit of %d components, as in %s:10000", spec,
             OVL_MAX_COMPONENTS, found.name);
        return NULL;
    }
    workload *self = allocate(1, sizeof *self);
    *self = found;
    self->base = (input){
        .prepare = prepare, .apply = apply, .flatten = flatten, .name = name, .close = close_workload};
    self->count = (int32_t)count;
    self->frames = options->frames > 0 ? options->frames : WORKLOAD_DEFAULT_FRAMES;
    self->random = options->seed;
    self->immediate = options->moves == MOVES_IMMEDIATE;
    self->base.digest = digest_of(self);
    return &self->base;
}
