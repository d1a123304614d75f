/* What must be looked at each time an instruction runs. */
#ifndef PROBE_H
#define PROBE_H

#include <stdint.h>

/* `Check` in engine.py has the same values. */
enum {
    FETCHES = 1, LOADS = 2, STORES = 4, MULTIPLIES = 8, DIVIDES = 16, SIGNED = 32, MAY_SKIP = 64,
    WIDE = 128 /* its operands have 64 bits */, CUSTOM_ADDRESS = 256 /* its own hook has formed it */,
    TAKES_TIME_IF_SKIPPED = 512, USES_CYCLE_COUNTER = 1024
};

typedef struct {
    uint32_t address;
    uint32_t due;         /* the address of the first probe from this one on that must see its instruction */
    uint32_t offset;      /* of its data, beyond the registers */
    uint32_t cycles_left; /* from its start to the end of its block */
    /* Unicorn's numbers for base and index, for the operands, or for a counter's result and new value; 0 for none. */
    uint16_t registers[2];
    uint16_t cycles, fastest;
    uint16_t ram_conflict, checks;
    uint8_t size, shift, words;
} probe;

/* The cycles of a multiplication or division that may end early. */
uint32_t operand_cycles(const probe *instruction, uint64_t a, uint64_t b);

#endif
