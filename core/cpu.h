/* What this CPU, and the operating system on it, can run. */
#ifndef ISOMT_CPU_H
#define ISOMT_CPU_H

#include <stdbool.h>

/* MULX needs BMI2 and the carry chains need ADX; some CPUs have only the first. */
bool cpu_has_adx(void);

/* Also needs the operating system to save the 512-bit registers. */
bool cpu_has_ifma(void);

#endif
