// Hosts, and moving a world between them through snapshots.
#include "trial.h"

host random_host(trial *t)
{
    static const uint32_t threads[] = {1, 2, 5};
    static const uint32_t grains[] = {1, 1, 1, 7, 0};
    size_t kernels = 0;
    while (ovl_simd_name((ovl_simd)(OVL_SIMD_SCALAR + kernels)))
        kernels++;
    host h = {.openmp = t->openmp};
    h.threads = PICK(&t->host_dice, threads);
    h.parallel_grain = PICK(&t->host_dice, grains);
    h.simd = (ovl_simd)(OVL_SIMD_SCALAR + roll(&t->host_dice, kernels));
    if (!ovl_simd_available(h.simd))
        h.simd = OVL_SIMD_AUTO;
    if (t->options.log)
        fprintf(t->options.log, "       (a world with %u threads%s, grain %u, kernel %s)\n", h.threads,
                h.openmp ? " from OpenMP" : "", h.parallel_grain, ovl_simd_name(h.simd));
    return h;
}

static void save(trial *t)
{
    player *p = &t->player;
    if (!t->snapshot &&
        !require(p, ovl_create_snapshot(NULL, &t->snapshot) == OVL_OK, "cannot create a snapshot"))
        return;
    require(p, ovl_save(p->world, t->snapshot) == OVL_OK, "cannot save");
    t->saved_turns = t->script.turns.count;
    t->saved_hash = ovl_state_hash(p->world);
    t->checks_until_restore = 1 + roll(&t->host_dice, 30);
}

// The spare is either new, or still holds an earlier state and its caches.
static void swap_with_spare(trial *t)
{
    player *p = &t->player;
    if (!t->spare) {
        host other = random_host(t);
        if (!require(p, create_world_for(p, &other, &t->spare) == OVL_OK, "cannot create a second world"))
            return;
    }
    ovl_world *next = t->spare;
    t->spare = p->world;
    p->world = next;
    t->tally->migrations++;
}

static void restore_and_replay(trial *t)
{
    player *p = &t->player;
    if (chance(&t->host_dice, 50))
        swap_with_spare(t);
    else if (chance(&t->host_dice, 30))
        require(p, ovl_set_threads(p->world, 1 + (uint32_t)roll(&t->host_dice, 5)) == OVL_OK,
                "cannot set threads");
    if (t->options.log)
        fprintf(t->options.log, "       (restores to line %zu, and plays on from there)\n",
                t->script.turns.items[t->saved_turns].first_cue);
    require(p, restore_into(p, p->world, t->snapshot) == OVL_OK, "cannot restore");
    require(p, ovl_state_hash(p->world) == t->saved_hash, "the state hash changed across a restore");
    ovl_status status = ovl_validate(p->world);
    require(p, status == OVL_OK, "ovl_validate, after a restore: %s", ovl_last_error(p->world));
    for (size_t i = t->saved_turns; i < t->script.turns.count && !p->differed; i++) {
        replay_turn(p, i);
        const call *made = t->script.cues.items[t->script.turns.items[i].first_cue].call;
        t->tally->past_finds_replayed += has(&made->op, PAST) ? made->expected.found.count : 0;
    }
    t->tally->rollbacks++;
}

void consider_rollback(trial *t)
{
    if (t->checks_until_restore == 0) {
        if (chance(&t->host_dice, 1))
            save(t);
    } else if (--t->checks_until_restore == 0) {
        restore_and_replay(t);
    }
}
