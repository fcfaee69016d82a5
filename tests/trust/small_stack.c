#include "small_stack.h"

#include <pthread.h>

#include "checks.h"

static void *start(void *function) {
    (*(void (**)(void))function)();
    return NULL;
}

void run_on_small_stack(void (*function)(void)) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    /* The guard is larger than any frame, so that none jumps over it. */
    require(pthread_attr_setstacksize(&attributes, SMALL_STACK) == 0 &&
                pthread_attr_setguardsize(&attributes, SMALL_STACK) == 0,
            "no such stack");
    require(pthread_create(&thread, &attributes, start, &function) == 0, "no thread");
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
}

volatile uint64_t *stack_bottom(void) {
    pthread_attr_t attributes;
    void *bottom;
    size_t size;
    require(pthread_getattr_np(pthread_self(), &attributes) == 0, "no stack");
    pthread_attr_getstack(&attributes, &bottom, &size);
    pthread_attr_destroy(&attributes);
    require(size < 2 * (size_t)SMALL_STACK, "the stack is large: set OMP_STACKSIZE=128K");
    return bottom;
}

void paint_stack(volatile uint64_t *bottom) {
    const volatile uint64_t *top = (const uint64_t *)__builtin_frame_address(0) - 16;
    while (bottom < top)
        *bottom++ = PAINT;
}
