#include "formats/trajectory/advice.h"

#include "formats/csv/cells.h"

void append_proposal(problem *message, const table_columns *proposal, ambiguities unsure)
{
    if (unsure.corner) {
        table_columns cornered = *proposal;
        for (table_role role = ROLE_X; role <= ROLE_Y; role++) {
            adopt_field(&cornered, role - ROLE_X + ROLE_MIN_X, proposal->fields[role]);
            drop_role(&cornered, role);
        }
        append(message, "if x and y are a box's low corner, use ");
        append_mapping(message, &cornered.asked);
        append(message, " and if they are its centre, ");
    }
    append(message, "use ");
    append_mapping(message, &proposal->asked);
    if (proposal->turn == NO_ROLE && (has_role(proposal, ROLE_YAW) || has_role(proposal, ROLE_YAW_RADIANS)))
        append(message, " (a yaw runs from x towards y%s)",
               unsure.degrees ? "; write yaw for yaw_radians if that column is in degrees" : "");
}

void append_condition(problem *message, const table_file *file, size_t field, const char *relation,
                      const char *value)
{
    source named = source_of(file, field);
    problem condition;
    if (named.position == NO_FIELD)
        fail(&condition, "%s%s%.200s", named.heading, relation, value);
    else
        fail(&condition, "%zu%s%.200s", field + 1, relation, value);
    append_option(message, "--where", condition.text);
}

bool is_placeholder(const char *id)
{
    return is_missing(id) || strcmp(id, "-1") == 0;
}

static bool has_size_heading(const table_columns *columns)
{
    for (size_t field = 0; field < columns->file.headings.count; field++)
        if (looks_like_size(columns->file.headings.items[field]))
            return true;
    return false;
}

static bool has_size(const table_columns *columns)
{
    return has_role(columns, ROLE_RADIUS) || has_role(columns, columns->spans[AXIS_X]);
}

// A missing heading that the user typed is a typo, so guesses are made only for the default ones.
static bool adopt_missing(table_columns *proposal, const bool missing[ROLE_COUNT])
{
    for (table_role role = 0; role < ROLE_COUNT; role++)
        if (missing[role] && proposal->asked.sources[role].chosen)
            return false;
    if (missing[ROLE_X] && missing[ROLE_Y])
        adopt_place(proposal);
    if (missing[ROLE_FRAME])
        adopt_clock(proposal);
    if (missing[ROLE_ID])
        adopt_guess(proposal, ROLE_ID);
    return true;
}

// Writes "COLUMN" for each role that is still missing. Returns whether there were any.
static bool leave_blanks(table_columns *proposal, const bool missing[ROLE_COUNT])
{
    bool any = false;
    for (table_role role = 0; role < ROLE_COUNT; role++) {
        bool replaced = role == ROLE_FRAME
                            ? has_role(proposal, ROLE_TIME)
                            : (role == ROLE_X || role == ROLE_Y) && has_role(proposal, ROLE_MIN_X);
        if (missing[role] && !has_role(proposal, role) && !replaced) {
            proposal->asked.sources[role] = any_column();
            any = true;
        }
    }
    return any;
}

bool fail_for_headings(const table_columns *columns, const bool missing[ROLE_COUNT], problem *why)
{
    fail(why, "no column is called");
    for (table_role role = 0, listed = 0; role < ROLE_COUNT; role++)
        if (missing[role])
            append(why, "%s \"%.80s\"", listed++ ? " or" : "", columns->asked.sources[role].heading);
    append(why, "; ");

    table_columns proposal = *columns;
    ambiguities unsure = {0};
    bool guessed = adopt_missing(&proposal, missing);
    bool has_blanks = leave_blanks(&proposal, missing);
    bool needs_size = !has_size(columns) && (columns->radius < 0 || has_role(&proposal, ROLE_MIN_X));
    if (guessed && !has_blanks && needs_size)
        needs_size = !adopt_shape(&proposal, &unsure);
    append_proposal(why, &proposal, unsure);
    if (has_blanks)
        append(why, " with a heading or a position for each COLUMN");
    else if (needs_size && !has_size_heading(columns))
        append(why, " and give a size with --radius R");
    append_fields(why, &columns->file);
    return false;
}

