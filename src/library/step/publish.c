// Components with no node are independent, and go in one streaming pass. The rest go by subtree, from each
// due one that has no due ancestor, so ancestors come before descendants and workers never meet.
#include "step/phases.h"

#include "scene/lookahead.h"
#include "scene/transforms.h"

enum {
    USUAL_STRIDE = 4, // slots from one hierarchy to the next; any small guess serves a walk in order
    PLAIN_GRAIN = 256,
    HEAD_GRAIN = 4096,
    SUBTREE_GRAIN = 64,
    MOVED_TOGETHER = 64, // few enough to be in the nearest cache still when the broadphase reads them
};

typedef struct publishing {
    ovl_stepper *step;
    uint32_t *due;
    bool after_turns;
} publishing;

// One worker's part of the publishing.
typedef struct publisher {
    ovl_scene *scene;
    ovl_plan *plan;
    const ovl_turn_order *order;
    ovl_plan_lists *lists;
    ovl_broadphase *broadphase;
    uint32_t worker;
    // A body that stays where it was keeps its links, unless a caller's list has made some wrong.
    bool test_all;
    bool after_turns; // the broadphase then expects every body, moved or not
    size_t moved_count;
    uint32_t moved[MOVED_TOGETHER];
} publisher;

static void start_publisher(publisher *self, const publishing *job, uint32_t worker)
{
    ovl_stepper *step = job->step;
    self->after_turns = job->after_turns;
    self->order = &step->order;
    self->scene = step->tracker->scene;
    self->plan = &step->plan;
    self->lists = &step->plan.lists.items[worker];
    self->broadphase = step->tracker->broadphase;
    self->worker = worker;
    self->test_all = !ovl_links_are_exact(step->tracker->scene);
    self->moved_count = 0;
}

static void hand_over(publisher *self)
{
    ovl_broadphase_move(self->broadphase, self->worker, self->moved, self->moved_count);
    self->moved_count = 0;
}

static inline bool is_due(const ovl_state *state)
{
    return state->queued || state->flags & (OVL_LAGGING | OVL_STARTED);
}

// The first pass has left the pending mark on exactly those components with nodes that are due.
static bool has_due_ancestor(const ovl_scene *scene, uint32_t component)
{
    for (uint32_t at = ovl_parent_of(scene, component); at != OVL_NONE; at = ovl_parent_of(scene, at))
        if (scene->states.items[at].pending)
            return true;
    return false;
}

// The step is about to make its list right.
static inline void clear_marks(const publisher *self, uint32_t component)
{
    if (self->after_turns && ovl_has(self->scene, component, OVL_STARTED)) // a walk has changed its height
        ovl_broadphase_reshape(self->broadphase, component);
    self->lists->untrusted += ovl_has(self->scene, component, OVL_TRUSTED);
    ovl_set_flag(self->scene, component, OVL_STARTED | OVL_TRUSTED, false);
}

// Returns whether its body must be tested. One with a node is left to the second pass.
OVL_NOINLINE static bool publish_unusual(publisher *self, uint32_t *due)
{
    ovl_scene *scene = self->scene;
    uint32_t component = *due;
    ovl_state *state = &scene->states.items[component];
    state->pending = state->flags & OVL_HAS_NODE && (is_due(state) || ovl_is_flip_queued(scene, component));
    if (state->pending)
        OVL_PUSH(scene->memory, self->lists->heads, component);
    if (state->pending || !is_due(state)) {
        *due = OVL_NONE;
        self->lists->visited--;
        return false;
    }
    clear_marks(self, component);
    if (state->queued & OVL_POSITION)
        ovl_store_position(scene, component, scene->goals.items[component]);
    if (state->queued & OVL_ROTATION)
        ovl_store_rotation(scene, component, scene->queued_rotations.items[component]);
    if (state->queued & OVL_QUEUED_TELEPORT)
        ovl_note_jump(scene, component);
    state->queued = 0;
    self->plan->visits.items[component] = self->plan->stamp;
    return true;
}

static inline bool is_usual(const ovl_state *state)
{
    return !(state->flags & (OVL_HAS_NODE | OVL_STARTED)) &&
           (state->queued & (OVL_POSITION | OVL_QUEUED_TELEPORT)) == OVL_POSITION;
}

