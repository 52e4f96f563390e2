// Plays a script on the engine, through the public API, and stops at the first difference.
#pragma once

#include "dice.h"
#include "script.h"

// Choices that must make no difference to events.
typedef struct host {
    uint32_t threads, parallel_grain;
    ovl_simd simd;
    bool openmp; // off: a scheduler runs the tasks one at a time, shuffled
    ovl_allocator allocator;
} host;

// A bulk creation in progress.
typedef struct creation {
    const call *made;
    ovl_component *handles;
    size_t adopted; // entries
    struct creation *outer;
} creation;

typedef struct player {
    const script *script;
    FILE *report; // where a difference is described; may be null
    ovl_world *world;
    ovl_component *components; // by number
    ovl_actor *actors;
    dice shuffle;
    size_t calls_per_reset; // of the broadphase, on average; 0 for none
    size_t resets[2];       // outside and inside callbacks

    size_t cursor, end; // in the script's cues
    turn last_step;     // whose array the engine should still be showing
    const call *creating;
    ovl_component created;
    creation *creations; // the innermost

    // If set, running out of memory is expected. This is called each time; then the call is repeated
    // if it had no effect, and otherwise the turn is abandoned.
    void (*on_out_of_memory)(void *context, bool world_failed);
    void *context;
    bool differed, abandoned;
} player;

// player.c
player make_player(arena *memory, const script *s, FILE *report, uint64_t seed);
ovl_status create_world_for(player *p, const host *h, ovl_world **world);
bool play_turn(player *p, size_t index);
// Also compares the state hash with the one recorded.
bool replay_turn(player *p, size_t index);
// Makes `world` the one to play on.
ovl_status restore_into(player *p, ovl_world *world, const ovl_snapshot *snapshot);
// Returns `holds`, and reports the first time that it is false.
__attribute__((format(printf, 3, 4))) bool require(player *p, bool holds, const char *format, ...);
void adopt_created(player *p);
// `actor` is NOBODY unless that is new too.
void adopt_component(player *p, ident id, ident actor, ovl_component handle);
void adopt_actor(player *p, ident id, ovl_actor actor);

static inline ovl_component component_handle(const player *p, ident id)
{
    return id == NOBODY ? (ovl_component){0} : p->components[id];
}

static inline ovl_actor actor_handle(const player *p, ident id)
{
    return id == NOBODY ? (ovl_actor){0} : p->actors[id];
}

// fast_paths.c
void throw_broadphase_away(ovl_world *world);

// player_calls.c
ovl_actor *actor_handles(const player *p, const ident_list *list);                   // for the caller to free
ovl_component_def component_def_of(const player *p, const operation *op);            // likewise its `ignores`
void *bulk_numbers(const operation *op, size_t count, size_t width, size_t *stride); // likewise
void fill_row(const operation *op, void *numbers, size_t row, const double *values, size_t width);
ovl_status call_engine(player *p, const call *made);

// player_arrays.c
ovl_status call_with_arrays(player *p, const call *made);
void adopt_many(player *p);
void check_arrays(player *p, size_t components, size_t links);

// player_queries.c
ovl_status call_query(player *p, const call *made);

// player_checks.c
bool is_component(const player *p, ovl_component handle, ident id);
bool is_actor(const player *p, ovl_actor handle, ident id);
bool same_transform(const ovl_transform *a, const ovl_transform *b);
void check_event(player *p, const ovl_event *event, const ovl_contact *contact, const model_event *expected);
void check_events(player *p, ovl_events events, size_t first, size_t first_unchecked, size_t end);
void check_hit(player *p, const ovl_hit *hit, const meeting *expected);
void check_view(player *p, const component_view *expected);
