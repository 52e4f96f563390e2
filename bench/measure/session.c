#include "bench/measure/session.h"

#include "support/machine.h"
#include "support/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <unistd.h>

enum {
    RAYS_FOR_EACH_FORGIVEN = 1000
};

#define LEAST_LISTED_SHARE 0.01

session start_session(input_opener *open, FILE *log)
{
    return (session){
        .open = open, .log = log, .results.machine = describe_machine(), .load_at_start = read_load()};
}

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

static void let_workers_rest(session *run)
{
    if (!run->workers_spin && !await_idle_threads()) {
        run->workers_spin = true;
        log_note(run, "idle threads keep spinning, so one row may slow another. Unset OMP_WAIT_POLICY and "
                      "GOMP_SPINCOUNT");
    }
}

static bool is_walking_peer(const trial *each)
{
    return each->recipe.peer && (each->recipe.features & OVL_ENGINE_WALKS);
}

// A ray that grazes a shape may hit in floats and miss in doubles, so a few of a peer's answers may differ.
static bool agrees(const trial *each, const result_row *row)
{
    if (is_walking_peer(each))
        return walked_alike(&row->walked, &each->expected.walked);
    event_tally found = row->events;
    const ray_answers *answers = each->recipe.answers;
    if (answers) {
        found.answers = each->expected.events.answers;
        found.answer_checksum = each->expected.events.answer_checksum;
    }
    return same_events(&found, &each->expected.events) &&
           (!answers || row->differing_answers <= answers->count / RAYS_FOR_EACH_FORGIVEN);
}

// Zones would slow the timed replays, so the ledger is of another one, and its shares are applied to their
// time.
static void apply_ledger(const trial *each, result_row *row)
{
    const expense *all = &each->accounted;
    if (!(all->ms > 0))
        return;
    row->repetitions[row->repetition_count - 1].figures.serial_fraction = all->serial_ms / all->ms;
    double mean_ms = 0;
    for (size_t i = 0; i < row->repetition_count; i++)
        mean_ms += row->repetitions[i].figures.mean_ms / (double)row->repetition_count;
    row->call_count = 0;
    for (size_t i = 0; i < each->expenses.count && row->call_count < MAX_LISTED_CALLS; i++) {
        expense call = each->expenses.items[i];
        if (call.ms < LEAST_LISTED_SHARE * all->ms || find_word(call.name, phase_names, PHASE_COUNT) >= 0)
            continue;
        call.count /= (double)each->accounted_frames;
        call.ms *= mean_ms / all->ms;
        call.serial_ms *= mean_ms / all->ms;
        row->calls[row->call_count++] = call;
    }
}

static void finish_repetition(session *run, trial *each, result_row *row)
{
    apply_ledger(each, row);
    run->results.machine.other_load = other_load_since(run->load_at_start);
    if (!agrees(each, row)) {
        run->results.rows[each - run->trials.items].disagrees = true;
        each->wrong_events = row->events;
        each->wrong_walks = row->walked;
    }
}

static bool measure_trial(session *run, trial *each, result_row *row, problem *why)
{
    let_workers_rest(run);
    if (!measure_repetition(&each->recipe, each->expected.frames, each->instances, row, why))
        return false;
    finish_repetition(run, each, row);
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
            ok = measure_trial(run, &run->trials.items[i], &rows[i], why);
        }
    }
    log_progress(run, "", "");
    for (size_t i = 0; ok && i < run->trials.count; i++)
        if (repetitions[i] > 0)
            summarise_row(&rows[i]);
    return ok;
}

// Where a ledger can be kept, keeping it is the warm-up.
static bool warm_up_trial(session *run, trial *each, result_row *row, problem *why)
{
    recipe *how = &each->recipe;
    if (how->peer || !times_step(how->task) || !takes_profiler(how->library))
        return warm_up(how, why);
    let_workers_rest(run);
    ledger account = {0};
    bool ok = add_replay(&account, *how, why);
    each->expenses = list_expenses(&account, &each->accounted);
    each->accounted_frames = account.frames.count - first_counted_frame(&account);
    row->threads_used = account.threads_used;
    free_ledger(&account);
    return ok;
}

