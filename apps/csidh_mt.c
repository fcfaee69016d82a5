#include "commands.h"

static const command commands[] = {
    KEY_COMMANDS,
    {"action", "--exponents E1,E2,... [--curve A]",
     "validates A, by default the start curve, and prints the A that the exponents lead to",
     "action --curve 6 --exponents \"1,-2$(printf ',0%.0s' $(seq 72))\"", command_action,
     .options = WITH(JSON) | WITH(CURVE), .required = WITH(EXPONENTS)},
    STUDY_COMMANDS("action and validate; or with --only, exchange or field"),
    {0},
};

int main(int argc, char **argv) {
    static const program csidh_mt = {
        "csidh_mt",
        "Constant-time CSIDH key exchange, on one core or many.\n"
        "CSIDH-512's quantum security is disputed, and this program has not been audited.",
        commands,
        WITH(KEYSPACE),
        &csidh_scheme,
    };
    return run_program(&csidh_mt, argc, argv);
}
