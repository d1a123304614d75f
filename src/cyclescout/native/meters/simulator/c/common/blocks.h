/* What both timing models know of a block of code. */
#ifndef BLOCKS_H
#define BLOCKS_H

#include <stdbool.h>
#include <stdint.h>

enum { MAX_BLOCK_INSTRUCTIONS = 512 /* where Unicorn cuts a block */ };

/* Writes the code at an address as its timing model's kind of block. False ends the run. */
typedef bool (*describe_block)(uint64_t address, uint32_t size, void *block);

typedef struct {
    uint64_t cycles, instructions, calls;
} account;

#endif
