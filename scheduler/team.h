/* A team of threads that runs schedules. The caller of an operation is its primary thread: it hands
 * the team one schedule after another, and works on each as worker 0. No task belongs to a worker,
 * so any number of threads that come will finish. */
#pragma once

#include "simulate.h"
#include "thread_pool.h"
#include "topology.h"

/* An idle worker spins, then yields its CPU, and after this long sleeps. Waking takes tens of
 * microseconds, so it stays up through the serial start of a round. */
enum { IDLE_LIMIT_NS = 400 * 1000 };

typedef struct team team;
struct cancellation;

typedef struct worker_report {
    int cpu; /* where it ran last, or -1 */
    bool pinned;
    uint64_t tasks;
    double busy_ms, wait_ms; /* together, the length of the operation */
} worker_report;

typedef void team_primary(void *operation);
typedef void team_task(void *job, uint32_t task, unsigned worker);

/* Where a team's threads come from. `run` calls work(job, 0) itself, has other threads call
 * work(job, i) at most once for any i from 1 to count - 1, and returns when all those calls have.
 * `crowded` says that other processes want the CPUs, so that waiting threads should not spin. */
typedef struct thread_source {
    void (*run)(void *state, unsigned count, bool crowded, worker_function *work, void *job);
    void *state;
} thread_source;

/* NULL if memory runs out. A team starts its own threads, unless it is given a source. */
team *team_create(unsigned size);
void team_destroy(team *workers);

/* Between operations. The primary thread keeps polling `cancel` while it waits for other workers.
 */
void team_attach(team *workers, thread_source source, struct cancellation *cancel);

/* Runs `primary` while the other workers stand by. Meanwhile each has MXCSR_CONSTANT_TIME and DIT
 * set, and if `cpus` is given, worker i is pinned to cpus[i]. The other workers scrub their threads
 * before they leave; the caller's is left to it, for when its own frames are dead. */
void team_run(team *workers, const topology *machine, const int *cpus, team_primary *primary,
              void *operation);

/* For the primary thread: returns when every task has run, or false at once if memory runs out. A
 * task sees all that the primary thread, and the tasks it waits for, have written. */
bool team_execute(team *workers, const schedule *plan, team_task *run, void *job);

/* The threads that took part in the latest operation, and what each did. */
unsigned team_granted(const team *workers);
const worker_report *team_report(const team *workers, unsigned worker);

/* The same, summed over all operations, for any worker of the team. */
const worker_report *team_total(const team *workers, unsigned worker);
