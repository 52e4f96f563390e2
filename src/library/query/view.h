// Which solid components a query or sweep sees. Queries are given a scene and an index of it, and no world.
#pragma once

#include "broadphase/broadphase.h"
#include "query/costs.h"
#include "query/turn.h"
#include "scene/history/recall.h"

#include <overlap/queries.h>

typedef struct ovl_view {
    const ovl_scene *scene;
    const ovl_broadphase *index; // of the scene's bodies
    uint32_t channels;
    uint32_t meeting, blocking; // a bit for a channel that they must not ignore, or must block; or 0
    uint32_t blocked;           // a component that they must block, or OVL_NONE
    const ovl_actor *ignore;
    size_t ignore_count;
    ovl_turn_view *turn;              // null but in a step's turn
    const ovl_candidates *candidates; // unless null, all that its searches can find
    bool is_past; // then only ovl_volume_in and ovl_search_view may be asked of the bodies
    bool each_triangle;
    ovl_past_time time;
    const ovl_volume *lone; // unless null, there is no scene, and this is all that a cast sees
} ovl_view;

// Nothing lags or defers in a turn, so a body that one has moved is also its pose, and is published.
static inline ovl_transform ovl_transform_in(const ovl_view *view, uint32_t component,
                                             ovl_transform_kind kind)
{
    OVL_ASSERT(kind != OVL_RELATIVE);
    ovl_transform body;
    return view->turn && ovl_find_moved_body(view->turn, view->scene, component, &body)
               ? body
               : ovl_transform_of(view->scene, component, kind);
}

static inline ovl_transform ovl_body_in(const ovl_view *view, uint32_t component)
{
    return ovl_transform_in(view, component, OVL_BODY);
}

static inline ovl_volume ovl_volume_in(const ovl_view *view, uint32_t component)
{
    if (view->is_past)
        return ovl_recall_volume(view->scene, component, view->time);
    ovl_volume volume = ovl_volume_of(view->scene, component);
    if (view->turn && view->turn->last_turns[component] != OVL_NONE)
        ovl_move_volume(view->turn, view->scene, component, &volume);
    return volume;
}

// Whether it has needed an unfinished turn, so that whatever is worked out from it will be thrown away.
static inline bool ovl_is_in_vain(const ovl_view *view)
{
    return view->turn && view->turn->awaited_count > 0;
}

// See ovl_note_jump.
static inline uint32_t ovl_jumps_in(const ovl_view *view, uint32_t component)
{
    return view->scene->jumps.items[component] +
           (view->turn ? ovl_count_jumps(view->turn, view->scene, component) : 0);
}

static inline ovl_view ovl_view_of_all(const ovl_scene *scene, const ovl_broadphase *index)
{
    return (ovl_view){.scene = scene, .index = index, .channels = UINT32_MAX, .blocked = OVL_NONE};
}

// Narrows a view of all by a caller's filter, which may be null.
ovl_status ovl_narrow_view(ovl_view *view, const ovl_query_filter *filter, ovl_refusal *why);

// Turns a view to the past.
ovl_status ovl_view_at(ovl_view *view, ovl_instant at, ovl_refusal *why);

// What blocks a component, less some actors.
static inline ovl_view ovl_view_of_blockers(const ovl_view *all, uint32_t component, const ovl_actor *ignore,
                                            size_t ignore_count)
{
    const ovl_pairing *own = &all->scene->pairings.items[component];
    return (ovl_view){.scene = all->scene,
                      .index = all->index,
                      .channels = own->blocks,
                      .meeting = 1U << own->channel,
                      .blocked = component,
                      .ignore = ignore,
                      .ignore_count = ignore_count,
                      .turn = all->turn,
                      .candidates = all->candidates};
}

static inline bool ovl_sees(const ovl_view *view, uint32_t component)
{
    const ovl_scene *scene = view->scene;
    const ovl_pairing *pairing = &scene->pairings.items[component];
    return view->channels >> pairing->channel & 1 && (pairing->meets & view->meeting) == view->meeting &&
           (pairing->blocks & view->blocking) == view->blocking &&
           (view->blocked == OVL_NONE ||
            (pairing->actor != ovl_actor_of(scene, view->blocked) &&
             ovl_response_between(scene, view->blocked, component) == OVL_BLOCK)) &&
           !ovl_is_among(scene, pairing->actor, view->ignore, view->ignore_count);
}

// While the host counts costs, puts a visitor that does so in front of this one.
static inline void ovl_count_visits(const ovl_view *view, ovl_counted_visitor *room, ovl_visitor **visit,
                                    void **context)
{
    if (OVL_UNLIKELY(view->scene->counter)) {
        *room = (ovl_counted_visitor){view->scene, view->blocked, *visit, *context};
        *visit = ovl_visit_and_count;
        *context = room;
    }
}

// Visits at least the seen components that meet a box. The view's candidates are only for `foreseen`.
void ovl_search_box_in_view(const ovl_view *view, const ovl_extent *box, const ovl_extent *foreseen,
                            ovl_visitor *visit, void *context);

// As ovl_broadphase_search, among the view's candidates. The search's box is around `mover`.
void ovl_search_candidates(const ovl_view *view, const ovl_search *search, const ovl_volume *mover,
                           ovl_visitor *visit, void *context);

// The same in the past, among the components that are solid both then and now.
void ovl_search_past(const ovl_view *view, const ovl_search *search, ovl_visitor *visit, void *context);

// Visits at least the seen components that come within `margin` of a shape on its way.
static inline void ovl_search_view(const ovl_view *view, const ovl_volume *volume, ovl_vec3 travel,
                                   double margin, ovl_visitor *visit, void *context)
{
    ovl_extent extent = ovl_extent_of(volume);
    ovl_search search = {ovl_add(volume->position, extent.centre), ovl_grow(extent.reach, margin), travel,
                         view->channels, view->meeting};
    ovl_counted_visitor counted;
    ovl_count_visits(view, &counted, &visit, &context);
    if (view->candidates)
        ovl_search_candidates(view, &search, volume, visit, context);
    else if (view->is_past)
        ovl_search_past(view, &search, visit, context);
    else
        ovl_broadphase_search(view->index, &search, visit, context);
}
