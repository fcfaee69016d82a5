#include "configurations.h"

namespace {

void expectAction(isomt_context *context, const ActionVector &v) {
    const Curve curve = makeCurve();
    Bytes A = toBytes(v.in);
    ASSERT_EQ(isomt_csidh_validate(context, curve.get(), A.data(), A.size()), ISOMT_OK);
    ASSERT_EQ(isomt_csidh_action(context, curve.get(), keyspaceNamed(v.keyspace),
                                 v.exponents.data(), v.exponents.size(), curve.get()),
              ISOMT_OK);
    ASSERT_EQ(isomt_curve_encode(A.data(), A.size(), curve.get()), ISOMT_OK);
    EXPECT_EQ(A, toBytes(v.out)) << v.keyspace << ", " << v.note;
}

void expectValidation(isomt_context *context, const ValidationVector &v) {
    const auto says = [&](const char *word) { return v.note.find(word) != std::string::npos; };
    const isomt_status expected = v.valid            ? ISOMT_OK
                                  : says("singular") ? ISOMT_ERROR_SINGULAR
                                  : says("range")    ? ISOMT_ERROR_NOT_REDUCED
                                                     : ISOMT_ERROR_ORDINARY;
    EXPECT_EQ(isomt_csidh_validate(context, nullptr, toBytes(v.A).data(), 64), expected) << v.note;
}

IN_EVERY_CONFIGURATION(CsidhVectors);

TEST_P(CsidhVectors, Pass) {
    const Context context = configured(csidh512());
    // The key spaces that are not named after a style are only other bounds for the same code.
    for (const ActionVector &v : actionVectors())
        if (takesNextVector(v.keyspace == isomt_keyspace_style(keyspaceNamed(v.keyspace))))
            expectAction(context.get(), v);
    for (const ValidationVector &v : validationVectors())
        expectValidation(context.get(), v);
    for (const IsogenyVector &v : isogenyVectors())
        expectIsogeny(context.get(), v);
}

} // namespace
