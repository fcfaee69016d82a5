/* Clears what finished calls have left behind on a thread: their dead stack frames, and the
 * registers that no caller restores. Once for an operation is far cheaper than in each routine. */
#pragma once

/* How far below the caller the frames reach. */
typedef enum scrub_depth {
    SCRUB_CODING,     /* sampling, hashing and encoding */
    SCRUB_ARITHMETIC, /* any operation, on any field */
} scrub_depth;

/* The caller's own frame is not cleared. */
void scrub_thread(scrub_depth depth);

/* For a function that computes on secrets. Inlined into that caller, it could spill them there. */
#define OWN_FRAME __attribute__((noinline))
