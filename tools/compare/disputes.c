#include "compare/disputes.h"

#include <math.h>

void measure_dispute(dispute *open, int64_t frame, double gap, double margin)
{
    bool beyond = fabs(gap) > margin;
    if (beyond && !open->beyond_margin)
        open->first_beyond = frame;
    open->beyond_at_edge = beyond || (open->beyond_margin && open->first_beyond == open->subject.frame);
    open->beyond_margin += beyond;
    open->measured++;
    if (fabs(gap) > fabs(open->widest))
        open->widest = gap;
}

// An engine may have both a margin and a lag, so a dispute is also "a frame apart" if the margin explains all
// but its first or last frame. Frames are counted in the scene if possible, since a table's may go in tens.
static explanation explain_dispute(const dispute *over)
{
    if (over->measured && !over->beyond_margin)
        return WITHIN_MARGIN;
    bool one_frame = over->measured ? over->beyond_margin == 1 && over->beyond_at_edge
                                    : over->last_frame == over->subject.frame;
    return over->caught_up && one_frame ? A_FRAME_APART : UNEXPLAINED;
}

static void list_dispute(dispute_totals *totals, const dispute *over)
{
    int64_t place = totals->counts[UNEXPLAINED];
    for (place = place < MOST_DISPUTES_LISTED ? place : MOST_DISPUTES_LISTED;
         place > 0 && telling_frame(over) < telling_frame(&totals->listed[place - 1]); place--)
        if (place < MOST_DISPUTES_LISTED)
            totals->listed[place] = totals->listed[place - 1];
    if (place < MOST_DISPUTES_LISTED)
        totals->listed[place] = *over;
}

explanation count_dispute(dispute_totals *totals, const dispute *over)
{
    explanation found = explain_dispute(over);
    if (found == UNEXPLAINED)
        list_dispute(totals, over);
    totals->counts[found]++;
    totals->late[over->late] += found == A_FRAME_APART;
    if (over->measured && isfinite(over->widest))
        totals->least_margins[found] = fmax(totals->least_margins[found], fabs(over->widest));
    else
        totals->unforgivable++;
    return found;
}
