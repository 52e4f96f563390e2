// The life of a random world: it fills, runs, and is destroyed piece by piece.
#include "generator.h"

typedef struct drifter {
    ovl_vec3 velocity;
    size_t rests_until;
} drifter;

typedef struct plot {
    generator *g;
    turn_taker *take_turn;
    void *context;
    bool over;
    drifter *drifters;
    bool scattering; // in this step, all that moves jumps
    unsigned sweep_percent;
    unsigned immediate_percent; // of the moves, those that do not wait for the step
} plot;

static void perform(plot *p, operation op)
{
    p->over = p->over || !p->take_turn(p->context, &op) || dice_are_spent(&p->g->dice);
}

static size_t count_living(const model *m)
{
    size_t living = 0;
    for (ident id = 0; id < m->component_count; id++)
        living += m->components[id].exists;
    return living;
}

// Returns false if it is the turn of something else.
static bool add_character_or_ground(plot *p)
{
    generator *g = p->g;
    ident id = g->model->component_count;
    if (g->style->characters == 0)
        return false;
    bool needs_floor = id == 0 || (size_t)id < 2 * g->arena_count;
    if (needs_floor || chance(&g->dice, 20)) {
        perform(p, invent_ground(g, needs_floor));
        return true;
    }
    if (!chance(&g->dice, g->style->characters))
        return false;
    perform(p, invent_capsule(g));
    operation op = invent(g, OP_SET_CHARACTER);
    op.component = id;
    if (id < g->model->component_count)
        perform(p, op);
    return true;
}

static void populate(plot *p, size_t population)
{
    generator *g = p->g;
    while (!p->over && has_room(g) && count_living(g->model) < population) {
        if (add_character_or_ground(p))
            continue;
        if (g->uses_arrays && chance(&g->dice, count_living(g->model) < 8 ? 30 : 3)) {
            perform(p, invent_creations(g, population - count_living(g->model)));
            continue;
        }
        bool actor = g->model->component_count > 0 && !chance(&g->dice, g->plain) && chance(&g->dice, 15);
        perform(p, invent(g, actor ? OP_CREATE_ACTOR : OP_CREATE));
    }
}

static void add_giant(plot *p)
{
    generator *g = p->g;
    ident id = g->model->component_count;
    perform(p, invent_giant(g));
    if (id < g->model->component_count)
        g->giant = id;
}

// A giant is a side of most events, so handlers soon shrink or destroy it.
static bool needs_giant(generator *g)
{
    return g->style->giants > 0 && has_room(g) &&
           g->model->components[g->giant].overlaps.count < g->population / 4;
}

// Handlers may open more, and then the step is refused.
static void close_scopes_and_step(plot *p)
{
    const model *m = p->g->model;
    for (ident id = 0; id < m->component_count; id++) {
        operation op = blank_operation(OP_END_SCOPE);
        op.component = id;
        for (size_t left = m->components[id].scopes.count; left > 0 && component_exists(m, id); left--)
            perform(p, op);
    }
    perform(p, blank_operation(OP_STEP));
}

static void improvise(plot *p)
{
    generator *g = p->g;
    for (size_t i = 0; i < g->style->operations && !p->over; i++) {
        populate(p, g->population / 2 + 1);
        if (chance(&g->dice, 10))
            close_scopes_and_step(p);
        else
            perform(p, invent_any(g));
    }
}

// Mostly on as before, with turns, sprints, jumps and rests long enough for a cache to forget it.
static bool next_position(plot *p, ident id, size_t now, ovl_vec3 *position)
{
    generator *g = p->g;
    drifter *d = &p->drifters[id];
    if (!component_exists(g->model, id) || now < d->rests_until || g->model->components[id].is_character ||
        (g->model->components[id].parent != NOBODY && !chance(&g->dice, 10)))
        return false;
    size_t way = roll(&g->dice, 200);
    if (way < 12 || d->rests_until == now)
        d->velocity = random_offset(g, way < 2 ? 90 : g->on_grid ? 25 : 9);
    else if (way == 19)
        d->velocity = ovl_vec(0, 0, 0); // hosts go on giving moves to what stands still
    else if (way < 18)
        d->rests_until = now + 2 + roll(&g->dice, 18);
    *position = way == 18 || p->scattering
                    ? random_place(g)
                    : ovl_add(pose_of(g->model, &g->model->components[id]).position, d->velocity);
    return true;
}

