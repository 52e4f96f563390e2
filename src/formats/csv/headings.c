#include "formats/csv/headings.h"

#include "support/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static const char *skip_spacing(const char *text)
{
    for (;; text++) {
        if (strncmp(text, "\xc2\xa0", 2) == 0) // a no-break space
            text++;
        else if (!*text || !strchr(" \t\n_-", *text))
            return text;
    }
}

bool same_heading(const char *a, const char *b)
{
    for (;; a++, b++) {
        a = skip_spacing(a);
        b = skip_spacing(b);
        if (!*a || tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return !*a && !*b;
    }
}

// With no bracket or slash to mark it, only a well-known word is a unit: "x_max" has none.
static char *find_bare_unit(char *name)
{
    static const char *const units[] = {"m", "cm", "mm",  "um",  "km",  "px",      "ft",     "yd",
                                        "s", "ms", "sec", "deg", "rad", "degrees", "radians"};
    size_t end = strlen(name);
    while (end && name[end - 1] == '.') // R makes "x..m." of "x (m)"
        name[--end] = '\0';
    size_t start = end;
    while (start && isalpha((unsigned char)name[start - 1]))
        start--;
    for (size_t i = 0; start > 1 && i < COUNT_OF(units); i++)
        if (strcasecmp(name + start, units[i]) == 0 && strchr(" _.", name[start - 1]))
            return name + start - 1;
    return NULL;
}

heading_parts split_heading(const char *heading)
{
    heading_parts parts = {"", ""};
    snprintf(parts.name, sizeof parts.name, "%s", heading);
    char *mark = strpbrk(parts.name, "([/");
    if (mark && *mark == '/' &&
        (isdigit((unsigned char)mark[1]) || mark[1] == '_')) // a path, as in "car/0/_x"
        mark = NULL;
    mark = mark ? mark : find_bare_unit(parts.name);
    if (mark) {
        snprintf(parts.unit, sizeof parts.unit, "%.*s", (int)strcspn(mark + 1, ")]"), mark + 1);
        do
            *mark = '\0';
        while (mark > parts.name && strchr(" .", *--mark));
    }
    return parts;
}

int resemblance(const char *heading, const char *patterns)
{
    char plain[HEADING_ROOM], pattern[HEADING_ROOM];
    heading_parts parts = split_heading(heading);
    size_t length = 0;
    for (const char *at = parts.name; *at; at++)
        if (isalnum((unsigned char)*at))
            plain[length++] = (char)tolower((unsigned char)*at);
    plain[length] = '\0';

    for (int place = 0; *patterns; place++) {
        length = strcspn(patterns, " ");
        snprintf(pattern, sizeof pattern, "%.*s", (int)length, patterns);
        if (fnmatch(pattern, plain, 0) == 0)
            return place;
        patterns += length + (patterns[length] == ' ');
    }
    return -1;
}
