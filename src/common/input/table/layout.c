#include "input/table/layout.h"

#include "input/table/cells.h"
#include "support/memory.h"
#include "support/numbers.h"
#include "support/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

const char *const column_names[COLUMN_COUNT] = {"frame",  "id",     "x",      "y",     "z",
                                                "radius", "half_x", "half_y", "half_z"};

enum {
    REQUIRED_COLUMNS = COLUMN_Y + 1
};

// Those that turn up inside fields come last.
static const char separators[] = {'\t', ';', ',', ' '};

// Where to look for a column: by position if it has one, or else by heading.
typedef struct source {
    const char *heading;
    size_t position; // from 0, or NO_FIELD
    bool chosen;     // by --columns
} source;

typedef struct search {
    splitter *text;
    const char *file;
    source sources[COLUMN_COUNT];
    bool has_mapping;
    layout *found;
    problem *why;
} search;

static const char *skip_spacing(const char *text)
{
    for (;; text++) {
        if (strncmp(text, "\xc2\xa0", 2) == 0) // a no-break space
            text++;
        else if (!*text || !strchr(" \t\n_-", *text))
            return text;
    }
}

// "Half X" is "half_x".
static bool same_heading(const char *a, const char *b)
{
    for (;; a++, b++) {
        a = skip_spacing(a);
        b = skip_spacing(b);
        if (!*a || tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return !*a && !*b;
    }
}

static size_t find_heading(const split_row *header, const char *heading, size_t from)
{
    for (size_t i = from; i < header->count; i++)
        if (same_heading(header->fields[i], heading))
            return i;
    return NO_FIELD;
}

static bool parse_source(char *item, source *sources, problem *why)
{
    const char *name = trim(strsep(&item, "="));
    column which = 0;
    while (which < COLUMN_COUNT && !same_heading(name, column_names[which]))
        which++;
    if (!item || !*(item = trim(item)))
        return fail(why, "--columns wants parts like id=player or x=3, not \"%.80s\"", name);
    if (which == COLUMN_COUNT)
        return fail(why,
                    "--columns cannot map \"%.80s\"; before each = goes frame, id, x, y, z, radius, half_x, "
                    "half_y or half_z",
                    name);
    if (sources[which].chosen)
        return fail(why, "--columns gives %s twice", column_names[which]);

    int64_t position;
    bool by_position = parse_integer(item, &position);
    if (by_position && (position < 1 || position > MAX_FIELDS))
        return fail(why, "--columns counts positions from 1 to %d, so %s cannot be %s", MAX_FIELDS,
                    column_names[which], item);
    sources[which] = (source){item, by_position ? (size_t)position - 1 : NO_FIELD, true};
    return true;
}

// The sources point into `mapping`.
static bool parse_mapping(char *mapping, source *sources, problem *why)
{
    for (column each = 0; each < COLUMN_COUNT; each++)
        sources[each] = (source){column_names[each], NO_FIELD, false};
    while (mapping)
        if (!parse_source(strsep(&mapping, ","), sources, why))
            return false;
    return true;
}

// How many of the required columns that go by heading the row names, and how many it lacks.
static size_t count_headings(const search *look, const split_row *row, size_t *missing)
{
    size_t named = 0;
    *missing = 0;
    for (column each = 0; each <= COLUMN_Y; each++)
        if (look->sources[each].position == NO_FIELD)
            ++*(find_heading(row, look->sources[each].heading, 0) != NO_FIELD ? &named : missing);
    return named;
}

// Where a column is if there is no header.
static size_t bare_position(const search *look, column which)
{
    size_t position = look->sources[which].position;
    return position == NO_FIELD && which <= COLUMN_Y ? (size_t)which : position;
}

static bool holds_number(const search *look, const split_row *row, column which)
{
    size_t position = bare_position(look, which);
    return position < row->count && looks_like_number(row->fields[position]);
}

static bool is_data(const search *look, const split_row *row)
{
    size_t id = bare_position(look, COLUMN_ID);
    return (!row->is_comment || id == 0) && id < row->count && row->fields[id][0] &&
           holds_number(look, row, COLUMN_FRAME) && holds_number(look, row, COLUMN_X) &&
           holds_number(look, row, COLUMN_Y);
}

static size_t count_numbers(const split_row *row)
{
    size_t numbers = 0;
    for (size_t i = 0; i < row->count; i++)
        numbers += looks_like_number(row->fields[i]);
    return numbers;
}

// A row with a mistake in it must not pass for a title.
static bool is_damaged_data(const search *look, const split_row *row)
{
    bool has_frame = holds_number(look, row, COLUMN_FRAME);
    return !row->is_comment && ((has_frame && (count_numbers(row) >= 2 || look->found->separator != ' ')) ||
                                holds_number(look, row, COLUMN_X) || holds_number(look, row, COLUMN_Y));
}

static bool fail_for_heading(const search *look, const split_row *header, column which)
{
    problem *why = look->why;
    fail(why, "no column is called \"%.80s\"; say which holds %s with --columns %s=NAME. The header has",
         look->sources[which].heading, column_names[which], column_names[which]);
    for (size_t i = 0; i < header->filled && i < 20; i++)
        fail(why, "%s%s \"%.30s\"", why->text, i ? "," : "", header->fields[i]);
    return header->filled > 20 && fail(why, "%s and more", why->text);
}

// Whether --columns has used the column's usual field for something else, or chosen the other shape.
static bool is_displaced(const search *look, column which)
{
    const source *sources = look->sources;
    if (which == COLUMN_RADIUS ? sources[COLUMN_HALF_X].chosen
                               : which > COLUMN_RADIUS && sources[COLUMN_RADIUS].chosen)
        return true;
    for (column other = 0; other < COLUMN_COUNT; other++)
        if (which == COLUMN_Z && sources[other].chosen &&
            look->found->fields[other] == look->found->fields[which])
            return true;
    return false;
}

static bool check_fields(const search *look)
{
    size_t *fields = look->found->fields;
    for (column each = COLUMN_Z; each < COLUMN_COUNT; each++)
        if (!look->sources[each].chosen && is_displaced(look, each))
            fields[each] = NO_FIELD;

    for (column each = 0; each < COLUMN_COUNT; each++) {
        if (fields[each] == NO_FIELD)
            continue;
        if (fields[each] >= look->found->width)
            return fail(look->why, "--columns puts %s in column %zu, but there are only %zu",
                        column_names[each], fields[each] + 1, look->found->width);
        for (column other = 0; other < each && other <= COLUMN_Z; other++)
            if (fields[other] == fields[each])
                return fail(look->why, "column %zu would be both %s and %s; place each with --columns",
                            fields[each] + 1, column_names[other], column_names[each]);
    }
    // A table with no height can do without half_z.
    bool has_box = fields[COLUMN_HALF_X] != NO_FIELD || fields[COLUMN_HALF_Y] != NO_FIELD ||
                   fields[COLUMN_HALF_Z] != NO_FIELD;
    column last = fields[COLUMN_Z] == NO_FIELD ? COLUMN_HALF_Y : COLUMN_HALF_Z;
    for (column each = COLUMN_HALF_X; has_box && each <= last; each++)
        if (fields[each] == NO_FIELD)
            return fail(look->why, "a box needs a %s column too", column_names[each]);
    return true;
}

static bool place_by_header(const search *look, const split_row *header)
{
    for (column each = 0; each < COLUMN_COUNT; each++) {
        const source *from = &look->sources[each];
        size_t *field = &look->found->fields[each];
        *field = from->position;
        if (*field != NO_FIELD)
            continue;
        *field = find_heading(header, from->heading, 0);
        if (*field == NO_FIELD && (each <= COLUMN_Y || from->chosen))
            return fail_for_heading(look, header, each);
        size_t twin = *field == NO_FIELD ? NO_FIELD : find_heading(header, from->heading, *field + 1);
        if (twin != NO_FIELD)
            return fail(look->why,
                        "columns %zu and %zu are both called \"%.80s\"; choose one with --columns %s=%zu",
                        *field + 1, twin + 1, from->heading, column_names[each], *field + 1);
    }
    return check_fields(look);
}

static bool place_without_header(const search *look, const split_row *first)
{
    if (!look->has_mapping && first->filled != REQUIRED_COLUMNS)
        return fail(
            look->why,
            "there are %zu columns and no header; say which is which, as in --columns frame=1,id=2,x=3,y=4",
            first->filled);
    for (column each = 0; each < COLUMN_COUNT; each++) {
        const source *from = &look->sources[each];
        if (from->chosen && from->position == NO_FIELD)
            return fail(look->why, "there is no header to find \"%.80s\" in; give %s a position, from 1",
                        from->heading, column_names[each]);
        look->found->fields[each] = bare_position(look, each);
    }
    return check_fields(look);
}

static bool use_header(const search *look, size_t line, char separator)
{
    split_row header;
    try_row(look->text, line, separator, &header);
    *look->found = (layout){.separator = separator, .width = header.count, .line = header.line};
    if (!place_by_header(look, &header))
        return locate(look->why, look->file, header.line);
    snprintf(look->found->frame_heading, sizeof look->found->frame_heading, "%s",
             header.fields[look->found->fields[COLUMN_FRAME]]);
    start_rows(look->text, line_after_row(look->text), separator);
    return true;
}

// The first good row has been found. What is above it is titles, damaged rows or a header.
static bool use_data(const search *look, size_t line, char separator)
{
    split_row row;
    try_row(look->text, line, separator, &row);
    size_t filled = row.filled, start = line, header = NO_FIELD;
    look->found->separator = separator;
    for (size_t above = 0; above < start; above++) {
        if (!try_row(look->text, above, separator, &row))
            continue;
        if (is_damaged_data(look, &row))
            start = above;
        else if (row.filled == filled || (row.filled > filled && separator != ' ' && !row.is_comment))
            header = above;
    }
    if (header != NO_FIELD)
        return use_header(look, header, separator);

    try_row(look->text, line, separator, &row);
    *look->found = (layout){.separator = separator, .width = row.count, .line = row.line};
    start_rows(look->text, start, separator);
    return place_without_header(look, &row) || locate(look->why, look->file, row.line);
}

// With no good row to go by, the first line that has enough fields gives the most telling message.
static bool use_first_wide_line(const search *look)
{
    split_row row;
    for (size_t line = 0; line < head_line_count(look->text); line++) {
        for (size_t i = 0; i < COUNT_OF(separators); i++) {
            look->found->separator = separators[i];
            if (try_row(look->text, line, separators[i], &row) && row.filled >= REQUIRED_COLUMNS)
                return is_damaged_data(look, &row) ? use_data(look, line, separators[i])
                                                   : use_header(look, line, separators[i]);
        }
    }
    if (!head_line_count(look->text))
        return fail(look->why, "%s is empty", look->file);
    return fail_at(look->why, look->file, 1,
                   "expected a table with the columns frame, id, x and y, separated by commas, semicolons, "
                   "tabs or spaces, within the first %d lines",
                   HEAD_LINES);
}

// How well a row would serve as the header: 0 if not at all.
static size_t header_score(const search *look, const split_row *row)
{
    size_t missing, named = count_headings(look, row, &missing);
    return named && !missing ? REQUIRED_COLUMNS : named >= 2 ? named : 0;
}

// A title may mention the columns too, so the search goes on to the first row of data, and the
// header is the last of the best candidates above it.
static bool search_head(const search *look)
{
    size_t best_score = 0, best_line = 0;
    char best_separator = 0;
    for (size_t line = 0; line < head_line_count(look->text); line++) {
        for (size_t i = 0; i < COUNT_OF(separators); i++) {
            split_row row;
            if (!try_row(look->text, line, separators[i], &row))
                continue;
            bool under_header = best_score == REQUIRED_COLUMNS && separators[i] == best_separator &&
                                !row.is_comment && count_numbers(&row) >= 2;
            if (under_header || is_data(look, &row))
                return best_score ? use_header(look, best_line, best_separator)
                                  : use_data(look, line, separators[i]);
            size_t score = header_score(look, &row);
            if (score > best_score || (score && score == best_score && line > best_line)) {
                best_score = score;
                best_line = line;
                best_separator = separators[i];
            }
        }
    }
    return best_score ? use_header(look, best_line, best_separator) : use_first_wide_line(look);
}

bool find_layout(splitter *text, const char *file, const char *mapping, layout *found, problem *why)
{
    search look = {.text = text, .file = file, .has_mapping = mapping != NULL, .found = found, .why = why};
    char *copy = mapping ? copy_text(mapping) : NULL;
    bool done = parse_mapping(copy, look.sources, why) && search_head(&look);
    free(copy);
    return done;
}
