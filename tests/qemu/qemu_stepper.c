#include "qemu_stepper.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The program and the plugin are one process, so they share the pipe. */
footprint step_through(void (*function)(void)) {
    static int ends[2] = {NO_PIPE, NO_PIPE};
    footprint taken;
    if (ends[0] == NO_PIPE && pipe2(ends, O_NONBLOCK) != 0)
        abort();
    syscall(TRACE_CALL, NO_PIPE);
    function();
    syscall(TRACE_CALL, ends[1]);
    if (read(ends[0], &taken, sizeof taken) != sizeof taken) {
        fputs("this program needs QEMU, with the plugin of tests/qemu\n", stderr);
        abort();
    }
    return taken;
}
