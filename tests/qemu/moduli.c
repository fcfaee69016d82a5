#include "moduli.h"

#include "checks.h"

static void draw_limbs(limb *r, size_t n, uint64_t *random) {
    const uint64_t ones_in_8 = next_random(random) % 9;
    for (size_t i = 0; i < n; i++) {
        const limb any = next_random(random);
        const limb others[] = {0, 0, 1, (limb)1 << 63, UINT64_MAX - 1, UINT32_MAX, any, any};
        r[i] = next_random(random) % 8 < ones_in_8 ? UINT64_MAX : others[next_random(random) % 8];
    }
}

const field *open_shape(const backend *which, modulus_shape shape, unsigned degree,
                        uint64_t *random) {
    static scalar_field room;
    const size_t bits = (shape.limbs - 1) * LIMB_BITS + shape.top_bits;
    limb p[MAX_LIMBS] = {0};
    trying("%s on %zu bits, %zu zero limbs, degree %u", which->name, bits, shape.zeros, degree);
    draw_limbs(p, shape.limbs, random);
    memset(p, 0xff, shape.zeros * sizeof *p);
    p[shape.zeros] &= ~((limb)1 << 40);
    p[0] |= 1;
    limbs_truncate(p, shape.limbs, bits);
    p[(bits - 1) / LIMB_BITS] |= (limb)1 << (bits - 1) % LIMB_BITS;
    require(which->size(bits) <= sizeof room, "the back end has lanes");
    memset(&room, 0, sizeof room);
    return which->open(&room, p, bits, degree);
}

void draw_element(const field *F, fe *r, unsigned kind, uint64_t *random) {
    const size_t n = F->mod.limbs;
    for (limb *part = LIMBS_OF(r); part < LIMBS_OF(r) + F->words; part += n) {
        memset(part, 0, n * sizeof *part);
        if (kind == 0) {
            memcpy(part, F->mod.p, n * sizeof *part);
            part[0]--;
        } else if (kind < EXTREME_KINDS) {
            part[0] = kind - 1;
        } else {
            draw_limbs(part, n, random);
            limbs_truncate(part, n, F->mod.bits);
            limbs_reduce_once(part, part, F->mod.p, n);
        }
    }
}
