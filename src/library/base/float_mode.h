// The library computes in the default floating-point mode, whatever the host's is: it rounds to nearest, and
// keeps subnormal numbers. A thread that is in that mode already pays only for reading one register.
#pragma once

#include "base/platform.h"

// What to put back at the end of a block. If `mode` is 0, nothing was changed.
typedef struct ovl_mode_switch {
    ovl_float_mode mode;
    ovl_float_mode *hosts; // unless null, it holds the host's mode for as long as the thread is out of it
} ovl_mode_switch;

static inline ovl_mode_switch ovl_leave_hosts_mode(ovl_float_mode *hosts)
{
    ovl_float_mode mode = ovl_get_float_mode();
    if (OVL_UNLIKELY(mode)) {
        ovl_set_float_mode(0);
        if (hosts)
            *hosts = mode;
    }
    return (ovl_mode_switch){mode, hosts};
}

static inline void ovl_return_to_hosts_mode(const ovl_mode_switch *made)
{
    if (OVL_UNLIKELY(made->mode)) {
        ovl_set_float_mode(made->mode);
        if (made->hosts)
            *made->hosts = 0;
    }
}

static inline ovl_mode_switch ovl_visit_hosts_mode(ovl_float_mode *hosts)
{
    ovl_mode_switch made = {*hosts, hosts};
    ovl_return_to_hosts_mode(&made);
    return made;
}

static inline void ovl_end_visit_to_hosts_mode(const ovl_mode_switch *made)
{
    if (OVL_UNLIKELY(made->mode))
        ovl_leave_hosts_mode(made->hosts);
}

// Each of these holds until the end of the block that it is in, however that is left.

// For the first line of a public call that computes, if it calls no handler, hook or scheduler.
#define OVL_USE_DEFAULT_MODE() OVL_USE_DEFAULT_MODE_NOTING(NULL)

// The same, for one that may. It notes the host's mode in `*hosts`, for OVL_USE_HOSTS_MODE.
#define OVL_USE_DEFAULT_MODE_NOTING(hosts) \
    OVL_ON_EXIT(ovl_return_to_hosts_mode) const ovl_mode_switch default_mode = ovl_leave_hosts_mode(hosts)

// For a block that runs the host's code.
#define OVL_USE_HOSTS_MODE(hosts) \
    OVL_ON_EXIT(ovl_end_visit_to_hosts_mode) const ovl_mode_switch hosts_mode = ovl_visit_hosts_mode(hosts)

// For a result that is returned in registers, which the compiler could otherwise leave until after the block.
#define OVL_BEFORE_MODE_ENDS volatile
