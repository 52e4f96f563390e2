// Warnings for a table that could be read, but perhaps not as its user means it.
#include "formats/csv/headings.h"
#include "formats/trajectory/advice.h"
#include "formats/trajectory/reading.h"

#include <inttypes.h>
#include <math.h>
#include <strings.h>

// Starts a warning, to be appended to before the next is started.
static problem *warn(const reading *reader)
{
    table_rows *table = reader->table;
    array_resize(&table->warnings, table->warnings.count + 1);
    problem *warning = &table->warnings.items[table->warnings.count - 1];
    fail(warning, "%s: ", reader->columns.file.name);
    return warning;
}

static bool is_any_refused(const table_columns *columns, table_role first, table_role last)
{
    for (table_role role = first; role <= last; role++)
        if (columns->asked.sources[role].refused)
            return true;
    return false;
}

// Starts a warning that lists the unused headings of a kind, or returns null if there are none.
static problem *warn_of_unused(const reading *reader, bool (*is_of_kind)(const char *), const char *kind)
{
    const table_file *file = &reader->columns.file;
    problem *warning = NULL;
    size_t count = 0;
    for (size_t field = 0; field < file->headings.count && count < 8; field++) {
        if (is_used(&reader->columns, field) || !is_of_kind(file->headings.items[field]))
            continue;
        warning = warning ? warning : warn(reader);
        append(warning, count++ ? ", " : "");
        append_field(warning, file, field);
    }
    if (warning)
        append(warning, count == 1 ? " looks like %s, but is unused; " : " look like %s, but are unused; ",
               kind);
    return warning;
}

// Silent if --columns has `none` for a size, since the user then knows of the column. Returns whether the
// warning offered a yaw too.
static bool review_unused_sizes(const reading *reader)
{
    const table_columns *columns = &reader->columns;
    problem *warning = is_any_refused(columns, ROLE_MIN_X, ROLE_HALF_HEIGHT)
                           ? NULL
                           : warn_of_unused(reader, looks_like_size, "a size");
    if (!warning)
        return false;
    table_columns proposal = *columns;
    ambiguities unsure = {0};
    bool has_size = has_boxes(columns) || has_role(columns, ROLE_RADIUS);
    if ((!has_size && adopt_shape(&proposal, &unsure)) ||
        (!has_boxes(columns) && adopt_guess(&proposal, ROLE_HALF_HEIGHT)))
        append_proposal(warning, &proposal, unsure);
    else
        append(warning, "if it is one, give it a role in --columns, such as size_x; if not, add size_z=none");
    return has_role(&proposal, ROLE_YAW) || has_role(&proposal, ROLE_YAW_RADIANS);
}

static void review_unused_turn(const reading *reader)
{
    const table_columns *columns = &reader->columns;
    if (columns->turn != NO_ROLE || is_any_refused(columns, ROLE_YAW, ROLE_YAW_RADIANS))
        return;
    problem *warning = warn_of_unused(reader, looks_like_turn, "a heading");
    if (!warning)
        return;
    table_columns proposal = *columns;
    ambiguities unsure = {0};
    append(warning, has_boxes(columns) ? "to turn the boxes, "
                                       : "round objects need none (add yaw=none), but for boxes ");
    if (adopt_turn(&proposal, &unsure))
        append_proposal(warning, &proposal, unsure);
    else
        append(warning, "give it the role yaw or yaw_radians in --columns, if it runs from x towards y");
}

static void review_unused_z(const reading *reader)
{
    table_columns proposal = reader->columns;
    if (has_role(&proposal, ROLE_Z) || proposal.places[AXIS_Z] != ROLE_Z ||
        proposal.places[AXIS_X] != ROLE_X || !adopt_guess(&proposal, ROLE_Z) ||
        !varies(&proposal.file, proposal.fields[ROLE_Z]))
        return;
    problem *warning = warn(reader);
    append_field(warning, &proposal.file, proposal.fields[ROLE_Z]);
    append(warning,
           " looks like z, but is unused, so everything is in one plane; if that is meant, add z=none, "
           "and if not, ");
    append_proposal(warning, &proposal, (ambiguities){0});
}

