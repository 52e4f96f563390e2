#include "trial.h"
#include "traps.h"

#include <inttypes.h>

// Checking the whole of a large world after each of its many small calls would take most of the time.
enum {
    CHECK_INTERVAL = 32
};

static bool changes_nothing(const model *m, const operation *op)
{
    if (!has(op, SHORTHAND))
        return false;
    ovl_vec3 travel = ovl_sub(op->transform.position, m->components[op->component].body.position);
    return ovl_taxicab_length(travel) == 0;
}

static const call *record_call(trial *t, const operation *op)
{
    model *m = &t->model;
    call *made = arena_take(&t->memory, 1, sizeof *made);
    *made = (call){.op = *op, .new_component = m->component_count, .new_actor = m->actor_count};
    APPEND(&t->memory, t->script.cues, ((cue){CUE_CALL, .call = made}));
    note_operation(&t->promises, op);
    t->tally->unchanged_moves += changes_nothing(m, op);
    made->expected = model_apply(m, &made->op);
    tally_call(t->tally, made, m->open_callbacks > 0);
    return made;
}

static ident side_to_focus_on(trial *t, const model_event *event, ident side)
{
    if (side != NOBODY && (is_hook(event->kind) || is_between_actors(event->kind)))
        side = root_of(&t->model, side);
    return side != NOBODY ? side : random_component(&t->generator);
}

static void record_callback(void *context, const model_event *event)
{
    trial *t = context;
    generator *g = &t->generator;
    const model_event *copy = arena_copy(&t->memory, event, 1, sizeof *event);
    APPEND(&t->memory, t->script.cues, ((cue){CUE_ENTER, .event = copy}));
    if (t->meddling_left > 0 &&
        between(&g->dice, 0, 100) < t->meddling_percent * (is_hook(event->kind) ? 3 : 1)) {
        g->focus[0] = side_to_focus_on(t, event, event->self);
        g->focus[1] = side_to_focus_on(t, event, event->other);
        do {
            t->meddling_left--;
            operation op = invent_any(g);
            record_call(t, &op);
        } while (t->meddling_left > 0 && chance(&g->dice, 45));
    }
    APPEND(&t->memory, t->script.cues, ((cue){CUE_LEAVE, .event = copy}));
}

// Mostly close to the links that there are, on either side, since the limit does most there.
static void consider_new_limit(trial *t, const operation *op)
{
    dice *d = &t->limit_dice;
    model *m = &t->model;
    size_t odds = op->kind == OP_STEP ? 3 : 10 + t->generator.population;
    if (!t->script.rules.limits_links || roll(d, odds) != 0)
        return;
    size_t links = (size_t)m->links, way = roll(d, 6);
    m->max_links = way == 0   ? 0
                   : way == 1 ? 1 + roll(d, links + 1)
                   : way == 2 ? links + roll(d, links + 2)
                              : links + roll(d, 4);
}

static turn *record_turn(trial *t, const operation *op)
{
    const model *m = &t->model;
    consider_new_limit(t, op);
    turn taken = {
        .first_cue = t->script.cues.count, .first_pending = m->first_pending, .first_event = m->events.count};
    t->meddling_left = t->meddling_percent > 0 ? 24 : 0;
    bool accepted = record_call(t, op)->expected.carried_out;
    taken.end_cue = t->script.cues.count;
    taken.end_event = m->events.count;
    taken.stepped = accepted && op->kind == OP_STEP;
    taken.cleared = accepted && op->kind == OP_CLEAR_EVENTS;
    taken.frame = m->frame;
    taken.max_links = m->max_links;
    t->script.events = m->events;
    APPEND(&t->memory, t->script.turns, taken);
    return &t->script.turns.items[t->script.turns.count - 1];
}

static void check_pair(trial *t, const model_component *c, const model_component *other)
{
    player *p = &t->player;
    bool linked = contains(&c->overlaps, other->id);
    require(p, ovl_linked(p->world, p->components[c->id], p->components[other->id]) == linked,
            "ovl_linked is wrong about c%d and c%d", c->id, other->id);
    if (c->actor != other->actor && !t->promises.used_silence)
        require(p,
                ovl_actors_linked(p->world, p->actors[c->actor], p->actors[other->actor]) ==
                    contains(&t->promises.told_actors[c->actor], other->actor),
                "ovl_actors_linked is wrong about a%d and a%d", c->actor, other->actor);
}

