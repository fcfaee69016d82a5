/* The batch command's action line, against the action command. The first byte chooses the kind of
 * exponents, and the rest is "A E1,E2,...". batch_lines.c tries lines of other shapes. */
#include <stdio.h>
#include <string.h>

#include "harness.h"

enum { LONGEST = 400 };

/* Whether both commands see these as two words, and the second as no file and no element. */
static bool are_two_words(const char *text, size_t size) {
    const char *space = strchr(text, ' ');
    for (size_t i = 0; i < size; i++)
        if ((text[i] <= ' ' && text + i != space) || text[i] >= 0x7f || strchr("#@=", text[i]))
            return false;
    return space && space > text && space[1] != '\0';
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const kinds[][2] = {
        {"", ""}, {"vartime", " --vartime"}, {"bound=3", " --bound=3"}, {"bound=0", " --bound=0"}};
    char text[LONGEST + 1] = "", line[2 * LONGEST], answer[LONGEST];
    if (size == 0 || size > LONGEST)
        return 0;
    const char *const *kind = kinds[data[0] % (sizeof kinds / sizeof *kinds)];
    memcpy(text, data + 1, size - 1);
    snprintf(line, sizeof line, "action toy %s %s", kind[0], text);
    const outcome batch =
        run_command("csidh_mt batch -t 1 -p toy.json", (const uint8_t *)line, strlen(line));
    if (batch.status == ABANDONED || !are_two_words(text, size - 1))
        return 0;
    snprintf(answer, sizeof answer, "%s", batch.status == 0 ? batch.output : "");

    char *exponents = strchr(text, ' ');
    *exponents++ = '\0';
    snprintf(line, sizeof line, "csidh_mt action -t 1 -p toy.json --curve=%s --exponents=%s%s",
             text, exponents, kind[1]);
    expect(strcmp(run_command(line, data, 0).output, answer) == 0, "the same curve, or none");
    return 0;
}
