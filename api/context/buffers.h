/* Callers' buffers: checking them, and field elements and shared keys in them. */
#pragma once

#include <isomt/isomt.h>

#include "dit.h"
#include "params.h"
#include "scrub.h"

/* Zeros on the stack, until the function returns. This is for a call's few keys and plain values,
 * whose size the set gives. Arrays of them go on the heap. */
#define ON_STACK(size) memset(__builtin_alloca(size), 0, size)

/* Bytes of memory in a plain value of the set's field. */
static inline size_t plain_size(const parameter_set *params) {
    return plain_limbs_of(params) * sizeof(limb);
}

isomt_status check_buffer(const void *buffer, size_t size, size_t wanted);

/* Returns the status, having zeroed the output unless all is well. */
isomt_status zero_on_failure(isomt_status status, void *output, size_t size);

/* Bytes in an integer mod p. */
size_t integer_size(const parameter_set *params);

/* Between a plain value of the set's field and its bytes. Reading tells whether it is reduced. */
bool element_read_var(limb *value, const parameter_set *params, const uint8_t *bytes);
void element_write(uint8_t *bytes, const parameter_set *params, const limb *value);

/* Hands over a final output: the caller asked for it, and does with it as it likes. */
void release(const void *output, size_t size);

size_t shared_size_for(const parameter_set *params, bool hashed);

/* Writes and releases a shared value, or the key that is its hash. */
isomt_status release_shared(uint8_t *shared, const parameter_set *params, const limb *value,
                            bool hashed);

/* The last thing that a call on secrets does, once it has wiped its own variables. The first is
 * DIT_SCOPE. */
static inline isomt_status scrubbed(isomt_status status, scrub_depth depth) {
    scrub_thread(depth);
    return status;
}
