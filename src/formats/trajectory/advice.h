// Refusals that say what to type next. Each gives the whole of --columns, to replace the one that was
// typed. Where the headings do not settle a column, they ask for it and offer no guess.
#pragma once

#include "formats/trajectory/guesses.h"

// Each of these returns false, and ends the reading of the file.

// For each role that is `missing`, no column has the heading.
bool fail_for_headings(const table_columns *columns, const bool missing[ROLE_COUNT], problem *why);

// A box has no extent along one axis.
bool fail_for_span(const table_columns *columns, int axis, problem *why);

// The latest row's frame or time is not one. In the first row, the column may be the wrong one.
bool fail_for_clock(const table_columns *columns, bool is_first_row, problem *why);

// In the latest row:
bool fail_for_id(const table_columns *columns, problem *why);         // the id is blank
bool fail_for_size(const table_columns *columns, problem *why);       // nothing gives a size
bool fail_for_two_shapes(const table_columns *columns, problem *why); // it is both round and a box

// Adds "use --columns ...", or the choice between two, to a message.
void append_proposal(problem *message, const table_columns *proposal, ambiguities unsure);

// Adds "--where COLUMN=VALUE", for a `relation` of "=" or "!=".
void append_condition(problem *message, const table_file *file, size_t field, const char *relation,
                      const char *value);

// Whether an id is what data sets write for a row that is no object's.
bool is_placeholder(const char *id);
