// Counts of what the random worlds reached, and a digest of what they produced.
#include "trial.h"

void tally_call(tally *total, const call *made, bool in_callback)
{
    if (made->expected.carried_out)
        (in_callback ? total->callback_calls : total->calls)[made->op.kind]++;
    total->past_finds += has(&made->op, PAST) ? made->expected.found.count : 0;
    for (unsigned status = OVL_OK + 1; !made->expected.carried_out && status <= OVL_ERROR_CORRUPT; status++)
        total->refusals[status] += made->expected.statuses == STATUS_BIT(status);
}

static void digest_word(tally *total, uint64_t word)
{
    total->digest = scramble(total->digest + 1) ^ word;
}

static void digest_number(tally *total, double number)
{
    uint64_t bits = 0;
    if (number != 0) // the two zeros are one number
        memcpy(&bits, &number, sizeof bits);
    digest_word(total, bits);
}

static void digest_vector(tally *total, ovl_vec3 v)
{
    digest_number(total, v.x);
    digest_number(total, v.y);
    digest_number(total, v.z);
}

static void tally_event(trial *t, const model_event *event)
{
    tally *total = t->tally;
    const model_component *components = t->model.components;
    if ((event->kind == OVL_EVENT_BEGIN || event->kind == OVL_EVENT_HIT) &&
        (components[event->self].geometry || components[event->other].geometry))
        ++*(event->kind == OVL_EVENT_HIT ? &total->geometry_hits : &total->geometry_begins);
    total->events[event->kind]++;
    total->swept_begins += (event->flags & OVL_EVENT_SWEPT) != 0;
    digest_word(total, (uint64_t)event->kind << 32U | event->flags);
    digest_word(total, (uint64_t)event->self << 32U | (uint32_t)event->other);
    if (has_contact(event)) {
        digest_number(total, event->contact.time);
        digest_vector(total, event->contact.location);
        digest_vector(total, event->contact.normal);
        digest_vector(total, event->contact.point);
    }
}

static void tally_step(trial *t)
{
    tally *total = t->tally;
    ovl_stats stats = ovl_get_stats(t->player.world);
    total->parallel_steps += stats.threads > 1;
    total->cached_steps += stats.cached_pairs > 0 && stats.queries + stats.live_queries < stats.visited;
    total->live_steps += stats.live_queries > 0;
    total->rebuilding_steps += stats.rebuilds > 0;
    total->sweeping_steps += stats.sweeps > 0;
    for (ident id = 0; id < t->model.component_count; id++)
        if (t->model.components[id].overlaps.count > total->longest_list)
            total->longest_list = t->model.components[id].overlaps.count;
}

static void tally_limit(trial *t, const turn *taken, const outcome *result)
{
    if (result->carried_out && result->statuses != STATUS_BIT(OVL_OK)) {
        ++*(taken->stepped ? &t->tally->limited_steps : &t->tally->limited_calls);
        t->held_back = true;
    } else if (taken->stepped) {
        t->tally->recoveries += t->held_back;
        t->held_back = false;
    }
}

void tally_turn(trial *t, const turn *taken)
{
    const call *made = t->script.cues.items[taken->first_cue].call;
    for (size_t i = taken->first_event; i < taken->end_event; i++)
        tally_event(t, &t->script.events.items[i]);
    if (made->expected.statuses == STATUS_BIT(OVL_OK))
        count_fast_paths(&t->tally->reached, &t->player, &made->op);
    tally_limit(t, taken, &made->expected);
    digest_word(t->tally, taken->hash);
    if (taken->stepped)
        tally_step(t);
    if (taken->hash != 0)
        t->tally->promise_checks += links_are_promised(&t->promises, &t->model);
    if (made->op.kind == OP_CREATE)
        t->tally->reused_slots +=
            t->player.components[made->new_component].generation > t->player.components[0].generation;
}

static size_t sum(const size_t *counts, size_t length)
{
    size_t total = 0;
    for (size_t i = 0; i < length; i++)
        total += counts[i];
    return total;
}

static void print_fast_paths(FILE *out, const tally *total)
{
    const fast_paths *reached = &total->reached;
    fprintf(out, "           %zu small, %zu with filters sharing a group, %zu keeping neighbours\n",
            reached->small_steps, reached->shared_groups, reached->steps_keeping_neighbours);
    fprintf(out,
            "cached     %zu turned bodies, %zu attached, %zu filtered, %zu ignoring actors, %zu geometries\n",
            reached->turned, reached->attached, reached->filtered, reached->ignoring, reached->geometries);
    fprintf(out,
            "tiles      %zu steps with several, %zu with the margins lapsed; %zu turns put in order ahead\n",
            reached->tiled_steps, reached->lapsed_steps, reached->foreseen_turns);
    fprintf(out, "moves      %zu with neighbours kept, %zu that changed nothing\n", reached->neighbour_moves,
            total->unchanged_moves);
    fprintf(out, "gaps       %zu steps with distant crowds, %zu casts between them\n",
            reached->steps_with_gaps, reached->casts_across_gaps);
    fprintf(out, "geometry   %zu begins, %zu hits\n", total->geometry_begins, total->geometry_hits);
    fprintf(out, "resets     %zu of the broadphase, and %zu in callbacks\n", total->resets[0],
            total->resets[1]);
}

void print_tally(FILE *out, const tally *total)
{
    fprintf(out, "worlds     %zu (%zu with mutating handlers, %zu on OpenMP)\n", total->worlds,
            total->mutating_worlds, total->openmp_worlds);
    fprintf(out, "calls      %zu, and %zu in callbacks\n", sum(total->calls, OPERATION_KINDS),
            sum(total->callback_calls, OPERATION_KINDS));
    fprintf(out, "refusals   %zu for a single reason (%zu at a cascade limit)\n",
            sum(total->refusals, COUNT_OF(total->refusals)), total->refusals[OVL_ERROR_CASCADE_LIMIT]);
    fprintf(out, "events     %zu (%zu swept begins, %zu hits)\n", sum(total->events, COUNT_OF(total->events)),
            total->swept_begins, total->events[OVL_EVENT_HIT]);
    fprintf(
        out,
        "steps      %zu (%zu parallel, %zu cached, %zu with live queries, %zu rebuilding, %zu sweeping)\n",
        total->calls[OP_STEP], total->parallel_steps, total->cached_steps, total->live_steps,
        total->rebuilding_steps, total->sweeping_steps);
    print_fast_paths(out, total);
    const walk_counts *walks = &total->walks;
    fprintf(out,
            "walks      %zu (%zu to ground, %zu carried, %zu crushed, %zu changing height, %zu attached)\n",
            walks->all, walks->grounded, walks->carried, walks->crushed, walks->reshaped, walks->attached);
    fprintf(out, "           %zu with touches, and %zu hits on other characters\n", walks->touching,
            walks->meetings);
    fprintf(out, "link limit passed by %zu steps and %zu other calls, and %zu steps recovered\n",
            total->limited_steps, total->limited_calls, total->recoveries);
    fprintf(out, "rollbacks  %zu (%zu into another world)\n", total->rollbacks, total->migrations);
    fprintf(out, "the past   %zu components found, and %zu again after a restore\n", total->past_finds,
            total->past_finds_replayed);
    fprintf(out, "files      %zu saves loaded, %zu recordings replayed\n", total->loads, total->recordings);
    fprintf(out, "lists      up to %zu long, and %zu times all compared with brute force\n",
            total->longest_list, total->promise_checks);
}
