#include "bench/present/warnings.h"

#include "bench/present/table.h"

#include <string.h>

#define NOISY_INTERVAL 0.1

#define WARN(found, ...) snprintf((found)->text[(found)->count++], LABEL_ROOM, __VA_ARGS__)

warnings find_warnings(const results *measured)
{
    const machine *host = &measured->machine;
    warnings found = {0};
    size_t noisy = 0;
    uint32_t most_threads = 0;
    for (const result_row *row = measured->rows; row < measured->rows + measured->row_count; row++) {
        noisy += row->summary.interval_ms > NOISY_INTERVAL * row->summary.figures.mean_ms;
        most_threads = row->threads > most_threads ? row->threads : most_threads;
    }
    if (strcmp(host->build_type, "Debug") == 0 || strstr(host->build_type, "sanitize"))
        WARN(&found, "This is a %s build. Time a plain Release one.", host->build_type);
    if (host->usable_cpus > 0 && most_threads > host->usable_cpus)
        WARN(&found, "%u threads shared %u core%s, so their times show crowding, not scaling.", most_threads,
             host->usable_cpus, plural(host->usable_cpus));
    if (was_busy(host->other_load))
        WARN(&found,
             "The machine was busy: other processes used %.1f cores. These figures hold for that load.",
             host->other_load);
    // A paired verdict has an interval of its own, from which shared noise has cancelled.
    if (noisy > 0 && !measured->comparison.paired)
        WARN(&found, "%zu of %zu means are uncertain by over %.0f%%. %s, or give more --repetitions.", noisy,
             measured->row_count, 100 * NOISY_INTERVAL,
             host->frequency_scaling ? "Fix the CPU's frequency" : "Stop other work");
    return found;
}

void write_warnings(FILE *out, const results *measured)
{
    warnings found = find_warnings(measured);
    for (size_t i = 0; i < found.count; i++)
        fprintf(out, "Warning: %s\n", found.text[i]);
}
