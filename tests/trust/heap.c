#include "heap.h"

#include <openssl/crypto.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "checks.h"

void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_realloc(void *block, size_t size), *__wrap_realloc(void *block, size_t size);
void *__real_aligned_alloc(size_t unit, size_t size), *__wrap_aligned_alloc(size_t, size_t);
void *__wrap_calloc(size_t count, size_t size);
void __real_free(void *block), __wrap_free(void *block);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct entry {
    void *block;
    size_t size;
} ledger[1 << 15];
static size_t live;
static block_visitor *watcher;
static long good_left = -1;
static bool failure_lasts, has_failed;

static bool must_fail(void) {
    pthread_mutex_lock(&lock);
    const bool fails = (has_failed && failure_lasts) || (good_left >= 0 && good_left-- == 0);
    has_failed |= fails;
    pthread_mutex_unlock(&lock);
    return fails;
}

static void *enter(void *block, size_t size) {
    require(block && live < COUNT_OF(ledger), "out of memory in earnest");
    memset(block, 0, size);
    pthread_mutex_lock(&lock);
    ledger[live++] = (struct entry){block, size};
    pthread_mutex_unlock(&lock);
    return block;
}

/* With the lock held. */
static struct entry *entry_of(const void *block) {
    for (size_t i = live; i-- > 0;)
        if (ledger[i].block == block)
            return &ledger[i];
    failed("a block was freed twice, or never allocated");
}

void *__wrap_malloc(size_t size) {
    return must_fail() ? NULL : enter(__real_malloc(size), size);
}

void *__wrap_calloc(size_t count, size_t size) {
    return __wrap_malloc(count * size);
}

void *__wrap_aligned_alloc(size_t unit, size_t size) {
    return must_fail() ? NULL : enter(__real_aligned_alloc(unit, size), size);
}

void __wrap_free(void *block) {
    if (!block)
        return;
    pthread_mutex_lock(&lock);
    struct entry *entry = entry_of(block);
    if (watcher)
        watcher(block, entry->size);
    *entry = ledger[--live];
    pthread_mutex_unlock(&lock);
    __real_free(block);
}

void *__wrap_realloc(void *block, size_t size) {
    void *moved = __wrap_malloc(size);
    if (moved && block) {
        pthread_mutex_lock(&lock);
        const size_t before = entry_of(block)->size;
        pthread_mutex_unlock(&lock);
        memcpy(moved, block, before < size ? before : size);
        __wrap_free(block);
    }
    return moved;
}

size_t heap_live_blocks(void) {
    return live;
}

void heap_visit_live(block_visitor *visit) {
    for (size_t i = 0; i < live; i++)
        visit(ledger[i].block, ledger[i].size);
}

void heap_watch_frees(block_visitor *visit) {
    watcher = visit;
}

void heap_fail_after(long good, bool lasting) {
    good_left = good;
    failure_lasts = lasting;
    has_failed = false;
}

bool heap_recover(void) {
    const bool happened = has_failed;
    heap_fail_after(-1, false);
    return happened;
}

/* OpenSSL keeps blocks for its error queue, so its own stay out of the ledger. */
static void *openssl_malloc(size_t size, const char *file, int line) {
    (void)file, (void)line;
    return must_fail() ? NULL : __real_malloc(size);
}

static void *openssl_realloc(void *block, size_t size, const char *file, int line) {
    (void)file, (void)line;
    return must_fail() ? NULL : __real_realloc(block, size);
}

static void openssl_free(void *block, const char *file, int line) {
    (void)file, (void)line;
    __real_free(block);
}

void heap_include_openssl(void) {
    require(CRYPTO_set_mem_functions(openssl_malloc, openssl_realloc, openssl_free),
            "OpenSSL has allocated already");
}
