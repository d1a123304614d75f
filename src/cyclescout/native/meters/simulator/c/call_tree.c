#include "call_tree.h"

static uint64_t value_of(uc_engine *engine, int32_t number)
{
    uint64_t value = 0;
    uc_reg_read(engine, number, &value);
    return value;
}

/* Returns are not seen, so the stack pointer tells which calls have ended. A tail call leaves it as it was. */
static uint32_t caller_of(const call_tree *self, uint32_t from, uint64_t stack_pointer)
{
    const call_node *each = self->calls + self->current;
    while (each->stack_pointer < stack_pointer || (each->stack_pointer == stack_pointer && each->function != from))
        each = self->calls + each->parent;
    return (uint32_t)(each - self->calls);
}

static bool is_same(const call_node *one, const call_node *other)
{
    return one->function == other->function && one->stack_pointer == other->stack_pointer &&
           one->argument == other->argument;
}

bool call_tree_enter(call_tree *self, uc_engine *engine, uint64_t address)
{
    uint64_t halfword = (address - self->code_start) / 2;
    uint32_t owner = halfword < self->halfwords ? self->owners[halfword] : 0, from = self->running;
    self->running = owner / 2;
    if (owner % 2 == 0)
        return true;

    call_node made = {.stack_pointer = value_of(engine, self->stack_register), .function = self->running};
    if (made.function == self->keyed)
        made.argument = (uint32_t)value_of(engine, self->argument_register);
    self->current = made.parent = caller_of(self, from, made.stack_pointer);
    call_node *caller = self->calls + made.parent;
    /* A loop may begin at the function's first instruction. */
    if (caller->function == made.function && caller->stack_pointer == made.stack_pointer)
        return true;
    for (self->current = caller->child; self->current; self->current = self->calls[self->current].sibling) {
        if (is_same(self->calls + self->current, &made))
            return true;
    }
    if (self->count == self->capacity)
        return false;
    made.sibling = caller->child;
    self->current = caller->child = self->count++;
    self->calls[self->current] = made;
    return true;
}
