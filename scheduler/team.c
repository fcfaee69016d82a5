#include "team.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "affinity.h"
#include "cancellation.h"
#include "clock.h"
#include "dit.h"
#include "mxcsr.h"
#include "scrub.h"
#include "thread.h"

enum {
    LINE = 64,
    SPIN_NS = 20 * 1000, /* before an idle worker yields */
    /* A process that gets the CPU from a yield keeps it for a whole time slice, whereas a sleeper
     * gets it back when woken. So after a yield this long, idle workers sleep at once for a time.
     */
    TAKEN_NS = 250 * 1000,
    CROWDED_NS = 100 * 1000 * 1000,
};

typedef struct arrivals {
    _Alignas(LINE) atomic_uint count; /* back at 0 once the task is ready */
} arrivals;

typedef struct worker {
    _Alignas(LINE) worker_report report;
    int64_t busy_ns;
    worker_report total;
    atomic_int seen_on; /* a CPU, or -1 */
    bool came;          /* to the operation under way */
} worker;

struct team { // NOLINT(clang-analyzer-optin.performance.Padding): it keeps writers apart
    /* Set by the primary thread between schedules, and read only after claiming a task. */
    const schedule *plan;
    team_task *run;
    void *job;
    arrivals *arrived;
    uint32_t capacity;
    unsigned size, granted;
    worker *workers;
    thread_source source;
    thread_pool *own_threads; /* if there is no source */
    cancellation *cancel;

    _Alignas(LINE) atomic_uint ready_words;
    atomic_uint open; /* 1 until the primary thread returns */
    _Atomic int64_t crowded_until;
    _Alignas(LINE) atomic_uint ends_left;
    _Alignas(LINE) wait_queue idle;
    atomic_bool primary_sleeps;
    /* Idle workers that are awake. They count themselves only once another sleeps. */
    _Alignas(LINE) atomic_uint watchers;
    /* A bit for each rank that is ready and unclaimed. Idle workers read it at any time, so it has
     * a fixed size and never moves. */
    _Alignas(LINE) _Atomic uint64_t ready[MAX_TASKS / 64];
};

team *team_create(unsigned size) {
    team *t = aligned_alloc(LINE, sizeof *t);
    worker *workers = aligned_alloc(LINE, size * sizeof *workers);
    if (!t || !workers) {
        free(t);
        free(workers);
        return NULL;
    }
    memset(t, 0, offsetof(team, ready)); /* `reserve` clears what is used of the rest */
    t->size = size;
    t->workers = workers;
    for (unsigned i = 0; i < size; i++)
        workers[i] = (worker){.total.cpu = -1, .seen_on = -1};
    t->idle = WAIT_QUEUE_INIT;
    return t;
}

void team_destroy(team *t) {
    if (!t)
        return;
    pool_destroy(t->own_threads);
    free(t->arrived);
    free(t->workers);
    free(t);
}

void team_attach(team *t, thread_source source, cancellation *cancel) {
    t->source = source;
    t->cancel = cancel;
}

/* The first ready rank in the words up to `limit`, or NO_TASK. */
static uint32_t first_ready(const team *t, uint32_t limit) {
    for (uint32_t word = 0; word < limit; word++) {
        uint64_t bits = atomic_load(&t->ready[word]);
        if (bits != 0)
            return 64 * word + (uint32_t)__builtin_ctzll(bits);
    }
    return NO_TASK;
}

static uint32_t any_ready(const team *t) {
    return first_ready(t, atomic_load(&t->ready_words));
}

static uint32_t claim(team *t) {
    for (uint32_t rank; (rank = any_ready(t)) != NO_TASK;) {
        uint64_t bit = (uint64_t)1 << (rank % 64);
        if (atomic_fetch_and(&t->ready[rank / 64], ~bit) & bit)
            return rank;
    }
    return NO_TASK;
}

/* Waking costs the waker microseconds, and it may be on the critical path. So it wakes one sleeper
 * at most, and none for tasks that idle workers will see. Whoever comes calls for help in turn, if
 * it leaves any task behind. */
static void call_for_help(team *t, unsigned tasks) {
    if (atomic_load(&t->idle.sleepers) > 0 && atomic_load(&t->watchers) < tasks)
        wait_queue_wake(&t->idle, false);
}

/* Ready tasks on their way to the list. Those in one word of it go in one write. */
typedef struct ready_tasks {
    uint32_t word;
    uint64_t bits;
} ready_tasks;

static void publish(team *t, ready_tasks tasks) {
    if (tasks.bits == 0)
        return;
    atomic_fetch_or(&t->ready[tasks.word], tasks.bits);
    call_for_help(t, (unsigned)__builtin_popcountll(tasks.bits));
}

