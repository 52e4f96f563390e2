// The helpers are the members of one OpenMP region that stays open for the team's life. A leader thread
// opens it and then sleeps, standing in for the caller as member 0. The caller therefore never meets an
// OpenMP barrier, which would wait for every member, even one that has lost its core.
#include "threads/team.h"

#ifdef _OPENMP

#include "threads/runtime.h"
#include "threads/system.h"

#include <omp.h>

// How long a thread with nothing to do stays awake: past most of the gaps between a step's loops. Waking
// costs as much as a small loop, so a helper that was woken soon after it slept waits longer the next time.
#define SPIN_SECONDS 100e-6
#define LONG_SPIN_SECONDS 1e-3

// A helper offers its core this often, between ranges. On a shared core it then loses its turn while it
// holds nothing, where the end of its time slice would have come in the middle of a range.
#define SHIFT_SECONDS 250e-6

// Sharing a loop moves its data between cores, which slows the caller's own part and the code after it. The
// caller's pace cannot show that, so a loop that was helped is taken to have cost this much more.
#define SHARING_SECONDS 10e-6

// A helper takes more address space than its stack: glibc's malloc reserves 64 MiB for each thread. Two
// probes with this much more each cover that. Their stacks are never touched, and so cost no memory.
#define PROBE_MARGIN_BYTES ((size_t)40 << 20)

// The leader needs little, whatever `ulimit -s` says, but the host's thread-local data comes out of it too.
#define LEADER_STACK_BYTES ((size_t)8 << 20)

// Where one thread sleeps.
typedef struct sleeper {
    _Alignas(OVL_CACHE_LINE) atomic_bool asleep;
    ovl_semaphore wakeup;
} sleeper;

// A count that only rises, for threads to wait on.
typedef struct counter {
    _Alignas(OVL_CACHE_LINE) _Atomic uint64_t value;
} counter;

struct ovl_team {
    uint32_t wanted, size; // workers, the caller included
    bool crowded;
    uint32_t sleeper_count;
    uint64_t process;
    ovl_thread leader;
    ovl_slice *slices;
    sleeper *sleepers; // one for each worker wanted, and then the leader's

    counter opened, closing; // each goes from 0 to 1
    counter posted;          // loops
    counter finished;        // grains that helpers have run
    uint64_t awaited;        // grains that the caller has left to them

    // Written before the slices are dealt, and read only by one who holds a claim.
    _Alignas(OVL_CACHE_LINE) ovl_loop loop;
};

static bool reached(counter *count, uint64_t target)
{
    return atomic_load(&count->value) >= target;
}

// Call it after raising the count that the sleeper waits on.
static void wake(sleeper *other)
{
    if (atomic_load(&other->asleep) && atomic_exchange(&other->asleep, false))
        ovl_semaphore_post(&other->wakeup);
}

static void sleep_until(sleeper *own, counter *count, uint64_t target)
{
    while (!reached(count, target)) {
        atomic_store(&own->asleep, true);
        // Whoever clears the flag for this thread also posts, and that post must be taken.
        if (!reached(count, target) || !atomic_exchange(&own->asleep, false))
            ovl_semaphore_wait(&own->wakeup);
    }
}

// A helper's side.

typedef struct helper {
    ovl_team *team;
    uint32_t worker;
    double shift_end;
    double patience; // how long it will spin for the next loop
} helper;

// If somebody takes the core, the helper sleeps at its next chance. Only waking moves it promptly to a free
// core, and it may well be sharing the caller's.
static void offer_core(helper *self)
{
    double offered = ovl_seconds();
    ovl_thread_yield();
    double now = ovl_seconds();
    self->shift_end = now + SHIFT_SECONDS;
    if (now > offered + SHIFT_SECONDS)
        self->patience = 0;
}

static void await_loop(helper *self, uint64_t number)
{
    counter *posted = &self->team->posted;
    double idle_since = ovl_seconds();
    while (!reached(posted, number) && ovl_seconds() < idle_since + self->patience)
        offer_core(self);
    if (reached(posted, number))
        return;
    sleep_until(&self->team->sleepers[self->worker], posted, number);
    self->patience = ovl_seconds() < idle_since + LONG_SPIN_SECONDS ? LONG_SPIN_SECONDS : SPIN_SECONDS;
    offer_core(self);
}

// Runs ranges until none is left or the shift is over, and returns whether there may be more.
static bool work_shift(const helper *self)
{
    ovl_team *team = self->team;
    ovl_claimant claimant = {.slices = team->slices, .slice_count = team->size, .worker = self->worker};
    uint64_t grains = 0;
    bool shift_over = false;
    while (!shift_over && ovl_claim(&claimant)) {
        ovl_run_claim(&team->loop, &claimant);
        grains += claimant.grains;
        shift_over = ovl_seconds() > self->shift_end;
    }
    if (grains > 0) {
        atomic_fetch_add(&team->finished.value, grains);
        wake(&team->sleepers[0]);
    }
    return shift_over;
}

static void help(ovl_team *team, uint32_t worker)
{
    ovl_reset_float_environment();
    helper self = {.team = team, .worker = worker};
    for (uint64_t seen = 0; !reached(&team->closing, 1);) {
        await_loop(&self, seen + 1);
        seen = atomic_load(&team->posted.value);
        while (work_shift(&self))
            offer_core(&self);
    }
}

// The leader's side.

static void hold_place(void *semaphore)
{
    ovl_semaphore_wait(semaphore);
}

