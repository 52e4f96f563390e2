#include "support/problem.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

bool fail(problem *why, const char *format, ...)
{
    problem message;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message.text, sizeof message.text, format, arguments);
    va_end(arguments);

    for (char *at = message.text; *at; at++)
        if (((unsigned char)*at < ' ' && *at != '\n') || *at == '\x7f')
            *at = '?';
    *why = message;
    return false;
}

bool locate(problem *why, const char *file, int64_t line)
{
    return fail(why, "%s:%" PRId64 ": %s", file, line, why->text);
}
