// A step's plan: every link that must change, each given to the side that the serial program reaches first,
// and sorted into that program's order.
//
// A component is *visited* if it is due, or a descendant of one that is. Its *lead* is the due component
// whose update reaches it first: the earliest created among itself and its ancestors.
#pragma once

#include "tracking/tracker.h"

typedef enum ovl_change_kind {
    OVL_CHANGE_END,
    OVL_CHANGE_BEGIN,
    OVL_CHANGE_SWEEP // the lead has touches or a hit
} ovl_change_kind;

// What is known of the order of one lead's changes.
typedef enum ovl_foresight {
    OVL_UNFORESEEN,
    OVL_IN_ORDER,       // that of its diff, unless a handler has changed anything
    OVL_ALWAYS_IN_ORDER // they are at most an end, and then a begin
} ovl_foresight;

typedef struct ovl_change {
    uint32_t order; // its lead's creation order
    uint32_t component;
    uint32_t other; // for a sweep, an index into its worker's sweeps
    uint8_t kind;
    uint8_t foresight; // in the first of its lead's
    uint16_t worker;
} ovl_change;

// The visit of a component with a node. One without is its own lead.
typedef struct ovl_lineage {
    uint32_t lead;
    uint32_t order;     // the lead's creation order
    uint32_t rank : 31; // grows along the walk of the subtree that it is in
    uint32_t republished : 1;
} ovl_lineage;

// What one worker gathers during a step.
typedef struct ovl_plan_lists {
    _Alignas(OVL_CACHE_LINE) OVL_ARRAY(ovl_change) changes;
    OVL_ARRAY(ovl_contacts) sweeps;
    ovl_hits hits;
    ovl_indices heads;     // components with nodes that were due when the step began
    ovl_indices due_nodes; // those that are due once their ancestors have been published
    ovl_indices unplanned; // a side of each reported pair that no update of this step reaches
    ovl_indices awaited;   // turns that it must finish before the one that it was given
    ovl_indices walks;     // turns whose candidates it has found, which it does in order of place
    size_t visited, untrusted;
    ovl_sorter sorter; // for a diff
} ovl_plan_lists;

typedef struct ovl_plan {
    OVL_ARRAY(ovl_plan_lists) lists; // at least one for each worker
    ovl_indices due;                 // once published, those with no node; OVL_NONE is a gap
    uint8_t stamp;                   // even
    OVL_ARRAY(uint8_t) visits; // the stamp of each component's last visit; one more if that gave it a lineage
    OVL_ARRAY(ovl_lineage) lineages;
    OVL_ARRAY(ovl_change) changes; // sorted by `order`, and followed by one with OVL_NONE
    OVL_ARRAY(ovl_change) spare;
    OVL_ARRAY(_Atomic uint32_t) chains; // for each slot: see forecast.c
    ovl_sorter sorter;
    bool complete; // otherwise it holds only the sweeps, and the merge queries
} ovl_plan;

static inline bool ovl_has_lineage(const ovl_plan *plan, uint32_t component)
{
    return plan->visits.items[component] == plan->stamp + 1;
}

// Of all its sweeps.
static inline size_t ovl_count_contacts(const ovl_plan *plan)
{
    size_t contacts = 0;
    for (size_t i = 0; i < plan->lists.count; i++)
        contacts += plan->lists.items[i].hits.count;
    return contacts;
}

// Empties the plan for a new step. False if memory ran out.
bool ovl_start_plan(ovl_plan *plan, const ovl_tracker *tracker);

// Once every visit is recorded and the broadphase's batch has ended: finds the changes and sorts them.
void ovl_finish_plan(ovl_plan *plan, ovl_tracker *tracker);

// Its last part, for a complete plan.
void ovl_forecast_turns(ovl_plan *plan, const ovl_tracker *tracker);

// Settles the due components in creation order, skipping all that has nothing to do.
void ovl_merge(ovl_plan *plan, ovl_tracker *tracker);

void ovl_free_plan(ovl_plan *plan, ovl_memory *memory);
