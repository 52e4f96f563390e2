// Refusing what a caller gave, with the reason. Wherever `why` is null, only the status is given.
#pragma once

#include "base/platform.h"

#include <overlap/geometry.h>

// Passes a refusal on.
#define OVL_TRY(call)              \
    do {                           \
        ovl_status tried = (call); \
        if (tried != OVL_OK)       \
            return tried;          \
    } while (0)

OVL_COLD OVL_PRINTF(2, 3) void ovl_explain(ovl_refusal *why, const char *format, ...);

// Evaluates to `status`. As a macro, it lets analysers see that the result is not OVL_OK.
#define OVL_REFUSE(why, status, ...) (ovl_explain(why, __VA_ARGS__), status)

// The same, with the status's own message.
static inline ovl_status ovl_refuse_plainly(ovl_refusal *why, ovl_status status)
{
    return OVL_REFUSE(why, status, "%s", ovl_status_message(status));
}

// That a list with items is not null. `what` names it in the message.
static inline ovl_status ovl_check_list(ovl_refusal *why, const void *items, size_t count, const char *what)
{
    return items || count == 0 ? OVL_OK : OVL_REFUSE(why, OVL_ERROR_INVALID_ARGUMENT, "%s is null", what);
}

// Lays the caller's struct over `def`, which holds the defaults. Both begin with their size.
// New fields go after a struct's old size, never into its padding.
ovl_status ovl_read_def(ovl_refusal *why, void *def, const void *given);

// Gives the caller as much of `full` as fits in `size` bytes, and zeros for what it lacks.
void ovl_write_sized(void *out, size_t size, const void *full, size_t full_size);