bool measure_session(session *run, problem *why)
{
    uint32_t *repetitions = allocate(run->trials.count, sizeof *repetitions);
    bool ok = true;
    for (size_t i = 0; ok && i < run->trials.count; i++) {
        trial *each = &run->trials.items[i];
        log_progress(run, "Warming up", run->results.rows[i].name);
        repetitions[i] = each->side == SIDE_ALONE ? each->repetitions : 0;
        ok = warm_up_trial(run, each, &run->results.rows[i], why);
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

bool measure_round(session *run, size_t index, problem *why)
{
    trial *pair = &run->trials.items[index];
    result_row *rows = &run->results.rows[index];
    char doing[WORD_ROOM];
    snprintf(doing, sizeof doing, "Round %zu:", rows->repetition_count + 1);
    log_progress(run, doing, rows->name);
    let_workers_rest(run);
    if (!measure_pair((const recipe *[]){&pair[0].recipe, &pair[1].recipe}, &pair->expected,
                      rows->repetition_count, rows, why))
        return false;
    finish_repetition(run, &pair[0], &rows[0]);
    finish_repetition(run, &pair[1], &rows[1]);
    return true;
}

static void print_tally(FILE *out, const char *whose, const event_tally *tally)
{
    fprintf(out, "  %-9s %" PRIu64 " begins, %" PRIu64 " ends, %" PRIu64 " hits, checksum %016" PRIx64, whose,
            tally->begins, tally->ends, tally->hits, tally->checksum);
    if (tally->answers > 0)
        fprintf(out, "; %" PRIu64 " answers, checksum %016" PRIx64, tally->answers, tally->answer_checksum);
    fputc('\n', out);
}

static void print_walks(FILE *out, const char *whose, const walk_tally *tally)
{
    fprintf(out, "  %-9s %.0f across, %.0f up and down\n", whose, tally->across, tally->up_and_down);
}

bool report_disagreements(const session *run, FILE *out)
{
    bool agree = true;
    for (size_t i = 0; i < run->trials.count; i++) {
        const trial *each = &run->trials.items[i];
        if (!run->results.rows[i].disagrees)
            continue;
        agree = false;
        if (is_walking_peer(each)) {
            fprintf(out, "Walks differ: the characters of %s do not go about as far as Overlap's.\n",
                    run->results.rows[i].name);
            print_walks(out, "expected", &each->expected.walked);
            print_walks(out, "found", &each->wrong_walks);
            continue;
        }
        fprintf(out, "Events differ: %s disagrees with %s first replay.\n", run->results.rows[i].name,
                each->side == SIDE_ALONE ? "Overlap's" : "the old build's");
        print_tally(out, "expected", &each->expected.events);
        print_tally(out, "found", &each->wrong_events);
        if (run->results.rows[i].differing_answers > 0)
            fprintf(out, "  %" PRIu64 " of %zu rays had another hit.\n",
                    run->results.rows[i].differing_answers, each->recipe.answers->count);
    }
    return agree;
}

void free_session(session *run)
{
    log_progress(run, "", "");
    for (size_t i = 0; i < run->trials.count; i++) {
        free(run->trials.items[i].recipe.spec);
        array_free(&run->trials.items[i].expenses);
    }
    for (size_t i = 0; i < run->labels.count; i++)
        free(run->labels.items[i]);
    for (size_t i = 0; i < run->answers.count; i++) {
        array_free(run->answers.items[i]);
        free(run->answers.items[i]);
    }
    array_free(&run->answers);
    array_free(&run->trials);
    array_free(&run->labels);
    id_table_free(&run->notes);
    free_results(&run->results);
    free_library(run->new_build);
    free_library(run->old_build);
}
