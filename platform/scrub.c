#include "scrub.h"

#include <string.h>

#include "limbs.h"

#if defined(__x86_64__)

#define LOW_VECTORS                                                                                \
    "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10",       \
        "xmm11", "xmm12", "xmm13", "xmm14", "xmm15"

/* The C library copies through the widest registers, whatever the back end. The upper sixteen and
 * the masks cannot be named as clobbered here, but no caller expects them to last. */
static void clear_registers(void) {
    if (__builtin_cpu_supports("avx512f"))
        __asm__ volatile(".irp n, 16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
                         "vpxord %zmm\\n, %zmm\\n, %zmm\\n\n.endr\n"
                         ".irp n, 0,1,2,3,4,5,6,7\nkxorw %k\\n, %k\\n, %k\\n\n.endr");
    if (__builtin_cpu_supports("avx"))
        __asm__ volatile("vzeroall" : : : LOW_VECTORS);
    else
        __asm__ volatile(".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n"
                         "pxor %%xmm\\n, %%xmm\\n\n.endr"
                         :
                         :
                         : LOW_VECTORS);
    __asm__ volatile(".irp r, eax,ecx,edx,esi,edi,r8d,r9d,r10d,r11d\nxor %%\\r, %%\\r\n.endr"
                     :
                     :
                     : "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "cc");
}

#elif defined(__aarch64__)

static void clear_registers(void) {
    __asm__ volatile(".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17\nmov x\\n, xzr\n.endr"
                     :
                     :
                     : "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11",
                       "x12", "x13", "x14", "x15", "x16", "x17");
    __asm__ volatile(".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,"
                     "26,27,28,29,30,31\nmovi v\\n\\().2d, #0\n.endr"
                     :
                     :
                     : "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10", "v11",
                       "v12", "v13", "v14", "v15", "v16", "v17", "v18", "v19", "v20", "v21", "v22",
                       "v23", "v24", "v25", "v26", "v27", "v28", "v29", "v30", "v31");
}

#else

static void clear_registers(void) {}

#endif

/* Each has one array, which so lies where the dead frames were. */
#define DEFINE_CLEAR(name, size)                                                                   \
    __attribute__((noinline)) static void name(void) {                                             \
        unsigned char frames[size];                                                                \
        memset(frames, 0, sizeof frames);                                                          \
        __asm__ volatile("" : : "r"(frames) : "memory");                                           \
    }

DEFINE_CLEAR(clear_shallow_frames, MAX_CODING_STACK)
DEFINE_CLEAR(clear_deep_frames, MAX_ARITHMETIC_STACK)

/* Registers go first, since a signal or the lazy binding of memset would save them on the stack. */
void scrub_thread(scrub_depth depth) {
    clear_registers();
    if (depth == SCRUB_CODING)
        clear_shallow_frames();
    else
        clear_deep_frames();
}
