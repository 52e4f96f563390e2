// When to let the margins and the moving tree *lapse*.
//
// When most bodies move, the tiles find a step's pairs for less than it costs to keep margins, a tree and the
// cached pairs. But only a tree can be searched. So these lapse only while nobody searches, and whoever next
// does so first has the tree built, which takes about as long as one such step.
#include "base/mix.h"
#include "broadphase/margin.h"
#include "broadphase/state.h"
#include "scene/hierarchy.h"

enum {
    FEWEST_TILED = 512,
    PACE_SAMPLES = 128,
    // Keeping the trees and the cache costs about as much as tiling this many bodies.
    TILED_PER_MARGIN = 16, // that is used up
    TILED_PER_EDIT = 64,
    WEIGHT_OF_STILL = 3, // beside a mover
    MOVES_PER_EDIT = 4,  // with fewer a level is being loaded, which says nothing of the steps to come
    RESTING_PER_INSERTION = 64,
    LEAST_PATIENCE = 32, // a lapse must last about a third of this many batches to repay its restoring
    MOST_PATIENCE = 4096
};

static void lapse(ovl_broadphase *self, unsigned tree)
{
    self->trees[tree].is_lapsed = true;
    self->is_searched[tree] = false;
    ovl_tree_trim(&self->trees[tree]);
}

static void begin_lapse(ovl_broadphase *self)
{
    self->has_lapsed = true;
    lapse(self, OVL_MOVING_TREE);
    ovl_forget_neighbours(self);
}

static void grow_patient(ovl_broadphase *self)
{
    self->patience = (uint32_t)ovl_smaller(2 * (size_t)self->patience + LEAST_PATIENCE, MOST_PATIENCE);
}

void ovl_end_lapse(ovl_broadphase *self)
{
    if (self->has_lapsed) {
        ovl_restore_trees(self);
        ovl_forget_pairs(self);
        if (self->calm_batches > 0)
            grow_patient(self);
    }
    self->has_lapsed = false;
    self->calm_batches = 0;
}

// The share of its margin that a component's queued move would use up. What hangs from a parent is not
// counted.
static float pace_of(const ovl_broadphase *self, uint32_t component)
{
    const ovl_scene *scene = self->scene;
    if (!(scene->states.items[component].queued & OVL_POSITION) || !ovl_has(scene, component, OVL_SOLID) ||
        ovl_parent_of(scene, component) != OVL_NONE)
        return 0;
    double speed =
        ovl_largest(ovl_abs(ovl_sub(scene->goals.items[component], scene->bodies.items[component].position)));
    float reach = ovl_margin_reach(ovl_bare(self->bounds.items[component].box),
                                   self->trees[OVL_MOVING_TREE].typical_size);
    return isless(speed, reach) ? (float)(speed / reach) : 1;
}

// Tiling a mover at least saves the retesting of its cached pairs. Tiling a still body saves nothing.
static float discount_for_still_bodies(size_t due, size_t tracked)
{
    size_t movers = ovl_smaller(due, tracked);
    return (float)tracked / (float)(movers + WEIGHT_OF_STILL * (tracked - movers) + 1);
}

static bool are_tiles_cheaper(const ovl_broadphase *self, const ovl_indices *due)
{
    const float reluctance = 1.25F; // to end a lapse, so that a world near the balance does not waver
    size_t edits = self->stale.count, samples = ovl_smaller(due->count, PACE_SAMPLES);
    float cost = (float)(TILED_PER_EDIT * edits);
    float all_margins =
        TILED_PER_MARGIN * (float)due->count * discount_for_still_bodies(due->count, self->tracked_count);
    float enough = self->forest.kernel.cost_of_tiles * (float)self->tracked_count /
                   (self->calm_batches > 0 ? reluctance : 1);
    if (due->count <= MOVES_PER_EDIT * edits || cost + all_margins < enough ||
        !ovl_worth_splitting(self->forest.workers, self->tracked_count, FEWEST_TILED))
        return false;
    // No one body may decide it, since that could be the only one that leaps.
    float pace = 0, fastest = 0;
    for (size_t i = 0; i < samples; i++) {
        float own = pace_of(self, due->items[ovl_pick_in_run(i, due->count) / samples]);
        pace += own;
        fastest = ovl_maxf(fastest, own);
    }
    return cost + all_margins * (pace - fastest) / (float)samples >= enough;
}

void ovl_consider_lapse(ovl_broadphase *self, const ovl_indices *due)
{
    if (self->is_loading)
        return;
    bool is_calm = !self->is_searched[OVL_MOVING_TREE] && are_tiles_cheaper(self, due);
    self->is_searched[OVL_MOVING_TREE] = false;
    if (!is_calm) {
        ovl_end_lapse(self);
    } else if (self->trees[OVL_MOVING_TREE].is_lapsed) {
        self->patience -= self->patience > 0;
    } else if (++self->calm_batches > self->patience || self->has_lapsed) {
        ovl_tile_source source = ovl_tile_source_of(self, true);
        if (ovl_lay_tiles(&self->tiles.grid, &source, self->forest.workers)) {
            begin_lapse(self);
        } else {
            self->calm_batches = 0;
            ovl_end_lapse(self);
            grow_patient(self);
        }
    }
}

// A resting tree that has once been searched is likely to be again.
void ovl_consider_resting_lapse(ovl_broadphase *self)
{
    if (self->trees[OVL_MOVING_TREE].is_lapsed && !self->is_searched[OVL_RESTING_TREE] &&
        self->reinserts[OVL_RESTING_TREE].count * RESTING_PER_INSERTION > self->trees[OVL_RESTING_TREE].count)
        lapse(self, OVL_RESTING_TREE);
}

void ovl_broadphase_begin_load(ovl_broadphase *self)
{
    self->is_loading = true;
    self->calm_batches = 0;
    begin_lapse(self);
}

// Nothing says yet that the world's steps will be long enough to excuse a slow first search.
void ovl_broadphase_end_load(ovl_broadphase *self)
{
    ovl_memory *memory = self->forest.memory;
    for (size_t i = 0; i < self->lists.count; i++)
        ovl_array_free(memory, &self->lists.items[i].renewed.raw);
    for (int tree = 0; tree < 2; tree++)
        ovl_array_free(memory, &self->reinserts[tree].raw);
    ovl_array_trim(memory, &self->stale.raw);
    ovl_restore_trees(self);
    ovl_forest_free_room(&self->forest);
    self->is_loading = false;
}
