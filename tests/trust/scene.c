#include "scene.h"

#include <stdlib.h>

#include "keyspace.h"
#include "sets.h"

const backend *best_backend(bool with_lanes) {
    return backend_for(builtin_params[0], with_lanes ? MANY_OPERATIONS : COUNTING, 1);
}

static void meet_csidh_peer(scene *s) {
    const int32_t one_step[MAX_DEGREES] = {0, 0, 1};
    check(isomt_curve_create(&s->curve, s->params));
    for (size_t i = 0; i < RESULTS; i++)
        check(isomt_curve_create(&s->results[i], s->params));
    check(isomt_csidh_action_vartime(s->context, s->curve, one_step, s->secret_size, s->curve));
    check(isomt_curve_encode(s->peer, s->public_size, s->curve));
}

scene *scene_open(const setup *how, const backend *which) {
    scene *s = calloc(1, sizeof *s);
    require(s, "no memory");
    s->params = set_named(how->set);
    s->keyspace = how->keyspace ? keyspace_named(s->params, how->keyspace) : NULL;
    s->secret_size = isomt_key_size(s->params, ISOMT_KEY_SECRET);
    s->public_size = isomt_key_size(s->params, ISOMT_KEY_PUBLIC);
    check(isomt_context_create(&s->context, s->params));
    check(isomt_context_set_threads(s->context, how->threads));
    check(isomt_context_set_formula(s->context, how->formula));
    check(isomt_context_set_strategy(s->context, how->strategy));
    check(isomt_context_set_codomain(s->context, how->codomain));
    check(isomt_context_set_random(s->context, fill_from_state, &s->random));
    s->context->arithmetic = which;
    if (s->keyspace) {
        meet_csidh_peer(s);
    } else { /* a start basis is a valid public key of the other side */
        check(isomt_params_basis(s->peer, s->public_size, s->params, ISOMT_SIDE_A));
        check(isomt_params_basis(s->peer_a, s->public_size, s->params, ISOMT_SIDE_B));
    }
    scene_draw(s, 1);
    return s;
}

void scene_close(scene *s) {
    isomt_batch_destroy(s->batch);
    isomt_context_destroy(s->context);
    isomt_curve_destroy(s->curve);
    isomt_curve_destroy(s->with_points);
    isomt_curve_destroy(s->with_root);
    for (size_t i = 0; i < RESULTS; i++)
        isomt_curve_destroy(s->results[i]);
    free(s);
}

void scene_draw(scene *s, uint64_t seed) {
    const size_t n = s->secret_size;
    const random_source source = s->context->random;
    s->random = seed;
    s->context->random = (random_source){fill_from_state, &s->random};
    fill_from_state(&s->random, s->secret.seed, sizeof s->secret.seed);
    if (s->keyspace) {
        check(isomt_csidh_generate(s->context, s->secret.key, n, s->keyspace));
        for (size_t i = 0; i < RESULTS * n; i++)
            s->secret.exponents[i] = (s->secret.key[i % n] ^ 0x80) - 0x80;
        for (size_t i = 0; i < RESULTS * n; i++)
            s->secret.bounded[i] = (int32_t)(next_random(&s->random) % 3) - 1;
    } else {
        check(isomt_bsidh_generate(s->context, s->secret.key, n, ISOMT_SIDE_A));
        check(isomt_bsidh_generate(s->context, s->secret.key_b, n, ISOMT_SIDE_B));
        fill_from_state(&s->random, s->secret.kem, ISOMT_BSIKE_KEY_SIZE);
        memcpy(s->secret.kem + ISOMT_BSIKE_KEY_SIZE, s->secret.key_b, n);
    }
    s->context->random = source;
}

void scene_complete_kem(scene *s) {
    check(isomt_bsidh_public_key(s->context, s->secret.kem + ISOMT_BSIKE_KEY_SIZE + s->secret_size,
                                 s->public_size, ISOMT_SIDE_B, s->secret.key_b, s->secret_size));
}

void scene_lengthen_peer(scene *s, isomt_key_kind kind) {
    isomt_curve **E = kind == ISOMT_KEY_PUBLIC_U ? &s->with_points : &s->with_root;
    uint8_t key[MOST_BYTES];
    if (*E)
        return;
    check(isomt_curve_create(E, s->params));
    check(isomt_csidh_encode_as(s->context, kind, key, 2 * s->public_size, s->curve));
    check(isomt_csidh_validate_as(s->context, *E, kind, key, 2 * s->public_size));
}

void scene_encode_results(scene *s) {
    for (size_t i = 0; i < s->result_count; i++, s->output_size += s->public_size)
        isomt_curve_encode(s->output + s->output_size, s->public_size, s->results[i]);
    s->result_count = 0;
}
