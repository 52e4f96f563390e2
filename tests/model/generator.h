// Invents operations, looking at the model to make most of them matter.
#pragma once

#include "dice.h"
#include "model.h"

typedef enum style_kind {
    STYLE_TINY,   // a handful of components, on top of each other
    STYLE_BUSY,   // a few dozen
    STYLE_SQUADS, // drifting hierarchies of all shapes
    STYLE_FLOCK,  // hundreds of drifting flat boxes and spheres
    STYLE_GIANT,  // a flock, partly inside huge triggers
    STYLE_BRAWL,  // a dozen, many of them characters, to which anything may happen
    STYLE_TOWN,   // characters that walk on drifting ground, step after step
    STYLE_HORDE,  // a flock of thousands; slow, so only on request
    STYLES
} style_kind;

typedef struct style {
    const char *name;
    unsigned share; // of all worlds, in percent
    size_t fewest, most;
    double spacing;     // the side of the square that each component has to itself
    unsigned plain;     // percent of components that are unrotated boxes and spheres with no parent
    size_t operations;  // in all; or, if it drifts, the most between two steps
    size_t drift_steps; // steps of small queued moves
    ident giants;
    unsigned characters; // percent of components
} style;

extern const style styles[STYLES];

enum {
    MOST_ARENAS = 3
};

typedef struct generator {
    dice dice;
    dice spare_dice; // for what came later, since more rolls would change the worlds that tests name by seed
    model *model;
    const style *style;
    size_t population;
    ovl_vec3 origin;
    ovl_vec3 arenas[MOST_ARENAS]; // crowds far apart, from the origin
    size_t arena_count;
    double extent;               // of each
    unsigned geometry_percent;   // of the shapes that are not plain
    unsigned ignoring_percent;   // of the filters
    bool many_filters;           // hardly any two are alike
    ovl_geometry *geometries[6]; // made when first wanted
    unsigned plain;              // the style's percentage, or 100 in a world that never has anything else
    unsigned blocking;           // percent of filters that block everything
    bool on_grid;                // sizes and places are round numbers, so that shapes touch exactly
    bool upright;                // most rotations are only headings, as in a game
    double jitter;               // on a grid: how far some numbers miss it, to make touching a close call
    bool unpromising;            // silent updates and callers' lists are allowed
    bool uses_arrays;
    unsigned weights[OPERATION_KINDS];
    ident giant;    // the newest
    ident focus[2]; // the sides of the notification being handled, or recent subjects
} generator;

// values.c
double random_length(generator *g, double low, double high);
ovl_vec3 random_offset(generator *g, double reach);
ovl_vec3 random_place(generator *g);
ovl_quat random_rotation(generator *g);
ovl_transform random_transform(generator *g, ovl_vec3 position);
ovl_shape random_shape(generator *g, bool plain);
ovl_filter random_filter(generator *g);
double random_unit(generator *g);
// Makes one of the operation's values invalid, if it has any.
void spoil(generator *g, operation *op);

// looking_back.c
size_t random_history(generator *g);
// Sends that share of queries into the past.
void maybe_look_back(generator *g, operation *op, unsigned percent);
// Such a query, or now and then a new length for the history.
operation invent_look_back(generator *g);

// arrays.c
operation invent_arrays(generator *g, operation_kind kind);
operation invent_creations(generator *g, size_t most);
void spoil_arrays(generator *g, operation *op);

// styles.c: has the world make calls on whole arrays, and queue flips.
void allow_arrays(generator *g);

// geometries.c
const ovl_geometry *random_geometry(generator *g);
void release_geometries(generator *g);

// characters.c
operation invent_ground(generator *g, bool whole_floor);
operation invent_capsule(generator *g);
void invent_settings(generator *g, operation *op);
void invent_walk(generator *g, operation *op);
ovl_walk_def random_walk(generator *g, ovl_vec3 velocity);
// An empty bulk walk.
operation start_bulk_walk(generator *g);
// To a walk of any kind.
void add_walk(generator *g, operation *op, ident component, ovl_walk_def def);
void spoil_character(generator *g, operation *op);

typedef bool preference(const model *m, const model_component *c);

// generator.c
generator make_generator(model *m, dice d, const style *wanted);
// The first that suits from a random start, but now and then any, even a destroyed one.
ident find_component(generator *g, preference *suits);
ident random_component(generator *g);
size_t room_left(const generator *g); // for more components
operation invent(generator *g, operation_kind kind);
operation invent_any(generator *g);
operation invent_giant(generator *g);
void narrow_if_floats(const operation *op, double *const *numbers, size_t count);
// An empty bulk move.
operation start_bulk_move(generator *g, uint32_t parts);
void add_bulk_move(generator *g, operation *op, ident component, ovl_transform transform);

static inline bool has_room(const generator *g)
{
    return room_left(g) > 0;
}

// plot.c: the whole life of a world. `take_turn` returns false to end it early.
typedef bool turn_taker(void *context, const operation *op);
void run_plot(generator *g, turn_taker *take_turn, void *context);
