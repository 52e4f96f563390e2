#include "compare/comparison.h"

static bool leads(const difference *found, const difference *kept)
{
    const event *a = &found->subject, *b = &kept->subject;
    if (found->minor != kept->minor)
        return kept->minor;
    return a->frame != b->frame
               ? a->frame < b->frame
               : a->place[EXPECTED] + a->place[ACTUAL] < b->place[EXPECTED] + b->place[ACTUAL];
}

void keep_first(comparison *compared, const difference *found)
{
    if (compared->first.kind != NO_DIFFERENCE &&
        (compared->options->mode != BY_STATE || !leads(found, &compared->first)))
        return;
    compared->first = *found;
    for (int t = 0; t < TRACE_COUNT; t++) {
        const event *shown = found->events[t].line ? &found->events[t] : &found->subject;
        choose_excerpt(&compared->traces[t].excerpt, shown->place[t]);
    }
}
