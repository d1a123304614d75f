/* An instruction starts once the last has left, or beside it where the two pair, and when its operands are ready. */
#include "scoreboard.h"

#define FOR_REGISTERS(number, mask)                                                                                    \
    for (uint64_t rest = (mask), number; rest && (number = (uint64_t)__builtin_ctzll(rest), true); rest &= rest - 1)

typedef struct {
    const pipeline_rules *rules;
    in_flight *left;
    int32_t now; /* when an instruction could start alone */
    int32_t ready[REGISTER_COUNT], multiplier_ready;
} scoreboard;

static int32_t later(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

/* The first cycle in which all the registers have been ready for `lead` cycles. */
static int32_t ready_at(const scoreboard *board, uint64_t registers, int32_t lead)
{
    int32_t cycle = 0;
    FOR_REGISTERS(number, registers)
        cycle = later(cycle, board->ready[number] + lead);
    return cycle;
}

static int32_t operands_ready(const scoreboard *board, const costed_instruction *next)
{
    int32_t cycle = later(ready_at(board, next->reads, 0), ready_at(board, next->late_reads, -next->late_by));
    cycle = later(cycle, ready_at(board, next->early_reads, board->rules->early_operands));
    if (next->traits & USES_MULTIPLIER) {
        cycle = later(cycle, ready_at(board, next->reads & board->left->loaded, board->rules->load_to_multiplier));
        cycle = later(cycle, board->multiplier_ready);
    }
    return cycle;
}

/* What the instruction straight before costs it. */
static int32_t neighbour_stall(const scoreboard *board, const costed_instruction *next)
{
    const pipeline_rules *rules = board->rules;
    const in_flight *left = board->left;
    int32_t stall = 0;
    if (left->last_writes & next->address_reads) {
        if (left->last_traits & COMPUTES)
            stall = rules->address_stall;
        else if (left->last_traits & PLAIN_STORE)
            stall = rules->write_back_stall;
    }
    if ((left->last_traits & PLAIN_STORE) && (next->traits & READS_MEMORY))
        stall = later(stall, rules->load_after_store_stall);
    if ((next->traits & RETURNS) && (left->last_writes & next->reads))
        stall = later(stall, rules->return_stall);
    return stall;
}

static int32_t fetch_queue_stall(const scoreboard *board, const costed_instruction *next)
{
    enum { THREE_BACK = 4 };
    return (next->traits & STRADDLES) && (board->left->recent_accesses & THREE_BACK) ? board->rules->fetch_queue_stall : 0;
}

/* Half of all pairs of unrelated addresses share a bank, so every other such pair is taken to. */
static bool banks_differ(in_flight *left, const costed_instruction *next)
{
    if (left->last_bank == NO_BANK || next->bank == NO_BANK)
        return true;
    if (next->bank != UNKNOWN_BANK && next->bank >> 1 == left->last_bank >> 1)
        return next->bank != left->last_bank;
    left->splits_next_loads ^= 1;
    return left->splits_next_loads;
}

static bool may_pair(in_flight *left, const costed_instruction *next)
{
    return (left->last_traits & MAY_LEAD) && (next->traits & MAY_FOLLOW) && !(left->last_units & next->units) &&
           banks_differ(left, next);
}

/* There is one early ALU. */
static bool runs_early(const scoreboard *board, const costed_instruction *next, int32_t start, bool is_paired)
{
    return (next->traits & MAY_RUN_EARLY) && !(is_paired && (board->left->last_traits & MAY_RUN_EARLY)) &&
           ready_at(board, next->reads, board->rules->early_operands) <= start;
}

static void note_results(scoreboard *board, const costed_instruction *next, int32_t end, bool is_early)
{
    uint64_t early = is_early ? next->writes & ~next->flag_writes : next->prompt_writes;
    FOR_REGISTERS(number, next->writes)
        board->ready[number] = early >> number & 1 ? end - board->rules->early_operands : end + next->result_delay;
    if (next->traits & USES_MULTIPLIER)
        board->multiplier_ready = end + next->multiplier_delay;
    board->left->loaded &= ~next->writes;
    if ((next->traits & READS_MEMORY) && board->rules->load_to_multiplier)
        board->left->loaded |= next->writes;
}

/* What it costs the next block if this instruction jumps, or was wrongly predicted. */
static void note_penalties(scoreboard *board, const costed_instruction *next, int32_t start, bool is_paired)
{
    const pipeline_rules *rules = board->rules;
    in_flight *left = board->left;
    left->taken_penalty = next->taken_penalty;
    if (is_paired && (left->last_writes & next->condition_reads))
        left->taken_penalty += rules->flags_stall;
    left->miss_penalty = 0;
    if (next->traits & BRANCHES) {
        bool is_known_early =
            next->condition_reads && ready_at(board, next->condition_reads, rules->early_flags - 1) <= start;
        left->miss_penalty = is_known_early ? rules->early_miss_penalty : rules->miss_penalty;
    }
}

static void issue(scoreboard *board, costed_instruction *next)
{
    in_flight *left = board->left;
    bool overlaps = (left->last_traits & next->overlaps) && !(left->last_writes & next->address_reads);
    int32_t cycles = overlaps ? next->pipelined_cycles : next->cycles;
    int32_t stall = neighbour_stall(board, next) + fetch_queue_stall(board, next);
    int32_t ready = operands_ready(board, next);
    bool is_paired = !stall && ready < board->now && may_pair(left, next);
    int32_t start = is_paired ? board->now - 1 : later(board->now + stall, ready), end = start + cycles;
    bool is_early = runs_early(board, next, start, is_paired);

    note_penalties(board, next, start, is_paired);
    note_results(board, next, end, is_early);
    /* Any stall lets the fetch queue fill again. */
    unsigned accesses = (next->traits & STRADDLES) && end - board->now <= 1 ? left->recent_accesses : 0;
    if (board->rules->fetch_queue_stall)
        left->recent_accesses = (accesses << 1 | !(next->traits & COMPUTES)) & 7;
    left->last_writes = next->writes;
    left->last_traits = (uint16_t)(next->traits & ~(is_paired ? MAY_LEAD : 0) & ~(is_early ? 0 : MAY_RUN_EARLY));
    left->last_units = next->units;
    left->last_bank = next->bank;
    next->probe.cycles = (uint16_t)cycles;
    board->now = later(board->now, end);
}

uint32_t schedule(const pipeline_rules *rules, costed_instruction *instructions, uint32_t count, uint32_t idle_cycles,
                  in_flight *left)
{
    scoreboard board = {.rules = rules, .left = left, .now = rules->lookback + (int32_t)idle_cycles};
    board.multiplier_ready = left->multiplier_wait;
    for (unsigned number = 0; number < REGISTER_COUNT; number++)
        board.ready[number] = left->wait[number];

    for (uint32_t i = 0; i < count; i++) {
        instructions[i].probe.cycles_left = (uint32_t)board.now;
        issue(&board, &instructions[i]);
    }
    for (uint32_t i = 0; i < count; i++)
        instructions[i].probe.cycles_left = (uint32_t)board.now - instructions[i].probe.cycles_left;

    int32_t cycles = board.now - rules->lookback;
    for (unsigned number = 0; number < REGISTER_COUNT; number++) {
        left->wait[number] = (uint16_t)later(board.ready[number] - cycles, 0);
        if (!left->wait[number])
            left->loaded &= ~(UINT64_C(1) << number);
    }
    left->multiplier_wait = (uint16_t)later(board.multiplier_ready - cycles, 0);
    /* Every pass of a loop then costs the same, which the macromodels rely on. */
    left->splits_next_loads = 0;
    return (uint32_t)cycles;
}