static void review_units(const reading *reader)
{
    const table_columns *columns = &reader->columns;
    heading_parts first = {"", ""};
    for (table_role role = ROLE_X; role < ROLE_YAW && columns->file.headings.count; role++) {
        if (!has_role(columns, role))
            continue;
        heading_parts parts = split_heading(columns->file.headings.items[columns->fields[role]]);
        if (!first.unit[0]) {
            first = parts;
        } else if (parts.unit[0] && strcasecmp(parts.unit, first.unit) != 0) {
            append(warn(reader), "%s is in %s, but %s is in %s, and units are not converted", first.name,
                   first.unit, parts.name, parts.unit);
            return;
        }
    }
}

static void review_angles(const reading *reader)
{
    const table_columns *columns = &reader->columns;
    if (columns->turn == NO_ROLE)
        return;
    double widest = 0;
    bool has_fraction = false;
    for (size_t i = 0; i < reader->table->rows.count; i++) {
        double yaw = reader->table->rows.items[i].yaw;
        widest = fmax(widest, fabs(yaw));
        has_fraction |= yaw != floor(yaw);
    }
    bool in_degrees = columns->turn == ROLE_YAW;
    if (in_degrees ? widest > MOST_RADIANS || !has_fraction : widest * M_PI / 180 <= 2 * MOST_RADIANS)
        return;
    table_columns proposal = *columns;
    drop_role(&proposal, columns->turn);
    adopt_field(&proposal, in_degrees ? ROLE_YAW_RADIANS : ROLE_YAW, columns->fields[columns->turn]);
    problem *warning = warn(reader);
    append(warning, in_degrees ? "yaw is read as degrees, but never passes 2 pi; if it is in radians, "
                               : "yaw_radians passes two full turns; if it is in degrees, ");
    append_proposal(warning, &proposal, (ambiguities){0});
}

// What shows when each object's rows are followed through the frames.
typedef struct motion {
    size_t steps, returns; // rows after an object's first; and of those, the ones after an absence
    double stepped;        // the distance of those steps
    size_t neighbours;     // rows that follow another in their frame
    double spacing;        // the distance between those
    bool z_changes, z_differs, z_reaches_floor;
} motion;

static double distance(const table_row *a, const table_row *b)
{
    return hypot(a->position.x - b->position.x, a->position.y - b->position.y);
}

static motion follow_objects(const reading *reader)
{
    const table_rows *table = reader->table;
    motion seen = {0};
    for (size_t i = 0; i < table->frames.count; i++) {
        const table_frame *frame = &table->frames.items[i];
        for (uint32_t place = frame->first; place < frame->first + frame->count; place++) {
            const table_row *row = ordered_row(table, place);
            uint32_t earlier = reader->after_earlier[place];
            seen.z_differs |= row->position.z != table->rows.items[0].position.z;
            seen.z_reaches_floor |= row->position.z <= 0;
            if (place > frame->first) {
                seen.neighbours++;
                seen.spacing += distance(row, ordered_row(table, place - 1));
            }
            if (earlier) {
                seen.steps++;
                seen.returns += earlier <= frame[-1].first;
                seen.stepped += distance(row, ordered_row(table, earlier - 1));
                seen.z_changes |= row->position.z != ordered_row(table, earlier - 1)->position.z;
            }
        }
    }
    return seen;
}

static void review_lifetimes(const reading *reader, const motion *seen)
{
    const table_rows *table = reader->table;
    table_columns proposal = reader->columns;
    if (table->frames.count > 1 && !seen->steps && has_role(&proposal, ROLE_ID)) {
        problem *warning = warn(reader);
        append(warning, "no id lasts two frames, so ");
        append_field(warning, &proposal.file, proposal.fields[ROLE_ID]);
        append(warning, " may number the rows and not the objects; ");
        if (adopt_guess(&proposal, ROLE_ID))
            append_proposal(warning, &proposal, (ambiguities){0});
        else
            append(warning, "if so, give id another column in --columns");
    } else if (!reader->options->keep_absent && 2 * seen->returns > seen->steps) {
        append(warn(reader),
               "most rows follow a frame that their object is missing from, which destroys it; if "
               "objects are not all written at the same moments, use --absent keep");
    } else if (table->objects.count == 1 && table->frames.count > 1) {
        append(warn(reader), "there is only one id, so nothing can overlap");
    }
}

