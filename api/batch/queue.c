/* Callers wait in a list, oldest first, each on a signal of its own. Only the first one decides
 * anything: it takes a worker, and some of the callers behind it. Whoever changes what it decides
 * by wakes it. Signals are sent with the lock held, and a caller takes the lock before it leaves,
 * so its entry outlasts every signal. */
#include <isomt/queue.h>

#include <stdlib.h>

#include "batch_request.h"
#include "clock.h"
#include "simd.h"
#include "thread.h"

enum { NS_PER_US = 1000, LOCK_RETRY_NS = 20 * NS_PER_US };

typedef struct caller {
    struct caller *next;
    isomt_request *request;
    int64_t deadline; /* of its wait for others */
    bool done;
    atomic_bool woken;
    wait_queue signal;
} caller;

/* Starts zeroed, and is opened by the first caller that takes it. */
typedef struct worker {
    isomt_context *context;
    isomt_batch *batch;
    bool busy;
} worker;

struct isomt_queue {
    const isomt_params *params;
    isomt_backend backend;
    unsigned worker_count, lanes;
    int64_t max_wait_ns;

    atomic_uint lock; /* 0, or 1 + fork_count() of the process that holds it; it guards the rest */
    unsigned forks;
    caller *first, **end;
    uint64_t requests, runs;
    worker workers[];
};

static isomt_status open_worker(worker *w, const isomt_params *params, isomt_backend arithmetic) {
    isomt_status status = w->context ? ISOMT_OK : isomt_context_create(&w->context, params);
    if (status == ISOMT_OK)
        status = isomt_context_set_backend(w->context, arithmetic);
    return status == ISOMT_OK ? isomt_batch_create(&w->batch, w->context) : status;
}

static void close_worker(const worker *w) {
    isomt_batch_destroy(w->batch);
    isomt_context_destroy(w->context);
}

isomt_status isomt_queue_create(isomt_queue **queue, const isomt_params *params,
                                isomt_backend arithmetic, unsigned workers, uint32_t max_wait_us) {
    if (queue)
        *queue = NULL;
    if (!queue || workers > ISOMT_MAX_THREADS)
        return ISOMT_ERROR_ARGUMENT;
    worker first = {0};
    isomt_status status = open_worker(&first, params, arithmetic);
    if (status == ISOMT_OK && workers == ISOMT_THREADS_AUTO)
        status = isomt_batch_threads(first.context, &workers);
    isomt_queue *q = status == ISOMT_OK ? calloc(1, sizeof *q + workers * sizeof first) : NULL;
    if (!q) {
        close_worker(&first);
        return status == ISOMT_OK ? ISOMT_ERROR_MEMORY : status;
    }
    q->params = params;
    q->backend = arithmetic;
    q->worker_count = workers;
    q->lanes = params->sides ? 1 : context_batch_lanes(first.context);
    q->max_wait_ns = (int64_t)max_wait_us * NS_PER_US;
    atomic_init(&q->lock, 0);
    q->forks = fork_count();
    q->end = &q->first;
    q->workers[0] = first;
    *queue = q;
    return ISOMT_OK;
}

/* A worker is busy here only in a forked child, whose copy of it may be in any state. */
void isomt_queue_destroy(isomt_queue *q) {
    for (unsigned i = 0; q && i < q->worker_count; i++)
        if (!q->workers[i].busy)
            close_worker(&q->workers[i]);
    free(q);
}

/* ---- The lock. It is no mutex, because a child must be able to take it from its parent. ---- */

static bool never(const void *unused) {
    (void)unused;
    return false;
}

static void forget_parents_callers(isomt_queue *q) {
    q->forks = fork_count();
    q->first = NULL;
    q->end = &q->first;
    for (worker *w = q->workers; w < q->workers + q->worker_count; w++)
        if (w->busy)
            *w = (worker){0};
}

static void lock(isomt_queue *q) {
    const unsigned held = 1 + fork_count();
    wait_queue nap = WAIT_QUEUE_INIT;
    while (atomic_exchange(&q->lock, held) == held)
        wait_queue_sleep(&nap, never, NULL, LOCK_RETRY_NS);
    if (q->forks != fork_count())
        forget_parents_callers(q);
}

static void unlock(isomt_queue *q) {
    atomic_store(&q->lock, 0);
}

/* ---- With the lock held ---- */

static void wake(caller *c) {
    atomic_store(&c->woken, true);
    wait_queue_wake(&c->signal, false);
}

static bool is_woken(const void *c) {
    return atomic_load(&((const caller *)c)->woken);
}

