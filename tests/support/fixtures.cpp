#include "fixtures.h"

Limbs toLimbs(const Int &value) {
    Limbs limbs{};
    mpz_export(limbs.data(), nullptr, -1, sizeof(limb), 0, 0, value.get_mpz_t());
    return limbs;
}

Plain toPlain(const field *F, const Int &re, const Int &im) {
    Plain plain{};
    std::copy_n(toLimbs(re).begin(), F->mod.plain_limbs, plain.begin());
    std::copy_n(toLimbs(im).begin(), F->mod.plain_limbs, &plain.at(F->mod.plain_limbs));
    return plain;
}

Int fromLimbs(const limb *limbs, size_t count) {
    Int value;
    mpz_import(value.get_mpz_t(), count, -1, sizeof(limb), 0, 0, limbs);
    return value;
}

Int csidh512Prime() {
    return fromLimbs(builtin_params[0]->p, builtin_params[0]->limbs);
}

void OnBackend::SetUp() {
    if (!backend_runs_here(GetParam()))
        GTEST_SKIP() << "this CPU cannot run the " << GetParam()->name << " back end";
}

std::string backendName(const testing::TestParamInfo<const backend *> &info) {
    std::string name = info.param->name;
    std::replace(name.begin(), name.end(), '-', '_');
    return name;
}

std::vector<const backend *> libraryBackends() {
    std::vector<const backend *> all;
    for (const backend *const *b = backends; *b != nullptr; b++)
        all.push_back(*b);
    return all;
}

std::vector<const backend *> everyBackend() {
    std::vector<const backend *> all = libraryBackends();
    all.push_back(&backend_plain_lanes);
    return all;
}

std::vector<const backend *> backendsWithLanes(bool withLanes) {
    std::vector<const backend *> chosen;
    for (const backend *b : everyBackend())
        if (backend_has_lanes(b) == withLanes)
            chosen.push_back(b);
    return chosen;
}

Engine makeEngine(const Int &p, engine_options options, unsigned degree) {
    return {engine_create(toLimbs(p).data(), mpz_sizeinbase(p.get_mpz_t(), 2), degree, options),
            engine_destroy};
}

static engine_options inUsualField(const backend *which, field_tally *tally) {
    engine_options options = {which, FORMULA_HYBRID, STRATEGY_OPTIMAL, 1, tally};
    options.layout = FIELD_IN_LANES;
    return options;
}

TestField::TestField(const Int &prime, const backend *which, field_tally *tally, unsigned degree)
    : p(prime), owner(makeEngine(prime, inUsualField(which, tally), degree)), F(owner->F) {}

limb *TestField::allocate(size_t words) {
    size_t size = arena_round(words + 1) * sizeof(limb);
    blocks.emplace_back(static_cast<limb *>(aligned_alloc(64, size)), free);
    return blocks.back().get();
}

fe *TestField::elements(const std::vector<Int> &values) {
    fe *array = room(values.size() * F->words);
    for (size_t i = 0; i < values.size(); i++)
        F->load(F, array + i * F->words, toLimbs(mod(values[i], p)).data());
    return array;
}

Int TestField::random() {
    return generator.get_z_range(p - 1) + 1;
}

point *TestField::pointAt(const MaybeX &x) {
    Int Z = random();
    return reinterpret_cast<point *>(x ? elements({*x * Z, Z}) : elements({Z, 0}));
}

curve *TestField::curveAt(const Int &A) {
    Int C = random();
    return reinterpret_cast<curve *>(elements({(A + 2) * C, 4 * C}));
}

Int TestField::value(const fe *a, size_t index) const {
    Limbs limbs{};
    F->store(F, limbs.data(), a + index * F->words);
    return fromLimbs(limbs.data(), F->mod.limbs);
}

MaybeX TestField::affineX(const point *P) const {
    EXPECT_TRUE(value(&P->X) != 0 || value(&P->X, 1) != 0) << "(0 : 0) is not a point";
    return value(&P->X, 1) == 0 ? MaybeX() : mod(value(&P->X) * inverse(value(&P->X, 1), p), p);
}

Int TestField::coefficient(const curve *E) const {
    return mod(4 * value(&E->a) * inverse(value(&E->a, 1), p) - 2, p);
}

void TestField::multiply(point *const *P, size_t count, const curve *E, factor_list factors) {
    xmul(F, owner->costs.xmul[count - 1], P, count, E, factors, scratch());
}

arena TestField::scratch(size_t words) {
    limb *start = allocate(words);
    return {start, start + words};
}

arena TestField::scratch() {
    return scratch(curve_scratch_words(F));
}

void TestField::release() {
    blocks.clear();
}

