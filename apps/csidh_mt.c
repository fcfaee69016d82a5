#include "commands.h"

static const command commands[] = {
    KEY_COMMANDS,
    {"action", "--exponents E1,E2,... [--curve A]",
     "validates A, by default the start curve, and prints the A that the exponents lead to",
     "action --curve 6 --exponents \"1,-2$(printf ',0%.0s' $(seq 72))\"", command_action,
     .options = WITH(JSON) | WITH(CURVE), .required = WITH(EXPONENTS)},
    STUDY_COMMANDS("action and validate; or with --only, exchange or field"),
    {"params new", "--name NAME --degrees L1,L2,... [--cofactor F] [-o FILE]",
     "writes a parameter file for p = F * L1 * L2 * ... - 1, with three key spaces",
     "params new --name mine --degrees 3-373,587 -o mine.json", command_new_csidh_set,
     .options = NEW_SET_OPTIONS | WITH(COFACTOR) | WITH(BOUNDS),
     .required = WITH(NAME) | WITH(DEGREES)},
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
