#include "formats/trajectory/conditions.h"

#include "formats/csv/cells.h"
#include "formats/csv/headings.h"
#include "formats/trajectory/wide.h"
#include "support/text.h"

enum {
    MOST_VALUES_LISTED = 8
};

// A heading or a position, or else a role.
static bool find_column(const table_columns *columns, const char *name, size_t *field, problem *why)
{
    source from;
    size_t duplicate;
    if (!parse_source(name, "--where", &from, why))
        return false;
    *field = find_field(&columns->file, &from, &duplicate);
    for (table_role role = 0; *field == NO_FIELD && role < ROLE_COUNT; role++)
        if (same_heading(name, role_names[role]))
            *field = columns->fields[role];
    if (*field < columns->file.width && duplicate == NO_FIELD)
        return true;
    fail(why, "--where names the column \"%.80s\", but there %s; give one of these by heading or position",
         name, duplicate == NO_FIELD ? "is none" : "are two");
    append_fields(why, &columns->file);
    return false;
}

static bool add_condition(conditions *list, const table_columns *columns, char *text, problem *why)
{
    char *mark = strchr(text, '=');
    if (!mark || mark == text || strchr("<>", mark[-1]))
        return fail(why, "--where wants COLUMN=VALUE or COLUMN!=VALUE, not \"%.80s\"", text);
    condition parsed = {.wants_equal = mark[-1] != '!'};
    parsed.value = copy_text(trim(mark + 1 + (mark[1] == '=')));
    mark[parsed.wants_equal ? 0 : -1] = '\0';
    array_push(list, parsed);
    return find_column(columns, trim(text), &list->items[list->count - 1].field, why);
}

// A suite gives its list with commas between. A value may have commas too, but then no "=" follows.
static char *cut_condition(char **rest)
{
    char *text = *rest, *first = strchr(text, '=');
    char *second = first ? strchr(first + 1 + (first[1] == '='), '=') : NULL;
    char *comma = second ? memrchr(first, ',', (size_t)(second - first)) : NULL;
    *rest = comma ? comma + 1 : NULL;
    if (comma)
        *comma = '\0';
    return text;
}

bool parse_conditions(conditions *list, const table_columns *columns, const input_options *options,
                      problem *why)
{
    bool parsed = true;
    for (size_t i = 0; parsed && i < options->where_count; i++) {
        char *copy = copy_text(options->where[i]);
        for (char *rest = copy; parsed && rest;)
            parsed = add_condition(list, columns, cut_condition(&rest), why);
        free(copy);
    }
    return parsed || locate(why, columns->file.name, columns->file.line);
}

static bool same_value(const char *cell, const char *wanted)
{
    double first, second;
    if (strcmp(cell, wanted) == 0)
        return true;
    if (!parse_number(wanted, &first) || !parse_number(cell, &second) || first != second)
        return false;
    // Long ids that differ can round to one double.
    char cell_room[WHOLE_NUMBER_ROOM], wanted_room[WHOLE_NUMBER_ROOM];
    const char *cell_digits = as_whole_number(cell, '.', cell_room);
    const char *wanted_digits = as_whole_number(wanted, '.', wanted_room);
    return !cell_digits || !wanted_digits || strcmp(cell_digits, wanted_digits) == 0;
}

bool keeps_row(conditions *list, const table_columns *columns)
{
    bool kept = true;
    for (size_t i = 0; i < list->count; i++) {
        condition *test = &list->items[i];
        bool equal =
            same_value(field_text(&columns->file.row, object_field(columns, test->field)), test->value);
        test->matches += equal;
        kept = kept && equal == test->wants_equal;
    }
    return kept;
}

void describe_unmatched(problem *message, const condition *unmatched, const table_file *file)
{
    append(message, "no row has \"%.80s\" in ", unmatched->value);
    append_field(message, file, unmatched->field);
    id_table values = {0};
    split_row row;
    for (size_t cursor = 0;
         id_table_count(&values) < MOST_VALUES_LISTED && next_sample(file, &cursor, &row);) {
        const char *value = field_text(&row, unmatched->field);
        uint32_t known = id_table_count(&values);
        if (id_table_add(&values, value, strlen(value)) == known)
            append(message, "%s \"%.40s\"", known ? "," : "; the first rows have", value);
    }
    id_table_free(&values);
}

void free_conditions(conditions *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].value);
    array_free(list);
}
