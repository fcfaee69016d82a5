// One isogeny through the core's kernels, cut as a test likes, with scratch of the stated bounds.
#pragma once

#include "fixtures.h"

class IsogenyRun {
public:
    IsogenyRun(TestField &field, const isogeny_shape &layout, const Int &A)
        : K(field), shape(layout), E(K.curveAt(A)),
          table(kernel_table_at(K.F, &shape, K.room(kernel_table_words(K.F, &shape)))) {}

    void fill(const kernel_piece &piece, const point *kernel) {
        kps(&table, &piece, kernel, E, K.scratch(kps_scratch_words(K.F, &shape, &piece)));
    }

    Int codomain(uint32_t slices, bool byItem) {
        const size_t step = 2 * K.F->words;
        fe *pairs = K.room(slices * step);
        for (uint32_t i = 0; i < slices; i++) {
            const shape_part slice = shape_slice(&shape, i, slices);
            for (uint32_t item = 0; item < 2; item += byItem ? 1 : 2)
                resultant_codomain(&table, pairs + i * step, {item, byItem ? item + 1 : 2}, &slice,
                                   scratch());
        }
        curve *result = K.room(step);
        fe *powers = byItem ? K.room(step) : nullptr;
        if (byItem)
            xisog_powers(&table, powers, E, scratch());
        xisog(&table, result, E, powers, pairs, {slices, step}, scratch());
        return K.coefficient(result);
    }

    std::vector<MaybeX> images(const std::vector<MaybeX> &xs, uint32_t slices) {
        const size_t step = 2 * K.F->words, n = xs.size();
        std::vector<point *> points(n), pairs(n), slicePairs(n);
        for (size_t k = 0; k < n; k++) {
            points[k] = K.pointAt(xs[k]);
            pairs[k] = K.room(slices * step);
        }
        for (uint32_t i = 0; i < slices; i++) {
            const shape_part slice = shape_slice(&shape, i, slices);
            for (size_t k = 0; k < n; k++)
                slicePairs[k] = pairs[k] + i * step;
            resultant_points(&table, slicePairs.data(), points.data(), n, &slice, scratch());
        }
        xeval(K.F, points.data(), points.data(), pairs.data(), n, {slices, step}, scratch());
        std::vector<MaybeX> result(n);
        for (size_t k = 0; k < n; k++)
            result[k] = K.affineX(points[k]);
        return result;
    }

private:
    arena scratch() {
        return K.scratch(resultant_scratch_words(K.F, &shape));
    }

    TestField &K;
    isogeny_shape shape;
    const curve *E;
    kernel_table table;
};
