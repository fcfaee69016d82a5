#include "csidh_commands.h"
#include "listings.h"

static const command commands[] = {
    {"exchange", "[--runs N]",
     "runs a whole key exchange on one thread and on several (the default command)",
     "exchange --threads 2", command_exchange, .options = WITH(JSON) | WITH(RUNS)},
    {"genkey", "[-o FILE] [--force]", "makes a secret key", "genkey -o alice.key", command_genkey,
     .options = WITH(OUTPUT) | WITH(FORCE)},
    {"pubkey", "SECRET", "prints a secret key's public key", "pubkey alice.key > alice.pub",
     command_pubkey, .operands = 1},
    {"derive", "SECRET PUBLIC [--raw]", "validates PUBLIC, then prints the shared key",
     "derive alice.key bob.pub", command_derive, .operands = 2, .options = WITH(RAW)},
    {"validate", "PUBLIC", "prints \"valid\", or exits 1 with the reason", "validate bob.pub",
     command_validate, .operands = 1, .options = WITH(JSON)},
    {"action", "--exponents E1,E2,... [--curve A]",
     "validates A, by default the start curve, and prints the A that the exponents lead to",
     "action --curve 6 --exponents \"1,-2$(printf ',0%.0s' $(seq 72))\"", command_action,
     .options = WITH(JSON) | WITH(CURVE), .required = WITH(EXPONENTS)},
    {"isogeny", "--curve A --kernel X --degree L [--push X]...",
     "prints the codomain's A, then each point's image or \"inf\"",
     "isogeny --curve \"$A\" --kernel \"$X\" --degree 587 --push 2", command_isogeny,
     .options = WITH(JSON) | WITH(PUSH), .required = WITH(CURVE) | WITH(KERNEL) | WITH(DEGREE)},
    {"bench", "[--runs N] [--only OPERATION]",
     "times action and validate; or with --only, exchange or field",
     "bench --only action --runs 101 --json", command_bench,
     .options = WITH(JSON) | WITH(RUNS) | WITH(ONLY)},
    {"count", "[--runs N] [--only OPERATION]", "prints the same operations' mean field operations",
     "count --keyspace mcr --formula tvelu", command_count,
     .options = WITH(JSON) | WITH(RUNS) | WITH(ONLY)},
    {"params", "", "lists the parameter sets, their key spaces and their security status", "params",
     command_params, .options = WITH(JSON)},
    {"topology", "", "shows the cores, where threads would be pinned, and the back ends",
     "topology --pin spread", command_topology, .options = WITH(JSON)},
    {0},
};

int main(int argc, char **argv) {
    static const program csidh_mt = {
        "csidh_mt",
        "Constant-time CSIDH key exchange, on one core or many.\n"
        "CSIDH-512's quantum security is disputed, and this program has not been audited.",
        commands,
        csidh_operations,
    };
    return run_program(&csidh_mt, argc, argv);
}
