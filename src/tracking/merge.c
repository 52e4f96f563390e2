// The serial merge: settle, for each due component in creation order, from the plan.
//
// A handler's calls update whatever they change, so they never leave a pair wrong that the plan
// thought right. They can only make a planned change needless, and that is tested again. The two
// exceptions set ovl_tracker.unsettled, and the rest of the step then queries.
#include "scene/hierarchy.h"
#include "tracking/diff.h"
#include "tracking/plan.h"

enum {
    LOOKAHEAD = 16,
    STRETCH = 4,       // changes fetched at once
    FEW_FAR_LISTS = 16 // under one line in this many parties, far lists are not worth fetching
};

typedef struct merge {
    ovl_plan *plan;
    ovl_change *changes;
    uint64_t edits; // when the plan was made
} merge;

static bool is_overlapping(const merge *self, const ovl_scene *scene, const ovl_change *change)
{
    return ovl_edited_since(scene, self->edits, change->component, change->other)
               ? ovl_overlapping(scene, change->component, change->other)
               : change->kind == OVL_CHANGE_BEGIN;
}

// `first` starts a chain of the component's changes. Its touches are linked by now, wherever they are.
static void diff_planned(const merge *self, ovl_tracker *tracker, uint32_t component, uint32_t first,
                         const ovl_contacts *contacts)
{
    const ovl_scene *scene = tracker->scene;
    ovl_diff diff;
    if (tracker->unsettled) {
        ovl_diff_by_query(tracker, component, NULL);
        return;
    }
    if ((first == OVL_NONE && contacts->touch_count == 0) || !ovl_open_diff(tracker, component, 0, &diff))
        return;
    for (uint32_t at = first; at != OVL_NONE; at = self->changes[at].next)
        ovl_note(tracker, &diff, self->changes[at].other, is_overlapping(self, scene, &self->changes[at]));
    for (size_t i = 0; i < contacts->touch_count; i++) {
        uint32_t other = contacts->array->items[contacts->first + i].component.index;
        if (!ovl_overlapping(scene, component, other))
            ovl_note(tracker, &diff, other, false);
    }
    ovl_close_diff(tracker, &diff, scene->counts.edits);
}

static void diff_descendant(ovl_tracker *tracker, uint32_t component, void *context)
{
    uint32_t first = OVL_NONE;
    if (ovl_has(tracker->scene, component, OVL_RIGGED))
        first = ovl_rig_of(tracker->scene, component)->first_change;
    diff_planned(context, tracker, component, first, &(ovl_contacts){0});
}

// What the plan holds for one lead.
typedef struct group {
    uint32_t lead;
    uint32_t begin, end;
    uint32_t first_own; // a chain of the lead's own changes; descendants' chains start in their rigs
    bool reaches_descendants;
    ovl_contacts contacts;
} group;

static group take_group(const merge *self, const ovl_scene *scene, uint32_t begin)
{
    group taken = {self->changes[begin].lead, begin, begin, OVL_NONE, false, {0}};
    for (; self->changes[taken.end].lead == taken.lead; taken.end++) {
        ovl_change *change = &self->changes[taken.end];
        uint32_t *chain = &taken.first_own;
        if (change->kind == OVL_CHANGE_SWEEP) {
            taken.contacts = self->plan->lanes.items[change->lane].sweeps.items[change->other];
            continue;
        }
        if (change->component != taken.lead) {
            if (!ovl_has(scene, change->component, OVL_ALIVE))
                continue;
            chain = &ovl_rig_of(scene, change->component)->first_change;
            taken.reaches_descendants = true;
        }
        change->next = *chain;
        *chain = taken.end;
    }
    return taken;
}

static void drop_chains(const merge *self, const ovl_scene *scene, const group *taken)
{
    for (uint32_t at = taken->begin; at < taken->end; at++)
        if (ovl_has(scene, self->changes[at].component, OVL_RIGGED))
            ovl_rig_of(scene, self->changes[at].component)->first_change = OVL_NONE;
}

static void settle_group(merge *self, ovl_tracker *tracker, const group *taken)
{
    if (taken->contacts.touch_count > 0)
        ovl_begin_touches(tracker, taken->lead, &taken->contacts);
    diff_planned(self, tracker, taken->lead, taken->first_own, &taken->contacts);
    if (taken->reaches_descendants || tracker->unsettled) {
        ovl_update_children(tracker, taken->lead, diff_descendant, self);
        drop_chains(self, tracker->scene, taken);
    }
    if (taken->contacts.hit_count > 0)
        ovl_post_hits(tracker, taken->lead, &taken->contacts);
}

