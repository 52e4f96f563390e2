// Tiles find each pair once, on every kernel, whatever the boxes and however badly the grid fits them.
#include "field.h"

#include <stdlib.h>

enum {
    BOXES = 3000,
    GROUPS = 5,
    WANTED = 64
};

typedef struct scatter {
    ovl_bounds boxes[BOXES];
    uint8_t roles[BOXES];
    ovl_tile_partners partners;
    uint8_t (*times_found)[BOXES];
    size_t found, sure;
} scatter;

typedef struct spread {
    ovl_vec3 origin, reach;
    double size;
    bool on_lattice; // so that many faces coincide
} spread;

static void draw_boxes(scatter *self, dice *d, spread how)
{
    for (size_t i = 0; i < BOXES; i++) {
        ovl_vec3 at = random_vector(d, 1),
                 half = ovl_abs(random_vector(d, how.size * (i % 97 == 0 ? 30 : 1)));
        at = ovl_vec(at.x * how.reach.x, at.y * how.reach.y, at.z * how.reach.z);
        if (how.on_lattice) {
            at = ovl_vec(round(at.x), round(at.y), round(at.z));
            half = ovl_vec(round(half.x), round(half.y), round(half.z));
        }
        self->boxes[i] = ovl_measure(ovl_narrow_vector(ovl_add(how.origin, at)), ovl_narrow_vector(half),
                                     i % 5 ? 0 : OVL_SHAPE_DECIDES);
        self->boxes[i].stamp = OVL_FIRST_STAMP + (i % 7 == 0);
        self->roles[i] = (uint8_t)(i * 7 / 3 % GROUPS | (i % 11 && i / 100 != 4 ? WANTED : 0));
    }
    self->boxes[1] = ovl_everywhere();
    self->partners = (ovl_tile_partners){GROUPS, {0x17, 0x03, 0x09, 0x0C, 0x01}};
}

static bool note_pairs(void *context, const ovl_matching *found)
{
    scatter *self = context;
    for (size_t i = 0; i < found->pair_count; i++) {
        uint32_t lower = ovl_proxy_at(found->lowers[i]), upper = ovl_proxy_at(found->uppers[i]);
        assert_true(lower < upper && upper < BOXES);
        self->times_found[lower][upper]++;
        assert_int_equal(found->lowers[i] & OVL_FILED_SETTLED, lower % 7 != 0 && upper % 7 != 0);
        if (found->lowers[i] & OVL_FILED_SURE) {
            const ovl_bounds *a = &self->boxes[lower], *b = &self->boxes[upper];
            float inset = ovl_minf(a->inset, b->inset);
            for (int axis = 0; axis < 3; axis++)
                assert_true(a->low[axis] <= b->high[axis] + inset && b->low[axis] <= a->high[axis] + inset);
            self->sure++;
        }
    }
    self->found += found->pair_count;
    return true;
}

// Returns how many pairs meet.
static size_t assert_found_once(const scatter *self)
{
    size_t meeting = 0;
    for (size_t a = 0; a < BOXES; a++) {
        for (size_t b = a + 1; b < BOXES; b++) {
            bool are_partners = self->roles[a] & self->roles[b] & WANTED &&
                                self->partners.of_group[self->roles[a] & OVL_ROLE_GROUP] >>
                                        (self->roles[b] & OVL_ROLE_GROUP) &
                                    1;
            bool must = are_partners && !ovl_surely_apart(&self->boxes[a], &self->boxes[b]);
            if (self->times_found[a][b] < must || self->times_found[a][b] > are_partners)
                fail_msg("boxes %zu and %zu were found %d times", a, b, self->times_found[a][b]);
            meeting += must;
        }
    }
    return meeting;
}

static ovl_tile_source source_of(const scatter *self)
{
    return (ovl_tile_source){self->boxes, self->roles, BOXES, BOXES, WANTED, OVL_FIRST_STAMP + 1};
}

static size_t match_all(ovl_world *world, scatter *self, const ovl_tile_grid *grid)
{
    ovl_kernel kernels[MOST_KERNELS];
    ovl_tile_source source = source_of(self);
    ovl_tiles tiles = {.grid = *grid};
    size_t meeting = 0;
    for (size_t k = 0, count = available_kernels(kernels); k < count; k++) {
        self->times_found = calloc(BOXES, BOXES);
        self->found = self->sure = 0;
        ovl_fill_tiles(&tiles, &source, &kernels[k], &world->workers);
        ovl_match_tiles(
            &tiles, 0, grid->count,
            &(ovl_tile_matcher){&kernels[k], &world->memory, 0, &self->partners, note_pairs, self});
        meeting = assert_found_once(self);
        free(self->times_found);
    }
    ovl_free_tiles(&tiles, &world->memory);
    return meeting;
}

