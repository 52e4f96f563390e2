// The frames that a world remembers, for queries into the past. A *tick* numbers them, and unlike the frame
// counter it is never set.
//
// A body that is *resting* has no copy: the scene has it as it was at every tick of its rest. Just before it
// changes it *wakes*, and leaves one copy for all those ticks. From then on it is *restless*, and each step
// copies it, until it has been still for a while. So at any tick a solid body is in just one of three places:
// the scene, that tick's sheet of restless bodies, or a later sheet of those that woke.
#pragma once

#include "base/page_times.h"
#include "scene/history/sheet.h"

struct ovl_scene;

// The phases of a slot. Those from OVL_JUMPED up to OVL_RESTING are restless.
enum {
    OVL_ABSENT,   // it is not solid
    OVL_ARRIVING, // it was absent at the last tick, but has been solid since
    OVL_JUMPED,   // since the last tick
    OVL_MOVED,    // likewise; the phases after this count the ticks since it last did

    // Any wait is correct. A query looks in every sheet of woken bodies, so one that moves now and then
    // should not wake each time.
    OVL_RESTING = OVL_MOVED + 10
};

typedef struct ovl_mark {
    uint64_t phase : 8;
    uint64_t is_new : 1; // it is resting, and was never solid before that
    // The row that a restless body last got, or else the tick when its rest or absence began.
    uint64_t number : 55;
} ovl_mark;

static inline bool ovl_is_restless(ovl_mark mark)
{
    return mark.phase >= OVL_JUMPED && mark.phase < OVL_RESTING;
}

// It never changes once its step is over, so a world and its snapshots can hold the same one.
typedef struct ovl_past_frame {
    ovl_sheet restless;
    ovl_sheet woken;         // since the frame before, as they were until then
    atomic_bool has_leavers; // some of the restless then came to rest, or were not solid
    uint64_t earliest_woken; // tick at which any of those was resting
    ovl_memory memory;
    atomic_size_t holds;
} ovl_past_frame;

typedef struct ovl_held_frame {
    ovl_past_frame *frame;
    uint64_t time; // when it came, by the clock of the marks
} ovl_held_frame;

// All zeros is empty.
typedef struct ovl_history {
    OVL_ARRAY(ovl_held_frame) frames; // the oldest first
    uint64_t next_tick;
    OVL_ARRAY(ovl_mark)
    marks; // for each slot that there was at the last tick; none while there are no frames
    ovl_page_times mark_pages;
    ovl_indices arrivals; // the slots that are arriving
    ovl_sheet woken;      // since the last tick, in no order and with no tree
    atomic_bool locked;   // for `woken`
} ovl_history;

static inline uint64_t ovl_first_tick(const ovl_history *history)
{
    return history->next_tick - history->frames.count;
}

static inline const ovl_past_frame *ovl_frame_at(const ovl_history *history, uint64_t tick)
{
    OVL_ASSERT(tick >= ovl_first_tick(history) && tick < history->next_tick);
    return history->frames.items[tick - ovl_first_tick(history)].frame;
}

static inline ovl_mark ovl_mark_of(const ovl_history *history, uint32_t slot)
{
    return slot < history->marks.count ? history->marks.items[slot] : (ovl_mark){.phase = OVL_ABSENT};
}

static inline void ovl_set_mark(ovl_history *history, size_t slot, unsigned phase, uint64_t number)
{
    ovl_will_write(&history->mark_pages, slot);
    history->marks.items[slot] = (ovl_mark){phase & 0xFF, false, number & UINT64_MAX >> 9};
}

// ---- What the scene tells it, in changes.c. Threads may tell of different components at once. ----

// For ovl_will_change_body.
void ovl_stir(struct ovl_scene *scene, uint32_t component);

void ovl_will_jump(struct ovl_scene *scene, uint32_t component);

// These two are for one thread at a time.
void ovl_will_change_solidity(struct ovl_scene *scene, uint32_t component);
void ovl_will_destroy(struct ovl_scene *scene, uint32_t component);

// ---- Frames, in frames.c ----

// Adds an empty frame, and gives the next tick to it. The oldest goes if there would be more than `most`.
// Null if memory ran out.
ovl_past_frame *ovl_add_frame(ovl_history *history, ovl_memory *memory, size_t most);

// Passes on to a scene's memory what a frame's own has counted while it was filled.
void ovl_close_frame(ovl_past_frame *frame, ovl_memory *memory);

// Forgets all but the latest `kept` frames.
void ovl_shorten_history(ovl_history *history, ovl_memory *memory, size_t kept);

// Copies what scene/copy.c does not: the frames and the woken bodies. `written` is whichever of the two has
// changed since they were equal, at `time`. False, with `to` as it was, if its memory ran out.
bool ovl_copy_history(ovl_history *to, ovl_memory *memory, const ovl_history *from,
                      const ovl_history *written, uint64_t time);

// The bytes that those have in use, and that the frames hold from their allocator.
size_t ovl_history_size(const ovl_history *history);
uint64_t ovl_frames_bytes(const ovl_history *history);

// ---- Making frames, in remember.c ----

// As a step ends.
void ovl_remember(struct ovl_scene *scene, ovl_workers *workers, ovl_sheet_room *room);

// For a loaded scene, in this order. At first every component has always been as it is. Others are given in
// the order of their slots, with a body for each frame and then for the present.
void ovl_begin_loading_history(struct ovl_scene *scene, size_t frames);
void ovl_load_past(struct ovl_scene *scene, uint32_t component, const ovl_past_body *bodies);
void ovl_end_loading_history(struct ovl_scene *scene);
