/* The routines of adx_passes.py, for any n >= 1 limbs. Below, B = 2^64. */
#pragma once

#include "field.h"

/* The modular difference takes any a - b in [-p, p). */
field_binary isomt_adx_add_any, isomt_adx_sub_any;
/* r = a mod p, for a in [-p, p). */
field_unary isomt_adx_correct;

/* r = a + b or a - b; returns the carry or borrow. */
limb isomt_adx_limbs_add(limb *r, const limb *a, const limb *b, size_t n);
limb isomt_adx_limbs_sub(limb *r, const limb *a, const limb *b, size_t n);
/* r = a + b - c; returns the carry, which is -1, 0 or 1. */
limb isomt_adx_limbs_add_sub(limb *r, const limb *a, const limb *b, size_t n, const limb *c);
/* t += x a + y b, for the secret bits of choice = x 2^63 + y; returns the carry. */
limb isomt_adx_add_chosen(limb *t, const limb *a, const limb *b, size_t n, limb choice);
/* t += a * factor, mod B^n. */
void isomt_adx_add_multiple(limb *t, const limb *a, limb factor, size_t n);
/* t = 2t + the sum of a[i]^2 B^(2i) over i < n, mod B^(2n). */
void isomt_adx_add_diagonal(limb *t, const limb *a, size_t n);