static void sleep_until_woken(isomt_queue *q, caller *me, int64_t limit_ns) {
    atomic_store(&me->woken, false);
    unlock(q);
    wait_queue_sleep(&me->signal, is_woken, me, limit_ns);
    lock(q);
}

/* The first one, so that a quiet queue opens few and keeps their plans in the cache. */
static worker *free_worker(isomt_queue *q) {
    for (worker *w = q->workers; w < q->workers + q->worker_count; w++)
        if (!w->busy)
            return w;
    return NULL;
}

static void wake_first(isomt_queue *q) {
    if (q->first && free_worker(q))
        wake(q->first);
}

static bool share_lanes(const isomt_request *a, const isomt_request *b) {
    return request_has_action(a) && request_has_action(b) && a->keyspace == b->keyspace;
}

/* How many callers could fill the first one's SIMD batch, counting itself. */
static unsigned count_company(const isomt_queue *q) {
    unsigned count = 1;
    for (const caller *c = q->first->next; c && count < q->lanes; c = c->next)
        count += share_lanes(q->first->request, c->request);
    return count;
}

static void take_callers(isomt_queue *q, caller **taken, unsigned count) {
    const caller *first = q->first;
    caller **link = &q->first;
    for (unsigned i = 0; i < count; i++) {
        while (i > 0 && !share_lanes(first->request, (*link)->request))
            link = &(*link)->next;
        taken[i] = *link;
        *link = taken[i]->next;
    }
    if (!*link)
        q->end = link;
    q->requests += count;
    q->runs++;
}

/* Every request gets a status. */
static void compute(const isomt_queue *q, worker *w, isomt_request *requests, unsigned count) {
    const isomt_status opened = w->batch ? ISOMT_OK : open_worker(w, q->params, q->backend);
    for (unsigned i = 0; opened != ISOMT_OK && i < count; i++)
        request_settle(&requests[i], opened);
    if (opened == ISOMT_OK)
        isomt_batch_run(w->batch, requests, count);
}

/* The first caller's turn. It lets go of the lock while it computes. */
static void serve(isomt_queue *q, worker *w, unsigned count) {
    caller *taken[MAX_LANES];
    isomt_request *requests = ON_STACK(count * sizeof *requests);
    take_callers(q, taken, count);
    for (unsigned i = 0; i < count; i++)
        requests[i] = *taken[i]->request;
    w->busy = true;
    wake_first(q);
    unlock(q);
    compute(q, w, requests, count);
    lock(q);
    w->busy = false;
    for (unsigned i = 0; i < count; i++) {
        taken[i]->request->status = requests[i].status;
        taken[i]->done = true;
        wake(taken[i]);
    }
    wake_first(q);
}

/* A SIMD batch takes as long however few instances it has. Fewer than three quarters of one are as
 * quick one by one, and are better left to whichever worker is free next. */
static void take_turn(isomt_queue *q, caller *me) {
    worker *w = q->first == me ? free_worker(q) : NULL;
    if (!w) {
        sleep_until_woken(q, me, FOREVER);
        return;
    }
    const unsigned company = count_company(q);
    const int64_t left = me->deadline - now_ns();
    if (left > 0 && company < q->lanes && request_has_action(me->request))
        sleep_until_woken(q, me, left);
    else
        serve(q, w, company >= q->lanes * 3 / 4 ? company : 1);
}

isomt_status isomt_queue_run(isomt_queue *q, isomt_request *request) {
    if (!request)
        return ISOMT_ERROR_ARGUMENT;
    isomt_status status = q ? request_check(request) : ISOMT_ERROR_ARGUMENT;
    if (status == ISOMT_OK && request->params != q->params)
        status = ISOMT_ERROR_OTHER_PARAMS;
    if (status != ISOMT_OK)
        return request_settle(request, status);
    caller me = {
        .request = request, .deadline = now_ns() + q->max_wait_ns, .signal = WAIT_QUEUE_INIT};
    lock(q);
    *q->end = &me;
    q->end = &me.next;
    wake_first(q);
    while (!me.done)
        take_turn(q, &me);
    unlock(q);
    return request->status;
}

unsigned isomt_queue_capacity(const isomt_queue *q) {
    return q->worker_count * q->lanes;
}

isomt_status isomt_queue_counts(isomt_queue *q, uint64_t *requests, uint64_t *runs) {
    if (!q || !requests || !runs) {
        isomt_wipe(requests, sizeof *requests);
        return zero_on_failure(ISOMT_ERROR_ARGUMENT, runs, sizeof *runs);
    }
    lock(q);
    *requests = q->requests;
    *runs = q->runs;
    unlock(q);
    return ISOMT_OK;
}
