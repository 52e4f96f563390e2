#include "bench/measure/session.h"

#include "support/machine.h"

#include <inttypes.h>
#include <stdarg.h>
#include <unistd.h>

void log_progress(const session *run, const char *doing, const char *subject)
{
    // Wrapping is turned off for the line, since a carriage return could not take back a wrapped one.
    if (run->log && isatty(fileno(run->log)))
        fprintf(run->log, "\r\033[K\033[?7l%s%s%s\033[?7h", doing, *subject ? " " : "", subject);
}

void log_note(session *run, const char *format, ...)
{
    char note[sizeof(problem) + RUN_NAME_ROOM];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    if (!run->log || id_table_find(&run->notes, note, strlen(note)) != ID_NONE)
        return;
    id_table_add(&run->notes, note, strlen(note));
    log_progress(run, "", "");
    fprintf(run->log, "Note: %s.\n", note);
}

static void log_round(const session *run, uint32_t round, uint32_t rounds, double round_seconds,
                      const char *row)
{
    char doing[LABEL_ROOM];
    if (round == 0)
        snprintf(doing, sizeof doing, "Repetition 1 of %u:", rounds);
    else
        snprintf(doing, sizeof doing, "Repetition %u of %u, about %.0f s left:", round + 1, rounds,
                 round_seconds * (rounds - round));
    log_progress(run, doing, row);
}

static bool measure_trial(trial *each, result_row *row, problem *why)
{
    if (!measure_repetition(&each->recipe, each->expected.frames, each->instances, row, why))
        return false;
    if (memcmp(&row->events, &each->expected.events, sizeof row->events) != 0) {
        each->disagrees = true;
        each->wrong_events = row->events;
    }
    return true;
}

// Whatever the machine does meanwhile, it does to every row alike.
static bool interleave(session *run, const uint32_t *repetitions, result_row *rows, problem *why)
{
    uint32_t rounds = 0;
    for (size_t i = 0; i < run->trials.count; i++)
        rounds = repetitions[i] > rounds ? repetitions[i] : rounds;
    double start = seconds_now();
    bool ok = true;
    for (uint32_t round = 0; ok && round < rounds; round++) {
        double round_seconds = round > 0 ? (seconds_now() - start) / round : 0;
        for (size_t i = 0; ok && i < run->trials.count; i++) {
            if (round >= repetitions[i])
                continue;
            log_round(run, round, rounds, round_seconds, rows[i].name);
            ok = measure_trial(&run->trials.items[i], &rows[i], why);
        }
    }
    log_progress(run, "", "");
    for (size_t i = 0; ok && i < run->trials.count; i++)
        if (repetitions[i] > 0)
            summarise_row(&rows[i]);
    return ok;
}

bool measure_session(session *run, problem *why)
{
    uint32_t *repetitions = allocate(run->trials.count, sizeof *repetitions);
    bool ok = true;
    for (size_t i = 0; ok && i < run->trials.count; i++) {
        log_progress(run, "Warming up", run->results.rows[i].name);
        repetitions[i] = run->trials.items[i].repetitions;
        ok = warm_up(&run->trials.items[i].recipe, why);
    }
    ok = ok && interleave(run, repetitions, run->results.rows, why);
    free(repetitions);
    return ok;
}

bool measure_again(session *run, const uint32_t *repetitions, results *fresh, problem *why)
{
    *fresh = (results){0};
    for (size_t i = 0; i < run->results.row_count; i++) {
        result_row *row = add_row(fresh);
        *row = run->results.rows[i];
        row->repetitions = NULL;
        row->repetition_count = row->repetition_capacity = 0;
    }
    return interleave(run, repetitions, fresh->rows, why);
}

static void print_tally(FILE *out, const char *whose, const event_tally *tally)
{
    fprintf(out, "  %-9s %" PRIu64 " begins, %" PRIu64 " ends, %" PRIu64 " hits, checksum %016" PRIx64 "\n",
            whose, tally->begins, tally->ends, tally->hits, tally->checksum);
}

bool report_disagreements(const session *run, FILE *out)
{
    bool agree = true;
    for (size_t i = 0; i < run->trials.count; i++) {
        const trial *each = &run->trials.items[i];
        if (!each->disagrees)
            continue;
        agree = false;
        fprintf(out, "Events differ: %s disagrees with Overlap's first replay.\n", run->results.rows[i].name);
        print_tally(out, "expected", &each->expected.events);
        print_tally(out, "found", &each->wrong_events);
    }
    return agree;
}

void free_session(session *run)
{
    log_progress(run, "", "");
    for (size_t i = 0; i < run->trials.count; i++)
        free(run->trials.items[i].recipe.spec);
    for (size_t i = 0; i < run->labels.count; i++)
        free(run->labels.items[i]);
    array_free(&run->trials);
    array_free(&run->labels);
    id_table_free(&run->notes);
    free_results(&run->results);
}
