#include "query/view.h"

#include "scene/checks.h"

ovl_status ovl_narrow_view(ovl_view *view, const ovl_query_filter *filter)
{
    if (!filter)
        return OVL_OK;
    ovl_query_filter read = ovl_default_query_filter();
    OVL_TRY(ovl_read_def(NULL, &read, filter));
    if (read.trace_channel >= OVL_CHANNEL_COUNT || (unsigned)read.least_response > OVL_BLOCK)
        return OVL_ERROR_INVALID_ARGUMENT;
    OVL_TRY(ovl_check_list(NULL, read.ignore, read.ignore_count, "ignore"));

    if (!ovl_is_null(read.blockers_of.index, read.blockers_of.generation)) {
        if (!ovl_is_component(view->scene, read.blockers_of))
            return OVL_ERROR_STALE_HANDLE;
        *view = ovl_view_of_blockers(view, read.blockers_of.index, NULL, 0);
    }
    view->channels &= read.channels;
    view->meeting = read.least_response >= OVL_OVERLAP ? 1U << read.trace_channel : view->meeting;
    view->blocking = read.least_response == OVL_BLOCK ? 1U << read.trace_channel : 0;
    view->ignore = read.ignore;
    view->ignore_count = read.ignore_count;
    return OVL_OK;
}
