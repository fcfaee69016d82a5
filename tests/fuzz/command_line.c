/* Command lines. The first byte chooses the program. Then come the words, between spaces, and after
 * a zero byte what is on standard input.
 *
 * The linker sends some calls here, so that no word can name a file but a golden one, no file is
 * written, and a slow command ends once its options are taken. */
#include <stdio.h>
#include <string.h>

#include "files.h"
#include "harness.h"
#include "output_files.h"
#include "session.h"

WRAP(int, open_source, const char *path) {
    return __real_open_source(strchr(path, '/') ? "absent" : path);
}

WRAP(void, check_output_file, const char *path, bool force) {
    (void)path, (void)force;
}

WRAP(bool, is_same_output, const char *first, const char *second) {
    return strcmp(first, second) == 0;
}

WRAP(void, write_private_file, const char *path, const void *data, size_t size, bool force) {
    (void)path, (void)data, (void)size, (void)force;
}

WRAP(void, write_public_file, const char *path, const void *data, size_t size, bool force) {
    (void)path, (void)data, (void)size, (void)force;
}

static bool is_quick(const session *s) {
    static const char always[] = " genkey params topology ";
    static const char on_toys[] = " pubkey derive blind validate batch convert action kem-keygen "
                                  "encaps decaps plan ";
    char word[32];
    snprintf(word, sizeof word, " %s ", s->args.command->name);
    const char *set = s->args.options[OPTION_PARAMS];
    return s->threads <= 1 && !s->args.options[OPTION_DEGREE] && !s->args.options[OPTION_RUNS] &&
           (strstr(always, word) || (strstr(on_toys, word) && set && strstr(set, "toy") == set));
}

WRAP(void, session_begin, session *s) {
    __real_session_begin(s);
    if (!is_quick(s))
        abandon_run();
    s->threads = 1; /* the harness follows only this one */
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char line[LONGEST_COMMAND];
    if (size == 0)
        return 0;
    const size_t length = strnlen((const char *)data + 1, size - 1);
    const size_t used = length + 2 < size ? length + 2 : size;
    snprintf(line, sizeof line, "%csidh_mt %.*s", data[0] % 2 ? 'b' : 'c', (int)length, data + 1);
    run_command(line, data + used, size - used);
    return 0;
}
