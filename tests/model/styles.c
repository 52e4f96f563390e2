// What sets one random world apart from another.
#include "generator.h"

const style styles[STYLES] = {
    [STYLE_TINY] = {"tiny", .share = 44, .fewest = 3, .most = 9, .spacing = 65, .plain = 15,
                    .operations = 120},
    [STYLE_BUSY] = {"busy", .share = 17, .fewest = 15, .most = 45, .spacing = 75, .plain = 25,
                    .operations = 160},
    [STYLE_SQUADS] = {"squads", .share = 9, .fewest = 25, .most = 80, .spacing = 130, .plain = 45,
                      .operations = 4, .drift_steps = 30},
    [STYLE_FLOCK] = {"flock", .share = 4, .fewest = 100, .most = 350, .spacing = 140, .plain = 97,
                     .operations = 2, .drift_steps = 36},
    [STYLE_GIANT] = {"giant", .share = 3, .fewest = 90, .most = 300, .spacing = 190, .plain = 92,
                     .operations = 3, .drift_steps = 24, .giants = 2},
    [STYLE_BRAWL] = {"brawl", .share = 16, .fewest = 6, .most = 18, .spacing = 80, .operations = 160,
                     .characters = 40},
    [STYLE_TOWN] = {"town", .share = 7, .fewest = 15, .most = 70, .spacing = 110, .plain = 30,
                    .operations = 4, .drift_steps = 16, .characters = 45},
    [STYLE_HORDE] = {"horde", .fewest = 1000, .most = 3000, .spacing = 160, .plain = 95, .operations = 6,
                     .drift_steps = 30, .giants = 1},
};

static const unsigned usual_weights[OPERATION_KINDS] = {
    [OP_CREATE_ACTOR] = 4,   [OP_CREATE] = 16,        [OP_DESTROY_ACTOR] = 2,
    [OP_DESTROY] = 7,        [OP_PLAY] = 7,           [OP_SET_ACTOR_COLLISION] = 4,
    [OP_SET_ACTOR_SYNC] = 1, [OP_SET_ACTOR_DATA] = 1, [OP_SET] = 9,
    [OP_SET_KINEMATIC] = 3,  [OP_SET_DATA] = 1,       [OP_MOVE] = 44,
    [OP_QUEUE_MOVE] = 26,    [OP_QUEUE_MOVES] = 6,    [OP_UPDATE] = 7,
    [OP_BEGIN_SCOPE] = 8,    [OP_REVERT_SCOPE] = 3,   [OP_END_SCOPE] = 8,
    [OP_ATTACH] = 10,        [OP_DETACH] = 4,         [OP_POSE_BONES] = 5,
    [OP_FLIP_BONES] = 5,     [OP_REPLICATE] = 8,      [OP_SET_PULL_BACK] = 1,
    [OP_SET_FRAME] = 1,      [OP_CLEAR_EVENTS] = 1,   [OP_STEP] = 2,
    [OP_INSPECT] = 6,        [OP_OVERLAP_SHAPE] = 2,  [OP_CAST_SHAPE] = 2,
    [OP_CAST_RAY] = 2,       [OP_NEAR] = 2,           [OP_SET_UNIT] = 1,
    [OP_SET_CHARACTER] = 6,  [OP_WALK] = 50,          [OP_QUEUE_WALK] = 50,
    [OP_QUEUE_WALKS] = 20};

static const style *choose_style(dice *d)
{
    const style *chosen = styles;
    for (size_t rest = roll(d, 100); rest >= chosen->share; chosen++)
        rest -= chosen->share;
    return chosen;
}

// Half of the worlds drop some operations and dwell on others, which makes rare combinations common.
static void choose_weights(generator *g)
{
    static const unsigned factors[] = {0, 0, 1, 1, 1, 10};
    bool skewed = chance(&g->dice, 50);
    for (size_t kind = 0; kind < OPERATION_KINDS; kind++)
        if (usual_weights[kind] > 0 &&
            (g->style->characters > 0 || !is_about_characters((operation_kind)kind)))
            g->weights[kind] =
                usual_weights[kind] * (skewed && kind != OP_MOVE ? PICK(&g->dice, factors) : 1);
}

// The first stays at the origin. Steps and casts then go from one to another.
static void scatter_arenas(generator *g)
{
    static const double distances[] = {1e9, -1e9, 3e10, 1e12, -1e13, 1e14};
    static const ovl_vec3 directions[] = {{1, 0, 0}, {1, 0, 0},  {0, 1, 0},
                                          {0, 0, 1}, {1, -1, 0}, {1, 0.5, -0.25}};
    g->arena_count = 2 + roll(&g->dice, MOST_ARENAS - 1);
    g->extent /= sqrt((double)g->arena_count);
    for (size_t i = 1; i < g->arena_count; i++) {
        double distance = PICK(&g->dice, distances);
        g->arenas[i] = ovl_scale(PICK(&g->dice, directions), distance);
    }
}

generator make_generator(model *m, dice d, const style *wanted)
{
    static const double jitters[] = {0, 0, 1e-12, 1e-6, 1e-4};
    static const ovl_vec3 origins[] = {{1e12, -1e12, 1e9}, {1e12, -1e12, 1e9}, {-3e8, 0, 0}, {2e6, 5e6, 0}};
    generator g = {.dice = d, .spare_dice = {.state = scramble(d.state + 1)}, .model = m};
    g.style = choose_style(&g.dice);
    if (wanted)
        g.style = wanted;
    g.population = g.style->fewest + roll(&g.dice, g.style->most - g.style->fewest + 1);
    g.extent = g.style->spacing * sqrt((double)g.population) / 2;
    g.plain = chance(&g.dice, g.style->plain / 3) ? 100 : g.style->plain;
    g.blocking = 30 * (unsigned)roll(&g.dice, 4);
    g.on_grid = chance(&g.dice, 30);
    g.jitter = PICK(&g.dice, jitters);
    g.unpromising = chance(&g.dice, 25);
    if (chance(&g.dice, 20))
        g.origin = PICK(&g.dice, origins);
    if (chance(&g.dice, g.style->drift_steps > 0 ? 25 : 5))
        scatter_arenas(&g);
    g.geometry_percent = chance(&g.dice, 30) ? 40 : 0;
    g.ignoring_percent = chance(&g.dice, 40) ? 40 : 0;
    g.many_filters = chance(&g.dice, 20);
    dice spare = g.dice; // a roll of the world's own would change the worlds that tests name by seed
    g.upright = chance(&spare, 30);
    choose_weights(&g);
    return g;
}

void allow_arrays(generator *g)
{
    g->uses_arrays = true;
    g->weights[OP_QUEUE_FLIP] = 5;
    g->weights[OP_QUEUE_POSES] = 10;
    g->weights[OP_CREATE_MANY] = 5;
    g->weights[OP_DESTROY_MANY] = 4;
}
