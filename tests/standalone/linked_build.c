// Stands in for the loader of other builds, which needs more than libc. The linked build has every call.
#include "bench/builds/loader.h"

bool has_optional_call(const char *name)
{
    (void)name;
    return true;
}