bool fail_for_span(const table_columns *columns, int axis, problem *why)
{
    const char *name = role_names[ROLE_X + axis];
    fail(why, "a box needs a half_%s column too, or size_%s, or both min_%s and max_%s", name, name, name,
         name);
    table_columns proposal = *columns;
    ambiguities unsure = {0};
    if (axis == AXIS_Z && has_role(columns, ROLE_Z)) {
        drop_role(&proposal, ROLE_Z);
        proposal.asked.sources[ROLE_Z].refused = true;
        append(why, "; if the boxes are flat and z does not matter, ");
        append_proposal(why, &proposal, unsure);
    } else if (!has_size(columns) && adopt_shape(&proposal, &unsure)) {
        append(why, "; ");
        append_proposal(why, &proposal, unsure);
    }
    append_fields(why, &columns->file);
    return false;
}

bool fail_for_clock(const table_columns *columns, bool is_first_row, problem *why)
{
    const char *text = role_text(columns, columns->clock);
    bool is_time = looks_like_number(text);
    fail(why, "%s is \"%.80s\", which is not a %snumber", role_names[columns->clock], text,
         columns->clock == ROLE_FRAME ? "whole " : "");
    table_columns proposal = *columns;
    drop_role(&proposal, columns->clock);
    if (is_time) {
        adopt_field(&proposal, ROLE_TIME, columns->fields[ROLE_FRAME]);
        append(why, "; if that column holds times, ");
    } else if (!is_first_row) {
        append(why, "; mend the row or, if it is no object's, leave it out with ");
        append_condition(why, &columns->file, columns->fields[columns->clock], "!=", text);
        return false;
    } else if (adopt_clock(&proposal) && proposal.fields[columns->clock] != columns->fields[columns->clock]) {
        append(why, "; ");
    } else {
        return false;
    }
    append_proposal(why, &proposal, (ambiguities){0});
    return false;
}

bool fail_for_id(const table_columns *columns, problem *why)
{
    fail(why, "id is missing; leave such rows out with ");
    append_condition(why, &columns->file, columns->fields[ROLE_ID], "!=", "");
    table_columns proposal = *columns;
    if (adopt_guess(&proposal, ROLE_ID) && role_text(&proposal, ROLE_ID)[0]) {
        append(why, " or, to keep them, ");
        append_proposal(why, &proposal, (ambiguities){0});
    }
    return false;
}

bool fail_for_size(const table_columns *columns, problem *why)
{
    if (has_size(columns))
        return fail(why, "no size is given in this row; use --radius R for the rows that have none");
    fail(why, "no size is given; ");
    table_columns proposal = *columns;
    ambiguities unsure = {0};
    if (!has_role(columns, ROLE_HALF_HEIGHT) && adopt_shape(&proposal, &unsure)) {
        append_proposal(why, &proposal, unsure);
        return false;
    }
    append(why, "use --radius R for round objects, or add the columns of a size to --columns: radius; size_x "
                "and size_y for a box; and min_x and min_y in place of x and y if those are its corner");
    append_fields(why, &columns->file);
    return false;
}

bool fail_for_two_shapes(const table_columns *columns, problem *why)
{
    table_columns boxes = *columns, spheres = *columns;
    for (table_role role = ROLE_RADIUS; role <= ROLE_HALF_HEIGHT; role++)
        boxes.asked.sources[role] = (source){.position = NO_FIELD, .refused = has_role(columns, role)};
    fail(why, "the row has both a radius and a box; for boxes ");
    append_proposal(why, &boxes, (ambiguities){0});
    if (columns->places[AXIS_X] != ROLE_X || !has_role(columns, ROLE_RADIUS))
        return false;
    for (table_role role = ROLE_SIZE_X; role <= ROLE_HALF_Z; role++)
        drop_role(&spheres, role);
    adopt_field(&spheres, ROLE_RADIUS, columns->fields[ROLE_RADIUS]);
    append(why, " and for round objects ");
    append_proposal(why, &spheres, (ambiguities){0});
    return false;
}
