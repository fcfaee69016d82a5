#include "action_line.h"

#include <isomt/formats.h>

#include <stdlib.h>
#include <string.h>

#include "class_element.h"
#include "numbers.h"

/* What follows a prefix, or NULL. */
static const char *after(const char *prefix, const char *word) {
    return strncmp(word, prefix, strlen(prefix)) == 0 ? word + strlen(prefix) : NULL;
}

static bool choose_set(action_line *line, refusal *why, const session *s, const char *name) {
    const bool is_own = strcmp(name, isomt_params_name(s->params)) == 0;
    line->params = s->params, line->keyspace = s->keyspace;
    if (!is_own &&
        (isomt_params_resolve(&line->params, &line->keyspace, name) != ISOMT_OK || !line->keyspace))
        return decline(why, EXIT_REFUSED,
                       "unknown CSIDH parameter set; for your own, give -p FILE");
    const bool is_alias = strcmp(name, isomt_params_name(line->params)) != 0;
    if (is_own || is_alias || !s->args.options[OPTION_KEYSPACE])
        return true;
    return accepted(why, isomt_keyspace_find(&line->keyspace, line->params, s->keyspace_asked),
                    "--keyspace");
}

static bool choose_kind(action_line *line, refusal *why, const char *word) {
    uint8_t bytes[sizeof(uint32_t)];
    const char *bound = after("bound=", word);
    line->keyspace = NULL;
    line->vartime = strcmp(word, "vartime") == 0;
    if (line->vartime)
        return true;
    if (!bound || read_number(bound, bytes, sizeof bytes) != NUMBER_OK ||
        small_value(bytes, sizeof bytes) > ISOMT_MAX_EXPONENT)
        return decline(why, EXIT_REFUSED,
                       "before A there may only be vartime, or bound=M with M up to %d",
                       ISOMT_MAX_EXPONENT);
    line->bound = (uint32_t)small_value(bytes, sizeof bytes);
    return true;
}

/* The library would refuse all the lines that run together. */
static bool check_exponents(const action_line *line, refusal *why, size_t count) {
    const int32_t bound = line->keyspace ? INT8_MAX : (int32_t)line->bound;
    const isomt_key_type type = {ISOMT_FORMAT_ISOMT, ISOMT_KEY_SECRET, line->params,
                                 .keyspace = line->keyspace};
    uint8_t key[ISOMT_MAX_DEGREES] = {0};
    bool inside = true;
    for (size_t i = 0; i < count; i++) {
        inside &= abs(line->exponents[i]) <= bound;
        key[i] = (uint8_t)line->exponents[i];
    }
    inside &= !line->keyspace || isomt_format_import(key, count, &type, key, count) == ISOMT_OK;
    isomt_wipe(key, sizeof key);
    if (inside)
        return true;
    if (line->keyspace)
        return decline(why, EXIT_REFUSED, "exponents: %s %s",
                       isomt_strerror(ISOMT_ERROR_OUTSIDE_KEYSPACE),
                       isomt_keyspace_name(line->keyspace));
    return decline(why, EXIT_REFUSED, "exponents: %s: they must lie from -%d to %d",
                   isomt_strerror(ISOMT_ERROR_EXPONENT_RANGE), bound, bound);
}

static bool read_exponents(action_line *line, refusal *why, isomt_batch *batch, const char *word) {
    const size_t degrees = isomt_params_degree_count(line->params);
    const char *element = after("element=", word);
    line->exponents = allocate(degrees, sizeof *line->exponents);
    if (element) {
        isomt_context *context;
        if (!line->keyspace && !line->vartime)
            return decline(why, EXIT_REFUSED,
                           "bound= is for secret exponents, and element= is not constant time");
        line->keyspace = NULL, line->vartime = true;
        return accepted(why, isomt_batch_context(batch, &context, line->params), NULL) &&
               element_exponents(why, line->exponents, context, degrees, "element=", element,
                                 EXIT_REFUSED);
    }
    size_t count;
    if (!read_list(word, line->exponents, degrees, &count))
        return decline(why, EXIT_REFUSED, "exponents: item %zu of the list is not a whole number",
                       count);
    if (count != degrees)
        return decline(why, EXIT_REFUSED, "exponents: wrong length: %s needs %zu, not %zu",
                       isomt_params_name(line->params), degrees, count);
    return check_exponents(line, why, count);
}

