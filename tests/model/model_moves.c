// Sweeps, moves, steps and scopes.
#include "model.h"

static scope *innermost_scope(const model_component *c)
{
    return &c->scopes.items[c->scopes.count - 1];
}

ovl_response response_to_mover(const model *m, const model_component *c, const model_component *other)
{
    return other->actor != c->actor && is_solid(m, other) ? pair_response(c, other) : OVL_IGNORE;
}

bool is_touchable(const model *m, const model_component *c, const model_component *other)
{
    bool require_events = !is_deferring(c) || innermost_scope(c)->require_events;
    bool events = !require_events || (c->filter.events && other->filter.events);
    return response_to_mover(m, c, other) == OVL_OVERLAP && events && !contains(&c->overlaps, other->id);
}

// Every touch and every blocker along the way, each by time.
static gathered cast(model *m, const model_component *c, const ovl_volume *mover, ovl_vec3 travel,
                     const ident_list *ignored)
{
    double radius = clear_radius(mover) + ovl_length(travel);
    ident_list touchable = {0}, blocking = {0};
    for (ident id = 0; id < m->component_count; id++) {
        const model_component *other = &m->components[id];
        if (is_clear_of(other, mover->position, radius) || contains(ignored, other->actor))
            continue;
        if (is_touchable(m, c, other))
            APPEND(m->memory, touchable, id);
        if (response_to_mover(m, c, other) == OVL_BLOCK)
            APPEND(m->memory, blocking, id);
    }
    gathered met = {0};
    met.touches = meet_each(m, &(ovl_path){mover, travel, 1, false, false}, &touchable);
    met.hits = cast_among(m, &(ovl_path){mover, travel, 1, true, false}, &blocking);
    return met;
}

// Cuts the move short if something blocks it.
static gathered sweep(model *m, const model_component *c, move *wanted)
{
    if (!wanted->sweep || !(wanted->parts & OVL_POSITION) || !is_solid(m, c))
        return (gathered){0};
    ovl_transform start = pose_of(m, c);
    ovl_vec3 travel = ovl_sub(wanted->goal.position, start.position);
    double length = ovl_length(travel);
    ovl_transform goal = start;
    goal.position = wanted->goal.position;
    ovl_transform local = to_local(m, c, &goal);
    ovl_vec3 moved = ovl_sub(to_world(m, c, &local).position, start.position);
    if (length == 0 || (moved.x == 0 && moved.y == 0 && moved.z == 0))
        return (gathered){0};
    ovl_volume mover = volume_at(c, &start);
    gathered met = cast(m, c, &mover, travel, &wanted->ignored);
    if (met.hits.count == 0)
        return met;

    met.hits.count = 1;
    ovl_contact *hit = &met.hits.items[0].contact;
    while (met.touches.count > 0 &&
           ovl_time_rank(met.touches.items[met.touches.count - 1].contact.time) > ovl_time_rank(hit->time))
        met.touches.count--;
    double unit = m->centimetres_per_unit;
    if (m->pull_back)
        hit->time =
            ovl_max(0, hit->time - ovl_min(ovl_max(0.1 * length, 0.1 / unit), 1 / unit) / length - 0.001);
    wanted->goal.position = ovl_add(start.position, ovl_scale(travel, hit->time));
    return met;
}

static gathered find_way(model *m, model_component *c, move *wanted)
{
    return wanted->parts & OVL_POSITION && wanted->walks ? walk(m, c, wanted) : sweep(m, c, wanted);
}

static bool takes_turn(const move *queued)
{
    return queued->parts & OVL_POSITION && (queued->sweep || queued->walks);
}

static void write_move(const model *m, model_component *c, const move *wanted)
{
    ovl_transform local = to_local(m, c, &wanted->goal);
    copy_parts(&c->relative, &local, wanted->parts & ~wanted->relative_parts);
    copy_parts(&c->relative, &wanted->goal, wanted->parts & wanted->relative_parts);
}

static void add_gathered(model *m, gathered *to, const gathered *from)
{
    for (size_t i = 0; i < from->touches.count; i++)
        APPEND(m->memory, to->touches, from->touches.items[i]);
    for (size_t i = 0; i < from->hits.count; i++)
        APPEND(m->memory, to->hits, from->hits.items[i]);
    to->teleport = to->teleport || from->teleport;
}

