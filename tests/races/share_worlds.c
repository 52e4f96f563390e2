// Gives ThreadSanitizer every kind of concurrency that the library allows: each workload's steps on
// OpenMP or on a host's threads, and then many readers at once. With `planted`, those threads race
// on purpose, which shows that the sanitizer is watching that kind of thread.
#include "bench/workloads/catalogue.h"
#include "tests/library/threads/roll_call.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    THREADS = 4,
    COMPONENTS = 1500,
    FRAMES = 8,
    GRAIN = 16,
    PROBES = 32
};

typedef struct share {
    ovl_task *task;
    void *job;
    uint32_t first, count;
} share;

static void require(bool holds, const char *message)
{
    if (holds)
        return;
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

static void *run_share(void *argument)
{
    const share *mine = argument;
    for (uint32_t i = mine->first; i < mine->count; i += THREADS)
        mine->task(mine->job, i);
    return NULL;
}

static void run_on_pthreads(void *context, ovl_task *task, void *job, uint32_t count)
{
    (void)context;
    pthread_t threads[THREADS];
    share shares[THREADS];
    for (uint32_t i = 0; i < THREADS; i++) {
        shares[i] = (share){task, job, i, count};
        require(pthread_create(&threads[i], NULL, run_share, &shares[i]) == 0, "cannot start a thread");
    }
    for (uint32_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static bool race_on_purpose(void)
{
    static volatile uint32_t unguarded;
    return unguarded++;
}

static void plant_race(const ovl_world_def *def)
{
    ovl_memory memory;
    ovl_workers workers;
    ovl_memory_init(&memory, NULL);
    ovl_workers_init(&workers, &memory, def);
    ask_every_worker(&workers, race_on_purpose);
    ovl_workers_free(&workers);
}

static void read_world(void *job, uint32_t index)
{
    (void)index;
    const ovl_world *world = job;
    ovl_component probes[PROBES], found[PROBES];
    ovl_hit hits[PROBES];
    size_t probe_count = 0, count = 0;
    bool fine = ovl_get_components(world, probes, PROBES, &probe_count) == OVL_OK;
    const ovl_shape ball = ovl_sphere(200);
    for (size_t i = 0; i < probe_count && i < PROBES; i++) {
        ovl_transform at = ovl_identity();
        fine &= ovl_get_transform(world, probes[i], OVL_POSE, &at) == OVL_OK;
        ovl_vec3 goal = ovl_vec(at.position.x + 1000, at.position.y, at.position.z);
        ovl_character_info character;
        ovl_status status = ovl_get_character(world, probes[i], &character);
        fine &= status == OVL_OK || status == OVL_ERROR_INVALID_ARGUMENT;
        fine &= ovl_get_overlaps(world, probes[i], found, PROBES, &count) == OVL_OK;
        fine &= ovl_overlap_shape(world, &ball, &at, NULL, found, PROBES, &count) == OVL_OK;
        fine &= ovl_cast_shape(world, &ball, &at, goal, NULL, hits, PROBES, &count) == OVL_OK;
        fine &= ovl_cast_ray(world, at.position, goal, NULL, hits, PROBES, &count) == OVL_OK;
    }
    ovl_snapshot *snapshot = NULL;
    fine &= ovl_create_snapshot(NULL, &snapshot) == OVL_OK && ovl_save(world, snapshot) == OVL_OK;
    ovl_destroy_snapshot(snapshot);
    require(fine && ovl_state_hash(world) != 0, "a read was refused");
}

static bool ignore_events(void *context, const ovl_events *events, problem *why)
{
    (void)context;
    (void)events;
    (void)why;
    return true;
}

// Returns whether any step was split. Some workloads only query, or step worlds of their own.
static bool run_workload(const char *name, const ovl_world_def *def)
{
    char spec[64];
    snprintf(spec, sizeof spec, "%s:%d", name, COMPONENTS);
    input_options options = default_input_options();
    options.frames = FRAMES;
    problem why = {{0}};
    input *workload = open_workload(spec, &options, &why);
    require(workload, why.text);

    ovl_world *world = NULL;
    require(ovl_create_world(def, &world) == OVL_OK, "cannot create a world");

    bool split = false;
    while (workload->prepare(workload, &why) == INPUT_READY) {
        require(workload->apply(workload, world, &(event_sink){.on_events = ignore_events}, &why), why.text);
        split |= ovl_get_stats(world).threads > 1;
    }
    run_on_pthreads(NULL, read_world, world, THREADS);
    ovl_destroy_world(world);
    workload->close(workload);
    return split;
}

int main(int argc, char **argv)
{
    const char *kind = argc > 1 ? argv[1] : "";
    bool planted = argc == 3 && strcmp(argv[2], "planted") == 0;
    bool openmp = strcmp(kind, "openmp") == 0;
    require((openmp || strcmp(kind, "pthreads") == 0) && (argc == 2 || planted),
            "usage: share_worlds openmp|pthreads [planted]");

    ovl_world_def def = ovl_default_world_def();
    def.threads = THREADS;
    def.parallel_grain = GRAIN;
    def.scheduler.parallel_for = openmp ? NULL : run_on_pthreads;
    if (planted) {
        plant_race(&def);
        return EXIT_SUCCESS;
    }
    size_t count = 0, split = 0;
    for (; workload_name(count); count++) {
        const char *name = workload_name(count);
        bool was_split = run_workload(name, &def);
        // In these, a sweep or a walk reads where earlier ones on other threads have ended.
        bool takes_turns = strcmp(name, "throng") == 0 || strcmp(name, "arena") == 0;
        require(was_split || !takes_turns, "turns that block each other were not taken in parallel");
        split += was_split;
    }
    require(split > count / 2, "too few workloads ran in parallel");
    return EXIT_SUCCESS;
}
