// Where each frame's time goes, by phase and by kind of call. `profile`, `bench` and `tune` all keep this
// account.
#pragma once

#include "bench/measure/replay.h"

// A zone's time is its own: that of the zones within it is theirs.
typedef struct charge {
    double seconds, parallel_seconds;
    uint32_t count;
} charge;

typedef struct ledger_frame {
    int64_t number;
    ARRAY(charge) charges; // by entry, as far as the last that it has
} ledger_frame;

enum {
    UNNAMED_ENTRY = 0
};

// Start from zeros.
typedef struct ledger {
    ARRAY(ovl_zone) entries;
    ARRAY(ledger_frame) frames;
    uint32_t replays;
    uint32_t threads_used; // after the first frame
} ledger;

// Replays an input through Overlap. Each charge keeps the least that any replay has given it: the machine
// only ever adds time, and seldom in the same place twice.
bool add_replay(ledger *account, recipe how, problem *why);

void free_ledger(ledger *owned);

// The first frame builds the world, and so counts only if there is no other.
static inline size_t first_counted_frame(const ledger *account)
{
    return account->frames.count > 1;
}

static inline charge charge_in(const ledger_frame *frame, size_t entry)
{
    return entry < frame->charges.count ? frame->charges.items[entry] : (charge){0};
}

double milliseconds_of(const ledger_frame *frame);

// Over the counted frames, costliest first. `total` gets their sum. The caller frees the list.
expense_list list_expenses(const ledger *account, expense *total);
