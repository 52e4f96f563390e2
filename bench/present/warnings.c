#include "bench/present/warnings.h"

#include "bench/present/table.h"
#include "support/id_table.h"

#include <inttypes.h>
#include <string.h>

#define NOISY_INTERVAL 0.1

#define WARN(found, ...) array_push(found, format_text(__VA_ARGS__))

static void warn_of_machine(warnings *found, const results *measured)
{
    const machine *host = &measured->machine;
    size_t noisy = 0;
    uint32_t most_threads = 0;
    for (const result_row *row = measured->rows; row < measured->rows + measured->row_count; row++) {
        noisy += row->summary.interval_ms > NOISY_INTERVAL * row->summary.figures.mean_ms;
        most_threads = row->threads > most_threads ? row->threads : most_threads;
    }
    if (strcmp(host->build_type, "Debug") == 0 || strstr(host->build_type, "sanitize"))
        WARN(found, "This is a %s build. Time a plain Release one.", host->build_type);
    if (host->usable_cpus > 0 && most_threads > host->usable_cpus)
        WARN(found, "%u threads shared %u core%s, so their times show crowding, not scaling.", most_threads,
             host->usable_cpus, plural(host->usable_cpus));
    if (was_busy(host->other_load))
        WARN(found,
             "The machine was busy: other processes used %.1f cores. These figures hold for that load.",
             host->other_load);
    // A paired verdict has an interval of its own, from which shared noise has cancelled.
    if (noisy > 0 && !measured->comparison.paired)
        WARN(found, "%zu of %zu means are uncertain by over %.0f%%. %s, or give more --repetitions.", noisy,
             measured->row_count, 100 * NOISY_INTERVAL,
             host->frequency_scaling ? "Fix the CPU's frequency" : "Stop other work");
}

static bool are_other_processors(const char *cpu, const char *other)
{
    return *cpu && *other && strcmp(cpu, other) != 0;
}

static void warn_of_baseline(warnings *found, const results *measured)
{
    size_t other_events = 0;
    for (size_t i = 0; i < measured->row_count; i++)
        other_events += measured->rows[i].judged && !measured->rows[i].judgement.events_agree;
    if (are_other_processors(measured->comparison.baseline_cpu, measured->machine.cpu))
        WARN(found, "The baseline comes from another model of processor.");
    if (was_busy(measured->comparison.baseline_load))
        WARN(found, "The baseline was made on a busy machine, so it may hide a slowdown. Use --against.");
    if (other_events > 0)
        WARN(found, "%zu row%s had other events in the baseline.", other_events, plural(other_events));
}

// A row, and the name of its file, which is null if there is only one.
typedef struct sighting {
    const result_row *row;
    const char *file;
} sighting;

// The rows of one input in one mode of moves, in all the files.
typedef ARRAY(sighting) subject;
typedef ARRAY(subject) subjects;

static subjects group_rows(const results *files, const char *const *names, size_t count)
{
    subjects all = {0};
    id_table keys = {0};
    for (size_t file = 0; file < count; file++) {
        for (const result_row *row = files[file].rows; row < files[file].rows + files[file].row_count;
             row++) {
            char *key = format_text("%s/%s", row->moves, row->input);
            size_t index = id_table_add(&keys, key, strlen(key));
            free(key);
            array_resize(&all, id_table_count(&keys));
            array_push(&all.items[index], (sighting){row, count > 1 ? names[file] : NULL});
        }
    }
    id_table_free(&keys);
    return all;
}

static char *describe(sighting seen)
{
    return format_text("%s%s%s", seen.row->name, seen.file ? " in " : "", seen.file ? seen.file : "");
}

static bool failed_its_check(const result_row *row)
{
    return row->disagrees || (row->judged && row->judgement.rounds > 0 && !row->judgement.events_agree);
}

// `other` has no row if all that is known is that the first failed its check.
static void warn_of_pair(warnings *found, sighting first, sighting other)
{
    char *one = describe(first);
    char *two = other.row ? describe(other) : copy_text("the input's first replay");
    bool in_answers = other.row && first.row->events.checksum == other.row->events.checksum &&
                      first.row->events.answer_checksum != other.row->events.answer_checksum;
    WARN(found, "On %s the events differ%s, so the times are not of the same work: %s against %s.",
         first.row->input, in_answers ? " in what queries found" : "", one, two);
    free(one);
    free(two);
}

