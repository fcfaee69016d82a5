/* The DAC that finds the kernel multiples of one chunk of an isogeny's table. */
#pragma once

#include "index_system.h"

typedef struct kps_chunk {
    index_ranges part;
    dac multiples;
    /* The slot of each multiple in the part. J's come block by block. */
    const uint32_t *block_slots, *rest_slots, *row_slots;
} kps_chunk;

/* Sizes in bytes of what kps_chunk_init needs. */
size_t kps_chunk_storage_size(const index_system *ijk, const index_ranges *part);
size_t kps_chunk_scratch_size(const index_system *ijk, const index_ranges *part);

/* `storage` must outlive the chunk. On one lane the DAC has few steps. On several it has few groups
 * of lanes / 2 independent steps. */
void kps_chunk_init(kps_chunk *chunk, const index_system *ijk, const index_ranges *part,
                    void *storage, void *scratch);

/* A chunk usually needs a tenth of its storage, and can move to another of just that size. */
size_t kps_chunk_used_size(const kps_chunk *chunk);
void kps_chunk_move(kps_chunk *chunk, void *storage);

/* For point `index` of K, in the chunk: which multiple of the kernel's generator it is, if it may
 * be surplus and no other multiple is made from it; or else 0. */
uint32_t surplus_to_check(const index_system *ijk, const kps_chunk *chunk, uint32_t index);