static ovl_world *open_threaded(void **state)
{
    ovl_world_def def = ovl_default_world_def();
    def.threads = 3;
    def.parallel_grain = 100;
    return reopen_world(state, &def);
}

static void each_pair_is_found_once(void **state)
{
    static scatter boxes;
    const spread spreads[] = {{{0, 0, 0}, {100, 100, 100}, 5, false},
                              {{0, 0, 7}, {400, 300, 0}, 6, false},
                              {{0, 0, 0}, {9000, 1, 1}, 4, false},
                              {{3e3, -3e3, 0}, {50, 50, 50}, 2.4, true}};
    ovl_world *world = open_threaded(state);
    dice d = {.state = 1};
    for (size_t i = 0; i < COUNT_OF(spreads); i++) {
        draw_boxes(&boxes, &d, spreads[i]);
        ovl_tile_grid grid = {0};
        ovl_tile_source source = source_of(&boxes);
        assert_true(ovl_lay_tiles(&grid, &source, &world->workers));
        assert_in_range(grid.count, 4, 64);
        size_t meeting = match_all(world, &boxes, &grid);
        assert_in_range(meeting, BOXES / 2, 20 * BOXES);
        assert_in_range(boxes.found, meeting, meeting + meeting / 4);
        assert_in_range(boxes.sure, meeting / 16, meeting);
    }
}

static void a_grid_that_does_not_fit_loses_no_pair(void **state)
{
    static scatter boxes;
    ovl_world *world = open_threaded(state);
    dice d = {.state = 2};
    ovl_tile_grid grid = {0};
    ovl_tile_source source = source_of(&boxes);
    draw_boxes(&boxes, &d, (spread){{0, 0, 0}, {100, 100, 100}, 5, false});
    assert_true(ovl_lay_tiles(&grid, &source, &world->workers));
    draw_boxes(&boxes, &d, (spread){{150, 0, 0}, {200, 200, 10}, 8, false});
    assert_true(match_all(world, &boxes, &grid) > BOXES / 2);
}

static void a_grid_is_kept_while_it_fits(void **state)
{
    static scatter boxes;
    ovl_world *world = *state;
    dice d = {.state = 3};
    ovl_tile_grid grid = {0};
    ovl_tile_source source = source_of(&boxes);
    draw_boxes(&boxes, &d, (spread){{0, 0, 0}, {100, 100, 100}, 2, false});
    assert_true(ovl_lay_tiles(&grid, &source, &world->workers));
    float low = grid.low[0];
    draw_boxes(&boxes, &d, (spread){{1, 0, 0}, {100, 100, 100}, 2, false});
    assert_true(ovl_lay_tiles(&grid, &source, &world->workers) && grid.low[0] == low);
    draw_boxes(&boxes, &d, (spread){{500, 0, 0}, {100, 100, 100}, 2, false});
    assert_true(ovl_lay_tiles(&grid, &source, &world->workers) && grid.low[0] > 300);
}

// Some boxes reach over one fold or several, and one is everywhere.
static void far_flung_crowds_are_folded_together(void **state)
{
    static scatter boxes;
    const ovl_vec3 spacings[] = {{3e4, 2e3, 0}, {7e3, 9e3, 0}, {5e3, -5e3, 5e3}};
    ovl_world *world = open_threaded(state);
    dice d = {.state = 4};
    for (size_t at = 0; at < COUNT_OF(spacings); at++) {
        draw_boxes(&boxes, &d, (spread){{0, 0, 0}, {40, 40, 40}, 3, false});
        for (size_t i = 2; i < BOXES; i++) {
            ovl_aabb box = ovl_bare(boxes.boxes[i].box);
            ovl_quad offset = ovl_narrow_vector(ovl_advance(ovl_vec(0, 0, 0), spacings[at], (double)(i % 4)));
            boxes.boxes[i] = ovl_measure((box.low + box.high) * 0.5F + offset,
                                         (box.high - box.low) * (i % 500 == 0 ? 300 : 0.5F), 0);
            boxes.boxes[i].stamp = OVL_FIRST_STAMP + (i % 7 == 0);
        }
        ovl_tile_grid grid = {0};
        ovl_tile_source source = source_of(&boxes);
        assert_true(ovl_lay_tiles(&grid, &source, &world->workers));
        assert_int_not_equal(grid.folds[0], 0);
        size_t meeting = match_all(world, &boxes, &grid);
        assert_in_range(meeting, BOXES / 2, 20 * BOXES);
        assert_in_range(boxes.found, meeting, 3 * meeting);
        assert_int_equal(boxes.sure, 0);
    }
}

