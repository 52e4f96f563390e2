// From an input and its axes to named rows.
#include "bench/measure/session.h"

#include "bench/workloads/catalogue.h"
#include "support/machine.h"

#include <ctype.h>
#include <sys/stat.h>

const char *const task_names[TASK_COUNT] = {"step", "record", "save", "restore", "hash", "write", "load"};
const char *const move_names[MOVES_QUEUED + 1] = {"as-written", "immediate", "queued"};

enum {
    LONGEST_LABEL = 255
};

bool add_to_axis(axis *list, uint32_t value)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->values[i] == value)
            return true;
    if (list->count == MAX_AXIS_VALUES)
        return false;
    list->values[list->count++] = value;
    return true;
}

input_plan default_input_plan(const char *spec)
{
    uint32_t cores = available_cores();
    return (input_plan){.spec = spec,
                        .options = default_input_options(),
                        .moves = {{MOVES_AS_WRITTEN}, 1},
                        .threads = {{cores < OVL_MAX_THREADS ? cores : OVL_MAX_THREADS}, 1},
                        .engines = {{ENGINE_OVERLAP}, 1},
                        .kernels = {{OVL_SIMD_AUTO}, 1},
                        .tasks = {{TASK_STEP}, 1},
                        .repetitions = DEFAULT_REPETITIONS,
                        .instances = 1};
}

// A slash would end the label in a run's name.
static char *clean_label(const char *text)
{
    char *label = allocate(LABEL_ROOM, 1);
    char *start = format_text("%.*s", LONGEST_LABEL, text);
    set_label(label, start);
    free(start);
    for (char *slash = label; (slash = strchr(slash, '/'));)
        *slash = '?';
    return label;
}

static bool label_is_taken(const session *run, const char *label)
{
    for (size_t i = 0; i < run->labels.count; i++)
        if (strcmp(run->labels.items[i], label) == 0)
            return true;
    return false;
}

// Two files may share a base name, and one may be listed twice with different options.
static const char *claim_label(session *run, const char *wanted)
{
    char *clean = clean_label(wanted);
    char *label = copy_text(clean);
    for (int copy = 2; label_is_taken(run, label); copy++) {
        free(label);
        label = format_text("%s#%d", clean, copy);
    }
    free(clean);
    array_push(&run->labels, label);
    return label;
}

static void add_option(result_row *row, const char *name, const char *value)
{
    size_t used = strlen(row->options);
    snprintf(row->options + used, sizeof row->options - used, "%s%s:%s", used ? "/" : "", name, value);
}

static void add_numeric_option(result_row *row, const char *name, double value)
{
    char digits[WORD_ROOM];
    snprintf(digits, sizeof digits, "%g", value);
    add_option(row, name, digits);
}

// One input at one size, in one move mode.
typedef struct subject {
    const input_plan *plan;
    const char *label;
    char workload[WORD_ROOM];
    recipe recipe;
    survey survey;
    ray_answers *answers;
    problem unplayable; // why the old build cannot play it, or empty
} subject;

static void add_trial(session *run, const subject *input, const char *engine, pair_side side, recipe how)
{
    result_row *row = add_row(&run->results);
    row->threads = how.threads;
    row->components = input->survey.components;
    row->seed = how.options.seed;
    row->input_digest = input->survey.digest;
    snprintf(row->input, sizeof row->input, "%s", input->label);
    snprintf(row->workload, sizeof row->workload, "%s", input->workload);
    snprintf(row->engine, sizeof row->engine, "%s", engine);
    snprintf(row->moves, sizeof row->moves, "%s", move_names[how.options.moves]);
    snprintf(row->task, sizeof row->task, "%s", task_names[how.task]);
    if (how.simd != OVL_SIMD_AUTO)
        add_option(row, "simd", ovl_simd_name(how.simd));
    if (how.options.moves != MOVES_AS_WRITTEN)
        add_option(row, "moves", move_names[how.options.moves]);
    if (how.task != TASK_STEP)
        add_option(row, "task", task_names[how.task]);
    if (input->plan->instances > 1)
        add_numeric_option(row, "instances", input->plan->instances);
    if (how.tick_hz > 0)
        add_numeric_option(row, "tick-hz", how.tick_hz);
    char *name = format_text("%s/%s/threads:%u%s%s", row->input, row->engine, row->threads,
                             *row->options ? "/" : "", row->options);
    snprintf(row->name, sizeof row->name, "%s", name);
    free(name);

    how.spec = copy_text(how.spec);
    array_push(&run->trials, (trial){.side = side,
                                     .recipe = how,
                                     .expected = input->survey,
                                     .repetitions = input->plan->repetitions,
                                     .instances = input->plan->instances});
}