static size_t count_gathered_touches(const model *m)
{
    size_t count = 0;
    for (ident id = 0; id < m->component_count; id++)
        for (size_t i = 0; m->components[id].exists && i < m->components[id].scopes.count; i++)
            count += m->components[id].scopes.items[i].gathered.touches.count;
    return count;
}

static void gather(model *m, model_component *c, gathered met)
{
    size_t taken = count_gathered_touches(m), kept = 0;
    while (kept < met.touches.count && taken + kept < room_for_links(m))
        kept++;
    if (kept < met.touches.count)
        hold_back(m, c);
    met.touches.count = kept;
    add_gathered(m, &innermost_scope(c)->gathered, &met);
}

// A queued move's offset counts from the queued position if that is in the same space.
ovl_vec3 position_after_offset(const model *m, const model_component *c, const operation *op)
{
    bool relative = has(op, RELATIVE);
    ovl_vec3 from = relative ? c->relative.position : pose_of(m, c).position;
    if (op->kind == OP_QUEUE_MOVE && (c->queued.parts & OVL_POSITION) && !c->queued.walks &&
        relative == ((c->queued.relative_parts & OVL_POSITION) != 0))
        from = c->queued.goal.position;
    return ovl_add(from, op->transform.position);
}

static move read_move(const model *m, const model_component *c, const operation *op)
{
    if (op->kind == OP_WALK)
        return (move){
            .parts = OVL_POSITION, .goal = ovl_identity(), .walks = true, .walk = op->walks.items[0]};
    move wanted = {
        op->parts,   has(op, RELATIVE) ? op->parts : 0, normalised(&op->transform, op->parts), has(op, SWEEP),
        op->ignored, .teleport = has(op, TELEPORT)};
    if (has(op, OFFSET))
        wanted.goal.position = position_after_offset(m, c, op);
    return wanted;
}

meeting_list move_now(model *m, model_component *c, const operation *op)
{
    move wanted = read_move(m, c, op);
    c->queued.parts &= ~wanted.parts;
    gathered met = find_way(m, c, &wanted);
    met.teleport = wanted.teleport;
    write_move(m, c, &wanted);
    publish(m, c, met.teleport ? PUBLISH_TELEPORT : PUBLISH_NORMAL);
    if (is_deferring(c))
        gather(m, c, met);
    else
        settle(m, c, &met);
    return met.hits;
}

void queue_move(model *m, model_component *c, const operation *op)
{
    move wanted = read_move(m, c, op);
    copy_parts(&c->queued.goal, &wanted.goal, wanted.parts);
    c->queued.parts |= wanted.parts;
    c->queued.relative_parts = (c->queued.relative_parts & ~wanted.parts) | wanted.relative_parts;
    if (wanted.parts & OVL_POSITION) {
        c->queued.sweep = wanted.sweep;
        c->queued.ignored = wanted.ignored;
        c->queued.teleport = wanted.teleport;
        c->queued.walks = false;
    }
}

void queue_moves(model *m, const operation *op)
{
    operation single = *op;
    for (size_t i = 0; i < op->components.count; i++) {
        single.transform = op->transforms.items[i];
        queue_move(m, &m->components[op->components.items[i]], &single);
    }
}

static bool waits_for_turn(const model *m, const model_component *c)
{
    return takes_turn(&c->queued) || (c->parent != NOBODY && waits_for_turn(m, &m->components[c->parent]));
}

static void carry_out_queued_move(model *m, model_component *c, bool *due)
{
    bool jumps = c->queued.parts & OVL_POSITION && c->queued.teleport;
    for (ident id = 0; jumps && id < m->component_count; id++)
        m->components[id].jumps += descends_from(m, id, c->id);
    write_move(m, c, &c->queued);
    c->queued.parts = 0;
    publish(m, c, PUBLISH_NORMAL);
    due[c->id] = true;
}

static void make_plain_moves(model *m, model_component *c, bool *due)
{
    if (c->parent != NOBODY)
        make_plain_moves(m, &m->components[c->parent], due);
    if (c->queued.parts != 0 && !waits_for_turn(m, c))
        carry_out_queued_move(m, c, due);
}