static void check_state(trial *t)
{
    player *p = &t->player;
    model *m = &t->model;
    arena scratch = {0};
    m->memory = &scratch;
    size_t components = 0;
    size_t links = 0;
    for (ident id = 0; id < m->component_count; id++) {
        const model_component *c = &m->components[id];
        require(p, ovl_component_exists(p->world, p->components[id]) == c->exists, "c%d's existence differs",
                id);
        if (!c->exists)
            continue;
        component_view view = view_component(m, c);
        check_view(p, &view);
        check_pair(t, c, &m->components[roll(&t->host_dice, (size_t)m->component_count)]);
        components++;
        links += c->overlaps.count;
    }
    for (ident id = 0; id < m->actor_count; id++)
        require(p, ovl_actor_exists(p->world, p->actors[id]) == m->actors[id].exists,
                "a%d's existence differs", id);
    ovl_stats stats = ovl_get_stats(p->world);
    size_t listed = 0;
    ovl_get_components(p->world, NULL, 0, &listed);
    require(p, listed == components && stats.components == components && 2 * stats.links == links,
            "the counts of components or links differ");
    check_arrays(p, components, links / 2);
    m->memory = &t->memory;
    arena_free(&scratch);
}

static void require_promise(trial *t, const char *broken)
{
    require(&t->player, !broken, "engine and model both break the promise that %s", broken ? broken : "");
}

static bool deserves_full_check(const trial *t, const operation *op, const turn *taken)
{
    bool drifts = op->kind == OP_MOVE && op->parts == OVL_POSITION;
    bool routine = drifts || op->kind >= OP_OVERLAP_SHAPE || op->kind == OP_QUEUE_MOVE ||
                   op->kind == OP_QUEUE_WALK || op->kind == OP_CREATE || op->kind == OP_DESTROY_ACTOR;
    bool small = t->generator.style->drift_steps == 0;
    return small || !routine ||
           (taken->end_event > taken->first_event && t->script.turns.count % CHECK_INTERVAL == 0);
}

static bool take_turn(void *context, const operation *op)
{
    trial *t = context;
    player *p = &t->player;
    if (p->differed)
        return false;
    size_t index = t->script.turns.count;
    set_traps(false); // the model compares NaNs freely
    turn *taken = record_turn(t, op);
    set_traps(true);
    if (t->options.log) {
        print_turn(t->options.log, &t->script, index);
        fflush(t->options.log);
    }
    if (!play_turn(p, index))
        return false;
    require_promise(t, t->model.broken_promise);
    require_promise(t, check_alternation(&t->promises, &t->model));
    bool thorough = deserves_full_check(t, op, taken);
    if (thorough) {
        check_state(t);
        ovl_status status = ovl_validate(p->world);
        require(p, status == OVL_OK, "ovl_validate: %s", ovl_last_error(p->world));
        require_promise(t, check_links(&t->promises, &t->model));
        taken->hash = ovl_state_hash(p->world);
    }
    tally_turn(t, taken);
    if (thorough && !p->differed)
        consider_rollback(t);
    return !p->differed;
}

// A world that started with a history gets more queries than its plot has.
static bool take_turn_and_look_back(void *context, const operation *op)
{
    trial *t = context;
    generator *g = &t->generator;
    bool goes_on = take_turn(t, op);
    size_t looks = op->kind == OP_STEP ? 3 : roll(&g->spare_dice, 4 + g->population) == 0;
    for (; goes_on && looks > 0 && t->script.rules.history > 0 && t->model.component_count > 0; looks--) {
        set_traps(false);
        operation look = invent_look_back(g);
        goes_on = take_turn(t, &look);
    }
    return goes_on;
}

