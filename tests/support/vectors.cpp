#include "vectors.h"

#include <gtest/gtest.h>
#include <jansson.h>

namespace {

template <typename Read> auto readAll(const std::string &file, const char *list, Read read) {
    json_t *root = json_load_file((VECTOR_DIRECTORY "/" + file).c_str(), 0, nullptr);
    json_t *items = json_object_get(root, list);
    std::vector<decltype(read(root))> vectors;
    for (size_t i = 0; i < json_array_size(items); i++)
        vectors.push_back(read(json_array_get(items, i)));
    json_decref(root);
    EXPECT_FALSE(vectors.empty()) << "no " << list << " in " << file;
    return vectors;
}

std::string text(json_t *object, const char *name) {
    return json_string_value(json_object_get(object, name));
}

Int integer(json_t *object, const char *name) {
    json_t *value = json_object_get(object, name);
    return json_is_string(value) ? Int(json_string_value(value), 0)
                                 : Int(static_cast<long>(json_integer_value(value)));
}

} // namespace

std::vector<ActionVector> actionVectors() {
    return readAll("csidh-512.json", "actions", [](json_t *v) {
        ActionVector action{
            text(v, "keyspace"), text(v, "note"), {}, integer(v, "A_in"), integer(v, "A_out")};
        json_t *exponents = json_object_get(v, "exponents");
        for (size_t i = 0; i < json_array_size(exponents); i++)
            action.exponents.push_back(
                static_cast<int32_t>(json_integer_value(json_array_get(exponents, i))));
        return action;
    });
}

std::vector<ValidationVector> validationVectors() {
    return readAll("csidh-512.json", "validation", [](json_t *v) {
        return ValidationVector{text(v, "note"), integer(v, "A"),
                                json_is_true(json_object_get(v, "valid"))};
    });
}

std::vector<IsogenyVector> isogenyVectors() {
    return readAll("isogeny-csidh-512.json", "isogenies", [](json_t *v) {
        return IsogenyVector{static_cast<uint32_t>(integer(v, "degree").get_ui()),
                             integer(v, "A"),
                             integer(v, "kernel_x"),
                             integer(v, "test_x"),
                             integer(v, "codomain_A"),
                             integer(v, "image_x")};
    });
}

Bytes toBytes(const Int &value, size_t size) {
    Bytes bytes(size);
    mpz_export(bytes.data(), nullptr, -1, 1, 0, 0, value.get_mpz_t());
    return bytes;
}

const isomt_params *csidh512() {
    const isomt_params *params = nullptr;
    EXPECT_EQ(isomt_params_find(&params, "csidh-512"), ISOMT_OK);
    return params;
}

const isomt_keyspace *keyspaceNamed(const std::string &name) {
    const isomt_keyspace *keyspace = nullptr;
    EXPECT_EQ(isomt_keyspace_find(&keyspace, csidh512(), name.c_str()), ISOMT_OK);
    return keyspace;
}

Context makeContext(const isomt_params *params) {
    isomt_context *context = nullptr;
    EXPECT_EQ(isomt_context_create(&context, params), ISOMT_OK);
    return {context, isomt_context_destroy};
}

Curve makeCurve(const isomt_params *params) {
    isomt_curve *curve = nullptr;
    EXPECT_EQ(isomt_curve_create(&curve, params), ISOMT_OK);
    return {curve, isomt_curve_destroy};
}
