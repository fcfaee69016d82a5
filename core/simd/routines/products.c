/* The entry points of Fp's products in every width: by rows where those fit in registers, and else
 * wide. */
#include "entry_points.h"
#include "rows.h"
#include "wide.h"

typedef void sum_of_terms(const lane_field *L, fe *r, terms *x, bool carried);

#define DEFINE_ROWS(name, n, h)                                                                    \
    static void rows_8x1_##name(const lane_field *L, fe *r, terms *x, bool carried) {              \
        rows_8x1(L, r, x, carried, n);                                                             \
    }                                                                                              \
    static void rows_4x2_##name(const field *F, fe *r, const fe *a, const fe *b) {                 \
        rows_4x2(OF_SINGLE, r, a, b, h);                                                           \
    }

#if SPECIALISED

/* clang-format off */
#define UP_TO_20(EACH) \
    EACH(4) EACH(5) EACH(6) EACH(7) EACH(8) EACH(9) EACH(10) EACH(11) EACH(12) \
    EACH(13) EACH(14) EACH(15) EACH(16) EACH(17) EACH(18) EACH(19) EACH(20)
#if LONGEST_ROW(REGISTERS) == 20
#define ROW_LENGTHS UP_TO_20
#else
#define ROW_LENGTHS(EACH) UP_TO_20(EACH) EACH(21) EACH(22) EACH(23) EACH(24) EACH(25) EACH(26) EACH(27)
#endif
/* clang-format on */

#define DEFINE(length) DEFINE_ROWS(length, length, length)
ROW_LENGTHS(DEFINE)

#define LIST(length) [length] = {rows_8x1_##length, rows_4x2_##length},
static const struct {
    sum_of_terms *rows_8x1;
    field_binary *rows_4x2;
} by_length[] = {ROW_LENGTHS(LIST)};
#define FOR_LENGTH(routine, length) by_length[length].routine

#else

DEFINE_ROWS(any, L->single.words, (F->words + 1) / 2)
#define FOR_LENGTH(routine, length) routine##_any

#endif

static void sum_terms(const lane_field *L, fe *r, terms *x, bool carried) {
    const size_t n = L->single.words;
    (takes_wide_products(BACKEND_UNIT, n, &L->by) ? wide_8x1 : FOR_LENGTH(rows_8x1, n))(L, r, x,
                                                                                        carried);
}

static void mul(const field *W, fe *r, const fe *a, const fe *b) {
    sum_terms(OF_VECTOR, r, &ONE_TERM(a, b, false), true);
}

static void mul_raw(const field *F, fe *r, const fe *a, const fe *b) {
    sum_terms(OF_SINGLE, r, &ONE_TERM(a, b, false), false);
}

static void sqr(const field *W, fe *r, const fe *a) {
    sum_terms(OF_VECTOR, r, &ONE_TERM(a, a, true), true);
}

static void sqr_raw(const field *F, fe *r, const fe *a) {
    sum_terms(OF_SINGLE, r, &ONE_TERM(a, a, true), false);
}

static void dot(const lane_field *L, fe *r, const fe *a, ptrdiff_t a_step, const fe *b,
                ptrdiff_t b_step, size_t count, bool one_lane) {
    const size_t lane = (uintptr_t)b / sizeof(limb) % VECTOR_LANES;
    terms x = {one_lane ? v_all(lane) : LANE_NUMBERS,
               (const vec *)(b - lane),
               (const vec *)a,
               b_step / VECTOR_LANES,
               a_step / VECTOR_LANES,
               (ptrdiff_t)count,
               false};
    sum_terms(L, r, &x, true);
}

void NAMED(install_products_8x1)(lane_field *L) {
    L->vector.mul = mul, L->vector.sqr = sqr, L->dots[0] = dot;
    L->fp.full.mul_raw = mul_raw, L->fp.full.sqr_raw = sqr_raw;
}

static void sqr_4x2_by_mul(const field *F, fe *r, const fe *a) {
    OF_SINGLE->fp.paired.mul_raw(F, r, a, a);
}

void NAMED(install_products_4x2)(lane_field *L) {
    L->fp.paired.mul_raw = FOR_LENGTH(rows_4x2, (L->single.words + 1) / 2);
    L->fp.paired.sqr_raw = sqr_4x2_by_mul;
}
