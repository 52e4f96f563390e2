// Asks a question on every thread of a team. It hangs unless that many threads really run at once.
#pragma once

#include "threads/workers.h"

typedef struct roll_call {
    bool (*question)(void);
    uint32_t expected;
    atomic_uint present, ayes;
} roll_call;

// The counts are relaxed so that a race planted in the question stays a race.
static inline void answer_roll_call(void *job, ovl_range range)
{
    (void)range;
    roll_call *self = job;
    atomic_fetch_add_explicit(&self->present, 1, memory_order_relaxed);
    while (atomic_load_explicit(&self->present, memory_order_relaxed) < self->expected)
        ovl_nap();
    atomic_fetch_add_explicit(&self->ayes, self->question(), memory_order_relaxed);
}

// Returns how many said yes.
static inline uint32_t ask_every_worker(ovl_workers *workers, bool (*question)(void))
{
    roll_call call = {question, workers->threads, 0, 0};
    ovl_for_tasks(workers, workers->threads, true, answer_roll_call, &call);
    return call.ayes;
}
