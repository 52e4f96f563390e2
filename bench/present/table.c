#include "bench/present/table.h"

#include <csv.h>
#include <math.h>
#include <string.h>

static bool is_control(const unsigned char *at)
{
    return *at < ' ' || *at == 0x7F || (at[0] == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0);
}

void add_text(table *grid, const char *heading, const char *text)
{
    char *safe = allocate(strlen(text) + 1, 1);
    char *end = safe;
    for (const char *at = text; *at; at++) {
        bool control = is_control((const unsigned char *)at);
        *end++ = (char)(control ? '?' : *at);
        at += control && (unsigned char)*at > 0x7F;
    }
    array_push(&grid->cells, (table_cell){heading, safe, false});
}

void add_number(table *grid, const char *heading, const char *format, double value)
{
    array_push(&grid->cells,
               (table_cell){heading, isfinite(value) ? format_text(format, value) : copy_text(""), true});
}

void add_rounded(table *grid, const char *heading, double value, const char *suffix)
{
    int decimals = 0;
    while (value > 0 && decimals < 6 && value * pow(10, decimals) < 99.95)
        decimals++;
    char *text = isfinite(value) ? format_text("%.*f%s", decimals, value, suffix) : copy_text("");
    array_push(&grid->cells, (table_cell){heading, text, true});
}

void end_row(table *grid)
{
    if (grid->columns == 0)
        grid->columns = grid->cells.count;
}

static bool is_markup(char letter, table_style style)
{
    return style == STYLE_MARKDOWN && strchr("\\`*_[]<>|&~#!$@", letter);
}

static size_t width_of(const char *text, table_style style)
{
    size_t width = 0;
    for (; *text; text++)
        width += (size_t)((*text & 0xC0) != 0x80) + is_markup(*text, style);
    return width;
}

static void write_escaped(FILE *out, const char *text, table_style style)
{
    for (; *text; text++) {
        if (is_markup(*text, style))
            fputc('\\', out);
        fputc(*text, out);
    }
}

void write_paragraph(FILE *out, table_style style, const char *text)
{
    write_escaped(out, text, style);
    fputs("\n", out);
}

static void write_csv_text(FILE *out, const char *text)
{
    // A spreadsheet would run these as formulae, quoted or not.
    char *inert = format_text("%s%s", *text && strchr("=+-@", *text) ? "'" : "", text);
    csv_fwrite(out, inert, strlen(inert));
    free(inert);
}

static void write_csv(FILE *out, const table *grid)
{
    for (size_t i = 0; i < grid->columns; i++)
        fprintf(out, "%s%c", grid->cells.items[i].heading, i + 1 < grid->columns ? ',' : '\n');
    for (size_t i = 0; i < grid->cells.count; i++) {
        const table_cell *cell = &grid->cells.items[i];
        if (cell->is_number)
            fputs(cell->text, out);
        else
            write_csv_text(out, cell->text);
        fputc((i + 1) % grid->columns ? ',' : '\n', out);
    }
}

// 0 for a column that is left out.
static size_t *column_widths(const table *grid, table_style style)
{
    size_t *widths = allocate(grid->columns, sizeof *widths);
    for (size_t i = 0; i < grid->cells.count; i++) {
        const table_cell *cell = &grid->cells.items[i];
        size_t text = width_of(cell->text, style);
        size_t heading = width_of(cell->heading, style);
        size_t wanted = text == 0 ? 0 : text > heading ? text : heading;
        if (wanted > widths[i % grid->columns])
            widths[i % grid->columns] = wanted;
    }
    return widths;
}

static void write_line(FILE *out, const table *grid, const table_cell *row, bool headings,
                       const size_t *widths, table_style style)
{
    int owed = 0; // spaces, held back so that no line ends in them
    for (size_t i = 0; i < grid->columns; i++) {
        if (widths[i] == 0)
            continue;
        const char *text = headings ? row[i].heading : row[i].text;
        int padding = (int)(widths[i] - width_of(text, style));
        if (style == STYLE_MARKDOWN) {
            fprintf(out, "%*s|", owed, "");
            owed = 0;
        }
        owed += 1 + (row[i].is_number ? padding : 0);
        if (*text) {
            fprintf(out, "%*s", owed, "");
            write_escaped(out, text, style);
            owed = 0;
        }
        owed += 1 + (row[i].is_number ? 0 : padding);
    }
    if (style == STYLE_MARKDOWN)
        fprintf(out, "%*s|", owed, "");
    fputc('\n', out);
}

static void write_rule(FILE *out, const table *grid, const size_t *widths)
{
    for (size_t i = 0; i < grid->columns; i++) {
        if (widths[i] == 0)
            continue;
        fputc('|', out);
        for (size_t k = 0; k <= widths[i]; k++)
            fputc('-', out);
        fputc(grid->cells.items[i].is_number ? ':' : '-', out);
    }
    fputs("|\n", out);
}

static void write_aligned(FILE *out, const table *grid, table_style style, const char *title)
{
    size_t *widths = column_widths(grid, style);
    fprintf(out, style == STYLE_MARKDOWN ? "\n### %s\n\n" : "\n%s\n", title);
    write_line(out, grid, grid->cells.items, true, widths, style);
    if (style == STYLE_MARKDOWN)
        write_rule(out, grid, widths);
    for (size_t first = 0; first < grid->cells.count; first += grid->columns)
        write_line(out, grid, &grid->cells.items[first], false, widths, style);
    free(widths);
}

void write_table(FILE *out, table *grid, table_style style, const char *title)
{
    if (grid->columns > 0 && style == STYLE_CSV)
        write_csv(out, grid);
    else if (grid->columns > 0)
        write_aligned(out, grid, style, title);
    for (size_t i = 0; i < grid->cells.count; i++)
        free(grid->cells.items[i].text);
    array_free(&grid->cells);
}