static world_rules choose_rules(trial *t)
{
    static const unsigned meddling[] = {1, 3, 10, 25, 50};
    generator *g = &t->generator;
    dice *d = &g->dice;
    world_rules rules = {
        .capacity = 2 * g->population + 60, .max_cascade_depth = 64, .max_cascade_notifications = 1000000};
    size_t handlers = roll(d, 10);
    handlers = g->uses_arrays && handlers < 4 ? 0 : handlers; // only then are entries taken together
    if (handlers >= 3 || t->options.mutating)
        t->meddling_percent = meddling[roll(d, g->style->drift_steps > 0 ? 3 : COUNT_OF(meddling))];
    if (handlers >= 2 || t->options.mutating)
        rules.handled_kinds = chance(d, 80) ? UINT32_MAX : 1 + (uint32_t)roll(d, 31);
    if (chance(d, 20))
        rules.max_cascade_depth = 2 + (uint32_t)roll(d, 3);
    if (chance(d, 15))
        rules.max_cascade_notifications = 2 + (uint32_t)roll(d, 12);
    rules.hooks = rules.handled_kinds != 0 && chance(d, 80);
    rules.sync_predicate = chance(d, 40);
    rules.pull_back = chance(d, 70);
    rules.centimetres_per_unit = chance(d, 70) ? 1 : random_unit(g);
    rules.frame = chance(d, 80) ? 0 : -3;
    rules.history = chance(&g->spare_dice, 60) ? random_history(g) : 0;
    rules.limits_links = t->options.limited || t->options.seed % 5 == 2;
    return rules;
}

bool run_trial(trial *t, const trial_options *options, tally *total)
{
    *t = (trial){.options = *options,
                 .tally = total,
                 .host_dice = {.state = ~options->seed},
                 .limit_dice = {.state = scramble(~options->seed)}};
    dice d = {scramble(options->seed), options->bytes, options->byte_count};
    t->generator = make_generator(&t->model, d, options->style);
    if (!options->without_arrays && scramble(options->seed + 1) % 2)
        allow_arrays(&t->generator);
    t->script.rules = choose_rules(t);
    t->model = make_model(&t->memory, &t->script.rules);
    t->model.walks = total->walks;
    t->model.callback = record_callback;
    t->model.context = t;
    t->promises = make_promises(&t->model);
    t->player = make_player(&t->memory, &t->script, options->report, options->seed);
    t->openmp = (chance(&t->host_dice, 6) && !options->bytes) || options->openmp;

    player *p = &t->player;
    if (chance(&t->host_dice, 30))
        p->calls_per_reset = t->generator.population * (1 + roll(&t->host_dice, 8));
    host first = random_host(t);
    if (require(p, create_world_for(p, &first, &p->world) == OVL_OK, "cannot create a world"))
        run_plot(&t->generator, take_turn_and_look_back, t);
    if (!p->differed) {
        check_state(t);
        require_promise(t, check_all_ended(&t->promises, &t->model));
    }
    total->resets[0] += p->resets[0];
    total->resets[1] += p->resets[1];
    total->walks = t->model.walks;
    total->worlds++;
    total->mutating_worlds += t->meddling_percent > 0;
    total->openmp_worlds += t->openmp;
    return !p->differed && record_and_replay(t);
}

void close_trial(trial *t)
{
    ovl_destroy_world(t->player.world);
    ovl_destroy_world(t->spare);
    ovl_destroy_snapshot(t->snapshot);
    set_traps(false);
    release_geometries(&t->generator);
    arena_free(&t->memory);
}

bool run_trials(trial_options options, size_t count, tally *total)
{
    bool matched = true;
    for (size_t i = 0; i < count && matched; i++, options.seed++) {
        trial t;
        matched = run_trial(&t, &options, total);
        if (!matched && options.report)
            fprintf(options.report,
                    "to see the log: random_worlds --seed %" PRIu64 " --worlds 1 --style %s%s%s%s --log\n",
                    options.seed, t.generator.style->name, options.mutating ? " --mutating" : "",
                    options.openmp ? " --openmp" : "", options.limited ? " --limited" : "");
        close_trial(&t);
    }
    return matched;
}