// With no header to go by, id and frame are easily exchanged. Then a "frame" is one object's path.
static void review_order(const reading *reader, const motion *seen)
{
    const table_columns *columns = &reader->columns;
    if (columns->file.headings.count || columns->asked.repeat || !seen->steps || !seen->neighbours ||
        !looks_like_number(id_table_text(&reader->table->ids, 0)) ||
        seen->stepped / (double)seen->steps <= 4 * seen->spacing / (double)seen->neighbours)
        return;
    table_columns proposal = *columns;
    for (table_role role = ROLE_X; role <= ROLE_Y; role++)
        if (has_role(columns, role))
            adopt_field(&proposal, role, columns->fields[role]);
    adopt_field(&proposal, ROLE_ID, columns->fields[columns->clock]);
    adopt_field(&proposal, columns->clock, columns->fields[ROLE_ID]);
    problem *warning = warn(reader);
    append(warning,
           "objects jump much farther in a frame than they stand apart; if id and %s are the other way "
           "round, ",
           role_names[columns->clock]);
    append_proposal(warning, &proposal, (ambiguities){0});
}

// Pedestrian experiments write each person's height as z, which would lift the tall over the short.
static void review_stature(const reading *reader, const motion *seen)
{
    table_columns proposal = reader->columns;
    if (!seen->z_differs || seen->z_changes || seen->z_reaches_floor || (seen->steps && seen->stepped == 0) ||
        proposal.asked.sources[ROLE_Z].chosen || has_boxes(&proposal) ||
        has_role(&proposal, ROLE_HALF_HEIGHT))
        return;
    proposal.asked.sources[ROLE_Z].refused = true;
    problem *warning = warn(reader);
    append(warning, "each object has a z of its own that never changes; if that is its stature and not its "
                    "place, ");
    append_proposal(warning, &proposal, (ambiguities){0});
}

static void review_rows(const reading *reader)
{
    const table_rows *table = reader->table;
    const table_columns *columns = &reader->columns;
    for (size_t i = 0; i < reader->conditions.count; i++)
        if (!reader->conditions.items[i].matches)
            describe_unmatched(warn(reader), &reader->conditions.items[i], &columns->file);
    if (has_role(columns, ROLE_ID) && id_table_find(&table->ids, "-1", 2) != ID_NONE) {
        problem *warning = warn(reader);
        append(warning, "the id -1 is taken as one object; if it marks rows that are no object's, add ");
        append_condition(warning, &columns->file, columns->fields[ROLE_ID], "!=", "-1");
    }
    for (size_t i = 0; i < table->shapes.count && has_boxes(columns); i++) {
        const ovl_shape *shape = &table->shapes.items[i];
        if (shape->kind == OVL_SHAPE_BOX && shape->size.x == 0 && shape->size.y == 0) {
            append(warn(reader),
                   "some boxes have a size of 0, and so are points; a blank size takes --radius");
            break;
        }
    }
    if (reader->stunted_capsules)
        append(warn(reader),
               "half_height includes the caps, so the radius is cut down to it in %" PRIu64 " of the rows",
               reader->stunted_capsules);
}

void review(const reading *reader)
{
    if (!reader->table->rows.count) {
        append(warn(reader), "the table has no rows");
        return;
    }
    motion seen = follow_objects(reader);
    review_lifetimes(reader, &seen);
    review_order(reader, &seen);
    review_stature(reader, &seen);
    if (!review_unused_sizes(reader))
        review_unused_turn(reader);
    review_unused_z(reader);
    review_units(reader);
    review_angles(reader);
    review_rows(reader);
}
