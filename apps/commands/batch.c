/* The batch command. It takes the lines that have come, up to a limit, runs them together and
 * prints their answers. It waits for input only when it owes no answer, so no caller hangs. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "action_line.h"
#include "commands.h"
#include "files.h"
#include "line_reader.h"
#include "progress.h"
#include "request.h"

/* Lines at once, for each thread. The first answers come soon; later, the wait for the last request
 * of a turn costs about a hundredth. */
enum { FIRST_TURN = 2, LONGEST_TURN = 64 };

typedef struct word {
    const char *text;
    size_t length;
} word;

typedef struct slot {
    session s; /* with the line's own set and key space */
    request r;
    action_line action; /* if it has a set, then r only validates its curve */
    bool open;
    unsigned long long line;
} slot;

typedef struct tally {
    unsigned long long requests, failures, first_failure;
} tally;

static bool is_named(word w, const char *name) {
    return w.length == strlen(name) && strncasecmp(w.text, name, w.length) == 0;
}

/* An action's list may hold spaces: from its first comma, it takes the rest of the line. */
static bool continues_list(const word *words, size_t count, char next) {
    const word last = words[count - 1];
    return is_named(words[0], "action") && (next == ',' || memchr(last.text, ',', last.length));
}

/* Returns how many there are before any # comment, of which it keeps the first `capacity`. */
static size_t split_words(word *words, size_t capacity, const text_line *line) {
    size_t count = 0;
    for (size_t at = 0; at < line->length && line->text[at] != '#'; at++) {
        const size_t start = at;
        while (at < line->length && line->text[at] != ' ')
            at++;
        if (at == start)
            continue;
        if (count > 1 && count <= capacity && continues_list(words, count, line->text[start]))
            words[count - 1].length = (size_t)(line->text + at - words[count - 1].text);
        else if (count++ < capacity)
            words[count - 1] = (word){line->text + start, at - start};
    }
    return count;
}

typedef struct verb {
    const char *name, *keys;
    isomt_operation operation;
} verb;

static const verb *find_verb(const session *s, word first) {
    static const verb verbs[] = {
        {"pubkey", "a secret key", ISOMT_OPERATION_PUBLIC_KEY},
        {"validate", "a public key", ISOMT_OPERATION_VALIDATE},
        {"derive", "a secret key and a public key", ISOMT_OPERATION_DERIVE},
        {"blind", "a secret key and a public key", ISOMT_OPERATION_BLIND},
    };
    for (const verb *v = verbs; v < verbs + sizeof verbs / sizeof *verbs; v++)
        if (is_named(first, v->name))
            return has_sides(s) && v->operation == ISOMT_OPERATION_BLIND ? NULL : v;
    return NULL;
}

static bool open_action(slot *at, isomt_batch *batch, const word *words, size_t count) {
    char *texts[MAX_ACTION_WORDS] = {0};
    for (size_t i = 0; i < count && i < MAX_ACTION_WORDS; i++) {
        texts[i] = allocate(words[i].length + 1, 1);
        for (size_t k = 0; k < words[i].length; k++)
            texts[i][k] = (char)tolower(words[i].text[k]);
    }
    const bool open =
        action_line_open(&at->action, &at->r.call, &at->r.why, &at->s, batch, texts, count);
    for (size_t i = 0; i < MAX_ACTION_WORDS && texts[i]; i++) {
        isomt_wipe(texts[i], words[i].length);
        free(texts[i]);
    }
    return open;
}

/* No message repeats a word of the line, since any of them might be a secret. */
static bool open_line(slot *at, isomt_batch *batch, const text_line *line) {
    request *r = &at->r;
    session *s = &at->s;
    *r = (request){0};
    if (line->too_long)
        return decline(&r->why, EXIT_REFUSED, "too long: a line is at most 64 KiB");
    word words[1 + MAX_ACTION_WORDS] = {{0}};
    const size_t count = split_words(words, 1 + MAX_ACTION_WORDS, line);
    if (is_named(words[0], "action") && !has_sides(s))
        return open_action(at, batch, words + 1, count - 1);
    const verb *v = find_verb(s, words[0]);
    if (!v)
        return decline(&r->why, EXIT_REFUSED, "unknown request; a line starts with %s",
                       has_sides(s) ? "pubkey, validate or derive"
                                    : "pubkey, validate, derive, blind or action");
    const size_t keys = request_key_count(v->operation);
    if (count != 1 + keys)
        return decline(&r->why, EXIT_REFUSED, "too %s keys: %s takes %s",
                       count <= keys ? "few" : "many", v->name, v->keys);
    key_input inputs[MAX_REQUEST_KEYS];
    for (size_t i = 0; i < keys; i++)
        inputs[i] = key_input_of(s, OPTION_FORMAT,
                                 i == 0 && request_takes_secret(v->operation) ? "the secret key"
                                                                              : "the public key",
                                 words[1 + i].text, words[1 + i].length);
    return request_open(r, s, v->operation, inputs);
}