static ready_tasks with_task(team *t, ready_tasks tasks, uint32_t rank) {
    if (tasks.word != rank / 64) {
        publish(t, tasks);
        tasks = (ready_tasks){rank / 64, 0};
    }
    tasks.bits |= (uint64_t)1 << (rank % 64);
    return tasks;
}

/* For a worker that stays until *more is 0. */
typedef struct waiter {
    const team *t;
    const atomic_uint *more;
} waiter;

static bool has_news(const void *state) {
    const waiter *w = state;
    return atomic_load(w->more) == 0 || any_ready(w->t) != NO_TASK;
}

static void sleep_until_news(team *t, const worker *self, const atomic_uint *more) {
    const bool primary = self == t->workers, polls = primary && t->cancel && t->cancel->poll;
    if (primary)
        atomic_store(&t->primary_sleeps, true);
    wait_queue_sleep(&t->idle, has_news, &(waiter){t, more}, polls ? POLL_INTERVAL_NS : FOREVER);
    if (primary)
        atomic_store(&t->primary_sleeps, false);
    if (polls)
        is_cancelled(t->cancel); /* the tasks that are running see the answer */
}

static bool is_crowded(const team *t, int64_t now) {
    return now < atomic_load_explicit(&t->crowded_until, memory_order_relaxed);
}

static int note_cpu(worker *self) {
    const int cpu = thread_cpu();
    atomic_store_explicit(&self->seen_on, cpu, memory_order_relaxed);
    return cpu;
}

/* A teammate is no rival: the operating system only parts two threads that both stay awake. */
static bool shares_cpu(const team *t, worker *self) {
    const int cpu = note_cpu(self);
    for (const worker *w = t->workers; w < t->workers + t->size; w++)
        if (w != self && atomic_load_explicit(&w->seen_on, memory_order_relaxed) == cpu)
            return true;
    return false;
}

static void offer_cpu(team *t, worker *self, int64_t now) {
    thread_yield();
    if (now_ns() - now > TAKEN_NS && !shares_cpu(t, self))
        atomic_store_explicit(&t->crowded_until, now + CROWDED_NS, memory_order_relaxed);
}

static void set_watching(team *t, bool *watching, bool wanted) {
    if (*watching != wanted)
        atomic_fetch_add(&t->watchers, wanted ? 1 : UINT_MAX);
    *watching = wanted;
}

/* Claims a task, or returns NO_TASK once *more is 0. The time that takes is not busy time. */
static uint32_t await_task(team *t, worker *self, const atomic_uint *more) {
    int64_t start = now_ns(), now = start;
    uint32_t rank = NO_TASK;
    bool watching = false;
    while (atomic_load(more) != 0 && (rank = claim(t)) == NO_TASK) {
        const bool spins = now - start < SPIN_NS;
        const bool stays_up = spins || (now - start < IDLE_LIMIT_NS && !is_crowded(t, now));
        set_watching(t, &watching, stays_up && atomic_load(&t->idle.sleepers) > 0);
        if (spins)
            spin_hint();
        else if (stays_up)
            offer_cpu(t, self, now);
        else
            sleep_until_news(t, self, more);
        now = now_ns();
    }
    set_watching(t, &watching, false);
    if (atomic_load(&t->idle.sleepers) > 0 && any_ready(t) != NO_TASK)
        call_for_help(t, 1);
    self->busy_ns -= now - start;
    return rank;
}

static bool arrive(team *t, uint32_t rank) {
    uint32_t needs = t->plan->list[rank].needs;
    atomic_uint *count = &t->arrived[rank].count;
    if (needs == 1)
        return true;
    if (atomic_fetch_add_explicit(count, 1, memory_order_acq_rel) + 1 < needs)
        return false;
    atomic_store_explicit(count, 0, memory_order_relaxed);
    return true;
}

/* Releases a finished task's followers. The first that is ready stays with this worker, whose cache
 * holds its inputs, unless a more urgent task waits. After its last arrival the schedule may end
 * and be freed, so it is not read again. */
static uint32_t finish(team *t, const scheduled_task *task) {
    const uint32_t *follower = t->plan->followers + task->first_follower;
    const uint32_t *end = follower + task->followers;
    if (follower == end) {
        if (atomic_fetch_sub(&t->ends_left, 1) == 1 && atomic_load(&t->primary_sleeps))
            wait_queue_wake(&t->idle, true);
        return NO_TASK;
    }
    uint32_t kept = NO_TASK;
    ready_tasks others = {0};
    for (; follower != end; follower++) {
        uint32_t rank = *follower;
        if (!arrive(t, rank))
            continue;
        if (kept == NO_TASK && first_ready(t, rank / 64 + 1) > rank)
            kept = rank;
        else
            others = with_task(t, others, rank);
    }
    publish(t, others);
    return kept;
}

