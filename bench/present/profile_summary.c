#include "bench/present/profile_summary.h"

#include "bench/decide/diagnosis.h"
#include "bench/present/summaries.h"

#include <inttypes.h>
#include <math.h>

static void add_expense(table *grid, const expense *each, const expense *total)
{
    add_text(grid, "phase or call", each->name);
    add_number(grid, "count", "%.0f", each->count > 0 ? each->count : NAN);
    add_number(grid, "ms", "%.3f", each->ms);
    add_number(grid, "share", "%.1f%%", 100 * each->ms / total->ms);
    add_number(grid, "serial", "%.0f%%", 100 * each->serial_ms / each->ms);
    add_text(grid, "", meaning_of(each->name));
    end_row(grid);
}

static void write_expenses(FILE *out, const profile *found)
{
    table grid = {0};
    for (size_t i = 0; i < found->expenses.count; i++)
        add_expense(&grid, &found->expenses.items[i], &found->total);
    add_expense(&grid, &found->total, &found->total);
    write_table(out, &grid, STYLE_PLAIN, "Where the time went");
}

static void write_slowest(FILE *out, const profile *found)
{
    table grid = {0};
    for (size_t i = 0; i < found->slowest.count; i++) {
        const slow_frame *slow = &found->slowest.items[i];
        add_number(&grid, "frame", "%.0f", (double)slow->time.frame);
        add_rounded(&grid, "ms", slow->time.ms, "");
        add_number(&grid, "vs usual", "%.1fx", slow->time.ms / found->usual_ms);
        add_text(&grid, "cause", slow->cause);
        add_text(&grid, "over a usual frame", slow->explanation);
        end_row(&grid);
    }
    write_table(out, &grid, STYLE_PLAIN, "The slowest frames");
}

static void write_components(FILE *out, const component_costs *costs)
{
    static const char *const headings[COST_KIND_COUNT] = {"candidates", "ignored", "exact tests", "casts",
                                                          "events"};
    table grid = {0};
    for (size_t i = 0; i < costs->costliest.count; i++) {
        const component_cost *cost = &costs->costliest.items[i];
        add_text(&grid, "id", cost->id);
        for (cost_kind kind = 0; kind < COST_KIND_COUNT; kind++)
            add_number(&grid, headings[kind], "%.0f",
                       costs->totals[kind] > 0 ? (double)cost->counts[kind] : NAN);
        end_row(&grid);
    }
    write_table(out, &grid, STYLE_PLAIN, "The costliest components");
}

void write_profile_summary(FILE *out, const profile *found)
{
    write_machine(out, &found->machine, STYLE_PLAIN);
    fprintf(
        out,
        "%s on %u thread%s, as the least of %u replays: %zu frame%s, of which a usual one takes %.3g ms.\n",
        found->input, found->threads, plural(found->threads), found->replays, found->frames.count,
        plural(found->frames.count), found->usual_ms);
    fprintf(out, "Frame %" PRId64 " builds the world, in %.2f ms: %s.\n", found->first.time.frame,
            found->first.time.ms, found->first.explanation);
    write_expenses(out, found);
    write_slowest(out, found);
    write_components(out, &found->costs);
    if (found->advice.count > 0)
        fputs("\nWhat would help\n", out);
    for (size_t i = 0; i < found->advice.count; i++)
        fprintf(out, " - %s\n", found->advice.items[i]);
}
