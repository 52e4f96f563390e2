#include "base/refusal.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>

// No struct will grow this large, so a larger size was never set.
enum {
    LARGEST_DEF = 4096
};

void ovl_explain(ovl_refusal *why, const char *format, ...)
{
    if (!why)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why->message, sizeof why->message, format, arguments);
    va_end(arguments);
}

ovl_status ovl_read_def(ovl_refusal *why, void *def, const void *given)
{
    if (!given)
        return OVL_REFUSE(why, OVL_ERROR_INVALID_ARGUMENT, "the definition is null");
    uint32_t known, size;
    memcpy(&known, def, sizeof known);
    memcpy(&size, given, sizeof size);
    if (size < sizeof size || size > LARGEST_DEF)
        return OVL_REFUSE(why, OVL_ERROR_INVALID_ARGUMENT,
                          "the struct's size is not set: start from its ovl_default_ function");
    for (size_t at = known; at < size; at++)
        if (((const unsigned char *)given)[at])
            return OVL_REFUSE(why, OVL_ERROR_UNSUPPORTED,
                              "the struct uses fields from a later release than %s", ovl_version());
    memcpy(def, given, ovl_smaller(known, size));
    return OVL_OK;
}

void ovl_write_sized(void *out, size_t size, const void *full, size_t full_size)
{
    size_t filled = ovl_smaller(size, full_size);
    memset(out, 0, size);
    memcpy(out, full, filled);
    if (filled >= sizeof(uint32_t))
        memcpy(out, &(uint32_t){(uint32_t)filled}, sizeof(uint32_t));
}