// Returns where it met an unusual one. It makes no calls, and so keeps its arrays in registers.
OVL_SPECIALISED uint32_t *publish_usual_as(publisher *self, uint32_t *due, const uint32_t *end, bool may_turn)
{
    ovl_scene *scene = self->scene;
    ovl_state *states = scene->states.items;
    ovl_body *bodies = scene->bodies.items;
    const ovl_vec3 *goals = scene->goals.items;
    uint8_t *visits = self->plan->visits.items;
    const uint8_t stamp = self->plan->stamp;
    const size_t ahead = ovl_slot_lookahead(scene);
    const bool after_turns = self->after_turns;
    uint32_t *moved = self->moved + self->moved_count;
    for (; due < end; due++) {
        size_t component = *due;
        if (OVL_UNLIKELY(!is_usual(&states[component])))
            break;
        ovl_prefetch_ahead(&goals[component], ahead * sizeof *goals);
        ovl_prefetch_ahead(&bodies[component], ahead * sizeof *bodies);
        bool differs = ovl_vectors_differ(bodies[component].position, goals[component]);
        if (differs)
            bodies[component].position = goals[component];
        if (may_turn && states[component].queued & OVL_ROTATION) {
            ovl_prefetch_ahead(&scene->queued_rotations.items[component], ahead * sizeof(ovl_quat));
            ovl_prefetch_ahead(&scene->rotations.items[component], ahead * sizeof(ovl_quat));
            differs |=
                ovl_store_rotation(scene, (uint32_t)component, scene->queued_rotations.items[component]);
        }
        states[component].queued = 0;
        states[component].pending = false;
        visits[component] = stamp;
        if (differs | after_turns)
            *moved++ = (uint32_t)component;
    }
    self->moved_count = (size_t)(moved - self->moved);
    return due;
}

OVL_NOINLINE static uint32_t *publish_usual(publisher *self, uint32_t *due, const uint32_t *end)
{
    return self->scene->queued_rotations.count > 0 ? publish_usual_as(self, due, end, true)
                                                   : publish_usual_as(self, due, end, false);
}

static void publish_plain_block(publisher *self, uint32_t *due, size_t count)
{
    ovl_scene *scene = self->scene;
    for (size_t i = 0; ovl_is_watched(&scene->slot_pages) && i < count; i++)
        ovl_will_write(&scene->slot_pages, due[i]);
    for (size_t i = 0; scene->history.marks.count > 0 && i < count; i++)
        if (scene->states.items[due[i]].queued)
            ovl_will_change_body(scene, due[i]);
    self->lists->visited += count;
    const uint32_t *end = due + count;
    while (due < end) {
        if (!self->test_all && is_usual(&scene->states.items[*due])) {
            due = publish_usual(self, due, end);
        } else {
            if (publish_unusual(self, due))
                self->moved[self->moved_count++] = *due;
            due++;
        }
    }
    hand_over(self);
}

static void publish_plain_range(void *context, ovl_range range)
{
    publisher self;
    const publishing *job = context;
    start_publisher(&self, job, range.worker);
    for (size_t at = range.begin; at < range.end; at += MOVED_TOGETHER)
        publish_plain_block(&self, job->due + at, ovl_smaller(MOVED_TOGETHER, range.end - at));
}

static void note_jumps(ovl_scene *scene, uint32_t top)
{
    for (uint32_t at = top; at != OVL_NONE; at = ovl_next_in_subtree(scene, top, at))
        ovl_note_jump(scene, at);
}

