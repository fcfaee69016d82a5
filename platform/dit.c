#include "dit.h"

#ifdef HAS_DIT
#include <sys/auxv.h>

bool dit_exists(void) {
    return getauxval(AT_HWCAP) & HWCAP_DIT;
}
#endif