static void work(team *t, unsigned index, const atomic_uint *more, uint32_t rank) {
    worker *self = &t->workers[index];
    for (;;) {
        if (rank == NO_TASK && (rank = claim(t)) == NO_TASK &&
            (rank = await_task(t, self, more)) == NO_TASK)
            return;
        const scheduled_task *task = &t->plan->list[rank];
        t->run(t->job, task->task, index);
        self->report.tasks++;
        rank = finish(t, task);
    }
}

static bool reserve(team *t, uint32_t tasks) {
    if (tasks <= t->capacity)
        return true;
    tasks = (tasks + 63) / 64 * 64;
    arrivals *arrived = aligned_alloc(LINE, tasks * sizeof *arrived);
    if (!arrived)
        return false;
    for (uint32_t rank = 0; rank < tasks; rank++)
        atomic_init(&arrived[rank].count, 0);
    for (uint32_t word = t->capacity / 64; word < tasks / 64; word++)
        atomic_init(&t->ready[word], 0);
    free(t->arrived);
    t->arrived = arrived;
    t->capacity = tasks;
    return true;
}

bool team_execute(team *t, const schedule *plan, team_task *run, void *job) {
    if (plan->alone) {
        for (uint32_t rank = 0; rank < plan->count; rank++)
            run(job, plan->list[rank].task, 0);
        t->workers[0].report.tasks += plan->count;
        return true;
    }
    if (!reserve(t, plan->count))
        return false;
    t->plan = plan;
    t->run = run;
    t->job = job;
    atomic_store(&t->ends_left, plan->ends);
    atomic_store(&t->ready_words, (plan->count + 63) / 64);
    ready_tasks first = {0};
    for (uint32_t rank = 1; rank < plan->count; rank++)
        if (plan->list[rank].needs == 0)
            first = with_task(t, first, rank);
    publish(t, first);
    work(t, 0, &t->ends_left, 0); /* the most urgent task, whose inputs it has just written */
    return true;
}

typedef struct team_call {
    team *t;
    const int *cpus;
    team_primary *primary;
    void *operation;
} team_call;

static void serve(void *state, unsigned index) {
    const team_call *call = state;
    team *t = call->t;
    if (index >= t->size)
        return;
    worker *self = &t->workers[index];
    DIT_SCOPE;
    const uint32_t mxcsr = mxcsr_exchange(MXCSR_CONSTANT_TIME);
    cpu_mask mask;
    self->came = true;
    self->report = (worker_report){.pinned = call->cpus && affinity_pin(&mask, call->cpus[index])};
    self->busy_ns = -now_ns();
    note_cpu(self);
    if (index == 0) {
        call->primary(call->operation);
        atomic_store(&t->open, 0);
        wait_queue_wake(&t->idle, true);
    } else {
        work(t, index, &t->open, NO_TASK);
        if (self->report.tasks > 0)
            scrub_thread(SCRUB_ARITHMETIC);
    }
    self->busy_ns += now_ns();
    self->report.cpu = thread_cpu();
    if (self->report.pinned)
        affinity_set(&mask);
    mxcsr_exchange(mxcsr);
}

/* A source may have left out any worker but the first. */
static void close_reports(team *t, int64_t length) {
    for (unsigned i = 0; i < t->size; i++) {
        worker *w = &t->workers[i];
        if (!w->came) {
            w->report = (worker_report){.cpu = -1};
            continue;
        }
        w->came = false;
        t->granted = i + 1;
        w->report.busy_ms = (double)w->busy_ns / 1e6;
        w->report.wait_ms = (double)(length - w->busy_ns) / 1e6;
        w->total = (worker_report){
            w->report.cpu, w->report.pinned, w->total.tasks + w->report.tasks,
            w->total.busy_ms + w->report.busy_ms, w->total.wait_ms + w->report.wait_ms};
    }
}

void team_run(team *t, const topology *machine, const int *cpus, team_primary *primary,
              void *operation) {
    const int64_t start = now_ns();
    const bool crowded = is_crowded(t, start);
    team_call call = {t, cpus && topology_is_real(machine) ? cpus : NULL, primary, operation};
    atomic_store(&t->open, 1);
    if (t->size == 1) {
        serve(&call, 0);
    } else if (t->source.run) {
        t->source.run(t->source.state, t->size, crowded, serve, &call);
    } else {
        const unsigned count = pool_reserve(&t->own_threads, t->size);
        pool_run(t->own_threads, count, crowded, serve, &call);
    }
    close_reports(t, now_ns() - start);
}

unsigned team_granted(const team *t) {
    return t->granted;
}

const worker_report *team_report(const team *t, unsigned index) {
    return &t->workers[index].report;
}

const worker_report *team_total(const team *t, unsigned index) {
    return &t->workers[index].total;
}
