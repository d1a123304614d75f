/* Which function called which in a run, and where the stack stood. call_tree.py has the same structs. */
#ifndef CALL_TREE_H
#define CALL_TREE_H

#include <stdbool.h>
#include <stdint.h>
#include <unicorn/unicorn.h>

/* All calls of one function from one chain of callers. The links are indexes, and call 0 is the root. */
typedef struct {
    uint64_t stack_pointer;
    uint32_t function, argument, parent, child, sibling;
} call_node;

typedef struct {
    uint64_t code_start, halfwords;
    const uint32_t *owners; /* of each halfword: twice its function's number, plus one at the function's start */
    call_node *calls;
    uint32_t count, capacity, current, running;
    uint32_t keyed; /* calls of this function are kept apart by their first argument */
    int32_t stack_register, argument_register;
} call_tree;

/* For each block that runs. False if the tree is full. */
bool call_tree_enter(call_tree *self, uc_engine *engine, uint64_t address);

#endif