ToySet::ToySet(std::vector<uint32_t> degreeList, std::vector<uint8_t> boundList, unsigned twoPower,
               const std::vector<uint32_t> &oddCofactor, const Int &start)
    : p(Int(1) << twoPower), degrees(std::move(degreeList)), factors(degrees),
      bounds(std::move(boundList)), prime{}, startA(toLimbs(start)) {
    for (uint32_t degree : degrees)
        p *= degree;
    for (uint32_t factor : oddCofactor) {
        p *= factor;
        if (factor < MAX_DEGREE)
            factors.push_back(factor);
        else
            largeFactors.push_back(factor); // p has one limb
    }
    p -= 1;
    EXPECT_NE(mpz_probab_prime_p(p.get_mpz_t(), 30), 0) << p << " is not prime";
    prime = toLimbs(p);
    bounds.resize(degrees.size());
    for (csidh_style style : {STYLE_MCR, STYLE_OAYT, STYLE_DUMMY_FREE})
        keyspaces.at(style) = {"toy", style, bounds.data(), &params, nullptr, 0, 0, 0};
    params.name = "toy";
    params.bits = mpz_sizeinbase(p.get_mpz_t(), 2);
    params.limbs = mpz_size(p.get_mpz_t());
    params.p = prime.data();
    params.start_A = startA.data();
    params.two_power = twoPower;
    params.factors = factors.data();
    params.degrees = degrees.size();
    params.factor_count = factors.size();
    params.large_factors = largeFactors.data();
    params.large_factor_count = largeFactors.size();
    params.keyspaces = keyspaces.data();
    params.keyspace_count = keyspaces.size();
    params.on_surface = legendre(start * start - 4, p) == 1;
}

const csidh_keyspace &ToySet::batched(const std::vector<uint16_t> &sizes,
                                      const std::vector<uint8_t> &batchBounds, csidh_style style) {
    auto &[keptSizes, byDegree, keyspace] = batchings.emplace_back();
    keptSizes = sizes;
    for (size_t i = 0; i < sizes.size(); i++)
        byDegree.insert(byDegree.end(), sizes[i], batchBounds.at(i));
    EXPECT_EQ(byDegree.size(), degrees.size());
    return keyspace = {"toy", style, byDegree.data(), &params, keptSizes.data(), sizes.size(),
                       0,     0};
}

std::vector<Key> everyKey(const csidh_keyspace &keyspace) {
    std::vector<Key> keys = {{}};
    for (size_t i = 0; i < keyspace.params->degrees; i++) {
        std::vector<Key> longer;
        for (const Key &key : keys)
            for (int32_t e = -keyspace.bounds[i] - 1; e <= keyspace.bounds[i] + 1; e++)
                longer.emplace_back(key).push_back(e);
        keys = longer;
    }
    const auto outside = [&](const Key &key) {
        return keyspace_contains(&keyspace, key.data()) == 0;
    };
    keys.erase(std::remove_if(keys.begin(), keys.end(), outside), keys.end());
    return keys;
}

int fillFromGenerator(void *generator, uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        bytes[i] = static_cast<uint8_t>((*static_cast<std::mt19937_64 *>(generator))());
    return 0;
}

TestGroup::TestGroup(const parameter_set &params, engine_options options)
    : owner(makeEngine(fromLimbs(params.p, params.limbs), options)),
      group(csidh_create(owner.get(), &params), csidh_destroy) {
    request.random = {fillFromGenerator, &generator};
}

Int TestGroup::act(const csidh_keyspace &keyspace, const std::vector<int32_t> &exponents,
                   const Int &A) {
    request.keyspace = &keyspace;
    Int result = act(exponents, A);
    request.keyspace = nullptr;
    return result;
}

Int TestGroup::act(const std::vector<int32_t> &exponents, const Int &A) {
    Limbs from = toLimbs(A), to{};
    csidh_request filled = request;
    filled.exponents = exponents.data();
    filled.A = from.data();
    EXPECT_EQ(csidh_act(group.get(), to.data(), &filled), ENGINE_OK);
    return fromLimbs(to.data());
}

curve_verdict TestGroup::validate(const Int &A) {
    curve_verdict verdict = CURVE_UNDECIDED;
    EXPECT_EQ(csidh_validate_var(group.get(), &verdict, toLimbs(A).data()), ENGINE_OK);
    return verdict;
}

TestChunk::TestChunk(const index_system &ijk, uint32_t index, uint32_t parts) {
    index_ranges part = kps_chunk_ranges(&ijk, index, parts);
    storage.resize(kps_chunk_storage_size(&ijk, &part) / sizeof(uint32_t));
    std::vector<uint32_t> scratch(kps_chunk_scratch_size(&ijk, &part) / sizeof(uint32_t));
    kps_chunk_init(&chunk, &ijk, &part, storage.data(), scratch.data());
}

std::vector<index_system> everyIndexSystem(uint32_t degree, uint32_t lanes, uint32_t longestJ,
                                           uint32_t karatsubaFrom) {
    std::vector<index_system> systems = {{degree, RESULTANT_NONE, 0, 0, 0, karatsubaFrom, lanes}};
    for (resultant_method method : {RESULTANT_TREE, RESULTANT_MATRIX})
        for (uint32_t size = 1; size <= longestJ; size++)
            for (uint32_t blocks = 1; blocks * size <= longestJ && 4 * blocks * size < degree;
                 blocks++) {
                systems.push_back({degree, method, degree / (4 * blocks * size), blocks, size,
                                   karatsubaFrom, lanes});
                if (method == RESULTANT_MATRIX && size > 1) {
                    systems.push_back(systems.back());
                    systems.back().winograd = true;
                }
                if (method == RESULTANT_MATRIX && blocks % lanes == 0) {
                    systems.push_back(systems.back());
                    systems.back().keeps_E_J = true;
                }
            }
    return systems;
}

std::string describe(const index_system &ijk) {
    return "degree " + std::to_string(ijk.degree) + ", method " + std::to_string(ijk.method) +
           ", " + std::to_string(ijk.blocks) + " blocks of " + std::to_string(ijk.block_size);
}
