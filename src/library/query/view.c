#include "query/view.h"

#include "scene/checks.h"

ovl_status ovl_view_at(ovl_view *view, ovl_instant at, ovl_refusal *why)
{
    if (!isgreaterequal(at.fraction, 0) || !isless(at.fraction, 1))
        return OVL_REFUSE(why, OVL_ERROR_INVALID_NUMBER,
                          "the fraction of a frame is not at least 0 and below 1");
    const ovl_history *history = &view->scene->history;
    if (history->frames.count == 0)
        return OVL_REFUSE(why, OVL_ERROR_NOT_REMEMBERED, "no frame is remembered: %s",
                          view->scene->settings.history ? "no step has ended yet"
                                                        : "the world's history is 0");
    long long first = view->scene->settings.frame - (int64_t)history->frames.count;
    long long last = view->scene->settings.frame - 1;
    if (at.frame < first || at.frame > last - (at.fraction > 0))
        return OVL_REFUSE(why, OVL_ERROR_NOT_REMEMBERED,
                          "%sframe %lld is not remembered: only frames %lld to %lld are",
                          at.fraction > 0 ? "the time after " : "", (long long)at.frame, first, last);
    view->is_past = true;
    view->time = (ovl_past_time){ovl_first_tick(history) + (uint64_t)(at.frame - first), at.fraction};
    return OVL_OK;
}

ovl_status ovl_narrow_view(ovl_view *view, const ovl_query_filter *filter, ovl_refusal *why)
{
    if (!filter)
        return OVL_OK;
    ovl_query_filter read = ovl_default_query_filter();
    if (filter->size == sizeof read)
        read = *filter;
    else
        OVL_TRY(ovl_read_def(why, &read, filter));
    if (view->lone) {
        view->each_triangle = read.each_triangle;
        return OVL_OK;
    }
    if (read.trace_channel >= OVL_CHANNEL_COUNT || (unsigned)read.least_response > OVL_BLOCK)
        return OVL_REFUSE(why, OVL_ERROR_INVALID_ARGUMENT,
                          "the trace channel or the least response is unknown");
    OVL_TRY(ovl_check_list(why, read.ignore, read.ignore_count, "ignore"));

    if (!ovl_is_null(read.blockers_of.index, read.blockers_of.generation)) {
        if (!ovl_is_component(view->scene, read.blockers_of))
            return OVL_REFUSE(why, OVL_ERROR_STALE_HANDLE, "blockers_of names a destroyed component");
        *view = ovl_view_of_blockers(view, read.blockers_of.index, NULL, 0);
    }
    view->channels &= read.channels;
    view->meeting = read.least_response >= OVL_OVERLAP ? 1U << read.trace_channel : view->meeting;
    view->blocking = read.least_response == OVL_BLOCK ? 1U << read.trace_channel : 0;
    view->each_triangle = read.each_triangle;
    view->ignore = read.ignore;
    view->ignore_count = read.ignore_count;
    return read.at ? ovl_view_at(view, *read.at, why) : OVL_OK;
}
