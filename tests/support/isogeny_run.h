// One isogeny through the core's routines, cut as a test likes, with scratch of the stated bounds.
#pragma once

#include "fixtures.h"

class IsogenyRun {
public:
    IsogenyRun(TestField &field, const index_system &layout, const Int &A)
        : K(field), ijk(layout), E(K.curveAt(A)),
          table(kernel_table_at(K.F, &ijk, K.room(kernel_table_words(K.F, &ijk)))) {}

    void hide(const uniform_chain *trueDegree) {
        table.secret = trueDegree;
    }

    void fill(const kps_chunk &chunk, const point *kernel) {
        kps(&table, &chunk, kernel, E, K.scratch(kps_scratch_words(K.F, &ijk, &chunk)));
    }

    Int codomain(uint32_t chunks, bool byItem) {
        const size_t step = 2 * K.F->words;
        fe *pairs = K.room(chunks * step);
        table.kept = K.room(2 * kept_words(K.F, &ijk));
        for (uint32_t i = 0; i < 2 * keptVectors(); i++)
            keep_codomain_E_J(&table, i % 2, i / 2, scratch());
        for (uint32_t i = 0; i < chunks; i++) {
            const index_ranges chunk = resultant_chunk_ranges(&ijk, i, chunks);
            for (uint32_t item = 0; item < 2; item += byItem ? 1 : 2)
                resultant_codomain(&table, pairs + i * step, {item, byItem ? item + 1 : 2}, &chunk,
                                   scratch());
        }
        curve *result = K.room<curve>(step);
        fe *powers = byItem ? K.room(step) : nullptr;
        if (byItem)
            xisog_powers(&table, powers, E, scratch());
        xisog(&table, result, E, powers, pairs, {chunks, step}, scratch());
        return K.coefficient(result);
    }

    std::vector<MaybeX> images(const std::vector<MaybeX> &xs, uint32_t chunks) {
        const size_t step = 2 * K.F->words, n = xs.size();
        std::vector<point *> points(n);
        std::vector<fe *> pairs(n), chunkPairs(n);
        table.kept = K.room(n * kept_words(K.F, &ijk));
        for (size_t k = 0; k < n; k++) {
            points[k] = K.pointAt(xs[k]);
            kernel_table own = table;
            own.kept += k * kept_words(K.F, &ijk);
            for (uint32_t i = 0; i < keptVectors(); i++)
                keep_point_E_J(&own, points[k], i, scratch());
            pairs[k] = K.room(chunks * step);
        }
        for (uint32_t i = 0; i < chunks; i++) {
            const index_ranges chunk = resultant_chunk_ranges(&ijk, i, chunks);
            for (size_t k = 0; k < n; k++)
                chunkPairs[k] = pairs[k] + i * step;
            resultant_points(&table, chunkPairs.data(), points.data(), n, &chunk, scratch());
        }
        xeval(K.F, points.data(), points.data(), pairs.data(), n, {chunks, step}, scratch());
        std::vector<MaybeX> result(n);
        for (size_t k = 0; k < n; k++)
            result[k] = K.affineX(points[k]);
        return result;
    }

    uint32_t keptVectors() const {
        return ijk.keeps_E_J ? ijk.blocks / ijk.lanes : 0;
    }

private:
    arena scratch() {
        return K.scratch(resultant_scratch_words(K.F, &ijk));
    }

    TestField &K;
    index_system ijk;
    const curve *E;
    kernel_table table;
};
