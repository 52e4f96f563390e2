// A public call as a value, which can be written to a recording and read back.
#pragma once

#include "serial/query_coding.h"
#include "serial/roster.h"

#include <overlap/arrays.h>
#include <overlap/characters.h>
#include <overlap/snapshots.h>

// Those of ovl_world_def that can refuse a call.
typedef struct ovl_limits {
    uint32_t cascade_depth, cascade_notifications;
    uint64_t links;
} ovl_limits;

// Which callbacks a world has.
typedef struct ovl_callback_set {
    bool handler, before_attach, after_attach, should_sync;
    uint32_t handled_kinds;
} ovl_callback_set;

typedef enum ovl_opcode {
    // Not calls, but the brackets round those that one callback made.
    OVL_RECORD_CALLBACK,
    OVL_RECORD_RETURN,
    OVL_RECORD_RETURN_OPPOSITE, // should_sync went against the actor's flag

#define CALL(opcode, name, arguments) OVL_CALL_##name = (opcode),
#define SPECIAL CALL
#define QUERY CALL
#include "serial/call_table.h"

    OVL_OPCODE_COUNT
} ovl_opcode;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations
#define ARGUMENT(type, name, coding) type name;
#define NO_RESULT
#define CALL(number, name, arguments)  \
    typedef struct ovl_##name##_call { \
        ovl_opcode opcode;             \
        arguments                      \
    } ovl_##name##_call;
#define SPECIAL CALL
#define QUERY CALL
#include "serial/call_table.h"

typedef union ovl_call {
    ovl_opcode opcode;
#define CALL(opcode, name, arguments) ovl_##name##_call name;
#define SPECIAL CALL
#define QUERY CALL
#include "serial/call_table.h"
} ovl_call;
// NOLINTEND(bugprone-macro-parentheses)

static inline bool ovl_is_query(ovl_opcode opcode)
{
#define CALL(opcode, name, arguments)
#define SPECIAL CALL
#define QUERY(number, name, arguments) opcode == (number) ||
    return
#include "serial/call_table.h"
        false;
}

// Codes the arguments of a call that the world has accepted, but not its opcode, nor the state of a load.
// A reader's defs are whole, and last as long as the coder's lists.
void ovl_code_call(ovl_coder *coder, ovl_call *any);
