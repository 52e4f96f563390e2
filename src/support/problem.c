#include "support/problem.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void write_from(problem *why, size_t start, const char *format, va_list arguments)
{
    char text[sizeof why->text]; // apart from `why`, which the arguments may point into
    vsnprintf(text, sizeof text - start, format, arguments);
    for (char *at = text; *at; at++)
        if (((unsigned char)*at < ' ' && *at != '\n') || *at == '\x7f')
            *at = '?';
    memcpy(why->text + start, text, strlen(text) + 1);
}

bool fail(problem *why, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_from(why, 0, format, arguments);
    va_end(arguments);
    return false;
}

bool append(problem *why, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_from(why, strlen(why->text), format, arguments);
    va_end(arguments);
    return false;
}

void append_option(problem *why, const char *option, const char *value)
{
    bool plain = true;
    for (const char *at = value; *at; at++)
        plain = plain && (isalnum((unsigned char)*at) || strchr("_-+.,=/:", *at));
    append(why, "%s %s", option, plain ? "" : "'");
    for (const char *at = value; *at; at++)
        append(why, *at == '\'' ? "'\\'%c" : "%c", *at);
    append(why, "%s", plain ? "" : "'");
}

bool locate(problem *why, const char *file, int64_t line)
{
    return fail(why, "%s:%" PRId64 ": %s", file, line, why->text);
}