static size_t take_lines(slot *slots, size_t limit, line_reader *reader, const session *s,
                         isomt_batch *batch) {
    size_t count = 0;
    for (text_line line; count < limit && lines_next(reader, &line, count == 0); count++) {
        slot *next = &slots[count];
        next->s = *s;
        next->line = line.number;
        next->open = open_line(next, batch, &line);
    }
    return count;
}

/* A line that is refused is open no longer. */
static void run_lines(slot *slots, isomt_request *calls, size_t count, isomt_batch *batch) {
    action_line **actions = allocate(count, sizeof(void *));
    size_t waiting = 0;
    for (const slot *at = slots; at < slots + count; at++)
        if (at->open)
            calls[waiting++] = at->r.call;
    check(isomt_batch_run(batch, calls, waiting), NULL);
    waiting = 0;
    for (slot *at = slots; at < slots + count; at++) {
        if (!at->open)
            continue;
        const isomt_status status = (calls++)->status;
        at->open = at->action.params ? accepted(&at->r.why, status, "A")
                                     : request_succeeded(&at->r, &at->s, status);
        if (at->open && at->action.params)
            actions[waiting++] = &at->action;
    }
    action_lines_run(actions, waiting, batch);
    free(actions);
}

static void answer(slot *slots, isomt_request *calls, size_t count, isomt_batch *batch,
                   tally *total) {
    run_lines(slots, calls, count, batch);
    for (slot *at = slots; at < slots + count; at++) {
        total->requests++;
        progress_count("request");
        if (at->open && at->action.params) {
            action_line_print(&at->action);
        } else if (at->open) {
            request_print(&at->r, &at->s);
        } else if (at->r.why.code == EXIT_SYSTEM) {
            flush_output();
            fail_with(&at->r.why);
        } else {
            print_message(stdout, "error", at->r.why.text);
            if (total->failures++ == 0)
                total->first_failure = at->line;
        }
        request_close(&at->r);
        action_line_close(&at->action);
    }
    flush_output();
}

/* Options that no line could meet are wrong usage, and not an error on every line. */
static void check_format(const session *s) {
    const isomt_format format = format_option(s, OPTION_FORMAT);
    session copy = *s;
    refusal why;
    if (format != ISOMT_FORMAT_ISOMT &&
        (!format_has_kind(&why, s, format, public_kind_in(s, format)) ||
         (s->keyspace_asked && format != ISOMT_FORMAT_DCTIDH &&
          !adopt_format(&why, &copy, format, ISOMT_KEY_SECRET))))
        fail_with(&why);
}

void command_batch(session *s) {
    check_format(s);
    isomt_context *context = session_context(s, false);
    unsigned threads = s->threads;
    if (threads == ISOMT_THREADS_AUTO)
        check(isomt_batch_threads(context, &threads), NULL);
    check(isomt_context_set_threads(context, threads), NULL);
    isomt_batch *batch;
    check(isomt_batch_create(&batch, context), NULL);

    const size_t longest = (size_t)LONGEST_TURN * threads;
    line_reader *reader = lines_open(text_open(s->args.operands[0]));
    slot *slots = allocate(longest, sizeof *slots);
    isomt_request *calls = allocate(longest, sizeof *calls);
    tally total = {0};
    for (size_t count, limit = (size_t)FIRST_TURN * threads;
         (count = take_lines(slots, limit, reader, s, batch)) > 0;) {
        answer(slots, calls, count, batch, &total);
        limit *= count == limit && limit < longest ? 2 : 1;
    }
    free(calls);
    free(slots);
    lines_close(reader);
    isomt_batch_destroy(batch);
    if (total.failures > 0)
        fail(EXIT_REFUSED, "%llu of %llu requests failed, the first on line %llu", total.failures,
             total.requests, total.first_failure);
}
