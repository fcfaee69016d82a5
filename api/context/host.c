#include "context.h"
#include "mxcsr.h"

host_link *call_begin(isomt_context *context) {
    if (!context || context->host != &context->own_host || context->host->in_call)
        return NULL;
    host_link *host = context->host;
    host->in_call = true;
    host->mxcsr = mxcsr_exchange(MXCSR_CONSTANT_TIME);
    host->cancel.poller = thread_current();
    return host;
}

void call_end(host_link *const *scope) {
    if (!*scope)
        return;
    (*scope)->in_call = (*scope)->team_is_settled = false;
    mxcsr_exchange((*scope)->mxcsr);
}

enum { SAVED_DIT = 1 << 30 }; /* a bit that MXCSR does not have */

uint32_t callback_begin(const host_link *host) {
    const uint32_t mxcsr = host->in_call ? mxcsr_exchange(host->mxcsr) : mxcsr_get();
    return mxcsr | (dit_get() ? SAVED_DIT : 0);
}

void callback_end(uint32_t saved) {
    mxcsr_exchange(saved & ~(uint32_t)SAVED_DIT);
    dit_exchange(saved & SAVED_DIT);
}

/* ---- Threads ---- */

/* Threads that were lent before a fork do not exist after it. */
static bool has_lender(const host_link *host) {
    return host->run && host->forks == fork_count();
}

bool host_lends(const host_link *host) {
    return has_lender(host) && !host->declined;
}

unsigned host_borrow(host_link *host, unsigned wanted) {
    unsigned lent = has_lender(host) ? wanted : 0;
    if (lent > 0 && host->reserve) {
        const uint32_t saved = callback_begin(host);
        lent = host->reserve(host->lender, wanted);
        callback_end(saved);
    }
    host->declined = lent == 0;
    return lent;
}

static void run_team(void *state, unsigned count, bool crowded, worker_function *work, void *job) {
    host_link *host = state;
    if (!host_lends(host)) {
        pool_run(host->pool, count, crowded, work, job);
        return;
    }
    const uint32_t saved = callback_begin(host);
    host->run(host->lender, count, crowded, work, job);
    callback_end(saved);
}

thread_source host_threads(host_link *host) {
    return (thread_source){run_team, host};
}

void host_release(host_link *host) {
    pool_destroy(host->pool);
    host->pool = NULL;
}

isomt_status isomt_context_lend_threads(isomt_context *context, isomt_reserve_function *reserve,
                                        isomt_team_function *run, void *state) {
    if (!context || (reserve && !run))
        return ISOMT_ERROR_ARGUMENT;
    host_link *host = context->host;
    host_release(host);
    host->reserve = reserve;
    host->run = run;
    host->lender = state;
    host->forks = fork_count();
    host->declined = false;
    context->team.reserved = ISOMT_MAX_THREADS;
    return ISOMT_OK;
}

/* ---- Cancellation ---- */

void isomt_context_cancel(isomt_context *context) {
    if (context)
        atomic_store(&context->own_host.cancel.requested, true);
}

void isomt_context_resume(isomt_context *context) {
    if (context)
        atomic_store(&context->own_host.cancel.requested, false);
}

static bool poll_host(void *state) {
    const host_link *host = state;
    const uint32_t saved = callback_begin(host);
    const bool stop = host->poll(host->poll_state) != 0;
    callback_end(saved);
    return stop;
}

isomt_status isomt_context_set_poll(isomt_context *context, isomt_poll_function *poll,
                                    void *state) {
    if (!context)
        return ISOMT_ERROR_ARGUMENT;
    host_link *host = context->host;
    host->poll = poll;
    host->poll_state = state;
    host->cancel.poll = poll ? poll_host : NULL;
    host->cancel.state = host;
    host->cancel.next_poll = 0;
    return ISOMT_OK;
}
