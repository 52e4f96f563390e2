// Holding frames. Scenes with the same allocator share them, and any others have copies.
#include "scene/history/history.h"

static ovl_past_frame *create_frame(ovl_memory *owner)
{
    ovl_memory memory;
    ovl_memory_init(&memory, &owner->hook);
    ovl_past_frame *frame = ovl_allocate(&memory, sizeof *frame);
    if (frame)
        *frame = (ovl_past_frame){.memory = memory, .holds = 1};
    else
        owner->failed = true;
    return frame;
}

static void release_frame(ovl_past_frame *frame)
{
    if (atomic_fetch_sub_explicit(&frame->holds, 1, memory_order_acq_rel) > 1)
        return;
    ovl_free_sheet(&frame->memory, &frame->restless);
    ovl_free_sheet(&frame->memory, &frame->woken);
    ovl_memory memory = frame->memory;
    ovl_release(&memory, frame, sizeof *frame);
}

static void drop_oldest(ovl_history *history, size_t count)
{
    ovl_held_frame *frames = history->frames.items;
    for (size_t i = 0; i < count; i++)
        release_frame(frames[i].frame);
    history->frames.count -= count;
    if (count > 0)
        memmove(frames, frames + count, history->frames.count * sizeof *frames);
}

// The oldest frame, emptied, unless another scene holds it.
static ovl_past_frame *take_oldest(ovl_history *history)
{
    ovl_past_frame *frame = history->frames.items[0].frame;
    if (atomic_load_explicit(&frame->holds, memory_order_acquire) > 1)
        return NULL;
    frame->holds++;
    ovl_empty_sheet(&frame->memory, &frame->restless);
    ovl_empty_sheet(&frame->memory, &frame->woken);
    return frame;
}

ovl_past_frame *ovl_add_frame(ovl_history *history, ovl_memory *memory, size_t most)
{
    OVL_ASSERT(most > 0 && history->frames.count <= most);
    bool is_full = history->frames.count == most;
    ovl_past_frame *frame = is_full ? take_oldest(history) : NULL;
    drop_oldest(history, is_full);
    if (!frame && OVL_RESERVE_MORE(memory, history->frames, 1))
        frame = create_frame(memory);
    if (!frame)
        return NULL;
    frame->earliest_woken = UINT64_MAX;
    frame->has_leavers = false;
    history->frames.items[history->frames.count++] = (ovl_held_frame){frame, history->mark_pages.now};
    history->next_tick++;
    return frame;
}

void ovl_close_frame(ovl_past_frame *frame, ovl_memory *memory)
{
    memory->allocations += frame->memory.allocations;
    frame->memory.allocations = 0;
    if (ovl_failed(&frame->memory))
        memory->failed = true;
}

void ovl_shorten_history(ovl_history *history, ovl_memory *memory, size_t kept)
{
    drop_oldest(history, history->frames.count - ovl_smaller(kept, history->frames.count));
    if (kept > 0)
        return;
    ovl_array_free(memory, &history->frames.raw);
    ovl_array_free(memory, &history->marks.raw);
    ovl_array_free(memory, &history->arrivals.raw);
    ovl_free_sheet(memory, &history->woken);
}

// Null if memory ran out.
static ovl_past_frame *share_frame(ovl_past_frame *frame, ovl_memory *memory)
{
    const ovl_allocator *own = &frame->memory.hook, *wanted = &memory->hook;
    if (own->allocate == wanted->allocate && own->release == wanted->release &&
        own->context == wanted->context) {
        atomic_fetch_add_explicit(&frame->holds, 1, memory_order_relaxed);
        return frame;
    }
    ovl_past_frame *copy = create_frame(memory);
    if (!copy)
        return NULL;
    bool has_room = ovl_reserve_sheet(&copy->memory, &copy->restless, &frame->restless) &&
                    ovl_reserve_sheet(&copy->memory, &copy->woken, &frame->woken);
    ovl_close_frame(copy, memory);
    if (!has_room) {
        release_frame(copy);
        return NULL;
    }
    ovl_copy_sheet(&copy->restless, &frame->restless);
    ovl_copy_sheet(&copy->woken, &frame->woken);
    copy->has_leavers = frame->has_leavers;
    copy->earliest_woken = frame->earliest_woken;
    return copy;
}

// Whether a history has had its frame for a tick since before `time`.
static bool has_had(const ovl_history *history, uint64_t tick, uint64_t time)
{
    return tick >= ovl_first_tick(history) && tick < history->next_tick &&
           history->frames.items[tick - ovl_first_tick(history)].time < time;
}

bool ovl_copy_history(ovl_history *to, ovl_memory *memory, const ovl_history *from,
                      const ovl_history *written, uint64_t time)
{
    size_t old = to->frames.count, count = from->frames.count;
    if (!OVL_RESERVE_MORE(memory, to->frames, count) || !ovl_reserve_sheet(memory, &to->woken, &from->woken))
        return false;
    for (size_t i = 0; i < count; i++) {
        uint64_t tick = ovl_first_tick(from) + i;
        ovl_held_frame held = has_had(written, tick, time)
                                  ? to->frames.items[tick - ovl_first_tick(to)]
                                  : (ovl_held_frame){from->frames.items[i].frame, to->mark_pages.now};
        held.frame = share_frame(held.frame, memory);
        if (!held.frame) {
            while (i-- > 0)
                release_frame(to->frames.items[old + i].frame);
            return false;
        }
        to->frames.items[old + i] = held;
    }
    to->frames.count += count;
    drop_oldest(to, old);
    to->next_tick = from->next_tick;
    ovl_copy_sheet(&to->woken, &from->woken);
    return true;
}

size_t ovl_history_size(const ovl_history *history)
{
    size_t size = ovl_sheet_size(&history->woken);
    for (size_t i = 0; i < history->frames.count; i++) {
        const ovl_past_frame *frame = history->frames.items[i].frame;
        size += sizeof *frame + ovl_sheet_size(&frame->restless) + ovl_sheet_size(&frame->woken);
    }
    return size;
}

uint64_t ovl_frames_bytes(const ovl_history *history)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < history->frames.count; i++)
        bytes += history->frames.items[i].frame->memory.bytes;
    return bytes;
}
