/* What a context has to do with its host: the threads, cancellation and the caller's MXCSR. The
 * contexts of a request batch use those of the context that it was made from. */
#pragma once

#include <isomt/isomt.h>

#include "cancellation.h"
#include "dit.h"
#include "team.h"

/* Starts zeroed. */
typedef struct host_link {
    isomt_reserve_function *reserve; /* these three are the lender's, if there is one */
    isomt_team_function *run;
    void *lender;
    unsigned forks; /* fork_count() when it lent */
    bool declined;  /* it had no threads when it was last asked */
    thread_pool *pool;

    cancellation cancel;
    isomt_poll_function *poll;
    void *poll_state;

    bool in_call, team_is_settled; /* a call plans for one team from start to end */
    uint32_t mxcsr;                /* the caller's */
} host_link;

/* Until the end of the enclosing block, MXCSR has its constant-time value, DIT is set, and this
 * thread is the one that polls. Every function that plans or computes with a context starts so.
 * Takes NULL too, and does nothing inside another such block. */
#define CALL_SCOPE(context)                                                                        \
    DIT_SCOPE;                                                                                     \
    __attribute__((cleanup(call_end), unused)) host_link *const call_scope = call_begin(context)

host_link *call_begin(isomt_context *context);
void call_end(host_link *const *scope);

/* Around a call of a function of the host's, which so runs with the caller's own MXCSR. Whatever it
 * does to that register or to DIT is undone. */
uint32_t callback_begin(const host_link *host);
void callback_end(uint32_t saved);

/* Whether the next call will ask the lender for its threads. */
bool host_lends(const host_link *host);

/* Asks the lender for threads. Returns 0 if there is no lender, or if it declines. */
unsigned host_borrow(host_link *host, unsigned wanted);

/* Runs a team on the lender's threads, or else on the pool's. */
thread_source host_threads(host_link *host);

/* Ends the library's threads. */
void host_release(host_link *host);