static void add_pair(session *run, const subject *input, recipe how)
{
    how.library = run->new_build;
    if (*input->unplayable.text) {
        add_trial(run, input, "overlap", SIDE_ALONE, how);
        result_row *row = &run->results.rows[run->results.row_count - 1];
        row->judged = true;
        row->judgement = blank_judgement();
        set_remark(&row->judgement, input->unplayable.text);
        return;
    }
    // With more threads than cores, a build's own threads take the caller's, and that time must count.
    how.discounts_preemption = how.threads <= run->results.machine.usable_cpus;
    add_trial(run, input, "overlap", SIDE_NEW, how);
    how.library = run->old_build;
    add_trial(run, input, "old", SIDE_OLD, how);
}

static void add_own_trials(session *run, const subject *input, recipe how)
{
    const input_plan *plan = input->plan;
    for (size_t task = 0; task < plan->tasks.count; task++) {
        for (size_t kernel = 0; kernel < plan->kernels.count; kernel++) {
            how.task = (timed_task)plan->tasks.values[task];
            how.simd = (ovl_simd)plan->kernels.values[kernel];
            if (run->old_build)
                add_pair(run, input, how);
            else
                add_trial(run, input, "overlap", SIDE_ALONE, how);
        }
    }
}

static bool peer_can_take(subject *input, const ovl_engine *module, problem *why)
{
    const axis *tasks = &input->plan->tasks;
    bool steps = false;
    for (size_t i = 0; i < tasks->count; i++)
        steps |= tasks->values[i] == TASK_STEP;
    if (!steps)
        return fail(why, "a peer can only step");
    if (input->recipe.id_limit == 0 && !survey_flat_input(&input->recipe, why)) {
        input->recipe.id_limit = 0;
        return false;
    }
    uint32_t lacking = input->recipe.features & ~module->features;
    if (lacking & OVL_ENGINE_WALKS)
        return fail(why, "it walks no characters");
    if (lacking)
        return fail(why, lacking & OVL_ENGINE_RAYS ? "it casts no rays" : "it takes only unrotated boxes");
    if (module->features & OVL_ENGINE_ONLY_MESHES && input->recipe.has_solids)
        return fail(why, "it takes only resting meshes");
    return module->max_boxes == 0 || input->recipe.id_limit <= module->max_boxes ||
           fail(why, "it holds at most %u boxes", module->max_boxes);
}

// Replays the input again, to keep the hits that peers' rays are checked against.
static bool record_answers(session *run, subject *input, problem *why)
{
    recipe how = input->recipe;
    how.answers = input->answers = allocate(1, sizeof *how.answers);
    array_push(&run->answers, how.answers);
    survey again;
    return survey_input(&how, &again, why);
}

// Likewise, to learn how far Overlap's characters walk.
static bool record_walks(subject *input, problem *why)
{
    recipe how = input->recipe;
    how.follows_walks = true;
    survey again;
    if (!survey_input(&how, &again, why))
        return false;
    input->survey.walked = again.walked;
    return true;
}

// On failure the survey is left as it was.
static bool survey_build(subject *input, library *build, const library *watched, problem *why)
{
    recipe how = input->recipe;
    how.library = build;
    survey found;
    const char *missing = first_missing_call(build, watched);
    if (missing ? !fail(why, "it has no %s", missing) : !survey_input(&how, &found, why))
        return fail(why, "%s (%s) cannot play %s: %s", library_path(build), library_version(build),
                    input->label, why->text);
    input->survey = found;
    return true;
}

