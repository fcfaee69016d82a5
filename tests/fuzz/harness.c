#include "harness.h"

#include <fcntl.h>
#include <getopt.h>
#include <iconv.h>
#include <jansson.h>
#include <openssl/bn.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fail.h"
#include "key_hints.h"

int csidh_main(int argc, char **argv), bsidh_main(int argc, char **argv);

static _Thread_local bool running;
static jmp_buf way_out;
static int exit_status;
static void *held[1 << 18];
static size_t held_count;
static FILE *open_text;
static char **its_buffer;
static BN_CTX *open_pool; /* of the set that is being built */
static iconv_t open_converter;

void expect(bool condition, const char *what) {
    if (!condition) {
        dprintf(STDERR_FILENO, "expected: %s\n", what);
        abort();
    }
}

bool is_zeroed(const void *data, size_t size) {
    const uint8_t *bytes = data;
    return size == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
}

static void *hold(void *block) {
    if (running && block) {
        expect(held_count < sizeof held / sizeof *held, "fewer blocks");
        held[held_count++] = block;
    }
    return block;
}

static void *let_go(void *block) {
    for (size_t i = held_count; running && i-- > 0;) {
        if (held[i] == block) {
            held[i] = held[--held_count];
            break;
        }
    }
    return block;
}

WRAP(void *, malloc, size_t size) {
    return hold(__real_malloc(size));
}

WRAP(void *, calloc, size_t count, size_t size) {
    return hold(__real_calloc(count, size));
}

WRAP(void *, aligned_alloc, size_t unit, size_t size) {
    return hold(__real_aligned_alloc(unit, size));
}

WRAP(void *, realloc, void *block, size_t size) {
    return hold(__real_realloc(let_go(block), size));
}

WRAP(char *, strdup, const char *text) {
    return hold(__real_strdup(text));
}

WRAP(char *, strndup, const char *text, size_t most) {
    return hold(__real_strndup(text, most));
}

WRAP(void, free, void *block) {
    __real_free(let_go(block));
}

WRAP(FILE *, open_memstream, char **buffer, size_t *size) {
    its_buffer = buffer;
    return open_text = __real_open_memstream(buffer, size);
}

WRAP(int, fclose, FILE *file) {
    if (running && file == stdout)
        return fflush(file);
    const int result = __real_fclose(file);
    if (running && file == open_text) {
        hold(*its_buffer);
        open_text = NULL;
    }
    return result;
}

WRAP(BN_CTX *, BN_CTX_new, void) {
    return open_pool = __real_BN_CTX_new();
}

WRAP(void, BN_CTX_free, BN_CTX *pool) {
    if (pool == open_pool)
        open_pool = NULL;
    __real_BN_CTX_free(pool);
}

WRAP(iconv_t, iconv_open, const char *to, const char *from) {
    return open_converter = __real_iconv_open(to, from);
}

WRAP(int, iconv_close, iconv_t converter) {
    open_converter = NULL;
    return __real_iconv_close(converter);
}

static _Noreturn void end_run(int status) {
    if (open_converter)
        __wrap_iconv_close(open_converter);
    if (open_text)
        __wrap_fclose(open_text);
    __wrap_BN_CTX_free(open_pool);
    hints_end();
    exit_status = status;
    longjmp(way_out, 1);
}

WRAP(void, _Exit, int status) {
    if (!running || status > EXIT_SYSTEM) /* the fuzzer itself, from a signal handler */
        __real__Exit(status);
    end_run(status);
}

void abandon_run(void) {
    end_run(ABANDONED);
}

/* Only UTF-8 text: no C0 control but the line end, no DEL, and no C1 control. */
static bool is_safe_to_show(const char *text) {
    for (const uint8_t *at = (const uint8_t *)text; *at; at++)
        if ((*at < ' ' && *at != '\n') || *at == 0x7f || (*at == 0xc2 && at[1] < 0xa0))
            return false;
    json_t *as_string = json_string(text); /* NULL unless it is UTF-8 */
    const bool valid = as_string != NULL;
    json_decref(as_string);
    return valid;
}

outcome run_guarded(void (*function)(void *), void *argument) {
    static char *texts[2];
    static size_t sizes[2];
    FILE *const out = stdout, *const errors = stderr;
    __real_free(texts[0]), __real_free(texts[1]);
    json_set_alloc_funcs(__wrap_malloc, __wrap_free);
    stdout = __real_open_memstream(&texts[0], &sizes[0]);
    stderr = __real_open_memstream(&texts[1], &sizes[1]);
    exit_status = 0;
    running = true;
    if (setjmp(way_out) == 0)
        function(argument);
    running = false;
    __real_fclose(stdout), __real_fclose(stderr);
    stdout = out, stderr = errors;

    expect(exit_status != 0 || held_count == 0, "no leak");
    while (held_count > 0)
        __real_free(held[--held_count]);
    expect(exit_status <= EXIT_USAGE, texts[1]);
    expect(exit_status <= 0 || sizes[1] > 0, "a reason for a refusal");
    expect(is_safe_to_show(texts[0]) && is_safe_to_show(texts[1]), "no control characters");
    expect(strlen(texts[0]) == sizes[0] && strlen(texts[1]) == sizes[1], "no zero bytes");
    return (outcome){exit_status, texts[0], texts[1]};
}

static void run_main(void *line) {
    char *words[LONGEST_COMMAND + 1] = {0}, *rest = line;
    int count = 0;
    while (rest)
        words[count++] = strsep(&rest, " ");
    optind = 0;
    (words[0][0] == 'c' ? csidh_main : bsidh_main)(count, words);
}

outcome run_command(const char *line, const uint8_t *input, size_t size) {
    static char copy[LONGEST_COMMAND];
    const int file = memfd_create("input", 0), here = open(".", O_RDONLY | O_DIRECTORY);
    expect(write(file, input, size) == (ssize_t)size && lseek(file, 0, SEEK_SET) == 0 &&
               dup2(file, STDIN_FILENO) >= 0 && chdir(GOLDEN_DIRECTORY) == 0,
           "room for the input");
    snprintf(copy, sizeof copy, "%s", line);
    const outcome result = run_guarded(run_main, copy);
    expect(fchdir(here) == 0, "the way back");
    close(here), close(file);
    return result;
}