static void publish_subtree(publisher *self, uint32_t head)
{
    ovl_scene *scene = self->scene;
    ovl_plan *plan = self->plan;
    bool test_all = self->test_all || self->after_turns;
    const size_t ahead = ovl_slot_lookahead(scene);
    uint32_t rank = ovl_has_lineage(plan, head) ? plan->lineages.items[head].rank : 0;
    for (uint32_t at = head; at != OVL_NONE; rank++) {
        if (ovl_can_look_ahead(scene, at, USUAL_STRIDE)) {
            ovl_prefetch_later_node(scene, at, USUAL_STRIDE);
            if (scene->pool.lines.count > 0)
                ovl_prefetch_later_bones(scene, at, USUAL_STRIDE, self->after_turns ? 1 : 2);
        }
        uint32_t parent = ovl_parent_of(scene, at);
        ovl_state state = scene->states.items[at];
        const ovl_node *node = ovl_node_of(scene, at);
        ovl_prefetch_ahead(&scene->bodies.items[at], ahead / 2 * sizeof(ovl_body));
        if (state.queued)
            ovl_prefetch_ahead(&scene->goals.items[at], ahead / 2 * sizeof(ovl_vec3));
        if (state.queued & OVL_ROTATION)
            ovl_prefetch_ahead(&scene->queued_rotations.items[at], ahead / 2 * sizeof(ovl_quat));
        if (state.flags & OVL_TURNED)
            ovl_prefetch_ahead(&scene->rotations.items[at], ahead / 2 * sizeof(ovl_quat));
        ovl_lineage lineage =
            at == head ? (ovl_lineage){at, OVL_NONE, 0, false} : plan->lineages.items[parent];
        bool flips = node->flip_queued, republished = lineage.republished || state.queued || flips;
        if (flips) {
            ovl_copy_edited_bones(scene, at);
            ovl_edit_node(scene, at)->flip_queued = false;
        }
        if (!ovl_has_lineage(plan, at))
            self->lists->visited++;
        else if (plan->lineages.items[at].order < lineage.order) // from before the turns
            lineage = plan->lineages.items[at];
        // Catching up makes a body due. A publish leaves only kinematic bodies lagging, whatever lagged
        // before.
        if (state.queued || flips ||
            state.flags & (OVL_STARTED | (republished ? OVL_KINEMATIC : OVL_LAGGING))) {
            OVL_PUSH(scene->memory, self->lists->due_nodes, at);
            if (scene->orders.items[at] < lineage.order)
                lineage = (ovl_lineage){at, scene->orders.items[at], 0, false};
        }
        plan->lineages.items[at] = (ovl_lineage){lineage.lead, lineage.order, rank & INT32_MAX, republished};
        plan->visits.items[at] = (uint8_t)(plan->stamp + 1);
        scene->states.items[at].pending = false;

        if (state.flags & (OVL_STARTED | OVL_TRUSTED)) {
            clear_marks(self, at);
            test_all = true;
        }
        if (OVL_UNLIKELY(state.queued & OVL_QUEUED_TELEPORT))
            note_jumps(scene, at);
        bool moved = republished && ovl_can_only_shift(scene, state, parent, node)
                         ? ovl_shift_in_step(scene, at, state.queued, node)
                         : ovl_publish_in_step(scene, at, republished);
        if ((moved || test_all) && !ovl_waits_for_turn(self->order, at))
            self->moved[self->moved_count++] = at;
        at = node->first_child != OVL_NONE ? node->first_child : ovl_skip_subtree(scene, head, at);
        if (self->moved_count == MOVED_TOGETHER)
            hand_over(self);
    }
}

static void publish_subtree_range(void *context, ovl_range range)
{
    publisher self;
    start_publisher(&self, context, range.worker);
    for (size_t i = range.begin; i < range.end; i++)
        publish_subtree(&self, self.plan->lists.items[0].heads.items[i]);
    hand_over(&self);
}

static void drop_heads_under_others(void *context, ovl_range task)
{
    const ovl_stepper *step = context;
    ovl_indices *heads = &step->plan.lists.items[task.begin].heads;
    size_t kept = 0;
    for (size_t i = 0; i < heads->count; i++)
        if (!has_due_ancestor(step->tracker->scene, heads->items[i]))
            heads->items[kept++] = heads->items[i];
    heads->count = kept;
}

static void publish_subtrees(publishing *job)
{
    ovl_stepper *step = job->step;
    const ovl_plan *plan = &step->plan;
    size_t count = 0;
    for (size_t i = 0; i < plan->lists.count; i++)
        count += plan->lists.items[i].heads.count;
    if (count == 0)
        return;
    ovl_for_tasks(step->tracker->workers, plan->lists.count,
                  ovl_worth_splitting(step->tracker->workers, count, HEAD_GRAIN), drop_heads_under_others,
                  step);
    ovl_indices *heads = &plan->lists.items[0].heads;
    for (size_t i = 1; i < plan->lists.count; i++)
        OVL_APPEND(step->tracker->memory, *heads, plan->lists.items[i].heads.items,
                   plan->lists.items[i].heads.count);
    ovl_for_ranges(step->tracker->workers, heads->count, SUBTREE_GRAIN, publish_subtree_range, job);
}

void ovl_publish_due(ovl_stepper *step, size_t first, bool after_turns)
{
    ovl_plan *plan = &step->plan;
    if (first == plan->due.count)
        return;
    publishing job = {step, plan->due.items + first, after_turns};
    ovl_for_ranges(step->tracker->workers, plan->due.count - first, PLAIN_GRAIN, publish_plain_range, &job);
    publish_subtrees(&job);
    for (size_t i = 0; i < plan->lists.count; i++) {
        ovl_plan_lists *lists = &plan->lists.items[i];
        step->stats.visited += lists->visited;
        step->tracker->scene->counts.trusted -= (uint32_t)lists->untrusted;
        lists->visited = lists->untrusted = lists->heads.count = 0;
    }
}
