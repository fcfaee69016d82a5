#include <isomt/isomt.h>

#include "ct.h"

const char *isomt_strerror(isomt_status status) {
    switch (status) {
    case ISOMT_OK:
        return "no error";
    case ISOMT_ERROR_ARGUMENT:
        return "an argument is NULL or out of range";
    case ISOMT_ERROR_MEMORY:
        return "out of memory";
    case ISOMT_ERROR_RANDOM_FAILED:
        return "the random source failed";
    case ISOMT_ERROR_RANDOM_STUCK:
        return "the random source is stuck on the same values";
    case ISOMT_ERROR_TOPOLOGY:
        return "hwloc cannot read this machine's topology";
    case ISOMT_ERROR_HASH:
        return "OpenSSL cannot compute SHAKE256";
    case ISOMT_ERROR_UNKNOWN_PARAMS:
        return "unknown parameter set";
    case ISOMT_ERROR_UNKNOWN_KEYSPACE:
        return "unknown key space";
    case ISOMT_ERROR_OTHER_PARAMS:
        return "the key space or curve belongs to another parameter set";
    case ISOMT_ERROR_BACKEND_CPU:
        return "the back end needs instructions that this CPU lacks";
    case ISOMT_ERROR_BACKEND_WIDTH:
        return "the back end has no kernels for a prime of this size";
    case ISOMT_ERROR_CPU_UNUSABLE:
        return "a listed CPU does not exist, or is outside this process's affinity mask";
    case ISOMT_ERROR_LENGTH:
        return "wrong length";
    case ISOMT_ERROR_KEY_MISSING:
        return "there is no key line: it is empty, or holds only comments";
    case ISOMT_ERROR_KEY_LABEL:
        return "not a key line, which is SET:secret:KEYSPACE:HEX or SET:public:HEX";
    case ISOMT_ERROR_KEY_KIND:
        return "unknown kind of key: it is neither secret nor public";
    case ISOMT_ERROR_KEY_DIGIT:
        return "the key holds a character that is not a hex digit";
    case ISOMT_ERROR_KEY_EXTRA:
        return "more than one line: only blank lines and # comments may stand beside the key";
    case ISOMT_ERROR_KEY_TOO_LARGE:
        return "too large: a key file is at most 64 KiB";
    case ISOMT_ERROR_OUTSIDE_KEYSPACE:
        return "an exponent is outside the key space";
    case ISOMT_ERROR_NOT_REDUCED:
        return "a value is out of range: it is not below p";
    case ISOMT_ERROR_SINGULAR:
        return "the curve is singular: A is 2 or -2";
    case ISOMT_ERROR_ORDINARY:
        return "the curve is ordinary, not supersingular";
    case ISOMT_ERROR_WRONG_ORBIT:
        return "the curve is supersingular, but in another orbit than the start curve";
    case ISOMT_ERROR_START_CURVE:
        return "the peer's key is the start curve, so the shared secret would be public";
    case ISOMT_ERROR_UNDECIDED:
        return "the set's degrees are too few to prove the curve supersingular";
    case ISOMT_ERROR_EMPTY_CURVE:
        return "the curve is empty: the call that should have set it failed";
    case ISOMT_ERROR_DEGREE:
        return "the degree is not an odd prime below 2^20";
    case ISOMT_ERROR_KERNEL_ORDER:
        return "the kernel point's order is not the degree";
    case ISOMT_ERROR_KERNEL_ORIGIN:
        return "the kernel holds (0, 0), a point of order 2";
    }
    return "unknown status";
}

const char *isomt_version(void) {
    return ISOMT_VERSION;
}

const char *isomt_compiler(void) {
#ifdef __clang__
    return __VERSION__;
#else
    return "GCC " __VERSION__;
#endif
}

void isomt_wipe(void *data, size_t size) {
    if (data)
        ct_wipe(data, size);
}
