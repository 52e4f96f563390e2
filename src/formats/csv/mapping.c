#include "formats/csv/mapping.h"

#include "formats/csv/headings.h"
#include "formats/csv/splitter.h"
#include "support/memory.h"
#include "support/numbers.h"
#include "support/text.h"

#include <string.h>
#include <strings.h>

bool parse_source(const char *text, const char *option, source *parsed, problem *why)
{
    int64_t position;
    bool by_position = parse_integer(text, &position);
    if (by_position && (position < 1 || position > MAX_FIELDS))
        return fail(why, "%s counts positions from 1 to %d, so there is no column %.80s", option, MAX_FIELDS,
                    text);
    *parsed = (source){text, by_position ? (size_t)position - 1 : NO_FIELD, .chosen = true};
    return true;
}

static bool fail_for_role(const mapping *map, const char *name, problem *why)
{
    fail(why, "%s cannot map \"%.80s\"; before each = goes one of", map->option, name);
    for (size_t role = 0; role < map->role_count; role++)
        append(why, "%s %s", role ? "," : "", map->roles[role]);
    return append(why, "%s", suggest(name, map->roles, map->role_count).text);
}

static bool parse_part(mapping *map, char *part, problem *why)
{
    const char *name = trim(strsep(&part, "="));
    size_t role = 0;
    while (role < map->role_count && !same_heading(name, map->roles[role]))
        role++;
    if (!part || !*(part = trim(part)))
        return fail(why, "%s wants parts like ROLE=HEADING or ROLE=3, not \"%.80s\"", map->option, name);
    if (role == map->role_count)
        return fail_for_role(map, name, why);
    source *from = &map->sources[role];
    if (from->chosen || from->refused)
        return fail(why, "%s gives %s twice", map->option, map->roles[role]);
    from->refused = strcasecmp(part, "none") == 0;
    return from->refused || parse_source(part, map->option, from, why);
}

void forget_role(mapping *map, size_t role)
{
    map->sources[role] = (source){.heading = map->roles[role], .position = NO_FIELD};
}

bool parse_mapping(mapping *map, const char *typed, problem *why)
{
    for (size_t role = 0; role < map->role_count; role++)
        forget_role(map, role);
    map->text = typed ? copy_text(typed) : NULL;
    for (char *rest = map->text; rest;)
        if (!parse_part(map, strsep(&rest, ","), why))
            return false;
    return true;
}

void append_mapping(problem *message, const mapping *map)
{
    problem value = {""};
    for (size_t role = 0; role < map->role_count; role++) {
        const source *from = &map->sources[role];
        if (!from->chosen && !from->refused)
            continue;
        append(&value, "%s%s=", value.text[0] ? "," : "", map->roles[role]);
        if (from->position != NO_FIELD)
            append(&value, "%zu", from->position + 1);
        else
            append(&value, "%s", from->refused ? "none" : from->heading);
    }
    append_option(message, map->option, value.text);
}
