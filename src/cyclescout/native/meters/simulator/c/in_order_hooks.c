/* What runs between the instructions of an in-order core. */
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
    note_block(self, address);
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

static inline void predict(machine *self, step *entered)
{
    if (entered->branch && mispredicts(&self->model.predictor, entered->branch, entered->goes_back, entered->is_taken)) {
        entered->misses++;
        self->cycles += entered->miss_penalty;
    }
}

void on_predicted_block(uc_engine *engine, uint64_t address, uint32_t size, void *context)
{
    (void)engine;
    step *entered = enter(context, address, size);
    if (entered)
        predict(context, entered);
}

static uint64_t register_value(machine *self, uint16_t number)
{
    /* In halves: a 32-bit core writes only one, and a load that spans two stores would wait for both to retire. */
    _Alignas(uint64_t) volatile uint32_t halves[2] = {0, 0};
    if (number)
        uc_reg_read(self->engine, number, (uint32_t *)halves);
    return halves[0] | (uint64_t)halves[1] << 32;
}

__attribute__((noinline)) static void touch_system(machine *self, const probe *access, uint64_t now)
{
    bool is_store = access->checks & STORES;
    if (!counters_access(&self->counters, self->last_access, access->words, is_store, now)) {
        self->fault_address = self->last_access;
        stop(self, is_store ? BAD_WRITE : BAD_READ);
    }
}

/* Does the work of a RISC-V instruction that reads or writes the count. Unicorn runs a NOP in its place. */
__attribute__((noinline)) static void use_cycle_counter(machine *self, const probe *user, uint64_t now)
{
    uint64_t count = counters_read(&self->counters, now) >> user->shift;
    uint64_t mask = (user->checks & WIDE ? UINT64_MAX : UINT32_MAX) << user->shift;
    if (user->words)
        counters_write(&self->counters, (register_value(self, user->registers[1]) | user->offset) << user->shift, mask, now);
    if (user->registers[0])
        uc_reg_write(self->engine, user->registers[0], &count);
}

/* The address comes from the registers, because a memory hook makes Unicorn miscompute loads inside an IT block. */
static uint32_t move_words(machine *self, const probe *probed, uint64_t now)
{
    uint64_t base = register_value(self, probed->registers[0]), index = register_value(self, probed->registers[1]);
    uint32_t address = (uint32_t)(base + (index << probed->shift)) + probed->offset, stall = 0;
    if (probed->checks & CUSTOM_ADDRESS)
        address = (uint32_t)self->custom.loaded_from;
    if (self->observer)
        observe(self->observer, ADDRESS_EVENT, probed->address, address);
    self->last_access = address;
    if (address - SYSTEM_START < SYSTEM_BYTES && self->counters.registers) {
        touch_system(self, probed, now);
        return 0;
    }
    for (unsigned word = 0; word < probed->words; word++, address += 4) {
        stall += bus_move_word(&self->bus, address, probed->checks & STORES, now + stall);
        if (probed->ram_conflict && !bus_is_flash(&self->bus, address))
            stall += probed->ram_conflict;
    }
    return stall;
}

static void run_probe(machine *self, const probe *probed, bool is_skipped)
{
    uint64_t now = self->cycles - probed->cycles_left;
    uint32_t stall = probed->checks & FETCHES ? bus_fetch(&self->bus, probed->address, probed->size, now) : 0;
    uint32_t cycles = probed->cycles;
    if (is_skipped)
        cycles = probed->checks & TAKES_TIME_IF_SKIPPED ? cycles : 1;
    else if (probed->checks & (LOADS | STORES))
        stall += move_words(self, probed, now + stall);
    else if (probed->checks & (MULTIPLIES | DIVIDES))
        cycles = operand_cycles(probed, register_value(self, probed->registers[0]), register_value(self, probed->registers[1]));
    else if (probed->checks & USES_CYCLE_COUNTER)
        use_cycle_counter(self, probed, now + stall);
    if (self->observer && (probed->checks & (MULTIPLIES | DIVIDES | MAY_SKIP)))
        observe(self->observer, TIMING_EVENT, probed->address, cycles);

    int64_t change = (int64_t)stall + cycles - probed->cycles;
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
    if (self->next_probe != self->probes_end && self->next_probe->due <= address)
        run_probes_through(self, address);
}

void on_probed_block(uc_engine *engine, uint64_t address, uint32_t size, void *context)
{
    (void)engine;
    machine *self = context;
    finish_block(self);
    if (self->observer)
        observe(self->observer, BRANCH_EVENT, (uint32_t)self->current->fall_through - 1, (uint32_t)address);
    if ((self->running = enter(self, address, size))) {
        if (self->model.predictor.kind)
            predict(self, self->running);
        self->next_probe = self->running->probes;
        self->probes_end = self->running->probes + self->running->probe_count;
    }
}

static inline uint64_t origin_of(const machine *self, uint64_t address)
{
    uint64_t offset = address - self->detours.start;
    return offset < self->detours.size ? self->detours.origins[offset / 2] : address;
}

/* A bit operation belongs to the block that reaches its stand-in, so a block of nothing but that is empty. */
void on_detoured_block(uc_engine *engine, uint64_t address, uint32_t size, void *context)
{
    machine *self = context;
    uint64_t start = (origin_of(self, address) + 1) & ~UINT64_C(1), end = start + size;
    if (address - self->detours.start < self->detours.size)
        end = (origin_of(self, address + size) + 1) & ~UINT64_C(1);
    if (end != start || !size)
        self->detours.on_true_block(engine, start, (uint32_t)(end - start), context);
}

void on_detoured_instruction(uc_engine *engine, uint64_t address, uint32_t size, void *context)
{
    on_instruction(engine, origin_of(context, address), size, context);
}
