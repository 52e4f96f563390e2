#include "formats/mesh/obj.h"

#include "formats/mesh/polygon.h"
#include "support/numbers.h"

#include <math.h>
#include <strings.h>

typedef struct face {
    size_t corner_count;
    int64_t line;
} face;

// Faces are cut once the whole file is read, since one may come before its vertices.
typedef struct obj_reader {
    triangle_mesh *mesh;
    ARRAY(char) statement;
    ARRAY(face) faces;
    ARRAY(uint32_t) corners; // of all the faces
    size_t flat_faces;       // with too few corners to have an area
    int64_t first_flat_line;
} obj_reader;

// Null past the last one.
static char *next_word(char **rest)
{
    return strtok_r(NULL, " \t", rest);
}

// A weight or a colour may follow the three coordinates.
static bool read_vertex(obj_reader *reader, char **rest, problem *why)
{
    double at[3];
    for (size_t i = 0; i < 3; i++) {
        const char *word = next_word(rest);
        if (!word)
            return fail(why, "a vertex needs three numbers, with spaces between them");
        if (!parse_double(word, &at[i]))
            return fail(why, "\"%.80s\" is not a finite number%s", word,
                        strchr(word, ',') ? "; OBJ has decimal points, and spaces between numbers" : "");
        if (fabs(at[i]) > OVL_MAX_COORDINATE)
            return fail(why, "%g is past the limit of %g", at[i], OVL_MAX_COORDINATE);
    }
    array_push(&reader->mesh->points, ovl_vec(at[0], at[1], at[2]));
    return true;
}

static bool read_face(obj_reader *reader, char **rest, int64_t line, problem *why)
{
    int64_t so_far = (int64_t)reader->mesh->points.count;
    face read = {0, line};
    for (char *word; (word = next_word(rest)); read.corner_count++) {
        int64_t index;
        word[strcspn(word, "/")] = '\0';
        if (!parse_integer(word, &index))
            return fail(why, "\"%.80s\" is not the number of a vertex", word);
        if (index == 0)
            return fail(why, "there is no vertex 0: OBJ counts from 1");
        if (index < -so_far || index > OVL_MAX_TRIANGLES)
            return fail(why, "there is no vertex %s: %lld come before this line", word, (long long)so_far);
        array_push(&reader->corners, (uint32_t)(index < 0 ? so_far + index : index - 1));
    }
    if (read.corner_count >= 3) {
        array_push(&reader->faces, read);
    } else {
        reader->corners.count -= read.corner_count;
        reader->first_flat_line = reader->flat_faces++ ? reader->first_flat_line : line;
    }
    return true;
}

static bool read_statement(obj_reader *reader, int64_t line, problem *why)
{
    char *rest;
    const char *keyword = strtok_r(reader->statement.items, " \t", &rest);
    if (!keyword)
        return true;
    if (reader->mesh->points.count > OVL_MAX_TRIANGLES ||
        reader->corners.count - 2 * reader->faces.count > OVL_MAX_TRIANGLES)
        return fail(why, "there are more vertices or triangles than the limit of %d", OVL_MAX_TRIANGLES);
    if (strcasecmp(keyword, "v") == 0)
        return read_vertex(reader, &rest, why);
    if (strcasecmp(keyword, "f") == 0)
        return read_face(reader, &rest, line, why);
    return strcasecmp(keyword, "surf") != 0 ||
           fail(why, "curved surfaces are not read; export them as polygons");
}

// Adds a line to the statement, and tells whether it goes on in the next.
static bool gather(obj_reader *reader, const text_line *line)
{
    size_t length = strcspn(line->text, "#"), start = reader->statement.count;
    bool goes_on = length == line->length && length > 0 && line->text[length - 1] == '\\';
    array_resize(&reader->statement, start + length + !goes_on);
    memcpy(reader->statement.items + start, line->text, length);
    reader->statement.items[reader->statement.count - 1] = goes_on ? ' ' : '\0';
    return goes_on;
}

static bool read_statements(obj_reader *reader, line_reader *lines, problem *why)
{
    text_line line = {0};
    read_state state;
    while ((state = read_line(lines, &line, why)) == READ_OK) {
        if (gather(reader, &line))
            continue;
        if (!read_statement(reader, line.number, why))
            return locate(why, lines_name(lines), line.number);
        reader->statement.count = 0;
    }
    if (state == READ_END && reader->statement.count > 0)
        return fail(why, "%s: it ends in the middle of a statement, after a backslash", lines_name(lines));
    return state == READ_END;
}

static bool cut_face(triangle_mesh *mesh, const uint32_t *corners, size_t count, problem *why)
{
    for (size_t i = 0; i < count; i++)
        if (corners[i] >= mesh->points.count)
            return fail(why, "there is no vertex %u: the file has %zu", corners[i] + 1, mesh->points.count);
    return add_polygon(mesh, corners, count) ||
           fail(why, "a concave face has more corners than the limit of %d", MAX_CONCAVE_CORNERS);
}

bool read_obj(line_reader *lines, triangle_mesh *mesh, problem *why)
{
    obj_reader reader = {.mesh = mesh};
    bool read = read_statements(&reader, lines, why) &&
                (reader.faces.count > 0 ||
                 fail(why, "%s: there are no faces in it, of three corners or more", lines_name(lines)));
    for (size_t i = 0, first = 0; read && i < reader.faces.count; i++) {
        face each = reader.faces.items[i];
        read = cut_face(mesh, reader.corners.items + first, each.corner_count, why) ||
               locate(why, lines_name(lines), each.line);
        first += each.corner_count;
    }
    if (reader.flat_faces)
        mesh->warning =
            format_text("%s:%lld: a face with fewer than three corners is passed over (%zu in all)",
                        lines_name(lines), (long long)reader.first_flat_line, reader.flat_faces);
    array_free(&reader.statement);
    array_free(&reader.faces);
    array_free(&reader.corners);
    return read;
}
