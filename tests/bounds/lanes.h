// The routines run natively, on memory in which a word is a number, a tag that names a node of the
// trace, or UNKNOWN. So moves and shuffles need no rules, and lanes.cpp has those for arithmetic.
#pragma once

#include "algebra.h"

extern "C" {
#include "operations.h"
}

// What Clang fills new variables with. Arithmetic passes it on, and no result may be it.
constexpr uint64_t UNKNOWN = 0xaaaaaaaaaaaaaaaa;

extern Trace *trace;

// Whether a mask splits the proof into cases, as a sum's must. Else it is a factor of 0 or 1.
extern bool masks_split_cases;

// What start_columns writes, if it is not NULL.
extern const void *earlier_columns;

uint64_t word_of(Id id);

// The node that equals the word, read as an unsigned number.
Id unsigned_node(uint64_t word);
