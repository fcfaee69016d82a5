/* Secret exponents: drawing them and checking them, in constant time. */
#ifndef ISOMT_KEYSPACE_H
#define ISOMT_KEYSPACE_H

#include "params.h"
#include "random_source.h"

/* How many values the exponent of a degree may take. */
uint32_t keyspace_choices(const csidh_keyspace *keyspace, size_t degree);

random_status keyspace_sample(const csidh_keyspace *keyspace, int32_t *exponents,
                              const random_source *source);

ct_mask keyspace_contains(const csidh_keyspace *keyspace, const int32_t *exponents);

#endif
