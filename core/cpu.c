#include "cpu.h"

#ifdef __x86_64__
#include <cpuid.h>

static bool has_extended_features(unsigned wanted) {
    unsigned eax, ebx, ecx, edx;
    return __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && (ebx & wanted) == wanted;
}

bool cpu_has_adx(void) {
    return has_extended_features(bit_BMI2 | bit_ADX);
}

#else

bool cpu_has_adx(void) {
    return false;
}

#endif
