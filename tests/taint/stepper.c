#include "stepper.h"

#include <Zydis/Zydis.h>
#include <signal.h>
#include <ucontext.h>

#include "checks.h"

enum { TRAP_FLAG = 0x100 };

static ZydisDecoder decoder;
static footprint taken;
static volatile bool stepping;

static void note(uint64_t value) {
    taken.digest ^= value;
    taken.digest = next_random(&taken.digest);
}

/* 0 for none, and for the instruction pointer, which is noted anyway. */
static uint64_t value_of(ZydisRegister named, const greg_t *saved) {
    static const int places[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                                 REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                 REG_R12, REG_R13, REG_R14, REG_R15};
    if (named == ZYDIS_REGISTER_NONE || named == ZYDIS_REGISTER_RIP)
        return 0;
    require(ZydisRegisterGetClass(named) == ZYDIS_REGCLASS_GPR64, "an address cannot be followed");
    return (uint64_t)saved[places[ZydisRegisterGetId(named)]];
}

static void on_trap(int signal, siginfo_t *info, void *context) {
    greg_t *saved = ((ucontext_t *)context)->uc_mcontext.gregs;
    ZydisDecodedInstruction instruction;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    (void)signal, (void)info;
    saved[REG_EFL] = stepping ? saved[REG_EFL] | TRAP_FLAG : saved[REG_EFL] & ~TRAP_FLAG;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const void *next = (const void *)saved[REG_RIP];
    require(ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, next, ZYDIS_MAX_INSTRUCTION_LENGTH,
                                                &instruction, operands)),
            "an unknown instruction");
    taken.steps++;
    note((uint64_t)saved[REG_RIP]);
    for (const ZydisDecodedOperand *o = operands; o < operands + instruction.operand_count; o++)
        if (o->type == ZYDIS_OPERAND_TYPE_MEMORY && o->mem.type != ZYDIS_MEMOP_TYPE_AGEN &&
            instruction.mnemonic != ZYDIS_MNEMONIC_NOP)
            note(value_of(o->mem.base, saved) + o->mem.scale * value_of(o->mem.index, saved));
}

footprint step_through(void (*function)(void)) {
    const struct sigaction action = {.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO};
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    require(sigaction(SIGTRAP, &action, NULL) == 0, "no handler");
    taken = (footprint){0};
    stepping = true;
    __asm__ volatile("int3" : : : "memory");
    function();
    stepping = false;
    __asm__ volatile("" : : : "memory");
    return taken;
}