// OpenMP ends the process if it is refused a thread, so the system is asked first, with two probes for each
// helper. That is the margin for error, and it leaves the host some threads of its own.
static uint32_t affordable_helpers(uint32_t wanted, ovl_semaphore *release)
{
    ovl_thread probes[2 * OVL_MAX_THREADS];
    size_t stack_size = ovl_helper_stack_bytes() + PROBE_MARGIN_BYTES;
    uint32_t started = 0;
    for (; started < 2 * wanted; started++) {
        probes[started] = (ovl_thread){.run = hold_place, .context = release, .stack_size = stack_size};
        if (!ovl_thread_start(&probes[started]))
            break;
    }
    for (uint32_t i = 0; i < started; i++)
        ovl_semaphore_post(release);
    for (uint32_t i = 0; i < started; i++)
        ovl_thread_join(&probes[i]);
    return started / 2;
}

static void announce_size(ovl_team *team, uint32_t size)
{
    team->size = size;
    atomic_store(&team->opened.value, 1);
    wake(&team->sleepers[0]);
}

static void lead(void *context)
{
    ovl_team *team = context;
    sleeper *own = &team->sleepers[team->wanted];
    ovl_cores cores = ovl_own_cores(); // which it has inherited from the caller
    uint32_t size = team->crowded ? team->wanted : (uint32_t)ovl_smaller(team->wanted, cores.count);
    uint32_t helpers = affordable_helpers(size - 1, &own->wakeup);
    if (helpers == 0) {
        announce_size(team, 1);
        return;
    }
#pragma omp parallel num_threads((int)helpers + 1)
    if (omp_get_thread_num() == 0) {
        announce_size(team, (uint32_t)omp_get_num_threads());
        sleep_until(own, &team->closing, 1);
    } else {
        ovl_keep_to_cores(&cores);
        help(team, (uint32_t)omp_get_thread_num());
    }
#if defined(__MINGW32__) && !defined(__clang__)
    // Waits for this region's threads to end. Otherwise FreeLibrary could unmap their code, or the process's
    // exit could end one while it holds a lock that the exit needs.
    omp_pause_resource_all(omp_pause_soft);
#endif
}

// The caller's side.

static size_t bytes_for(uint32_t wanted)
{
    return sizeof(ovl_team) + wanted * sizeof(ovl_slice) + (wanted + 1) * sizeof(sleeper);
}

static void free_team(ovl_memory *memory, ovl_team *team)
{
    for (uint32_t i = 0; i < team->sleeper_count; i++)
        ovl_semaphore_free(&team->sleepers[i].wakeup);
    ovl_release(memory, team, bytes_for(team->wanted));
}

ovl_team *ovl_team_start(ovl_memory *memory, uint32_t size, bool crowded)
{
    ovl_team *team = size > 1 ? ovl_try_allocate(memory, bytes_for(size)) : NULL;
    if (!team)
        return NULL;
    memset(team, 0, bytes_for(size));
    team->wanted = size;
    team->crowded = crowded;
    team->process = ovl_process_id();
    team->leader = (ovl_thread){.run = lead, .context = team, .stack_size = LEADER_STACK_BYTES};
    team->slices = (ovl_slice *)(team + 1);
    team->sleepers = (sleeper *)(team->slices + size);
    while (team->sleeper_count <= size && ovl_semaphore_init(&team->sleepers[team->sleeper_count].wakeup))
        team->sleeper_count++;
    if (team->sleeper_count <= size || !ovl_thread_start(&team->leader)) {
        free_team(memory, team);
        return NULL;
    }
    // Going on meanwhile could use up the memory that the leader has just found room in.
    sleep_until(&team->sleepers[0], &team->opened, 1);
    if (team->size > 1)
        return team;
    ovl_team_stop(memory, team);
    return NULL;
}

bool ovl_team_left_behind(const ovl_team *team)
{
    return team->process != ovl_process_id();
}

ovl_teamwork ovl_team_run(ovl_team *team, const ovl_loop *loop)
{
    double entry = ovl_seconds();
    team->loop = *loop;
    uint32_t workers = ovl_deal_slices(loop, team->slices, team->size);
    atomic_fetch_add(&team->posted.value, 1);
    for (uint32_t worker = 1; worker < workers; worker++)
        wake(&team->sleepers[worker]);

    double start = ovl_seconds();
    size_t own = 0, all = ovl_grain_count(loop);
    ovl_claimant claimant = {.slices = team->slices, .slice_count = workers};
    for (; ovl_claim(&claimant); own += claimant.grains)
        ovl_run_claim(loop, &claimant);
    double end = ovl_seconds();

    // The caller does not offer its core, which a busy neighbour would keep for a whole time slice.
    team->awaited += all - own;
    while (!reached(&team->finished, team->awaited) && ovl_seconds() < end + SHIFT_SECONDS)
        ovl_spin_pause();
    sleep_until(&team->sleepers[0], &team->finished, team->awaited);
    double if_alone = own ? (end - start) * (double)all / (double)own : 0;
    return (ovl_teamwork){workers, if_alone - (ovl_seconds() - entry) - (own < all ? SHARING_SECONDS : 0)};
}

void ovl_team_stop(ovl_memory *memory, ovl_team *team)
{
    if (!ovl_team_left_behind(team)) {
        atomic_store(&team->closing.value, 1);
        atomic_fetch_add(&team->posted.value, 1);
        for (uint32_t i = 1; i < team->sleeper_count; i++)
            wake(&team->sleepers[i]);
        ovl_thread_join(&team->leader);
    }
    free_team(memory, team);
}

#endif