// The linked build plays first, to learn which calls the input makes, and so that a bad input is not
// blamed on a loaded build. The old build plays last, since its events are the ones expected.
static bool survey_builds(const session *run, subject *input, problem *why)
{
    recipe how = input->recipe;
    how.library = watch_own_library();
    bool ok =
        survey_input(&how, &input->survey, why) && survey_build(input, run->new_build, how.library, why);
    if (ok)
        survey_build(input, run->old_build, how.library, &input->unplayable);
    free_library(how.library);
    return ok;
}

static bool plan_subject(session *run, subject *input, problem *why)
{
    const input_plan *plan = input->plan;
    const peer *peers[MAX_AXIS_VALUES] = {0};
    log_progress(run, "Checking", input->label);
    if (!(run->old_build ? survey_builds(run, input, why)
                         : survey_input(&input->recipe, &input->survey, why)))
        return false;
    if (*input->survey.warning.text)
        log_note(run, "%s", input->survey.warning.text);
    if (input->survey.frames == 1)
        log_note(run, "%s has only one frame, so its time includes the build", input->label);

    for (size_t i = 0; i < plan->engines.count; i++) {
        uint32_t engine = plan->engines.values[i];
        if (engine == ENGINE_OVERLAP)
            continue;
        if (peer_can_take(input, peer_numbered(engine)->module, why))
            peers[i] = peer_numbered(engine);
        else
            log_note(run, "%s cannot take %s: %s", peer_numbered(engine)->name, input->label, why->text);
    }
    if ((input->recipe.features & OVL_ENGINE_RAYS) && !record_answers(run, input, why))
        return false;
    if ((input->recipe.features & OVL_ENGINE_WALKS) && !record_walks(input, why))
        return false;
    for (size_t threads = 0; threads < plan->threads.count; threads++) {
        for (size_t i = 0; i < plan->engines.count; i++) {
            recipe how = input->recipe;
            how.threads = plan->threads.values[threads];
            how.peer = peers[i];
            how.answers = how.peer ? input->answers : NULL;
            if (plan->engines.values[i] == ENGINE_OVERLAP)
                add_own_trials(run, input, how);
            else if (how.peer)
                add_trial(run, input, how.peer->name, SIDE_ALONE, how);
        }
    }
    return true;
}

// Takes over `spec`.
static bool plan_moves(session *run, subject input, char *spec, const char *label, problem *why)
{
    const input_plan *plan = input.plan;
    input.label = claim_label(run, label);
    bool ok = true;
    for (size_t i = 0; ok && i < plan->moves.count; i++) {
        input.recipe = (recipe){.open = run->open,
                                .spec = spec,
                                .options = plan->options,
                                .threads = plan->threads.values[0],
                                .tick_hz = plan->tick_hz};
        input.recipe.options.moves = (move_mode)plan->moves.values[i];
        ok = plan_subject(run, &input, why);
    }
    free(spec);
    return ok;
}

static bool plan_workload(session *run, const input_plan *plan, problem *why)
{
    subject input = {.plan = plan};
    size_t length = strcspn(plan->spec, ":");
    for (size_t i = 0; i < length; i++)
        input.workload[i] = (char)tolower((unsigned char)plan->spec[i]);
    if (plan->sizes.count == 0) {
        char *spec = format_text("%s%s", input.workload, plan->spec + length);
        return plan_moves(run, input, spec, plan->label ? plan->label : spec, why);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < plan->sizes.count; i++) {
        uint32_t size = plan->sizes.values[i];
        char *label = format_text("%s:%u", plan->label ? plan->label : input.workload, size);
        ok = plan_moves(run, input, format_text("%s:%u", input.workload, size), label, why);
        free(label);
    }
    return ok;
}

bool plan_input(session *run, const input_plan *plan, problem *why)
{
    const char *spec = plan->spec;
    struct stat file;
    bool exists = stat(spec, &file) == 0;
    if (is_workload(spec) && (!exists || plan->sizes.count > 0 || strchr(spec, ':')))
        return plan_workload(run, plan, why);
    if (strcmp(spec, "-") == 0 || (exists && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode)))
        return fail(why, "%s: an input is read again for each repetition, so save it to a file first", spec);
    const char *slash = strrchr(spec, '/');
    const char *base_name = slash ? slash + 1 : spec;
    return plan_moves(run, (subject){.plan = plan}, copy_text(spec), plan->label ? plan->label : base_name,
                      why);
}