// Characters keep their courses for a while, or stand for long enough to come to rest.
static void queue_walks(plot *p, size_t now)
{
    generator *g = p->g;
    operation bulk = start_bulk_walk(g);
    unsigned single_percent = chance(&g->dice, 25) ? 100 : 5;
    for (ident id = 0; id < g->model->component_count; id++) {
        const model_component *c = &g->model->components[id];
        drifter *d = &p->drifters[id];
        if (!c->exists || !c->is_character || c->shape.kind != OVL_SHAPE_CAPSULE || chance(&g->dice, 5))
            continue;
        if (now == 0 || chance(&g->dice, 15))
            d->velocity = random_offset(g, chance(&g->dice, 30) ? 0 : 400);
        operation single =
            blank_operation(chance(&g->dice, p->immediate_percent / 2) ? OP_WALK : OP_QUEUE_WALK);
        bool is_single =
            single.kind == OP_WALK || chance(&g->dice, single_percent) || volume_at(c, &c->body).size.x < 1;
        add_walk(g, is_single ? &single : &bulk, id, random_walk(g, d->velocity));
        if (is_single)
            perform(p, single);
    }
    perform(p, bulk);
}

static void queue_drift(plot *p, size_t now)
{
    generator *g = p->g;
    p->scattering = chance(&g->dice, 3);
    if (p->scattering && chance(&g->dice, 20))
        g->origin.x = g->origin.x == 0 ? 1e11 : 0;
    bool turning = !chance(&g->dice, g->plain) && chance(&g->dice, 30);
    operation bulk = start_bulk_move(g, turning ? OVL_POSITION | OVL_ROTATION : OVL_POSITION);
    if (chance(&g->dice, p->sweep_percent))
        bulk.flags |= SWEEP;
    unsigned single_percent = chance(&g->dice, 15) ? 100 : 2;
    unsigned moving_percent = chance(&g->dice, 14) ? 1 + (unsigned)roll(&g->dice, 4) : 100;
    unsigned immediate_percent = chance(&g->dice, 60) ? p->immediate_percent : 0;
    bool backwards = chance(&g->dice, 20);
    ident count = g->model->component_count;
    for (ident i = 0; i < count; i++) {
        operation single = blank_operation(OP_QUEUE_MOVE);
        single.component = backwards ? count - 1 - i : i;
        single.parts = OVL_POSITION;
        if (!chance(&g->dice, moving_percent) ||
            !next_position(p, single.component, now, &single.transform.position))
            continue;
        if (turning)
            single.transform.rotation = random_rotation(g);
        single.flags = chance(&g->dice, p->sweep_percent) ? SWEEP : SHORTHAND;
        if (chance(&g->dice, immediate_percent))
            single.kind = OP_MOVE;
        if (single.kind == OP_MOVE || chance(&g->dice, single_percent))
            perform(p, single);
        else
            add_bulk_move(g, &bulk, single.component, single.transform);
    }
    perform(p, bulk);
    if (g->style->characters > 0)
        queue_walks(p, now);
}

static void drift(plot *p)
{
    generator *g = p->g;
    p->sweep_percent = chance(&g->dice, g->plain * 3 / 4) ? 0 : g->population % 2 ? 30 : 100;
    p->immediate_percent = chance(&g->dice, 25) ? 30 + 35 * (unsigned)roll(&g->dice, 3) : 0;
    unsigned sleeping_percent = chance(&g->dice, 30) ? 85 : 10;
    p->drifters = arena_take(g->model->memory, g->model->rules.capacity, sizeof *p->drifters);
    size_t steps = g->style->drift_steps + roll(&g->dice, 12);
    for (ident id = 0; id < g->model->component_count; id++)
        if (chance(&g->dice, sleeping_percent))
            p->drifters[id].rests_until = roll(&g->dice, 2 * steps);
    for (size_t now = 0; now < steps && !p->over; now++) {
        populate(p, g->population * 3 / 4);
        if (needs_giant(g) && chance(&g->dice, 50))
            add_giant(p);
        size_t extras = roll(&g->dice, g->style->operations + 1);
        size_t queue_at = roll(&g->dice, extras + 1);
        for (size_t i = 0; i <= extras && !p->over; i++) {
            if (i != queue_at)
                perform(p, invent_any(g));
            else if (chance(&g->dice, 97))
                queue_drift(p, now);
        }
        close_scopes_and_step(p);
        if (g->arena_count > 0)
            perform(p, invent(g, now % 2 ? OP_CAST_RAY : OP_CAST_SHAPE));
    }
}

// Handlers may create more on the way, but only as many as there is room for.
static void destroy_everything(plot *p)
{
    const model *m = p->g->model;
    for (ident id = 0; id < m->actor_count; id++) {
        operation op = blank_operation(OP_DESTROY_ACTOR);
        op.actor = id;
        if (actor_exists(m, id) && !p->take_turn(p->context, &op))
            return;
    }
}

void run_plot(generator *g, turn_taker *take_turn, void *context)
{
    plot p = {.g = g, .take_turn = take_turn, .context = context};
    for (ident i = 0; i < g->style->giants; i++)
        add_giant(&p);
    populate(&p, g->population);
    if (g->style->drift_steps > 0)
        drift(&p);
    else
        improvise(&p);
    destroy_everything(&p);
}
