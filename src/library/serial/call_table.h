// Every call that a recording holds: its opcode, its name less `ovl_`, and its arguments in the file's order.
// The type of its record, its coding and its replay all follow from its row. Opcodes never change.
//
//   CALL     A replay calls ovl_NAME with the world and these arguments.
//   SPECIAL  A replay has a function of its own for it, replay_NAME.
//   QUERY    The same, for a call that changes nothing.
//
// Whoever includes this defines those three, and two more:
//
//   ARGUMENT(type, name, coding)  `coding` is a statement that codes `call->name` with `coder`.
//   NO_RESULT                     A place for a result, which is not recorded. A replay gives null.

// clang-format off
#define VALUE(type, name, code) ARGUMENT(type, name, code(coder, &call->name))
#define ACTOR(name) VALUE(ovl_actor, name, ovl_code_actor)
#define COMPONENT(name) VALUE(ovl_component, name, ovl_code_component)
#define VECTOR(name) VALUE(ovl_vec3, name, ovl_code_vector)
#define FLAG(name) VALUE(bool, name, OVL_CODE_FLAGS)
#define NUMBER(name) ARGUMENT(double, name, ovl_code_numbers(coder, &call->name, 1))
#define CHOICE(type, name, last) ARGUMENT(type, name, call->name = ovl_code_choice(coder, call->name, (last) + 1))
#define USER_DATA(owner) ARGUMENT(uint64_t, user_data, code_##owner##_identity(coder, call->owner, &call->user_data))
#define DEF(type) ARGUMENT(const ovl_##type *, def, CODE_DEF(type, code_##type(coder, &whole)))
#define DEF_OF(owner) ARGUMENT(const ovl_##owner##_def *, def, CODE_DEF(owner##_def, code_new_##owner(coder, call->owner, &whole)))
#define COUNT(type) ARGUMENT(type, count, ) // coded by the list that follows
#define BONES ARGUMENT(const ovl_transform *, bones, ovl_code_bones(coder, &call->bones, &call->count, call->parts))
#define CASTS ARGUMENT(const ovl_cast_def *, defs, ovl_code_casts(coder, &call->defs, &call->count))
#define QUESTION(kind) ARGUMENT(const ovl_##kind##_def *, def, CODE_DEF(kind##_def, ovl_code_##kind(coder, &whole)))
#define FOUND VALUE(ovl_found, found, ovl_code_found)

