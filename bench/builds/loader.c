#include "bench/builds/loader.h"

#include "support/machine.h"
#include "support/memory.h"

#include <overlap/overlap.h>

#include <dlfcn.h>
#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

#ifdef _OPENMP
#include <omp.h>
#endif

typedef enum call {
#define CALL(result, name, parameters, arguments) CALL_##name,
#include "calls.inc"
#undef CALL
    CALL_COUNT
} call;

static const char *const call_names[CALL_COUNT] = {
#define CALL(result, name, parameters, arguments) #name,
#include "calls.inc"
#undef CALL
};

struct library {
    char *path; // null for the linked build
    const char *version;
    void *calls[CALL_COUNT]; // those that a loaded build has, or that were made to a watched one
};

static _Thread_local library *chosen;
static _Thread_local const ovl_profiler *call_profiler;

static void *route(call which, void *own)
{
    if (!chosen)
        return own;
    if (!chosen->path)
        chosen->calls[which] = own;
    if (!chosen->calls[which]) {
        fprintf(stderr, "overlap: %s has no %s, which this run needs\n", chosen->path, call_names[which]);
        exit(2);
    }
    return chosen->calls[which];
}

typedef struct call_zone {
    const ovl_profiler *profiler;
    ovl_zone zone;
    uint64_t begun;
} call_zone;

// A replay makes zones of the recorded calls itself, and any others within it are only the reader's.
static call_zone open_zone(call which)
{
    call_zone open = {call_profiler, {call_names[which], OVL_ZONE_CALL, 0}, 0};
    if (which == CALL_ovl_replay_frame)
        call_profiler = NULL;
    open.begun = open.profiler->begin_zone(open.profiler->context, &open.zone);
    return open;
}

static void close_zone(const call_zone *open)
{
    open->profiler->end_zone(open->profiler->context, &open->zone, open->begun);
    call_profiler = open->profiler;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define CALL(result, name, parameters, arguments)                                                   \
    __attribute__((noinline)) static result profiled_##name parameters                              \
    {                                                                                               \
        __attribute__((cleanup(close_zone), unused)) const call_zone open = open_zone(CALL_##name); \
        return ((__typeof__(&name))route(CALL_##name, (void *)&name))arguments;                     \
    }                                                                                               \
    result routed_##name parameters                                                                 \
    {                                                                                               \
        if (call_profiler)                                                                          \
            return profiled_##name arguments;                                                       \
        return ((__typeof__(&name))route(CALL_##name, (void *)&name))arguments;                     \
    }
#include "calls.inc"
#undef CALL
// NOLINTEND(bugprone-macro-parentheses)

// Each build gets a namespace of its own. In a shared one, a wrapper would be bound to whichever build
// with the right soname came first, and the OpenMP runtime would count both builds' threads as one crowd.
static bool make_namespace(Lmid_t *space, problem *why)
{
    char *path = beside_program("../lib/overlap/bridge.so");
    void *bridge = dlmopen(LM_ID_NEWLM, path, RTLD_NOW);
    free(path);
    void *connect = bridge ? dlsym(bridge, "connect_bridge") : NULL;
    if (!connect || dlinfo(bridge, RTLD_DI_LMID, space) != 0)
        return fail(why, "cannot prepare to load a build: %s", dlerror());
    ((void (*)(__typeof__(&dlsym), void *))connect)(dlsym, dlopen(NULL, RTLD_NOW));
    return true;
}

// Under OMP_PROC_BIND, the program's runtime has pinned this thread to one place. A build's own runtime takes
// the cores that it finds when it is loaded for the whole machine, so the thread gets them all back first.
static void unpin_thread(void)
{
#ifdef _OPENMP
    cpu_set_t cores;
    CPU_ZERO(&cores);
    for (int place = 0; place < omp_get_num_places(); place++) {
        int *ids = allocate((size_t)omp_get_place_num_procs(place), sizeof *ids);
        omp_get_place_proc_ids(place, ids);
        for (int i = 0; i < omp_get_place_num_procs(place); i++)
            CPU_SET((size_t)ids[i], &cores);
        free(ids);
    }
    if (CPU_COUNT(&cores) > 0)
        sched_setaffinity(0, sizeof cores, &cores);
#endif
}

static void *open_file(const char *path, problem *why)
{
    if (access(path, R_OK) != 0) {
        fail(why, "%s: %s", path, strerror(errno));
        return NULL;
    }
    // A sanitizer's runtime exists only in the program's namespace.
    Lmid_t space = LM_ID_BASE;
    if (!OVERLAP_SANITIZED && !make_namespace(&space, why))
        return NULL;
    // A name without a slash would be looked for among the system's libraries.
    char *spelt = format_text("%s%s", strchr(path, '/') ? "" : "./", path);
    unpin_thread();
    void *handle = dlmopen(space, spelt, RTLD_NOW | RTLD_LOCAL);
    free(spelt);
    if (!handle)
        fail(why, "cannot load %s as a shared build of the library: %s", path, dlerror());
    return handle;
}

library *load_library(const char *path, problem *why)
{
    static const call essential[] = {CALL_ovl_create_world, CALL_ovl_step, CALL_ovl_version};
    void *handle = open_file(path, why);
    if (!handle)
        return NULL;
    for (size_t i = 0; i < sizeof essential / sizeof *essential; i++) {
        if (!dlsym(handle, call_names[essential[i]])) {
            fail(why, "%s has no %s, so it is not a build of the library, nor linked to one", path,
                 call_names[essential[i]]);
            return NULL;
        }
    }
    library *build = allocate(1, sizeof *build);
    for (call each = 0; each < CALL_COUNT; each++)
        build->calls[each] = dlsym(handle, call_names[each]);
    build->path = copy_text(path);
    build->version = ((__typeof__(&ovl_version))build->calls[CALL_ovl_version])();
    return build;
}

library *watch_own_library(void)
{
    return allocate(1, sizeof(library));
}

void free_library(library *owned)
{
    if (chosen == owned)
        chosen = NULL;
    if (owned)
        free(owned->path);
    free(owned);
}

void use_library(library *build)
{
    chosen = build;
}

void profile_calls(const ovl_profiler *profiler)
{
    call_profiler = profiler;
}

bool takes_profiler(const library *build)
{
    return !build || build->calls[CALL_ovl_set_profiler];
}

bool has_optional_call(const char *name)
{
    for (call each = 0; chosen && chosen->path && each < CALL_COUNT; each++)
        if (chosen->calls[each] && strcmp(call_names[each], name) == 0)
            return true;
    return !chosen;
}

const char *first_missing_call(const library *build, const library *watched)
{
    for (call each = 0; each < CALL_COUNT; each++)
        if (watched->calls[each] && !build->calls[each])
            return call_names[each];
    return NULL;
}

const char *library_path(const library *build)
{
    return build->path;
}

const char *library_version(const library *build)
{
    return build->version;
}
