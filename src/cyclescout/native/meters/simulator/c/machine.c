/* Sets Unicorn up, gives it memory, and notes why a run ended. engine.py calls these. */
#include "machine.h"

#include <stdlib.h>

enum { PAGE_BYTES = 4096 };

typedef struct {
    uint64_t cycles, longest_gap;
    uint64_t block_end; /* of the last block entered */
    uint64_t fault_address;
    uint32_t ending;
} call_end;

/*
 * Before a miss on data reaches us, Unicorn has put the state of any IT block into the status register, where it
 * would stay and make the next block's first instructions conditional. Inside a block those bits must be clear.
 */
static void forget_it_state(uc_engine *engine)
{
    enum { IT_BITS = 0x0600fc00 };
    size_t architecture;
    uint32_t status;
    if (uc_query(engine, UC_QUERY_ARCH, &architecture) || architecture != UC_ARCH_ARM ||
        uc_reg_read(engine, UC_ARM_REG_CPSR, &status) || !(status & IT_BITS))
        return;
    status &= ~(uint32_t)IT_BITS;
    uc_reg_write(engine, UC_ARM_REG_CPSR, &status);
}

/* RAM that the TLB marks as not executable spares every store Unicorn's check for self-modifying code. */
static bool on_tlb_fill(uc_engine *engine, uint64_t address, uc_mem_type access, uc_tlb_entry *entry, void *context)
{
    machine *self = context;
    if (access != UC_MEM_FETCH)
        forget_it_state(engine);
    uint32_t needed = access == UC_MEM_FETCH ? UC_PROT_EXEC : access == UC_MEM_WRITE ? UC_PROT_WRITE : UC_PROT_READ;
    for (unsigned i = 0; i < self->region_count; i++) {
        if (address - self->regions[i].start < self->regions[i].size && (self->regions[i].permissions & needed)) {
            entry->paddr = address;
            entry->perms = (uc_prot)self->regions[i].permissions;
            return true;
        }
    }
    /* Unicorn names only the page. */
    bool is_probed = access != UC_MEM_FETCH && self->last_access - address < PAGE_BYTES;
    self->fault_address = is_probed ? self->last_access : address;
    stop(self, access == UC_MEM_FETCH ? BAD_FETCH : access == UC_MEM_WRITE ? BAD_WRITE : BAD_READ);
    return false;
}

void machine_close(machine *self)
{
    if (self->engine)
        uc_close(self->engine);
    pipeline_free(&self->model);
    bus_close(&self->bus);
    if (self->follower)
        follower_close(self->follower);
    free(self->custom.slots);
    free(self);
}

/* A negative model leaves Unicorn's usual one. One of the two timing models must be chosen next. */
machine *machine_open(int architecture, int mode, int cpu_model, describe_block describe)
{
    machine *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->model.describe = describe;
    uc_hook hook;
    if (uc_open((uc_arch)architecture, (uc_mode)mode, &self->engine) ||
        (cpu_model >= 0 && uc_ctl_set_cpu_model(self->engine, cpu_model)) ||
        uc_ctl_set_tcg_buffer_size(self->engine, 16u << 20) || uc_ctl_tlb_mode(self->engine, UC_TLB_VIRTUAL) ||
        uc_hook_add(self->engine, &hook, UC_HOOK_TLB_FILL, (void *)on_tlb_fill, self, 1, 0)) {
        machine_close(self);
        return NULL;
    }
    return self;
}

static bool hook_everywhere(machine *self, int kind, uc_cb_hookcode_t callback)
{
    uc_hook hook;
    return !uc_hook_add(self->engine, &hook, kind, (void *)callback, self, 1, 0);
}

bool machine_time_in_order(machine *self, const pipeline_rules *rules, guessing_rule predictor,
                           const bus_shape *memories, bool has_probes)
{
    self->model.rules = *rules;
    self->model.predictor.kind = predictor;
    uc_cb_hookcode_t hook = has_probes ? on_probed_block : predictor ? on_predicted_block : on_block;
    self->detours.on_true_block = hook;
    return bus_open(&self->bus, memories) &&
           hook_everywhere(self, UC_HOOK_BLOCK, self->detours.size ? on_detoured_block : hook);
}

/* Before the timing model is chosen. `origins` must outlive the machine. */
void machine_add_detours(machine *self, uint32_t start, uint32_t size, const uint32_t *origins)
{
    self->detours.start = start;
    self->detours.size = size;
    self->detours.origins = origins;
}

