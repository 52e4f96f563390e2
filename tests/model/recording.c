// Plays a finished script again in a world that is being recorded and that goes through saves on the way.
// The model still judges every call. Then the recording must give the same events and states elsewhere.
#include "tape.h"
#include "trial.h"

typedef struct session {
    trial *trial;
    player player;
    dice dice;
    tape recording, save;
    ovl_snapshot *snapshot;
    tape live_log, replay_log; // every event that left the world, and the state hash after each step
} session;

static void log_state(tape *log, const ovl_world *world)
{
    write_to_tape(log, &(uint64_t){ovl_state_hash(world)}, sizeof(uint64_t));
}

static bool are_equal(const tape *a, const tape *b)
{
    return a->size == b->size && memcmp(a->bytes, b->bytes, a->size) == 0;
}

// Until the recording starts, the script moves on to the new world.
static void go_through_save(session *s)
{
    player *p = &s->player;
    ovl_world *loaded = p->world;
    host other = random_host(s->trial);
    uint64_t hash = ovl_state_hash(p->world);
    tape again = {0};
    s->save.size = 0;
    require(p, ovl_write_world(p->world, write_to_tape, &s->save) == OVL_OK, "cannot write a save");
    if (!ovl_is_recording(p->world) &&
        require(p, create_world_for(p, &other, &loaded) == OVL_OK, "no world")) {
        ovl_destroy_world(p->world);
        p->world = loaded;
    }
    ovl_status status = ovl_load_world(p->world, s->save.bytes, s->save.size);
    require(p, status == OVL_OK, "ovl_load_world: %s", ovl_last_error(p->world));
    require(p, ovl_state_hash(p->world) == hash, "the state hash changed across a save file");
    status = ovl_validate(p->world);
    require(p, status == OVL_OK, "ovl_validate, after a load: %s", ovl_last_error(p->world));
    require(p, ovl_write_world(p->world, write_to_tape, &again) == OVL_OK && are_equal(&again, &s->save),
            "a loaded world gives another save than it came from");
    free(again.bytes);
    p->last_step = (turn){0};
    s->trial->tally->loads++;
}

static void go_through_snapshot(session *s)
{
    player *p = &s->player;
    require(p,
            (s->snapshot || ovl_create_snapshot(NULL, &s->snapshot) == OVL_OK) &&
                ovl_save(p->world, s->snapshot) == OVL_OK && restore_into(p, p->world, s->snapshot) == OVL_OK,
            "cannot go through a snapshot");
}

static void start_recording(session *s)
{
    ovl_recording_def def = ovl_default_recording_def();
    def.queries = true;
    def.write = write_to_tape;
    def.context = &s->recording;
    require(&s->player, ovl_start_recording(s->player.world, &def) == OVL_OK, "cannot start recording");
}

static void play_and_log(session *s, size_t index)
{
    player *p = &s->player;
    const turn *taken = &p->script->turns.items[index];
    ovl_events events = ovl_pending_events(p->world);
    bool logs = ovl_is_recording(p->world);
    if (logs && taken->cleared)
        log_events(&s->live_log, &events);
    replay_turn(p, index);
    events = ovl_step_events(p->world);
    if (logs && taken->stepped) {
        log_events(&s->live_log, &events);
        log_state(&s->live_log, p->world);
    }
}

static void record_script(session *s)
{
    player *p = &s->player;
    size_t turns = p->script->turns.count, first = chance(&s->dice, 30) ? 0 : roll(&s->dice, turns);
    for (size_t i = 0; i < turns && !p->differed; i++) {
        if (i == first)
            start_recording(s);
        if (roll(&s->dice, turns) < 2)
            go_through_save(s);
        if (roll(&s->dice, turns) < 1)
            go_through_snapshot(s);
        play_and_log(s, i);
    }
    ovl_events pending = ovl_pending_events(p->world);
    log_events(&s->live_log, &pending);
    require(p, ovl_stop_recording(p->world) == OVL_OK, "the recording failed");
}

static void replay_recording(session *s)
{
    player *p = &s->player;
    ovl_replay_def def = ovl_default_replay_def();
    def.bytes = s->recording.bytes;
    def.byte_count = s->recording.size;
    def.on_events = log_events;
    def.context = &s->replay_log;
    ovl_replay *replay = NULL;
    ovl_world *world = NULL;
    host other = random_host(s->trial);
    require(p, ovl_create_replay(&def, &replay) == OVL_OK && create_world_for(p, &other, &world) == OVL_OK,
            "cannot set up a replay");
    while (!p->differed && !ovl_replay_finished(replay)) {
        ovl_replay_preview preview;
        ovl_preview_replay(replay, &preview, sizeof preview);
        ovl_status status = ovl_replay_frame(replay, world);
        require(p, status == OVL_OK, "ovl_replay_frame: %s", ovl_replay_error(replay));
        if (preview.frame_steps)
            log_state(&s->replay_log, world);
    }
    log_state(&s->live_log, p->world);
    log_state(&s->replay_log, world);
    require(p, are_equal(&s->live_log, &s->replay_log),
            "the replay's events or states are not the live run's");
    ovl_destroy_replay(replay);
    ovl_destroy_world(world);
}

bool record_and_replay(trial *t)
{
    session s = {.trial = t, .dice = {.state = scramble(t->options.seed + 1)}};
    s.player = make_player(&t->memory, &t->script, t->options.report, t->options.seed);
    host first = random_host(t);
    if (t->options.log)
        fprintf(t->options.log, "       (plays it all again, to record it)\n");
    if (t->script.turns.count > 0 &&
        require(&s.player, create_world_for(&s.player, &first, &s.player.world) == OVL_OK, "no world")) {
        record_script(&s);
        replay_recording(&s);
        t->tally->recordings++;
    }
    ovl_destroy_world(s.player.world);
    ovl_destroy_snapshot(s.snapshot);
    free(s.live_log.bytes);
    free(s.replay_log.bytes);
    free(s.recording.bytes);
    free(s.save.bytes);
    return !s.player.differed;
}