bool action_line_open(action_line *line, isomt_request *validation, refusal *why, const session *s,
                      isomt_batch *batch, char *const *words, size_t count) {
    *line = (action_line){.bound = ISOMT_MAX_EXPONENT};
    if (count < MAX_ACTION_WORDS - 1 || count > MAX_ACTION_WORDS)
        return decline(why, EXIT_REFUSED,
                       "too %s words: it is action SET [vartime | bound=M] A E1,E2,... with "
                       "commas in the list",
                       count > MAX_ACTION_WORDS ? "many" : "few");
    if (!choose_set(line, why, s, words[0]) ||
        (count == MAX_ACTION_WORDS && !choose_kind(line, why, words[1])))
        return false;
    const size_t size = isomt_params_element_size(line->params);
    line->A = allocate(size, 1);
    const number_status read = read_number(words[count - 2], line->A, size);
    if (read == NUMBER_MALFORMED)
        return decline(why, EXIT_REFUSED, "A is not a number, in decimal or 0x hex");
    if (!accepted(why, read == NUMBER_OK ? ISOMT_OK : ISOMT_ERROR_NOT_REDUCED, "A") ||
        !read_exponents(line, why, batch, words[count - 1]))
        return false;
    check(isomt_curve_create(&line->curve, line->params), NULL);
    *validation = (isomt_request){ISOMT_OPERATION_VALIDATE, line->params, .peer = line->A,
                                  .peer_size = size, .curve = line->curve};
    return true;
}

static bool are_alike(const action_line *a, const action_line *b) {
    return a->params == b->params && a->keyspace == b->keyspace && a->vartime == b->vartime &&
           a->bound == b->bound;
}

static void run_alike(action_line *const *lines, size_t count, isomt_batch *batch) {
    const action_line *first = lines[0];
    const size_t n = isomt_params_degree_count(first->params);
    int32_t *exponents = allocate(count * n, sizeof *exponents);
    isomt_curve **curves = allocate(count, sizeof(void *));
    const isomt_curve *const *from = (const isomt_curve *const *)curves;
    isomt_context *context;
    for (size_t i = 0; i < count; i++) {
        memcpy(exponents + i * n, lines[i]->exponents, n * sizeof *exponents);
        curves[i] = lines[i]->curve;
    }
    check(isomt_batch_context(batch, &context, first->params), NULL);
    check(first->keyspace
              ? isomt_csidh_action_many(context, curves, first->keyspace, exponents, n, from, count)
          : first->vartime
              ? isomt_csidh_action_vartime_many(context, curves, exponents, n, from, count)
              : isomt_csidh_action_bounded_many(context, curves, first->bound, exponents, n, from,
                                                count),
          NULL);
    isomt_wipe(exponents, count * n * sizeof *exponents);
    free(exponents);
    free(curves);
}

void action_lines_run(action_line **lines, size_t count, isomt_batch *batch) {
    for (size_t alike; count > 0; lines += alike, count -= alike) {
        alike = 1;
        for (size_t i = 1; i < count; i++) {
            action_line *line = lines[i];
            if (are_alike(line, lines[0]))
                lines[i] = lines[alike], lines[alike++] = line;
        }
        run_alike(lines, alike, batch);
    }
}

void action_line_print(const action_line *line) {
    const size_t size = isomt_params_element_size(line->params);
    check(isomt_curve_encode(line->A, size, line->curve), NULL);
    char *digits = format_integer(line->A, size);
    puts(digits);
    free(digits);
}

void action_line_close(action_line *line) {
    if (line->exponents)
        isomt_wipe(line->exponents,
                   isomt_params_degree_count(line->params) * sizeof *line->exponents);
    free(line->exponents);
    free(line->A);
    isomt_curve_destroy(line->curve);
    *line = (action_line){0};
}
