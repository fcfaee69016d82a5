/* step_through, for a program on one thread under QEMU with qemu_plugin.c loaded. */
#pragma once

#include "../taint/stepper.h"

/* No system has this call. It starts a trace; or, given a pipe, ends it and asks for its footprint.
 */
enum { TRACE_CALL = 0x7ace, NO_PIPE = -1 };
