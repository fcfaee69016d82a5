// The known-answer vectors, and the public API with GMP integers.
#pragma once

#include <isomt/isomt.h>

#include <memory>
#include <string>

#include "oracle.h"

using Bytes = std::vector<uint8_t>;

struct ActionVector {
    std::string keyspace, note;
    std::vector<int32_t> exponents;
    Int in, out;
};

struct ValidationVector {
    std::string note;
    Int A;
    bool valid;
};

struct IsogenyVector {
    uint32_t degree;
    Int A, kernel, x, codomain, image;
};

std::vector<ActionVector> actionVectors();
std::vector<ValidationVector> validationVectors();
std::vector<IsogenyVector> isogenyVectors();

Bytes toBytes(const Int &value, size_t size = 64);

const isomt_params *csidh512();
const isomt_keyspace *keyspaceNamed(const std::string &name);

using Context = std::unique_ptr<isomt_context, void (*)(isomt_context *)>;
using Curve = std::unique_ptr<isomt_curve, void (*)(isomt_curve *)>;
Context makeContext(const isomt_params *params = csidh512());
Curve makeCurve(const isomt_params *params = csidh512());