static void catch_up(model *m, model_component *c, bool *due)
{
    if (!c->lagging)
        return;
    c->lagging = false;
    c->body = c->published;
    note_change(m, c);
    due[c->id] = true;
}

static void catch_up_below(model *m, model_component *c, bool *due)
{
    catch_up(m, c, due);
    for (size_t i = 0; i < c->children.count; i++)
        catch_up_below(m, &m->components[c->children.items[i]], due);
}

static void take_turns(model *m, model_component *c, bool *due, gathered *met, uint64_t *touches)
{
    if (c->parent != NOBODY)
        take_turns(m, &m->components[c->parent], due, met, touches);
    if (c->queued.parts == 0)
        return;
    met[c->id] = find_way(m, c, &c->queued);
    *touches += met[c->id].touches.count;
    if (m->max_links && *touches > m->max_links + OVL_SPARE_TOUCHES && takes_turn(&c->queued)) {
        met[c->id].touches.count = 0;
        met[c->id].has_lost_touches = true;
    }
    carry_out_queued_move(m, c, due);
    catch_up_below(m, c, due);
}

static void start_if_queued(model *m, ident id, bool *due)
{
    model_actor *actor = &m->actors[id];
    if (!actor->exists || !actor->play_queued || actor->playing)
        return;
    actor->playing = true;
    ident_list tops = tops_of(m, id);
    for (size_t i = 0; i < tops.count; i++)
        due[tops.items[i]] = true;
}

static void try_again(model_component *c, bool *due)
{
    due[c->id] |= c->held_back && c->exists;
    c->held_back = false;
}

static void flip_if_queued(model *m, model_component *c, bool *due)
{
    if (!c->exists || !c->flip_queued)
        return;
    c->flip_queued = false;
    memcpy(c->read_bones, c->edit_bones, sizeof c->read_bones);
    publish(m, c, PUBLISH_NORMAL);
    due[c->id] = true;
}

void step(model *m)
{
    ident count = m->component_count;
    bool *due = arena_take(m->memory, (size_t)count, sizeof *due);
    for (ident id = 0; id < count; id++)
        try_again(&m->components[id], due);
    for (ident id = 0; id < count; id++)
        flip_if_queued(m, &m->components[id], due);
    uint64_t touches = 0;
    gathered *met = arena_take(m->memory, (size_t)count, sizeof *met);
    for (ident id = 0; id < count; id++)
        if (component_exists(m, id))
            make_plain_moves(m, &m->components[id], due);
    for (ident id = 0; id < count; id++)
        catch_up(m, &m->components[id], due);
    for (ident id = 0; id < m->actor_count; id++)
        start_if_queued(m, id, due);
    for (ident id = 0; id < count; id++)
        if (component_exists(m, id) && m->components[id].queued.parts != 0)
            take_turns(m, &m->components[id], due, met, &touches);
    for (ident id = 0; id < count; id++) {
        if (met[id].has_lost_touches)
            hold_back(m, &m->components[id]);
        if (due[id])
            settle(m, &m->components[id], &met[id]);
    }
    remember(m);
    m->frame++;
    m->first_pending = m->events.count;
}

void begin_scope(model *m, model_component *c, const operation *op)
{
    scope opened = {.deferred = has(op, DEFERRED) || is_deferring(c),
                    .require_events = has(op, REQUIRE_EVENTS),
                    .saved = c->relative};
    APPEND(m->memory, c->scopes, opened);
}

void revert_scope(model *m, model_component *c)
{
    c->relative = innermost_scope(c)->saved;
    innermost_scope(c)->gathered = (gathered){0};
    publish(m, c, PUBLISH_NORMAL);
    update(m, c);
}

void end_scope(model *m, model_component *c)
{
    scope ended = c->scopes.items[--c->scopes.count];
    if (is_deferring(c)) {
        add_gathered(m, &innermost_scope(c)->gathered, &ended.gathered);
    } else if (ended.deferred) {
        if (c->missed_publish)
            publish(m, c, ended.gathered.teleport ? PUBLISH_TELEPORT : PUBLISH_NORMAL);
        settle(m, c, &ended.gathered);
    }
}