static void warn_of_events(warnings *found, const subject *same)
{
    for (size_t i = 0; i < same->count; i++) {
        for (size_t k = 0; k < i; k++) {
            if (events_differ(same->items[i].row, same->items[k].row)) {
                warn_of_pair(found, same->items[i], same->items[k]);
                return;
            }
        }
    }
    for (size_t i = 0; i < same->count; i++) {
        if (failed_its_check(same->items[i].row)) {
            warn_of_pair(found, same->items[i], (sighting){0});
            return;
        }
    }
}

// Why two files' rows of one name are not of the same work, or null if they are.
static char *find_other_work(sighting first, sighting second)
{
    const result_row *one = first.row, *two = second.row;
    size_t frames = one->repetitions->frame_count, other_frames = two->repetitions->frame_count;
    if (first.file == second.file || (one->input_digest && one->input_digest == two->input_digest))
        return NULL;
    if (one->seed != two->seed)
        return format_text("%s has seed %" PRIu64 "; %s has seed %" PRIu64, first.file, one->seed,
                           second.file, two->seed);
    if (frames != other_frames)
        return format_text("%s has %zu timed frame%s; %s has %zu timed frame%s", first.file, frames,
                           plural(frames), second.file, other_frames, plural(other_frames));
    return one->input_digest && two->input_digest ? copy_text("the contents or the options differ") : NULL;
}

// A sentence for each cause, with all the inputs that it struck.
static void warn_of_other_work(warnings *found, const subjects *all)
{
    id_table causes = {0};
    warnings inputs = {0}, reasons = {0};
    for (size_t i = 0; i < all->count; i++) {
        const subject *same = &all->items[i];
        char *cause = NULL;
        for (size_t k = 1; !cause && k < same->count; k++)
            cause = find_other_work(same->items[0], same->items[k]);
        if (!cause)
            continue;
        size_t index = id_table_add(&causes, cause, strlen(cause));
        if (index >= reasons.count) {
            array_push(&reasons, cause);
            array_push(&inputs, copy_text(same->items->row->input));
            continue;
        }
        char *longer = format_text("%s, %s", inputs.items[index], same->items->row->input);
        free(inputs.items[index]);
        inputs.items[index] = longer;
        free(cause);
    }
    for (size_t i = 0; i < reasons.count; i++)
        WARN(found, "The files did not time the same work on %s: %s.", inputs.items[i], reasons.items[i]);
    free_warnings(&inputs);
    free_warnings(&reasons);
    id_table_free(&causes);
}

static void warn_of_files(warnings *found, const results *files, const char *const *names, size_t count)
{
    bool other_processors = false;
    size_t early = 0;
    for (size_t i = 1; i < count; i++) {
        const machine *host = &files[i].machine;
        other_processors |= are_other_processors(files->machine.cpu, host->cpu);
        if (!early && *host->date && strcmp(host->date, files[i - 1].machine.date) < 0)
            early = i;
    }
    if (other_processors)
        WARN(found, "These files were measured on different processors.");
    if (early)
        WARN(found,
             "%s is older than %s, but comes after it. To see what changed since, give the oldest first.",
             names[early], names[early - 1]);
}

warnings find_warnings(const results *files, const char *const *names, size_t count)
{
    warnings found = {0};
    subjects all = group_rows(files, names, count);
    warn_of_other_work(&found, &all);
    for (size_t i = 0; i < all.count; i++) {
        warn_of_events(&found, &all.items[i]);
        array_free(&all.items[i]);
    }
    array_free(&all);
    warn_of_files(&found, files, names, count);

    for (size_t file = 0; file < count; file++) {
        warnings own = {0};
        warn_of_machine(&own, &files[file]);
        if (files[file].compared && !files[file].comparison.paired)
            warn_of_baseline(&own, &files[file]);
        for (size_t i = 0; i < own.count; i++)
            WARN(&found, "%s%s%s", count > 1 ? names[file] : "", count > 1 ? ": " : "", own.items[i]);
        free_warnings(&own);
    }
    return found;
}

void free_warnings(warnings *owned)
{
    for (size_t i = 0; i < owned->count; i++)
        free(owned->items[i]);
    array_free(owned);
}

void write_warnings(FILE *out, const results *measured)
{
    warnings found = find_warnings(measured, NULL, 1);
    for (size_t i = 0; i < found.count; i++)
        fprintf(out, "Warning: %s\n", found.items[i]);
    free_warnings(&found);
}
