#include "compare/by_state.h"

#include <math.h>

static void offer_dispute(comparison *compared, const dispute *about, bool minor)
{
    difference found = {
        .kind = LINKS_DIFFER, .subject = about->subject, .linked_in = about->linked_in, .minor = minor};
    found.subject.frame = telling_frame(about);
    for (int t = 0; t < TRACE_COUNT; t++) {
        found.events[t] = found.subject;
        found.events[t].line = about->line[t];
    }
    keep_first(compared, &found);
}

static void judge_closed(comparison *compared)
{
    for (size_t i = 0; i < compared->links.closed.count; i++) {
        const dispute *over = &compared->links.closed.items[i];
        explanation found = count_dispute(&compared->disputes, over);
        if (found != WITHIN_MARGIN)
            offer_dispute(compared, over, found == A_FRAME_APART);
    }
}

void judge_disputes(comparison *compared, const dispute *opened)
{
    // With no margin, a dispute is sure to count, so its lines can be kept before they scroll away.
    if (opened && compared->options->margin < 0)
        offer_dispute(compared, opened, true);
    judge_closed(compared);
}

static void measure_open(comparison *compared)
{
    scene_replay *played = &compared->measuring;
    for (size_t i = 0; i < compared->links.pairs.count; i++) {
        dispute *open = compared->links.pairs.items[i].dispute;
        if (!open || open->subject.frame > played->frame)
            continue;
        sighting seen = look_at(played, &open->subject);
        measure_dispute(open, played->frame, seen.measured ? seen.gap : INFINITY, compared->options->margin);
    }
}

// The scene is played only while there is a dispute, and may then be found a frame ahead of the traces.
bool measure_disputes(comparison *compared, int64_t next_frame, problem *why)
{
    scene_replay *played = &compared->measuring;
    while (played->scene && compared->links.open_disputes) {
        if (played->frame_ended) {
            if (played->frame >= next_frame)
                return true;
            measure_open(compared);
            played->frame_ended = false;
        }
        input_state state = play_batch(played, NULL, why);
        if (state != INPUT_READY)
            return state == INPUT_DONE;
    }
    return true;
}

bool finish_disputes(comparison *compared, problem *why)
{
    if (!measure_disputes(compared, INT64_MAX, why))
        return false;
    close_open_disputes(&compared->links);
    judge_closed(compared);
    return true;
}
