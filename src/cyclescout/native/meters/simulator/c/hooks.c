/* What runs between the simulated instructions. */
#include "machine.h"

static inline step *take(machine *self, step *next)
{
    next->visits++;
    self->current = next->to;
    /* The limit is kept here: handing Unicorn an instruction count would halve its speed. */
    if ((self->cycles += next->cycles) > self->cycle_limit)
        stop(self, RUNAWAY);
    return next;
}

__attribute__((noinline)) static step *take_new_step(machine *self, uint64_t address, uint32_t size)
{
    step *made = pipeline_add_step(&self->model, self->current, address, size);
    if (made)
        return take(self, made);
    stop(self, UNTIMED);
    return NULL;
}

static inline step *enter(machine *self, uint64_t address, uint32_t size)
{
    if (__builtin_expect(address == self->pacer, 0))
        end_gap(self);
    for (step *next = self->current->steps; next; next = next->sibling) {
        if (next->address == address && next->size == size)
            return take(self, next);
    }
    return take_new_step(self, address, size);
}

void on_block(uc_engine *engine, uint64_t address, uint32_t size, void *context)
{
    (void)engine;
    enter(context, address, size);
}

static uint64_t register_value(machine *self, uint16_t number)
{
    /* In halves: a 32-bit core writes only one, and a load that spans two stores would wait for both to retire. */
    _Alignas(uint64_t) volatile uint32_t halves[2] = {0, 0};
    if (number)
        uc_reg_read(self->engine, number, (uint32_t *)halves);
    return halves[0] | (uint64_t)halves[1] << 32;
}

/* The address comes from the registers, because a memory hook makes Unicorn miscompute loads inside an IT block. */
static uint32_t move_words(machine *self, const probe *each, uint64_t now)
{
    uint64_t base = register_value(self, each->registers[0]), index = register_value(self, each->registers[1]);
    uint32_t address = (uint32_t)(base + (index << each->shift)) + each->offset, stall = 0;
    if (each->checks & CUSTOM_ADDRESS)
        address = (uint32_t)self->custom.loaded_from;
    if (self->observer)
        observe(self->observer, ADDRESS_EVENT, each->address, address);
    for (unsigned word = 0; word < each->words; word++, address += 4) {
        stall += bus_move_word(&self->bus, address, each->checks & STORES, now + stall);
        if (each->ram_conflict && !bus_is_flash(&self->bus, address))
            stall += each->ram_conflict;
    }
    return stall;
}

static void run_probe(machine *self, const probe *each, bool is_skipped)
{
    uint64_t now = self->cycles - each->cycles_left;
    uint32_t stall = each->checks & FETCHES ? bus_fetch(&self->bus, each->address, each->size, now) : 0;
    uint32_t cycles = each->cycles;
    if (is_skipped)
        cycles = 1;
    else if (each->checks & (LOADS | STORES))
        stall += move_words(self, each, now + stall);
    else if (each->checks & (MULTIPLIES | DIVIDES))
        cycles = operand_cycles(each, register_value(self, each->registers[0]), register_value(self, each->registers[1]));
    if (self->observer && (each->checks & (MULTIPLIES | DIVIDES | MAY_SKIP)))
        observe(self->observer, TIMING_EVENT, each->address, cycles);

    int64_t change = (int64_t)stall + cycles - each->cycles;
    self->cycles += (uint64_t)change;
    self->running->probed_cycles += change;
}

/* Unicorn calls no hook for an instruction whose condition fails, which is how those are told. */
__attribute__((noinline)) static void run_probes_through(machine *self, uint64_t address)
{
    for (; self->next_probe != self->probes_end && self->next_probe->address <= address; self->next_probe++)
        run_probe(self, self->next_probe, self->next_probe->address < address && (self->next_probe->checks & MAY_SKIP));
}

void finish_block(machine *self)
{
    if (self->next_probe != self->probes_end)
        run_probes_through(self, UINT64_MAX);
}

void on_instruction(uc_engine *engine, uint64_t address, uint32_t size, void *context)
{
    (void)engine, (void)size;
    machine *self = context;
    if (self->next_probe != self->probes_end && self->next_probe->address <= address)
        run_probes_through(self, address);
}

void on_probed_block(uc_engine *engine, uint64_t address, uint32_t size, void *context)
{
    (void)engine;
    machine *self = context;
    finish_block(self);
    if (self->observer)
        observe(self->observer, BRANCH_EVENT, (uint32_t)self->current->left.fall_through - 1, (uint32_t)address);
    if ((self->running = enter(self, address, size))) {
        self->next_probe = self->running->probes;
        self->probes_end = self->running->probes + self->running->probe_count;
    }
}