/* `registers` is the memory that is mapped at SYSTEM_START. Every load and store must be probed. */
void machine_add_counters(machine *self, uint32_t *registers, bool has_dwt)
{
    self->counters.registers = registers;
    self->counters.has_dwt = has_dwt;
}

/* Its hook runs the custom instructions too. */
bool machine_time_out_of_order(machine *self, const core_shape *shape)
{
    return (self->follower = follower_open(shape)) && hook_everywhere(self, UC_HOOK_BLOCK, on_followed_block) &&
           hook_everywhere(self, UC_HOOK_CODE, on_followed_instruction);
}

/* Where an out-of-order core notes what each instruction does; null for nowhere. */
void machine_profile(machine *self, site *sites)
{
    self->follower->sites = sites;
}

/* How later calls meet an out-of-order core. */
void machine_arrive(machine *self, arrival how)
{
    self->follower->arrival = how;
}

/* Lets the probes from `first` to `last` see their instructions. It must come before any code runs. */
bool machine_watch(machine *self, uint64_t first, uint64_t last)
{
    uc_hook hook;
    uc_cb_hookcode_t callback = self->detours.size ? on_detoured_instruction : on_instruction;
    return !uc_hook_add(self->engine, &hook, UC_HOOK_CODE, (void *)callback, self, first, last);
}

bool machine_add_flash(machine *self, uint32_t start, uint32_t size)
{
    return bus_add_flash(&self->bus, start, size);
}

void machine_set_tables(machine *self, uint32_t start, uint32_t size)
{
    bus_set_tables(&self->bus, start, size);
}

/* Empties the caches and the predictor, and sets the cycle counters back. */
void machine_reset(machine *self)
{
    if (self->follower) {
        core_forget(self->follower->core);
        return;
    }
    bus_empty_caches(&self->bus);
    pipeline_forget_branches(&self->model);
    counters_reset(&self->counters);
}

/* Maps the caller's memory, which must outlive the machine. */
bool machine_map(machine *self, uint64_t start, uint64_t size, uint32_t permissions, void *memory)
{
    if (self->region_count == MAX_REGIONS || uc_mem_map_ptr(self->engine, start, size, permissions, memory))
        return false;
    self->regions[self->region_count].start = start;
    self->regions[self->region_count].size = size;
    self->regions[self->region_count].memory = memory;
    self->regions[self->region_count++].permissions = permissions;
    return true;
}

/* Unicorn moves only as many bytes as the register has, and every supported host is little-endian. */
void machine_set(machine *self, int number, uint64_t value)
{
    uc_reg_write(self->engine, number, &value);
}

uint64_t machine_get(machine *self, int number)
{
    uint64_t value = 0;
    uc_reg_read(self->engine, number, &value);
    return value;
}

/* The function between whose calls later runs find the longest gap. */
void machine_pace(machine *self, uint64_t address)
{
    self->pacer = address;
}

/* Where later runs note their calls; null for nowhere. */
void machine_record_calls(machine *self, call_tree *calls)
{
    self->calls = calls;
}

/* Runs from `entry` until control reaches `exit_address`. The observer may be null. */
void machine_run(machine *self, uint64_t entry, uint64_t exit_address, uint64_t cycle_limit, observer *watching,
                 call_end *result, account *accounts)
{
    self->current = &self->model.start;
    self->cycles = self->last_paced = self->longest_gap = 0;
    self->cycle_limit = cycle_limit;
    self->observer = watching;
    self->ending = RETURNED;
    self->last_access = 0;
    self->custom.epoch++;
    if (self->calls)
        self->calls->current = self->calls->running = 0;
    if (self->follower)
        follower_start(self->follower, accounts);
    else
        bus_restart(&self->bus);
    if (uc_emu_start(self->engine, entry, exit_address, 0, 0) && self->ending == RETURNED)
        self->ending = TRAPPED;
    if (self->follower) {
        finish_followed_block(self, exit_address);
    } else {
        /* A run that was stopped never reached the rest of its block. */
        if (self->ending != RETURNED)
            self->next_probe = self->probes_end;
        finish_block(self);
        pipeline_collect(&self->model, accounts);
        self->counters.elapsed += self->cycles;
    }
    end_gap(self);
    *result = (call_end){
        .cycles = self->cycles,
        .longest_gap = self->longest_gap,
        .block_end = self->follower ? self->follower->block_end : self->current->fall_through,
        .fault_address = self->fault_address,
        .ending = self->ending,
    };
}