static void crowds_that_no_grid_can_part_are_refused(void **state)
{
    static scatter boxes;
    ovl_world *world = *state;
    dice d = {.state = 4};
    ovl_tile_source source = source_of(&boxes);
    draw_boxes(&boxes, &d, (spread){{0, 0, 0}, {10, 10, 10}, 0.5, false});
    for (size_t i = 0; i < BOXES; i++)
        boxes.boxes[i] = ovl_measure((ovl_quad){100 * (float)(i % 3), 0, 0, 0}, (ovl_quad){1, 1, 1, 0}, 0);
    assert_false(ovl_lay_tiles(&(ovl_tile_grid){0}, &source, &world->workers));
}

// A box that the sample's range misses is filed at its edge, where it seems to meet all others like it.
static void assert_tiles_part(ovl_world *world, scatter *boxes, size_t stated_count)
{
    ovl_tile_grid grid = {0};
    ovl_tile_source source = source_of(boxes);
    source.count = stated_count;
    assert_true(ovl_lay_tiles(&grid, &source, &world->workers));
    size_t meeting = match_all(world, boxes, &grid);
    assert_in_range(boxes->found, meeting, 2 * meeting + stated_count);
}

static void movers_that_were_created_together_are_all_sampled(void **state)
{
    static scatter boxes = {.partners = {1, {1}}};
    const size_t movers = BOXES / 12, firsts[] = {0, BOXES / 2, BOXES - movers};
    dice d = {.state = 5};
    for (size_t at = 0; at < COUNT_OF(firsts); at++) {
        for (size_t i = 0; i < BOXES; i++) {
            ovl_vec3 place = ovl_add(ovl_vec(4 * (double)i, 0, 0), random_vector(&d, 1.5));
            boxes.boxes[i] = ovl_measure(ovl_narrow_vector(place), (ovl_quad){1, 1, 1, 0}, 0);
            boxes.boxes[i].stamp = OVL_FIRST_STAMP + (i % 7 == 0);
            boxes.roles[i] = i >= firsts[at] && i < firsts[at] + movers ? WANTED : 0;
        }
        assert_tiles_part(*state, &boxes, movers);
        assert_tiles_part(*state, &boxes, BOXES);
    }
}

static void crowds_whose_slots_are_interleaved_are_all_sampled(void **state)
{
    static scatter boxes = {.partners = {1, {1}}};
    dice d = {.state = 6};
    for (size_t crowds = 2; crowds <= 5; crowds++) {
        for (size_t i = 0; i < BOXES; i++) {
            ovl_vec3 place = ovl_advance(random_vector(&d, 30), ovl_vec(70, 70, 70), (double)(i % crowds));
            boxes.boxes[i] = ovl_measure(ovl_narrow_vector(place), (ovl_quad){1, 1, 1, 0}, 0);
            boxes.roles[i] = WANTED;
        }
        // For some of these, the sample's stride is a multiple of the number of crowds.
        for (size_t count = 2 * BOXES / 3; count <= BOXES; count += 2) {
            ovl_tile_grid grid = {0};
            ovl_tile_source source = source_of(&boxes);
            source.slots = source.count = count;
            assert_true(ovl_lay_tiles(&grid, &source, &((ovl_world *)*state)->workers));
            assert_true(grid.low[0] < 30 && grid.high[0] > 70 * (float)(crowds - 1) - 30);
        }
    }
}

static void a_few_movers_in_a_large_level_are_left_to_the_trees(void **state)
{
    static scatter boxes;
    ovl_world *world = *state;
    dice d = {.state = 7};
    ovl_tile_source source = source_of(&boxes);
    source.count = BOXES / 100;
    draw_boxes(&boxes, &d, (spread){{0, 0, 0}, {100, 100, 100}, 2, false});
    for (size_t i = 0; i < BOXES; i++)
        boxes.roles[i] = i % 100 == 50 ? WANTED : 0;
    assert_false(ovl_lay_tiles(&(ovl_tile_grid){0}, &source, &world->workers));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(each_pair_is_found_once),
        WORLD_TEST(a_grid_that_does_not_fit_loses_no_pair),
        WORLD_TEST(a_grid_is_kept_while_it_fits),
        WORLD_TEST(far_flung_crowds_are_folded_together),
        WORLD_TEST(crowds_that_no_grid_can_part_are_refused),
        WORLD_TEST(movers_that_were_created_together_are_all_sampled),
        WORLD_TEST(crowds_whose_slots_are_interleaved_are_all_sampled),
        WORLD_TEST(a_few_movers_in_a_large_level_are_left_to_the_trees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