SPECIAL( 3, step, )
SPECIAL( 4, load, ) // a state follows
SPECIAL( 5, save, CHOICE(unsigned, snapshot, OVL_MOST_SNAPSHOTS - 1))
SPECIAL( 6, restore, CHOICE(unsigned, snapshot, OVL_MOST_SNAPSHOTS - 1))
CALL(    7, set_limits, VALUE(ovl_limits, limits, code_limits))
SPECIAL( 8, set_callbacks, VALUE(ovl_callback_set, callbacks, code_callbacks))
CALL(    9, set_frame, VALUE(int64_t, frame, ovl_code_i64))
CALL(   10, set_pull_back, FLAG(pull_back))
CALL(   11, set_centimetres_per_unit, NUMBER(centimetres))
SPECIAL(12, clear_pending_events, )
SPECIAL(13, create_actor, ACTOR(actor) DEF_OF(actor))
CALL(   14, destroy_actor, ACTOR(actor))
CALL(   15, play, ACTOR(actor) CHOICE(ovl_play_mode, mode, OVL_PLAY_QUEUED))
CALL(   16, set_actor_collision, ACTOR(actor) FLAG(collision))
CALL(   17, set_actor_sync, ACTOR(actor) FLAG(sync))
CALL(   18, set_actor_user_data, ACTOR(actor) USER_DATA(actor))
CALL(   19, replicate, ACTOR(actor) DEF(replicate_def))
SPECIAL(20, create_component, COMPONENT(component) DEF_OF(component))
CALL(   21, destroy_component, COMPONENT(component))
CALL(   22, change_component, COMPONENT(component) DEF(change_def))
CALL(   23, set_kinematic, COMPONENT(component) FLAG(kinematic))
CALL(   24, set_user_data, COMPONENT(component) USER_DATA(component))
CALL(   25, move, COMPONENT(component) DEF(move_def) NO_RESULT)
CALL(   26, queue_move, COMPONENT(component) DEF(move_def))
CALL(   27, move_to, COMPONENT(component) VECTOR(position))
CALL(   28, queue_move_to, COMPONENT(component) VECTOR(position))
CALL(   29, queue_moves, ARGUMENT(const ovl_bulk_move_def *, def, CODE_DEF(bulk_move_def, ovl_code_bulk_move(coder, &whole))) NO_RESULT)
CALL(   30, update, COMPONENT(component) DEF(update_def))
CALL(   31, begin_scope, COMPONENT(component) DEF(scope_def))
CALL(   32, revert_scope, COMPONENT(component))
CALL(   33, end_scope, COMPONENT(component))
CALL(   34, attach, COMPONENT(component) COMPONENT(parent) VALUE(int32_t, socket, ovl_code_socket) CHOICE(ovl_attach_rule, rule, OVL_SNAP))
CALL(   35, detach, COMPONENT(component) CHOICE(ovl_attach_rule, rule, OVL_KEEP_RELATIVE))
SPECIAL(36, pose_bones, COMPONENT(component) CHOICE(uint32_t, first, OVL_MAX_BONES) CHOICE(uint32_t, parts, OVL_ALL_PARTS) COUNT(uint32_t) BONES)
CALL(   37, flip_bones, COMPONENT(component) FLAG(teleport))
QUERY(  38, overlap_placed, ARGUMENT(ovl_placed_shape, shape, ) ARGUMENT(const ovl_query_filter *, filter, ovl_code_overlap_query(coder, &call->shape, &call->filter)) FOUND)
QUERY(  39, cast_all, QUESTION(cast) FOUND)
QUERY(  40, cast_nearest, QUESTION(cast) FOUND)
QUERY(  41, cast_any, QUESTION(cast) FOUND)
QUERY(  42, cast_nearest_batch, COUNT(size_t) CASTS FOUND)
QUERY(  43, cast_any_batch, COUNT(size_t) CASTS FOUND)
QUERY(  44, find_near, QUESTION(near) FOUND)
CALL(   45, pass_over_slots, VALUE(uint32_t, components, ovl_code_u32) VALUE(uint32_t, actors, ovl_code_u32))
SPECIAL(46, drop_events, VALUE(uint64_t, kept, ovl_code_u64))
CALL(   47, set_character, COMPONENT(component) DEF(character_def))
CALL(   48, walk, COMPONENT(component) DEF(walk_def))
CALL(   49, queue_walk, COMPONENT(component) DEF(walk_def))
CALL(   50, queue_walks, ARGUMENT(const ovl_bulk_walk_def *, def, CODE_DEF(bulk_walk_def, ovl_code_bulk_walk(coder, &whole))) NO_RESULT)
CALL(   51, set_history, VALUE(uint32_t, steps, ovl_code_u32))
QUERY(  52, cast_rays, FLAG(any) ARGUMENT(const ovl_bulk_ray_def *, def, CODE_DEF(bulk_ray_def, ovl_code_bulk_rays(coder, &whole))) FOUND)
QUERY(  53, overlap_shapes, ARGUMENT(const ovl_bulk_overlap_def *, def, CODE_DEF(bulk_overlap_def, ovl_code_bulk_overlaps(coder, &whole))) FOUND)
CALL(   54, queue_flip, COMPONENT(component))
CALL(   55, queue_poses, ARGUMENT(const ovl_bulk_pose_def *, def, CODE_DEF(bulk_pose_def, ovl_code_bulk_pose(coder, &whole))) NO_RESULT)
SPECIAL(56, create_components, DEF(bulk_component_def))
SPECIAL(57, destroy_components, COUNT(size_t) ARGUMENT(size_t, stride, ) ARGUMENT(const ovl_component *, components, call->components = ovl_code_each_component(coder, call->components, &call->count, call->stride)))
// clang-format on

#undef VALUE
#undef ACTOR
#undef COMPONENT
#undef VECTOR
#undef FLAG
#undef NUMBER
#undef CHOICE
#undef USER_DATA
#undef DEF
#undef DEF_OF
#undef COUNT
#undef BONES
#undef CASTS
#undef QUESTION
#undef FOUND
#undef CALL
#undef SPECIAL
#undef QUERY
#undef ARGUMENT
#undef NO_RESULT
