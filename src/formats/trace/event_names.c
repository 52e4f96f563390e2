#include "formats/trace/event_names.h"

#include "formats/csv/headings.h"
#include "support/text.h"

#include <strings.h>

static const char ignore[] = "ignore";

static bool parse_part(event_names *names, char *part, problem *why)
{
    const char *label = trim(strsep(&part, "="));
    if (!part || !*(part = trim(part)))
        return fail(why, "--event-names wants parts like begin=entered, not \"%.80s\"", label);
    trace_kind kind = 0;
    while (kind < TRACE_KIND_COUNT && !same_heading(label, trace_kind_names[kind]))
        kind++;
    if (kind == OTHER_EVENT && !same_heading(label, ignore))
        return fail(
            why,
            "--event-names cannot map \"%.80s\"; before each = goes a kind of event, such as begin or "
            "end, or ignore",
            label);
    for (size_t i = 0; i < names->given.count; i++)
        if (strcmp(names->given.items[i].name, part) == 0)
            return fail(why, "--event-names gives \"%.80s\" twice", part);
    array_push(&names->given, (event_name){part, kind});
    return true;
}

bool parse_event_names(event_names *names, const char *typed, problem *why)
{
    names->text = typed ? copy_text(typed) : NULL;
    for (char *rest = names->text; rest;)
        if (!parse_part(names, strsep(&rest, ","), why))
            return false;
    return true;
}

// Those that were given come first, and then a trace's own.
static event_name known_name(const event_names *names, size_t index)
{
    size_t own = index - names->given.count;
    return index < names->given.count ? names->given.items[index]
                                      : (event_name){trace_kind_names[own], (trace_kind)own};
}

bool find_event(const event_names *names, const char *name, bool any_case, trace_kind *kind)
{
    for (size_t i = 0; i < names->given.count + TRACE_KIND_COUNT; i++) {
        event_name known = known_name(names, i);
        if ((any_case ? strcasecmp : strcmp)(name, known.name) == 0) {
            *kind = known.kind;
            return true;
        }
    }
    *kind = OTHER_EVENT;
    return false;
}

static void append_names(problem *message, const event_names *names, const char *more)
{
    problem value = {""};
    for (size_t i = 0; i < names->given.count; i++) {
        event_name given = names->given.items[i];
        append(&value, "%s=%s,", given.kind == OTHER_EVENT ? ignore : trace_kind_names[given.kind],
               given.name);
    }
    append(&value, "%s", more);
    append_option(message, "--event-names", value.text);
}

// Allows one typo, or a suffix as in "ended". With two typos, "login" would pass for "begin".
static bool is_misspelling(const char *name, const char *known)
{
    bool has_ending = strncasecmp(name, known, strlen(known)) == 0;
    return same_heading(name, known) ||
           edit_distance(name, known) <= (has_ending || strlen(known) >= 8 ? 2U : 1U);
}

bool check_spelling(const event_names *names, const char *name, int sides, problem *why)
{
    for (size_t i = 0; i < names->given.count + TRACE_KIND_COUNT; i++) {
        event_name known = known_name(names, i);
        int telling_sides = strlen(known.name) <= 4 ? 2 : 1; // many words are one typo from a short one
        if (known.kind == OTHER_EVENT || sides < telling_sides || !is_misspelling(name, known.name))
            continue;
        problem part;
        fail(why, "unknown event \"%.80s\"; did you mean \"%s\"? If so, use ", name, known.name);
        fail(&part, "%s=%.80s", trace_kind_names[known.kind], name);
        append_names(why, names, part.text);
        return append(why, "; if it is the game's own, write %s in place of that %s", ignore,
                      trace_kind_names[known.kind]);
    }
    return true;
}

bool append_likely_names(problem *message, const event_names *names, const id_table *unknown)
{
    static const char *const patterns[] = {
        [TRACE_BEGIN] = "*enter* *begin* *began *start* *added *found",
        [TRACE_END] =
            "*exit* end* *end *ended *endoverlap *endcontact *endtouch *leave* *left *stop* *removed *lost"};
    problem more = {""};
    for (trace_kind kind = TRACE_BEGIN; kind <= TRACE_END; kind++) {
        for (uint32_t i = 0; i < id_table_count(unknown); i++) {
            const char *name = id_table_text(unknown, i);
            bool is_begin = resemblance(name, patterns[TRACE_BEGIN]) >= 0;
            if (kind == TRACE_BEGIN ? is_begin : !is_begin && resemblance(name, patterns[kind]) >= 0)
                append(&more, "%s%s=%.80s", more.text[0] ? "," : "", trace_kind_names[kind], name);
        }
    }
    if (more.text[0])
        append_names(message, names, more.text);
    return more.text[0];
}

void free_event_names(event_names *names)
{
    array_free(&names->given);
    free(names->text);
}