// A lead that is a whole actor, with at most one end and one begin and nothing else, needs no diff to
// put them in order. Returns how many changes that took: 0 if it is not so simple.
static inline uint32_t settle_simply(const merge *self, ovl_tracker *tracker, uint32_t at)
{
    const ovl_change *changes = &self->changes[at];
    uint32_t lead = changes[0].lead, count = 1U + (changes[1].lead == lead);
    const ovl_change *last = &changes[count - 1];
    bool simple = (changes[count].lead != lead) & (changes[0].component == lead) & (last->component == lead) &
                  ((changes[0].kind | last->kind) <= OVL_CHANGE_BEGIN) &
                  ((count == 1) | (changes[0].kind != last->kind));
    if (!simple || tracker->links.parties.items[lead].compound || tracker->scene->counts.edits != self->edits)
        return 0;
    const ovl_change *end = &changes[(changes[0].kind != OVL_CHANGE_END) & (count - 1)];
    const ovl_change *begin = &changes[(changes[0].kind == OVL_CHANGE_END) & (count - 1)];
    if (end->kind == OVL_CHANGE_END)
        ovl_end(tracker, lead, end->other);
    if (begin->kind == OVL_CHANGE_BEGIN && is_overlapping(self, tracker->scene, begin))
        ovl_begin(tracker, lead, begin->other, NULL);
    if (tracker->unsettled)
        ovl_update_children(tracker, lead, ovl_diff_by_query, NULL);
    return count;
}

// Settles every due component after `last` by query. The plan gives only touches and hits, from `at`.
static void finish_by_query(const merge *self, ovl_tracker *tracker, uint32_t last, uint32_t at)
{
    ovl_scene *scene = tracker->scene;
    ovl_plan *plan = self->plan;
    for (size_t i = 0; i < plan->changes.count; i++) // their cached pairs expected the change
        ovl_broadphase_mark_stale(&scene->broadphase, self->changes[i].component);
    for (uint32_t lane = 0; lane < scene->broadphase.tree.workers->lanes; lane++)
        OVL_APPEND(scene->memory, plan->due, plan->lanes.items[lane].due_rigs.items,
                   plan->lanes.items[lane].due_rigs.count);
    size_t count = 0;
    for (size_t i = 0; i < plan->due.count; i++)
        if (plan->due.items[i] != OVL_NONE && ovl_created_before(scene, last, plan->due.items[i]))
            plan->due.items[count++] = plan->due.items[i];
    ovl_sort_by_creation(scene, &plan->sorter, plan->due.items, count);

    for (size_t i = 0; i < count; i++) {
        const ovl_contacts *contacts = NULL;
        for (; at < plan->changes.count && self->changes[at].lead == plan->due.items[i]; at++)
            if (self->changes[at].kind == OVL_CHANGE_SWEEP)
                contacts = &plan->lanes.items[self->changes[at].lane].sweeps.items[self->changes[at].other];
        ovl_settle(tracker, plan->due.items[i], contacts);
    }
}

// A party says where its list is, so it is fetched further ahead than the list.
static void prefetch_stretch(const merge *self, const ovl_links *links, size_t first)
{
    if (first + 2 * (size_t)LOOKAHEAD + STRETCH > self->plan->changes.count)
        return;
    const ovl_change *near = self->changes + first + LOOKAHEAD, *far = near + LOOKAHEAD;
    for (int i = 0; i < STRETCH; i++) {
        ovl_prefetch(&links->parties.items[far[i].component]);
        ovl_prefetch(&links->parties.items[far[i].other]);
    }
    for (int i = 0; i < STRETCH && links->pool.lines.count >= links->parties.count / FEW_FAR_LISTS; i++) {
        if (near[i].kind != OVL_CHANGE_SWEEP) {
            ovl_prefetch_list(links, near[i].component);
            ovl_prefetch_list(links, near[i].other);
        }
    }
}

// Room for the events that the plan foresees, so that the log grows at most once.
static bool reserve_events(const ovl_plan *plan, ovl_tracker *tracker)
{
    ovl_event_log *log = &tracker->delivery.pending;
    size_t contacts = 0;
    for (uint32_t lane = 0; lane < tracker->scene->broadphase.tree.workers->lanes; lane++)
        contacts += plan->lanes.items[lane].hits.count;
    return OVL_RESERVE_MORE(tracker->memory, log->events, 2 * (plan->changes.count + contacts)) &&
           OVL_RESERVE_MORE(tracker->memory, log->contacts, contacts);
}

void ovl_merge(ovl_plan *plan, ovl_tracker *tracker)
{
    merge self = {plan, plan->changes.items, tracker->scene->counts.edits};
    tracker->unsettled = false;
    if (!reserve_events(plan, tracker))
        return;
    for (uint32_t at = 0, fetched = 0; at < plan->changes.count && !ovl_failed(tracker->memory);) {
        uint32_t lead = self.changes[at].lead;
        for (; fetched <= at; fetched += STRETCH)
            prefetch_stretch(&self, &tracker->links, fetched);
        uint32_t settled = settle_simply(&self, tracker, at);
        at += settled;
        if (!settled) {
            group taken = take_group(&self, tracker->scene, at);
            settle_group(&self, tracker, &taken);
            at = taken.end;
        }
        if (tracker->unsettled) {
            finish_by_query(&self, tracker, lead, at);
            return;
        }
    }
}
